"""Trino's Hive connector."""

import shutil

import pytest
from trino.exceptions import TrinoUserError

from engines.stored import data_files
from support.server import location_of


def statistics_shown(trino, relation: str) -> dict[str | None, tuple]:
    """(distinct values, row count, low, high) by column. The key None has the row count."""
    shown = trino.sql(f"SHOW STATS FOR {relation}")
    return {name: (distinct, count, low, high) for name, _, distinct, _, count, low, high in shown}


def test_schema_is_created_handed_over_and_dropped(trino, unused_schema, tmp_path):
    db = unused_schema
    trino.sql(f"CREATE SCHEMA hive.{db} WITH (location = '{location_of(tmp_path)}')")
    trino.sql(f"ALTER SCHEMA hive.{db} SET AUTHORIZATION alice")
    assert db.row() == (location_of(tmp_path), "alice")
    assert (db.name,) in trino.sql("SHOW SCHEMAS FROM hive")

    trino.sql(f"CREATE TABLE hive.{db}.t (id integer)")
    assert (db.table("t").type(), db.table("t").directory()) == ("MANAGED_TABLE", tmp_path / "t")
    with pytest.raises(TrinoUserError, match="SCHEMA_NOT_EMPTY"):
        trino.sql(f"DROP SCHEMA hive.{db}")

    trino.sql(f"DROP SCHEMA hive.{db} CASCADE")
    assert db.row() is None


def test_managed_table_is_filled_altered_renamed_and_dropped(trino, db):
    trino.sql(f"CREATE TABLE hive.{db}.t WITH (format = 'PARQUET') AS SELECT 1 AS id, 0 AS spare")
    trino.sql(f"ALTER TABLE hive.{db}.t DROP COLUMN spare")
    trino.sql(f"ALTER TABLE hive.{db}.t ADD COLUMN label varchar(10)")
    trino.sql(f"ALTER TABLE hive.{db}.t RENAME COLUMN label TO note")
    trino.sql(f"COMMENT ON TABLE hive.{db}.t IS '测试 🐝'")
    trino.sql(f"INSERT INTO hive.{db}.t VALUES (2, 'two')")
    trino.sql(f"ALTER TABLE hive.{db}.t RENAME TO hive.{db}.u")

    table = db.table("u")
    assert table.columns() == [("id", "int"), ("note", "varchar(10)")]
    assert table.parameters()["comment"] == "测试 🐝"
    assert list(db.directory.iterdir()) == [table.directory()] == [db.directory / "u"]
    assert trino.sql(f"SELECT * FROM hive.{db}.u ORDER BY id") == [(1, None), (2, "two")]

    trino.sql(f"DROP TABLE hive.{db}.u")
    assert db.table_names() == []
    assert list(db.directory.iterdir()) == []


def test_partitions_are_written_pruned_and_deleted(trino, db):
    trino.sql(f"""
        CREATE TABLE hive.{db}.t (id integer, site varchar, hour integer)
        WITH (partitioned_by = ARRAY['site', 'hour'])""")
    trino.sql(f"""
        INSERT INTO hive.{db}.t
        VALUES (1, 'a:b', 2), (2, 'a:b', 10), (3, 'a_b', 2), (4, 'axb', 2), (5, 'axb', NULL)""")
    trino.sql(f"INSERT INTO hive.{db}.t VALUES (6, 'a_b', 2)")
    table = db.table("t")
    assert table.partition_parameters("site=a_b/hour=2")["numRows"] == "2"

    expected_ids = {
        "site = 'a:b'": [1, 2],
        "site = 'a_b'": [3, 6],
        "hour = 2": [1, 3, 4, 6],
        "hour > 9": [2],
        "hour IS NULL": [5],
    }
    for condition, ids in expected_ids.items():
        found = trino.sql(f"SELECT id FROM hive.{db}.t WHERE {condition}")
        assert sorted(found) == [(id_,) for id_ in ids], condition

    trino.sql(f"DELETE FROM hive.{db}.t WHERE hour = 2")
    names = ["site=a%3Ab/hour=10", "site=axb/hour=__HIVE_DEFAULT_PARTITION__"]
    assert table.partitions() == {name: db.directory / "t" / name for name in names}
    assert set((db.directory / "t").glob("site=*/hour=*")) == set(table.partitions().values())


def test_table_statistics_of_every_kind_survive_a_second_analyze(trino, db):
    """Trino sends a timestamp's statistics as integers, and must get integers back."""
    trino.sql(f"""
        CREATE TABLE hive.{db}.t AS SELECT * FROM (VALUES
          (1, 1.5e0, DECIMAL '-1.25', DATE '2024-01-01', TIMESTAMP '2024-01-01 00:00:00.000',
           'a', true, X'01'),
          (9, 2.5e0, DECIMAL '9.75', DATE '2024-01-09', NULL, 'bc', false, X'0203')
        ) AS v (id, ratio, price, day, seen, word, flag, bytes)""")
    for _ in range(2):
        trino.sql(f"ANALYZE hive.{db}.t")
        stored = db.table("t").statistics()
        assert " ".join(row[0] for row in stored) == "bytes day flag id price ratio seen word"
        assert ("id", 0, 1, 9) in stored
        assert {row[0]: row[1] for row in stored}["seen"] == 1

    shown = statistics_shown(trino, f"hive.{db}.t")
    assert shown[None] == (None, 2, None, None)
    assert shown["id"] == (2, None, "1", "9")
    assert shown["ratio"] == (2, None, "1.5", "2.5")
    assert shown["price"] == (2, None, "-1.25", "9.75")
    assert shown["day"] == (2, None, "2024-01-01", "2024-01-09")
    assert (shown["seen"][0], shown["word"][0], shown["flag"][0]) == (1, 2, 2)

    trino.sql(f"CALL hive.system.drop_stats('{db}', 't')")
    assert db.table("t").statistics() == []


def test_partition_statistics_survive_a_second_analyze_and_a_rename(trino, db):
    trino.sql(f"""
        CREATE TABLE hive.{db}.t WITH (partitioned_by = ARRAY['p']) AS SELECT * FROM (VALUES
          (1, TIMESTAMP '2024-01-01 00:00:00.000', 'a'), (5, NULL, 'a'),
          (7, TIMESTAMP '2024-01-07 00:00:00.000', 'b')) AS v (id, seen, p)""")
    for _ in range(2):
        trino.sql(f"ANALYZE hive.{db}.t")
        assert db.table("t").partition_statistics("id") == [("p=a", 0, 1, 5), ("p=b", 0, 7, 7)]
        nulls = [row[:2] for row in db.table("t").partition_statistics("seen")]
        assert nulls == [("p=a", 1), ("p=b", 0)]

    shown = statistics_shown(trino, f"(SELECT * FROM hive.{db}.t WHERE p = 'a')")
    assert shown["id"] == (2, None, "1", "5")

    trino.sql(f"ALTER TABLE hive.{db}.t RENAME TO hive.{db}.u")
    assert statistics_shown(trino, f"(SELECT * FROM hive.{db}.u WHERE p = 'a')") == shown

    trino.sql(f"CALL hive.system.drop_stats('{db}', 'u', ARRAY[ARRAY['a']])")
    assert db.table("u").partition_statistics("id") == [("p=b", 0, 7, 7)]


def test_sync_follows_the_directories_of_an_external_table(trino, db, tmp_path):
    for part in (1, 2):
        (tmp_path / f"p={part}").mkdir()
        (tmp_path / f"p={part}/rows").write_text(f"{part}0\n")
    trino.sql(f"""
        CREATE TABLE hive.{db}.t (id integer, p integer) WITH (format = 'TEXTFILE',
          partitioned_by = ARRAY['p'], external_location = '{location_of(tmp_path)}')""")
    sync = f"CALL hive.system.sync_partition_metadata('{db}', 't', 'FULL')"
    table = db.table("t")
    assert table.type() == "EXTERNAL_TABLE"

    trino.sql(sync)
    assert trino.sql(f"SELECT * FROM hive.{db}.t ORDER BY p") == [(10, 1), (20, 2)]

    shutil.rmtree(tmp_path / "p=2")
    trino.sql(sync)
    assert table.partitions() == {"p=1": tmp_path / "p=1"}

    trino.sql(f"DROP TABLE hive.{db}.t")
    assert data_files(tmp_path) == [tmp_path / "p=1/rows"]


def test_bucketed_table_keeps_its_buckets(trino, db):
    trino.sql(f"""
        CREATE TABLE hive.{db}.t
        WITH (bucketed_by = ARRAY['id'], bucket_count = 4, sorted_by = ARRAY['word'])
        AS SELECT * FROM (VALUES (1, 'a'), (2, 'b')) AS v (id, word)""")
    assert db.table("t").buckets() == [(4, "id", "word")]
    assert trino.sql(f"SELECT word FROM hive.{db}.t WHERE id = 2") == [("b",)]


def test_view_is_replaced_listed_and_dropped(trino, db):
    trino.sql(f"CREATE TABLE hive.{db}.t AS SELECT 1 AS id")
    trino.sql(f"CREATE VIEW hive.{db}.v AS SELECT id FROM hive.{db}.t")
    trino.sql(f"CREATE OR REPLACE VIEW hive.{db}.v AS SELECT ARRAY[id] AS ids FROM hive.{db}.t")
    view = db.table("v")
    assert (view.type(), view.parameters()["presto_view"]) == ("VIRTUAL_VIEW", "true")
    assert trino.sql(f"SELECT ids FROM hive.{db}.v") == [([1],)]
    listed = trino.sql(f"""
        SELECT table_name, table_type FROM hive.information_schema.tables
        WHERE table_schema = '{db}'""")
    assert sorted(listed) == [("t", "BASE TABLE"), ("v", "VIEW")]

    trino.sql(f"DROP VIEW hive.{db}.v")
    assert db.table_names() == ["t"]


def test_tables_are_listed_across_schemas(trino, db):
    trino.sql(f"CREATE TABLE hive.{db}.t (id integer)")
    listed = trino.sql("SELECT table_schema, table_name FROM hive.information_schema.tables")
    assert [name for schema, name in listed if schema == db.name] == ["t"]


def test_sql_routine_is_stored_called_and_dropped(trino, db):
    trino.sql(f"CREATE FUNCTION hive.{db}.twice(x bigint) RETURNS bigint RETURN x * 2")
    assert len(db.functions()) == 1
    assert trino.sql(f"SELECT hive.{db}.twice(21)") == [(42,)]

    trino.sql(f"DROP FUNCTION hive.{db}.twice(bigint)")
    assert db.functions() == {}
