"""Hive's own deserializer reads every kind of message in the notification log."""

import pytest

from peers.hive import read_messages
from support import objects
from support.client import connect, hms
from support.server import Skep, location_of

COMMENT = '数量 😀 "\\'
TABLE = f"comment={COMMENT}"
OF_TABLE = {"getDB": "d", "getTable": "t"}
WITH_TABLE = OF_TABLE | {"getTableObj": TABLE}

# For each type of event: Hive's name for its message, and what getters return, at least in part.
KNOWN_TO_BOTH = {
    "CREATE_DATABASE": ("CreateDatabase", {"getDB": "d", "getDatabaseObject": "Database(name:d,"}),
    "DROP_DATABASE": ("DropDatabase", {"getDB": "d", "getDatabaseObject": "description:new"}),
    "CREATE_TABLE": ("CreateTable", WITH_TABLE | {"getTableType": "MANAGED_TABLE"}),
    "ALTER_TABLE": (
        "AlterTable",
        OF_TABLE | {"getTableObjBefore": "owner:ops", "getTableObjAfter": "owner:ann"},
    ),
    "DROP_TABLE": ("DropTable", WITH_TABLE),
    "ADD_PARTITION": (
        "AddPartition",
        WITH_TABLE | {"getPartitions": "[{p=a}, {p=b}]", "getPartitionObjs": "values:[b]"},
    ),
    "ALTER_PARTITION": (
        "AlterPartition",
        WITH_TABLE
        | {"getKeyValues": "{p=a}", "getPtnObjBefore": "values:[a]", "getPtnObjAfter": "k=v"},
    ),
    "DROP_PARTITION": ("DropPartition", WITH_TABLE | {"getPartitions": "[{p=b}]"}),
    "INSERT": (
        "Insert",
        WITH_TABLE | {"getFiles": "file:/a#sum", "getPtnObj": "values:[a]", "isReplace": "true"},
    ),
    "CREATE_FUNCTION": ("CreateFunction", {"getDB": "d", "getFunctionObj": "uri:file:/f.jar"}),
    "DROP_FUNCTION": ("DropFunction", {"getDB": "d", "getFunctionName": "fn"}),
}
ONLY_HIVE_2 = {
    "CREATE_INDEX": ("CreateIndex", {"getDB": "d", "getIndexObj": "indexName:ix"}),
    "ALTER_INDEX": ("AlterIndex", {"getIndexObjBefore": "k=old", "getIndexObjAfter": "k=new"}),
    "DROP_INDEX": (
        "DropIndex",
        {"getIndexName": "ix", "getOrigTableName": "t", "getIndexTableName": "ix_data"},
    ),
}
ONLY_HIVE_4 = {
    "CREATE_CATALOG": ("CreateCatalog", {"getCatalog": "cat"}),
    "ALTER_CATALOG": ("AlterCatalog", {"getCatObjBefore": ":old", "getCatObjAfter": ":new"}),
    "DROP_CATALOG": ("DropCatalog", {"getCatalog": "cat"}),
    "ALTER_DATABASE": ("AlterDatabase", {"getDbObjBefore": ":old", "getDbObjAfter": ":new"}),
    "RELOAD": ("Reload", WITH_TABLE | {"getPtnObj": "values:[a]", "isRefreshEvent": "true"}),
    "ADD_PRIMARYKEY": ("AddPrimaryKey", {"getPrimaryKeys": "pk_name:pk"}),
    "ADD_FOREIGNKEY": ("AddForeignKey", {"getForeignKeys": "fk_name:fk"}),
    "ADD_UNIQUECONSTRAINT": ("AddUniqueConstraint", {"getUniqueConstraints": "uk_name:uk"}),
    "ADD_NOTNULLCONSTRAINT": ("AddNotNullConstraint", {"getNotNullConstraints": "nn_name:nn"}),
    "ADD_DEFAULTCONSTRAINT": ("AddDefaultConstraint", {"getDefaultConstraints": "value:7"}),
    "ADD_CHECKCONSTRAINT": ("AddCheckConstraint", {"getCheckConstraints": "id > 0"}),
    "DROP_CONSTRAINT": ("DropConstraint", OF_TABLE | {"getConstraint": "fk"}),
    "UPDATE_TBL_COL_STAT_EVENT": (
        "UpdateTableColumnStat",
        {"getDB": "d", "getColumnStatistics": "highValue:9", "getTableObject": "tableName:flat"},
    ),
    "DELETE_TBL_COL_STAT_EVENT": ("DeleteTableColumnStat", {"getDB": "d", "getColName": "id"}),
    "UPDATE_PART_COL_STAT_EVENT": (
        "UpdatePartitionColumnStat",
        {"getColumnStatistics": "partName:p=a", "getPartVals": "[a]", "getTableObject": TABLE},
    ),
    "DELETE_PART_COL_STAT_EVENT": (
        "DeletePartitionColumnStat",
        {"getColName": "id", "getPartName": "p=a", "getPartValues": "[a]"},
    ),
    "OPEN_TXN": ("OpenTxn", {"getTxnIds": "[1, 2]"}),
    "ALLOC_WRITE_ID_EVENT": (
        "AllocWriteId",
        {"getDB": "d", "getTableName": "acid", "getTxnToWriteIdList": "txnId:1, writeId:1"},
    ),
    "COMMIT_TXN": ("CommitTxn", {"getTxnId": "1"}),
    "ABORT_TXN": ("AbortTxn", {"getTxnId": "2"}),
}


def change_catalog_and_database(client, folder):
    catalog = hms.Catalog("cat", "old", location_of(folder))
    client.create_catalog(hms.CreateCatalogRequest(catalog))
    client.alter_catalog(
        hms.AlterCatalogRequest("cat", objects.changed(catalog, description="new"))
    )
    client.drop_catalog(hms.DropCatalogRequest("cat"))
    client.create_database(objects.database("d", description="old"))
    client.alter_database("d", objects.changed(client.get_database("d"), description="new"))
    client.create_function(objects.function("d", "fn", ["file:/f.jar"]))


def change_table_and_partitions(client):
    client.create_table(objects.table("d", "t", keys=["p string"], parameters={"comment": COMMENT}))
    table = client.get_table("d", "t")
    client.alter_table("d", "t", objects.changed(table, owner="ann"))
    client.add_partitions([objects.partition(table, [value]) for value in "ab"])
    altered = objects.changed(client.get_partition("d", "t", ["a"]), parameters={"k": "v"})
    client.alter_partition("d", "t", altered)
    client.drop_partition("d", "t", ["b"], True)
    insert = hms.FireEventRequestData(hms.InsertEventRequestData(True, ["file:/a"], ["sum"]))
    for data in (insert, hms.FireEventRequestData(refreshEvent=True)):
        client.fire_listener_event(hms.FireEventRequest(True, data, "d", "t", ["a"]))


def change_constraints(client):
    flags = {"enable_cstr": True, "validate_cstr": False, "rely_cstr": True, "catName": "hive"}
    on_id = {"table_db": "d", "table_name": "flat", "column_name": "id"} | flags
    client.create_table_with_constraints(
        objects.table("d", "flat"),
        [hms.SQLPrimaryKey(**on_id, key_seq=1, pk_name="pk")],
        [],
        [hms.SQLUniqueConstraint(**on_id, key_seq=1, uk_name="uk")],
        [hms.SQLNotNullConstraint(**on_id, nn_name="nn")],
        [hms.SQLDefaultConstraint(**on_id, default_value="7", dc_name="dc")],
        [hms.SQLCheckConstraint(**on_id, check_expression="id > 0", dc_name="cc")],
    )
    key = hms.SQLForeignKey("d", "flat", "id", "d", "t", "id", 1, 0, 0, "fk", "pk", **flags)
    client.add_foreign_key(hms.AddForeignKeyRequest([key]))
    client.drop_constraint(hms.DropConstraintRequest("d", "t", "fk"))


def change_statistics(client):
    flat, table = client.get_table("d", "flat"), client.get_table("d", "t")
    client.update_table_column_statistics(objects.statistics(flat, [objects.long_statistics()]))
    client.delete_table_column_statistics("d", "flat", "id", "hive")
    of_partition = objects.statistics(table, [objects.long_statistics()], "p=a")
    client.update_partition_column_statistics(of_partition)
    client.delete_partition_column_statistics("d", "t", "p=a", "id", "hive")


def change_index(client):
    index = hms.Index("ix", "a.B", "d", "t", 0, 0, "ix_data", objects.storage(), {"k": "old"}, True)
    added = client.add_index(index, objects.table("d", "ix_data", tableType="INDEX_TABLE"))
    client.alter_index("d", "t", "ix", objects.changed(added, parameters={"k": "new"}))
    client.drop_index_by_name("d", "t", "ix", True)


def run_transactions(client):
    insert_only = {"transactional": "true", "transactional_properties": "insert_only"}
    client.create_table(objects.table("d", "acid", parameters=insert_only))
    first, second = client.open_txns(hms.OpenTxnRequest(2, "ops", "localhost")).txn_ids
    client.allocate_table_write_ids(hms.AllocateTableWriteIdsRequest("d", "acid", [first]))
    client.commit_txn(hms.CommitTxnRequest(first))
    client.abort_txn(hms.AbortTxnRequest(second))


@pytest.fixture(scope="module")
def messages(new_database, tmp_path_factory) -> dict[str, str]:
    """A message of each type: about the table `t` where there is one."""
    folder = tmp_path_factory.mktemp("skep")
    server = Skep(new_database("sqlite"), folder)
    try:
        with connect(server.port) as client:
            change_catalog_and_database(client, folder / "cat")
            change_table_and_partitions(client)
            change_constraints(client)
            change_statistics(client)
            change_index(client)
            run_transactions(client)
            client.drop_database("d", True, True)
            events = client.get_next_notification(hms.NotificationEventRequest(0)).events
    finally:
        server.stop()
    events.sort(key=lambda event: (event.tableName == "t", event.dbName == "d", -event.eventId))
    return {event.eventType: event.message for event in events}


def test_the_log_has_just_these_types(messages):
    assert set(messages) == set(KNOWN_TO_BOTH | ONLY_HIVE_2 | ONLY_HIVE_4)


@pytest.mark.parametrize(("version", "own"), [("2.3", ONLY_HIVE_2), ("4.1", ONLY_HIVE_4)])
def test_hive_reads_each_message(messages, version, own):
    known = KNOWN_TO_BOTH | own
    results = read_messages(version, [(kind, messages[name]) for name, (kind, _) in known.items()])
    wrong = []
    for (name, (_, expected)), read in zip(known.items(), results, strict=True):
        wrong += [(name, getter, text) for getter, text in read.items() if text.startswith("threw")]
        for getter, part in expected.items():
            absent = version == "2.3" and getter not in read  # Hive 2's messages hold less.
            if part not in read.get(getter, "") and not absent:
                wrong.append((name, getter, read.get(getter)))
        assert int(read["getTimestamp"]) > 0
    assert wrong == []
