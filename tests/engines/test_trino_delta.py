"""Trino's Delta Lake connector, for which the metastore only maps names to directories.

Trino 434 can write only the first commit of a Delta table on a local disk, so tables here are
filled as they are created.
"""

from engines.stored import data_files
from support.server import location_of, path_of


def test_managed_table_is_filled_analyzed_and_dropped(trino, db):
    trino.sql(f"""
        CREATE TABLE delta.{db}.t WITH (partitioned_by = ARRAY['kind'])
        AS SELECT * FROM (VALUES (1, 'a'), (2, 'b')) AS v (id, kind)""")
    table = db.table("t")
    directory = path_of(table.serde_parameters()["path"])
    assert table.type() == "MANAGED_TABLE"
    assert table.parameters()["spark.sql.sources.provider"] == "DELTA"
    assert directory.parent == db.directory
    assert (directory / "_delta_log").is_dir()

    trino.sql(f"ANALYZE delta.{db}.t")
    assert trino.sql(f"SELECT id FROM delta.{db}.t WHERE kind = 'b'") == [(2,)]

    trino.sql(f"DROP TABLE delta.{db}.t")
    assert db.table_names() == []
    assert not directory.exists()


def test_external_table_is_renamed_dropped_and_registered_again(trino, db, tmp_path):
    location = location_of(tmp_path / "delta")
    trino.sql(f"CREATE TABLE delta.{db}.t WITH (location = '{location}') AS SELECT 1 AS id")
    files = data_files(tmp_path)
    trino.sql(f"ALTER TABLE delta.{db}.t RENAME TO delta.{db}.u")
    assert db.table("u").type() == "EXTERNAL_TABLE"
    assert db.table("u").serde_parameters()["path"] == location

    trino.sql(f"DROP TABLE delta.{db}.u")
    assert db.table_names() == []
    assert data_files(tmp_path) == files

    trino.sql(f"CALL delta.system.register_table('{db}', 'again', '{location}')")
    assert trino.sql(f"SELECT id FROM delta.{db}.again") == [(1,)]
