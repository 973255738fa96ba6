"""Trino's Iceberg connector."""

from engines.stored import data_files
from support.server import path_of


def test_each_commit_moves_the_metadata_pointer(trino, db):
    trino.sql(f"""
        CREATE TABLE iceberg.{db}.t (id integer, seen timestamp(6), kind varchar)
        WITH (partitioning = ARRAY['kind'])""")
    table = db.table("t")
    assert (table.type(), table.parameters()["table_type"]) == ("EXTERNAL_TABLE", "ICEBERG")
    assert table.directory().parent == db.directory

    for statement in [
        f"INSERT INTO iceberg.{db}.t VALUES (1, localtimestamp, 'a'), (2, NULL, 'b')",
        f"ANALYZE iceberg.{db}.t",
        f"UPDATE iceberg.{db}.t SET id = 3 WHERE kind = 'b'",
        f"ANALYZE iceberg.{db}.t",
    ]:
        before = table.parameters()["metadata_location"]
        trino.sql(statement)
        after = table.parameters()["metadata_location"]
        assert after != before, statement
        assert path_of(after).is_file()

    assert trino.sql(f"SELECT id FROM iceberg.{db}.t WHERE kind = 'b'") == [(3,)]
    assert db.lock_count() == 0


def test_table_is_altered_renamed_and_dropped(trino, db):
    trino.sql(f"CREATE TABLE iceberg.{db}.t AS SELECT 1 AS a, 'x' AS b, 3 AS c")
    directory = db.table("t").directory()
    trino.sql(f"ALTER TABLE iceberg.{db}.t DROP COLUMN b")
    trino.sql(f"ALTER TABLE iceberg.{db}.t ADD COLUMN d date")
    trino.sql(f"ALTER TABLE iceberg.{db}.t RENAME TO iceberg.{db}.u")
    assert db.table("u").columns() == [("a", "int"), ("c", "int"), ("d", "date")]
    assert db.table("u").directory() == directory
    assert trino.sql(f"SELECT * FROM iceberg.{db}.u") == [(1, 3, None)]

    trino.sql(f"DROP TABLE iceberg.{db}.u")
    assert db.table_names() == []
    assert data_files(db.directory) == []


def test_materialized_view_is_refreshed_and_dropped(trino, db):
    trino.sql(f"CREATE TABLE iceberg.{db}.t AS SELECT 21 AS id")
    trino.sql(f"CREATE MATERIALIZED VIEW iceberg.{db}.m AS SELECT id * 2 AS n FROM iceberg.{db}.t")
    trino.sql(f"REFRESH MATERIALIZED VIEW iceberg.{db}.m")
    assert db.table("m").type() == "VIRTUAL_VIEW"
    assert trino.sql(f"SELECT n FROM iceberg.{db}.m") == [(42,)]
    listed = trino.sql(f"""
        SELECT name, freshness FROM system.metadata.materialized_views
        WHERE catalog_name = 'iceberg' AND schema_name = '{db}'""")
    assert listed == [("m", "FRESH")]

    trino.sql(f"DROP MATERIALIZED VIEW iceberg.{db}.m")
    assert db.table_names() == ["t"]
