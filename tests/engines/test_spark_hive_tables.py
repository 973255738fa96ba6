"""Spark's Hive catalog: databases, tables, views and functions.

When a metastore refuses a table, Spark quietly stores it again in a form that only Spark can read.
So these tests look at the stored columns, not just at success.
"""

import zipfile

import pytest
from pyspark.errors import AnalysisException

from engines.stored import data_files
from support.server import location_of

PARQUET_SERDE = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
UPPER = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper"


def test_database_is_created_altered_and_dropped(spark, unused_schema, tmp_path):
    db = unused_schema
    directory = tmp_path / "custom"
    spark.sql(f"CREATE DATABASE {db} LOCATION '{directory}' WITH DBPROPERTIES ('a'='1')")
    spark.sql(f"ALTER DATABASE {db} SET DBPROPERTIES ('b'='数量 🐝')")
    assert db.row()[0] == location_of(directory)
    assert db.parameters() == {"a": "1", "b": "数量 🐝"}
    assert spark.sql(f"SHOW DATABASES LIKE '{db}'") == [(db.name,)]
    with pytest.raises(AnalysisException, match="SCHEMA_ALREADY_EXISTS"):
        spark.sql(f"CREATE DATABASE {db}")

    spark.sql(f"CREATE TABLE {db}.t (id INT) STORED AS ORC")
    assert db.table("t").directory() == directory / "t"
    with pytest.raises(AnalysisException, match="SCHEMA_NOT_EMPTY"):
        spark.sql(f"DROP DATABASE {db}")

    spark.sql(f"DROP DATABASE {db} CASCADE")
    assert db.row() is None
    assert not directory.exists()


def test_moved_database_places_new_tables_at_its_new_location(spark, db, tmp_path):
    spark.sql(f"ALTER DATABASE {db} SET LOCATION '{tmp_path}'")
    spark.sql(f"CREATE TABLE {db}.t (id INT) STORED AS ORC")
    assert db.row()[0] == location_of(tmp_path)
    assert db.table("t").directory() == tmp_path / "t"


@pytest.mark.parametrize("storage", ["STORED AS PARQUET", "USING parquet"])
def test_managed_table_is_filled_renamed_and_dropped(spark, db, storage):
    columns = "id BIGINT, price DECIMAL(10,2), tags MAP<STRING, ARRAY<INT>>"
    spark.sql(f"CREATE TABLE {db}.t ({columns}) {storage}")
    table = db.table("t")
    assert (table.type(), table.serde()) == ("MANAGED_TABLE", PARQUET_SERDE)
    assert table.directory() == db.directory / "t"
    assert table.columns() == [
        ("id", "bigint"),
        ("price", "decimal(10,2)"),
        ("tags", "map<string,array<int>>"),
    ]

    spark.sql(f"INSERT INTO {db}.t VALUES (1, 9.5, map('k', array(1, 2)))")
    spark.sql(f"ALTER TABLE {db}.t RENAME TO {db}.u")
    assert db.table("u").directory() == db.directory / "u"
    assert list(db.directory.iterdir()) == [db.directory / "u"]
    assert spark.sql(f"SELECT id, tags FROM {db}.u") == [(1, {"k": [1, 2]})]

    spark.sql(f"DROP TABLE {db}.u")
    assert db.table_names() == []
    assert list(db.directory.iterdir()) == []


def test_external_data_outlives_rename_and_drop(spark, db, tmp_path):
    data = tmp_path / "rows.csv"
    data.write_text("1,one\n2,two\n")
    spark.sql(f"""
        CREATE EXTERNAL TABLE {db}.t (id INT, name STRING)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '{tmp_path}'""")
    table = db.table("t")
    assert (table.type(), table.parameters()["EXTERNAL"]) == ("EXTERNAL_TABLE", "TRUE")
    assert table.serde_parameters()["field.delim"] == ","

    spark.sql(f"ALTER TABLE {db}.t RENAME TO {db}.u")
    assert db.table("u").directory() == tmp_path
    assert spark.sql(f"SELECT * FROM {db}.u ORDER BY id") == [(1, "one"), (2, "two")]

    spark.sql(f"DROP TABLE {db}.u")
    assert db.table_names() == []
    assert data.read_text() == "1,one\n2,two\n"


def test_table_in_a_format_hive_lacks_leaves_no_placeholder(spark, db):
    spark.sql(f"CREATE TABLE {db}.t USING json AS SELECT 1 AS id")
    assert db.table("t").parameters()["spark.sql.sources.provider"] == "json"
    assert spark.sql(f"SELECT id FROM {db}.t") == [(1,)]
    assert list(db.directory.iterdir()) == [db.directory / "t"]

    spark.sql(f"DROP TABLE {db}.t")
    assert list(db.directory.iterdir()) == []


def test_columns_and_properties_are_altered(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT) STORED AS ORC TBLPROPERTIES ('old'='1')")
    spark.sql(f"INSERT INTO {db}.t VALUES (1)")
    spark.sql(f"ALTER TABLE {db}.t ADD COLUMNS (note STRING)")
    spark.sql(f"ALTER TABLE {db}.t ALTER COLUMN id COMMENT '数量 🐝'")
    spark.sql(f"ALTER TABLE {db}.t SET TBLPROPERTIES ('new'='2')")
    spark.sql(f"ALTER TABLE {db}.t UNSET TBLPROPERTIES ('old')")
    spark.sql(f"ALTER TABLE {db}.t SET SERDEPROPERTIES ('setting'='3')")

    table = db.table("t")
    assert table.columns() == [("id", "int"), ("note", "string")]
    assert table.column_comments() == {"id": "数量 🐝", "note": None}
    assert table.parameters()["new"] == "2"
    assert "old" not in table.parameters()
    assert table.serde_parameters()["setting"] == "3"
    assert spark.sql(f"SELECT * FROM {db}.t") == [(1, None)]


def test_buckets_are_stored_as_hive_buckets(spark, db):
    spark.sql(f"""
        CREATE TABLE {db}.t (id INT, name STRING)
        CLUSTERED BY (id) SORTED BY (name) INTO 4 BUCKETS STORED AS ORC""")
    assert db.table("t").buckets() == [(4, "id", "name")]


def test_overwrite_and_truncate_keep_file_statistics_true(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT) STORED AS TEXTFILE")
    spark.sql(f"INSERT INTO {db}.t VALUES (1)")
    spark.sql(f"INSERT OVERWRITE {db}.t VALUES (1234)")
    stored = db.table("t").parameters()
    assert (stored["numFiles"], stored["totalSize"]) == ("1", str(len("1234\n")))

    spark.sql(f"TRUNCATE TABLE {db}.t")
    assert data_files(db.directory / "t") == []
    assert spark.sql(f"SELECT * FROM {db}.t") == []


def test_second_analyze_replaces_the_first(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT, seen TIMESTAMP) STORED AS PARQUET")
    for count in (1, 2):
        spark.sql(f"INSERT INTO {db}.t VALUES ({count}, TIMESTAMP '2024-01-0{count} 12:00:00')")
        spark.sql(f"ANALYZE TABLE {db}.t COMPUTE STATISTICS FOR ALL COLUMNS")
        # Spark keeps its statistics in table parameters.
        assert db.table("t").parameters()["spark.sql.statistics.numRows"] == str(count)
        described = dict(spark.sql(f"DESCRIBE EXTENDED {db}.t seen"))
        assert described["max"].startswith(f"2024-01-0{count} 12:00:00")


def test_missing_and_duplicate_tables_are_reported_as_such(spark, db):
    spark.sql(f"CREATE TABLE {db}.t (id INT) STORED AS ORC")
    with pytest.raises(AnalysisException, match="TABLE_OR_VIEW_ALREADY_EXISTS"):
        spark.sql(f"CREATE TABLE {db}.t (other STRING) STORED AS ORC")
    with pytest.raises(AnalysisException, match="TABLE_OR_VIEW_NOT_FOUND"):
        spark.sql(f"SELECT * FROM {db}.missing")
    assert db.table("t").columns() == [("id", "int")]


def test_view_is_created_altered_listed_and_dropped(spark, db):
    spark.sql(f"CREATE TABLE {db}.t STORED AS ORC AS SELECT id FROM range(3)")
    query = f"SELECT id FROM {db}.t WHERE id > 1"
    spark.sql(f"CREATE VIEW {db}.v AS {query}")
    view = db.table("v")
    assert (view.type(), view.directory()) == ("VIRTUAL_VIEW", None)
    assert view.view_texts() == (query, query)
    assert spark.sql(f"SELECT * FROM {db}.v") == [(2,)]

    spark.sql(f"ALTER VIEW {db}.v AS SELECT 'changed' AS word")
    spark.sql(f"ALTER VIEW {db}.v RENAME TO {db}.w")
    assert spark.sql(f"SELECT word FROM {db}.w") == [("changed",)]
    assert [row[1] for row in spark.sql(f"SHOW VIEWS IN {db}")] == ["w"]
    assert [row[1] for row in spark.sql(f"SHOW TABLES IN {db}")] == ["t", "w"]
    assert [row[1] for row in spark.sql(f"SHOW TABLE EXTENDED IN {db} LIKE 't*'")] == ["t"]

    spark.sql(f"DROP VIEW {db}.w")
    assert db.table_names() == ["t"]
    assert list(db.directory.iterdir()) == [db.directory / "t"]


def test_function_is_created_called_replaced_and_dropped(spark, db, tmp_path):
    jar = tmp_path / "empty.jar"
    zipfile.ZipFile(jar, "w").close()
    spark.sql(f"CREATE FUNCTION {db}.shout AS 'example.Missing' USING JAR '{jar}'")
    spark.sql(f"CREATE OR REPLACE FUNCTION {db}.shout AS '{UPPER}' USING JAR '{jar}'")
    assert db.functions() == {"shout": UPPER}
    assert db.function_resources() == [str(jar)]
    assert spark.sql(f"SELECT {db}.shout('bee')") == [("BEE",)]
    assert spark.sql(f"SHOW USER FUNCTIONS IN {db}") == [(f"spark_catalog.{db}.shout",)]

    spark.sql(f"DROP FUNCTION {db}.shout")
    assert db.functions() == {}
    with pytest.raises(AnalysisException, match="UNRESOLVED_ROUTINE"):
        spark.sql(f"SELECT {db}.shout('bee')")


def test_spark_carries_on_after_a_server_restart(spark, db, metastore):
    spark.sql(f"CREATE TABLE {db}.before (id INT) STORED AS ORC")
    metastore.restart()
    spark.sql(f"CREATE TABLE {db}.after (id INT) STORED AS ORC")
    assert [row[1] for row in spark.sql(f"SHOW TABLES IN {db}")] == ["after", "before"]
