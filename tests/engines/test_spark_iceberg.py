"""Iceberg's Java HiveCatalog, driven by Spark."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark.errors import AnalysisException

from support.server import path_of


def test_namespace_is_created_altered_and_dropped(spark, unused_schema):
    db = unused_schema
    spark.sql(f"CREATE NAMESPACE iceberg.{db} WITH PROPERTIES ('a'='1')")
    spark.sql(f"ALTER NAMESPACE iceberg.{db} SET PROPERTIES ('b'='2')")
    assert db.parameters().items() >= {"a": "1", "b": "2"}.items()
    assert path_of(db.row()[0]) == db.directory

    spark.sql(f"DROP NAMESPACE iceberg.{db}")
    assert db.row() is None


def test_each_commit_moves_the_metadata_pointer(spark, db):
    spark.sql(f"CREATE TABLE iceberg.{db}.t (id INT, kind STRING) PARTITIONED BY (kind)")
    table = db.table("t")
    assert (table.type(), table.parameters()["table_type"]) == ("EXTERNAL_TABLE", "ICEBERG")
    assert table.directory() == db.directory / "t"

    for statement in [
        f"INSERT INTO iceberg.{db}.t VALUES (1, 'a'), (2, 'b'), (3, 'b')",
        f"DELETE FROM iceberg.{db}.t WHERE id = 2",
    ]:
        before = table.parameters()["metadata_location"]
        spark.sql(statement)
        after = table.parameters()
        assert after["previous_metadata_location"] == before != after["metadata_location"]
        assert path_of(after["metadata_location"]).is_file()

    assert spark.sql(f"SELECT id FROM iceberg.{db}.t WHERE kind = 'b'") == [(3,)]
    # Iceberg's own counts must survive: a listing of the directory would find more files.
    assert (table.parameters()["numRows"], table.parameters()["numFiles"]) == ("2", "2")
    assert table.partitions() == {}
    assert db.lock_count() == 0


def test_columns_may_be_dropped_and_reordered(spark, db):
    """Hive's by-position type check would refuse both."""
    spark.sql(f"CREATE TABLE iceberg.{db}.t (a INT, b STRING, c INT)")
    spark.sql(f"INSERT INTO iceberg.{db}.t VALUES (1, 'x', 3)")
    spark.sql(f"ALTER TABLE iceberg.{db}.t DROP COLUMN b")
    spark.sql(f"ALTER TABLE iceberg.{db}.t ADD COLUMN d ARRAY<DATE> FIRST")
    spark.sql(f"ALTER TABLE iceberg.{db}.t RENAME COLUMN c TO e")
    assert db.table("t").columns() == [("d", "array<date>"), ("a", "int"), ("e", "int")]
    assert spark.sql(f"SELECT * FROM iceberg.{db}.t") == [(None, 1, 3)]


def test_rename_and_drop_leave_the_files_where_they_are(spark, db):
    spark.sql(f"CREATE TABLE iceberg.{db}.t AS SELECT 1 AS id")
    spark.sql(f"CREATE TABLE iceberg.{db}.taken (id INT)")
    with pytest.raises(AnalysisException, match="already exists"):
        spark.sql(f"ALTER TABLE iceberg.{db}.t RENAME TO {db}.taken")

    spark.sql(f"ALTER TABLE iceberg.{db}.t RENAME TO {db}.u")
    assert db.table("u").directory() == db.directory / "t"
    assert spark.sql(f"SELECT id FROM iceberg.{db}.u") == [(1,)]

    metadata = path_of(db.table("u").parameters()["metadata_location"])
    spark.sql(f"DROP TABLE iceberg.{db}.u")
    assert db.table_names() == ["taken"]
    assert metadata.is_file()


def test_listings_tell_iceberg_tables_from_views_and_hive_tables(spark, db):
    spark.sql(f"CREATE TABLE {db}.plain (id INT) STORED AS ORC")
    spark.sql(f"CREATE TABLE iceberg.{db}.t AS SELECT 1 AS id")
    spark.sql(f"CREATE VIEW iceberg.{db}.v AS SELECT id + 1 AS next FROM iceberg.{db}.t")
    view = db.table("v")
    assert (view.type(), view.parameters()["table_type"]) == ("VIRTUAL_VIEW", "ICEBERG-VIEW")
    assert spark.sql(f"SELECT next FROM iceberg.{db}.v") == [(2,)]
    assert [row[1] for row in spark.sql(f"SHOW TABLES IN iceberg.{db}")] == ["t"]
    assert [row[1] for row in spark.sql(f"SHOW VIEWS IN iceberg.{db}")] == ["v"]

    spark.sql(f"DROP VIEW iceberg.{db}.v")
    assert db.table_names() == ["plain", "t"]


@pytest.mark.parametrize("uses_locks", ["true", "false"], ids=["locks", "compare-and-swap"])
def test_racing_writers_lose_no_commit(spark, db, uses_locks):
    spark.sql(f"""
        CREATE TABLE iceberg.{db}.t (id INT) TBLPROPERTIES (
          'engine.hive.lock-enabled'='{uses_locks}',
          'commit.retry.num-retries'='50', 'commit.retry.max-wait-ms'='200')""")
    inserts = [f"INSERT INTO iceberg.{db}.t VALUES ({id_})" for id_ in range(8)]
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(spark.sql, inserts))
    assert sorted(spark.sql(f"SELECT id FROM iceberg.{db}.t")) == [(id_,) for id_ in range(8)]
    assert db.table("t").parameters()["snapshot-count"] == "8"
    assert db.lock_count() == 0
