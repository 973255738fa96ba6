"""Trino's `sql-standard` security, which keeps its roles and grants in the metastore."""

from functools import partial

import pytest
from trino.exceptions import TrinoUserError

from support.client import connect
from support.privileges import ROLE, USER


def test_access_follows_ownership_grants_and_roles(trino, metastore, db):
    def assert_denied(run, statement: str) -> None:
        with pytest.raises(TrinoUserError, match="PERMISSION_DENIED"):
            run(statement)

    with connect(metastore.port) as client:
        client.grant_role("admin", "root", USER, "admin", ROLE, True)
    root = partial(trino.sql, user="root", role="admin")
    owner, reader = partial(trino.sql, user="olga"), partial(trino.sql, user="rita")
    table = f"secured.{db}.t"
    root(f"ALTER SCHEMA secured.{db} SET AUTHORIZATION olga")
    owner(f"CREATE TABLE {table} AS SELECT 1 AS id")
    assert_denied(reader, f"SELECT id FROM {table}")

    owner(f"GRANT SELECT ON {table} TO rita")
    assert reader(f"SELECT id FROM {table}") == [(1,)]
    assert_denied(reader, f"INSERT INTO {table} VALUES 2")
    owner(f"REVOKE SELECT ON {table} FROM rita")
    assert_denied(reader, f"SELECT id FROM {table}")

    assert_denied(reader, "CREATE ROLE analysts IN secured")
    root("CREATE ROLE analysts IN secured")
    root("GRANT analysts TO USER rita IN secured")
    owner(f"GRANT SELECT ON {table} TO ROLE analysts")
    assert sorted(reader("SHOW ROLE GRANTS FROM secured")) == [("analysts",), ("public",)]
    assert reader(f"SELECT id FROM {table}") == [(1,)]
    root("DROP ROLE analysts IN secured")
    assert_denied(reader, f"SELECT id FROM {table}")
