"""Fixtures shared by every suite. `-k sqlite` narrows a run to one kind of database."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache

import pytest

from support.databases import KINDS, Database, DatabaseServer, start_database_server
from support.server import Skep


@pytest.fixture(scope="session")
def database_server() -> Iterator[Callable[[str], DatabaseServer]]:
    """database_server(kind): the shared server of that kind, started on first use."""
    with ExitStack() as cleanup:

        @cache
        def server_of(kind: str) -> DatabaseServer:
            server = start_database_server(kind)
            cleanup.callback(server.close)
            return server

        yield server_of


@pytest.fixture(scope="session")
def new_database(database_server) -> Callable[[str], Database]:
    """new_database(kind): an empty database."""
    return lambda kind: database_server(kind).new_database()


@pytest.fixture(scope="session", params=KINDS)
def database_kind(request) -> str:
    """Runs a test once per kind. A test that uses `database` and `skep` gets matching kinds."""
    return request.param


@pytest.fixture
def database(new_database, database_kind) -> Database:
    """An empty database of each kind. The shared server's own is `skep.database`."""
    return new_database(database_kind)


@pytest.fixture(scope="session")
def skep(new_database, database_kind, tmp_path_factory) -> Iterator[Skep]:
    """A server on each kind of database. Tests share it, so each uses names of its own."""
    server = Skep(new_database(database_kind), tmp_path_factory.mktemp("skep"))
    yield server
    server.stop()


@pytest.fixture
def start_skep(new_database, tmp_path_factory) -> Iterator[Callable[..., Skep]]:
    """start_skep(*flags, database=, warehouse=, env=): a server that lasts for this test.

    Without `database` it gets a new SQLite one.
    """
    with ExitStack() as cleanup:

        def start(*flags: object, database: Database | None = None, **options) -> Skep:
            folder = tmp_path_factory.mktemp("skep")
            server = Skep(database or new_database("sqlite"), folder, flags, **options)
            cleanup.callback(server.stop)
            return server

        yield start
