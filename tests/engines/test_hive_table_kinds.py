"""Managed and external, native and non-native tables through Hive, and what each drop deletes."""

from collections.abc import Iterator

import pytest

from engines.hive_support import on_hive, put_rows
from engines.stored import data_files
from peers.hbase import HBase
from peers.hive import HiveError
from support.server import location_of

HBASE_HANDLER = "org.apache.hadoop.hive.hbase.HBaseStorageHandler"
MAPPING = ":key,info:name,info:age"


def test_a_managed_table_takes_its_data_along(hive, db):
    hive.sql("CREATE TABLE t (x INT)")
    assert (db.table("t").type(), db.table("t").directory()) == (
        "MANAGED_TABLE",
        db.directory / "t",
    )
    put_rows(db.directory / "t", 1)
    hive.sql("ALTER TABLE t RENAME TO u")
    assert (db.table("u").directory(), hive.sql("SELECT * FROM u")) == (
        db.directory / "u",
        [("1",)],
    )

    hive.sql("TRUNCATE TABLE u")
    assert data_files(db.directory) == []
    put_rows(db.directory / "u", 1)
    hive.sql("DROP TABLE u")
    assert (db.table_names(), list(db.directory.iterdir())) == ([], [])


def test_an_external_table_leaves_its_data(hive, db, tmp_path):
    file = put_rows(tmp_path, 1)
    hive.sql(f"CREATE EXTERNAL TABLE t (x INT) LOCATION '{location_of(tmp_path)}'")
    table = db.table("t")
    assert (table.type(), table.parameters()["EXTERNAL"]) == ("EXTERNAL_TABLE", "TRUE")
    assert (table.directory(), hive.sql("SELECT * FROM t")) == (tmp_path, [("1",)])
    hive.sql("DROP TABLE t")
    assert (db.table_names(), file.read_text()) == ([], "1\n")


def test_a_managed_table_with_a_storage_handler(hive, db):
    handler = "org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler"
    hive.sql(f"CREATE TABLE t (x INT) STORED BY '{handler}'")
    table = db.table("t")
    assert (table.type(), table.parameters()["storage_handler"]) == ("MANAGED_TABLE", handler)
    assert list(table.directory().iterdir()) == []
    hive.sql("DROP TABLE t")
    assert (db.table_names(), list(db.directory.iterdir())) == ([], [])


@pytest.fixture
def hbase(tmp_path) -> Iterator[HBase]:
    server = HBase(tmp_path)
    yield server
    server.stop()


@on_hive("3.1")
def test_hbase_tables(hive, db, hbase):
    for name, value in hbase.client_settings.items():
        hive.sql(f"SET {name}={value}")
    definition = f"""(id int, name string, age int) STORED BY '{HBASE_HANDLER}'
        WITH SERDEPROPERTIES ('hbase.columns.mapping' = '{MAPPING}')
        TBLPROPERTIES ('hbase.table.name' = 'user')"""
    hive.sql(f"CREATE TABLE owner {definition}")
    hive.sql(f"CREATE EXTERNAL TABLE tb_user {definition}")
    for name, kind in [("owner", "MANAGED_TABLE"), ("tb_user", "EXTERNAL_TABLE")]:
        table = db.table(name)
        expected = {"storage_handler": HBASE_HANDLER, "hbase.table.name": "user"}
        assert table.parameters().items() >= expected.items()
        assert (table.type(), table.serde_parameters()["hbase.columns.mapping"]) == (kind, MAPPING)
        assert table.columns() == [("id", "int"), ("name", "string"), ("age", "int")]
    assert data_files(db.directory) == []

    # The handler maps only an HBase table that exists, which shows what each drop did to it.
    hive.sql("DROP TABLE tb_user")
    hive.sql(f"CREATE EXTERNAL TABLE tb_user {definition}")
    hive.sql("DROP TABLE tb_user")
    hive.sql("DROP TABLE owner")
    assert db.table_names() == []
    with pytest.raises(HiveError, match="HBase table user doesn't exist"):
        hive.sql(f"CREATE EXTERNAL TABLE tb_user {definition}")


def test_an_iceberg_table_stored_by_its_hive_handler(spark, db):
    """Iceberg's HiveCatalog writes this row when told to, as it does under the handler."""
    spark.sql(f"""
        CREATE TABLE iceberg.{db}.t (id BIGINT, name STRING, dept STRING) PARTITIONED BY (dept)
        TBLPROPERTIES ('engine.hive.enabled' = 'true')""")
    rows = [(1, "ann", "a"), (2, "bob", "b")]
    for row in rows:
        spark.sql(f"INSERT INTO iceberg.{db}.t VALUES {row}")
    assert spark.sql(f"SELECT * FROM iceberg.{db}.t ORDER BY id") == rows

    table = db.table("t")
    stored = table.parameters()
    assert (table.type(), stored["table_type"]) == ("EXTERNAL_TABLE", "ICEBERG")
    assert stored["storage_handler"] == "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler"
    assert table.serde() == "org.apache.iceberg.mr.hive.HiveIcebergSerDe"
    assert "/metadata/00002-" in stored["metadata_location"]
    assert table.columns() == [("id", "bigint"), ("name", "string"), ("dept", "string")]
    assert table.partitions() == {}
