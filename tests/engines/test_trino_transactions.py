"""Transactional ORC tables through Trino."""

import shutil

import pytest

from support.client import connect
from support.transactions import Txn, valid_write_ids


@pytest.mark.parametrize("layout", ["", ", partitioned_by = ARRAY['k']"], ids=["flat", "parted"])
def test_rows_are_inserted_updated_and_deleted(trino, metastore, db, layout):
    table = f"hive.{db}.t"
    trino.sql(
        f"CREATE TABLE {table} (id integer, label varchar, k varchar) "
        f"WITH (format = 'ORC', transactional = true{layout})"
    )
    trino.sql(f"INSERT INTO {table} VALUES (1, 'one', 'a'), (2, 'two', 'a'), (3, 'three', 'b')")

    with connect(metastore.port) as client:
        # Another writer leaves copies of these rows behind, and fails.
        failed = Txn(client, db.name).write()
        first, *_ = deltas = list(db.table("t").directory().rglob("delta_0000001_0000001_*"))
        for delta in deltas:
            shutil.copytree(delta, delta.with_name(first.name.replace("0000001", "0000002")))
        failed.abort()

        trino.sql(f"UPDATE {table} SET label = 'uno' WHERE id = 1")
        trino.sql(f"DELETE FROM {table} WHERE id = 2")
        assert sorted(trino.sql(f"SELECT * FROM {table}")) == [(1, "uno", "a"), (3, "three", "b")]
        assert valid_write_ids(client, db.name) == (4, [], [2])
