"""One engine reads, and adds to, what another wrote."""

import pyarrow as pa
import pytest


@pytest.mark.parametrize("storage", ["STORED AS ORC", "USING parquet"])
def test_trino_extends_a_hive_table_from_spark(trino, spark, db, storage):
    spark.sql(f"CREATE TABLE {db}.t (id INT, p STRING) {storage} PARTITIONED BY (p)")
    spark.sql(f"INSERT INTO {db}.t VALUES (1, 'a/b')")
    trino.sql(f"INSERT INTO hive.{db}.t VALUES (2, 'a/b'), (3, 'c d')")
    spark.sql(f"REFRESH TABLE {db}.t")

    expected = [(1, "a/b"), (2, "a/b"), (3, "c d")]
    assert sorted(trino.sql(f"SELECT * FROM hive.{db}.t")) == expected
    assert sorted(spark.sql(f"SELECT * FROM {db}.t")) == expected
    assert set(db.table("t").partitions()) == {"p=a%2Fb", "p=c d"}


def test_spark_reads_and_drops_a_hive_table_from_trino(trino, spark, db):
    trino.sql(f"""
        CREATE TABLE hive.{db}.t WITH (format = 'PARQUET', partitioned_by = ARRAY['p'])
        AS SELECT * FROM (VALUES ('数量', 2), ('🐝', 10)) AS v (word, p)""")
    assert spark.sql(f"SELECT word FROM {db}.t WHERE p > 9") == [("🐝",)]

    spark.sql(f"DROP TABLE {db}.t")
    assert trino.sql(f"SHOW TABLES FROM hive.{db}") == []
    assert list(db.directory.iterdir()) == []


def test_trino_reads_a_view_from_spark(trino, spark, db):
    spark.sql(f"CREATE TABLE {db}.t STORED AS ORC AS SELECT id FROM range(3)")
    spark.sql(f"CREATE VIEW {db}.v AS SELECT id FROM {db}.t WHERE id > 1")
    assert trino.sql(f"SELECT id FROM hive.{db}.v") == [(2,)]


@pytest.mark.parametrize("creator", ["spark", "trino", "pyiceberg"])
def test_three_engines_append_to_one_iceberg_table(trino, spark, pyiceberg, db, creator):
    name = f"iceberg.{db}.t"
    batch = pa.table({"writer": ["pyiceberg"]})
    create = {
        "spark": lambda: spark.sql(f"CREATE TABLE {name} (writer STRING)"),
        "trino": lambda: trino.sql(f"CREATE TABLE {name} (writer varchar)"),
        "pyiceberg": lambda: pyiceberg.create_table((db.name, "t"), batch.schema),
    }
    create[creator]()

    spark.sql(f"INSERT INTO {name} VALUES ('spark')")
    trino.sql(f"INSERT INTO {name} VALUES ('trino')")
    pyiceberg.load_table((db.name, "t")).append(batch)

    expected = [("pyiceberg",), ("spark",), ("trino",)]
    assert sorted(spark.sql(f"SELECT writer FROM {name}")) == expected
    assert sorted(trino.sql(f"SELECT writer FROM {name}")) == expected
    scanned = pyiceberg.load_table((db.name, "t")).scan().to_arrow()
    assert sorted((writer,) for writer in scanned["writer"].to_pylist()) == expected
    assert db.lock_count() == 0
