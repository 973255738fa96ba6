"""Spark's Hive catalog: writing, pruning, altering and repairing partitions."""

import shutil

import pytest
from pyspark.errors import AnalysisException

from engines.stored import data_files

DEFAULT = "__HIVE_DEFAULT_PARTITION__"


# Spark writes text through Hive's own loader and Parquet by itself, with different calls.
@pytest.mark.parametrize("file_format", ["TEXTFILE", "PARQUET"])
def test_static_dynamic_and_overwriting_inserts(spark, db, file_format):
    spark.sql(f"CREATE TABLE {db}.t (id INT) PARTITIONED BY (p STRING) STORED AS {file_format}")
    spark.sql(f"INSERT INTO {db}.t PARTITION (p='a') VALUES (1)")
    spark.sql(f"INSERT INTO {db}.t VALUES (2, 'b'), (3, NULL)")
    spark.sql(f"INSERT OVERWRITE {db}.t PARTITION (p='a') VALUES (4)")

    names = ["p=a", "p=b", f"p={DEFAULT}"]
    assert db.table("t").partitions() == {name: db.directory / "t" / name for name in names}
    assert spark.sql(f"SELECT id FROM {db}.t ORDER BY id") == [(2,), (3,), (4,)]


def test_filters_are_answered_by_the_metastore(spark, db):
    spark.sql(f"""
        CREATE TABLE {db}.t (id INT) PARTITIONED BY (day DATE, hour INT, site STRING)
        STORED AS PARQUET""")
    spark.sql(f"""
        INSERT INTO {db}.t VALUES
          (1, DATE '2024-01-01', 2, 'a.com'), (2, DATE '2024-01-02', 10, 'a.org'),
          (3, DATE '2024-01-10', 9, 'B.org'), (4, DATE '2024-02-01', -1, 'c.com'),
          (5, NULL, NULL, 'd.net')""")
    expected_ids = {
        "hour > 9": [2],
        "hour <= 2": [1, 4],
        "hour IN (2, 9, 77)": [1, 3],
        "day >= DATE '2024-01-02' AND day < DATE '2024-02-01'": [2, 3],
        "site = 'b.org'": [],
        "site < 'a'": [3],
        "site LIKE 'a%'": [1, 2],
        "site LIKE '%org'": [2, 3],
        "site != 'a.com' AND (hour = 2 OR hour = 10)": [2],
    }
    for condition, ids in expected_ids.items():
        before = spark.partitions_fetched()
        found = spark.sql(f"SELECT id FROM {db}.t WHERE {condition}")
        assert sorted(found) == [(id_,) for id_ in ids], condition
        # Spark filters again, so only this count shows that the metastore narrowed the list.
        assert spark.partitions_fetched() - before == len(ids), condition


def test_special_characters_find_exactly_their_partition(spark, db):
    escaped = {"a:b": "a%3Ab", "a/b": "a%2Fb", "a=b": "a%3Db", "50%": "50%25"}
    escaped |= {value: value for value in ["a b", "a+b", "a_b", "axb"]}
    spark.sql(f"CREATE TABLE {db}.t (id INT) PARTITIONED BY (p STRING, q INT) STORED AS PARQUET")
    values = ", ".join(f"({id_}, '{value}', 0)" for id_, value in enumerate(escaped))
    spark.sql(f"INSERT INTO {db}.t VALUES {values}")

    assert set(db.table("t").partitions()) == {f"p={name}/q=0" for name in escaped.values()}
    for id_, (value, name) in enumerate(escaped.items()):
        assert spark.sql(f"SELECT id FROM {db}.t WHERE p = '{value}'") == [(id_,)]
        assert spark.sql(f"SHOW PARTITIONS {db}.t PARTITION (p='{value}')") == [(f"p={name}/q=0",)]


def test_partition_is_added_renamed_and_dropped(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT) PARTITIONED BY (y INT, m INT) STORED AS ORC")
    table, directory = db.table("t"), db.directory / "t"
    spark.sql(f"ALTER TABLE {db}.t ADD PARTITION (y=1, m=1)")
    spark.sql(f"ALTER TABLE {db}.t ADD IF NOT EXISTS PARTITION (y=1, m=1) PARTITION (y=2, m=1)")
    assert (directory / "y=2/m=1").is_dir()
    assert set(table.partitions()) == {"y=1/m=1", "y=2/m=1"}

    spark.sql(f"INSERT INTO {db}.t PARTITION (y=1, m=1) VALUES (7)")
    spark.sql(f"ALTER TABLE {db}.t PARTITION (y=1, m=1) RENAME TO PARTITION (y=1, m=2)")
    spark.sql(f"ALTER TABLE {db}.t DROP PARTITION (y=2)")
    assert table.partitions() == {"y=1/m=2": directory / "y=1/m=2"}
    assert list(directory.glob("y=*")) == [directory / "y=1"]
    assert list(directory.glob("y=1/m=*")) == [directory / "y=1/m=2"]
    assert spark.sql(f"SELECT * FROM {db}.t") == [(7, 1, 2)]


def test_batch_with_a_duplicate_adds_no_partition_and_no_directory(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT) PARTITIONED BY (y INT, m INT) STORED AS ORC")
    spark.sql(f"ALTER TABLE {db}.t ADD PARTITION (y=1, m=1)")
    with pytest.raises(AnalysisException, match="PARTITIONS_ALREADY_EXIST"):
        spark.sql(f"ALTER TABLE {db}.t ADD PARTITION (y=2, m=1) PARTITION (y=1, m=1)")
    assert list(db.table("t").partitions()) == ["y=1/m=1"]
    assert list((db.directory / "t").iterdir()) == [db.directory / "t/y=1"]


def test_table_rename_moves_only_the_partitions_inside_it(spark, db, tmp_path):
    outside = tmp_path / "outside"
    spark.sql(f"CREATE TABLE {db}.t (id INT) PARTITIONED BY (p INT) STORED AS ORC")
    spark.sql(f"ALTER TABLE {db}.t ADD PARTITION (p=2)")
    spark.sql(f"ALTER TABLE {db}.t PARTITION (p=2) SET LOCATION '{outside}'")
    spark.sql(f"INSERT INTO {db}.t VALUES (1, 1), (2, 2)")

    spark.sql(f"ALTER TABLE {db}.t RENAME TO {db}.u")
    assert db.table("u").partitions() == {"p=1": db.directory / "u/p=1", "p=2": outside}
    assert spark.sql(f"SELECT * FROM {db}.u ORDER BY id") == [(1, 1), (2, 2)]

    spark.sql(f"DROP TABLE {db}.u")
    assert list(db.directory.iterdir()) == []
    assert not outside.exists()


def test_repair_follows_the_directories(spark, db, tmp_path):
    for part in (1, 2, 3):
        (tmp_path / f"p={part}").mkdir()
        (tmp_path / f"p={part}/rows").write_text(f"{part}0\n")
    spark.sql(f"""
        CREATE EXTERNAL TABLE {db}.t (id INT) PARTITIONED BY (p INT)
        STORED AS TEXTFILE LOCATION '{tmp_path}'""")
    table = db.table("t")

    spark.sql(f"MSCK REPAIR TABLE {db}.t")
    assert table.partitions() == {name: tmp_path / name for name in ["p=1", "p=2", "p=3"]}
    assert table.partition_parameters("p=1")["totalSize"] == "3"

    shutil.rmtree(tmp_path / "p=2")
    spark.sql(f"MSCK REPAIR TABLE {db}.t SYNC PARTITIONS")
    spark.sql(f"ALTER TABLE {db}.t DROP PARTITION (p=3)")
    assert spark.sql(f"SELECT * FROM {db}.t") == [(10, 1)]
    assert data_files(tmp_path) == [tmp_path / "p=1/rows", tmp_path / "p=3/rows"]


def test_analyze_counts_rows_in_each_partition(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT) PARTITIONED BY (p INT) STORED AS PARQUET")
    spark.sql(f"INSERT INTO {db}.t VALUES (1, 1), (2, 2), (3, 2)")
    spark.sql(f"ANALYZE TABLE {db}.t PARTITION (p) COMPUTE STATISTICS")
    for name, count in {"p=1": "1", "p=2": "2"}.items():
        assert db.table("t").partition_parameters(name)["spark.sql.statistics.numRows"] == count
