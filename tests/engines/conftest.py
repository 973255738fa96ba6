"""One Skep, one Spark and one Trino for the whole suite; each test has a schema of its own.

Skep runs on SQLite here, unless ENGINES_DATABASE is `postgresql` or `mysql`.
"""

import itertools
import os
from collections.abc import Iterator

import pytest
from pyiceberg.catalog.hive import HiveCatalog

from engines.stored import StoredSchema
from peers.spark import Spark
from peers.trino_server import Trino
from support.server import Skep

_schema_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def metastore(new_database, tmp_path_factory) -> Iterator[Skep]:
    database = new_database(os.environ.get("ENGINES_DATABASE", "sqlite"))
    server = Skep(database, tmp_path_factory.mktemp("skep"))
    yield server
    server.stop()


@pytest.fixture(scope="package")
def spark_jvm(tmp_path_factory) -> Iterator[Spark]:
    jvm = Spark(tmp_path_factory.mktemp("spark"))
    yield jvm
    jvm.stop()


@pytest.fixture
def spark(spark_jvm, metastore) -> Spark:
    spark_jvm.attach(metastore)
    return spark_jvm


@pytest.fixture(scope="package")
def trino(metastore, tmp_path_factory) -> Iterator[Trino]:
    server = Trino(metastore, tmp_path_factory.mktemp("trino"))
    yield server
    server.stop()


@pytest.fixture
def pyiceberg(metastore) -> HiveCatalog:
    return HiveCatalog("skep", uri=metastore.uri)


@pytest.fixture
def unused_schema(metastore) -> StoredSchema:
    """A schema that is yet to be created."""
    return StoredSchema(metastore, f"schema_{next(_schema_numbers)}")


@pytest.fixture
def db(unused_schema, pyiceberg) -> StoredSchema:
    """An empty schema in its default directory."""
    pyiceberg.create_namespace(unused_schema.name)
    return unused_schema
