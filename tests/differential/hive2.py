"""The calls that Hive 4 dropped, with Hive 2.3 as their oracle.

The writes here only give them something to read. They keep to what 2.3 and 4.1 agree on, since
Skep follows 4.1 elsewhere.
"""

from typing import Any

from differential import samples
from differential.calls import SCOPE, Call, operation
from differential.draw import MISSING_TABLE, Draw
from differential.values import unordered
from differential.world import key_of, probe_database
from support.client import hms

_ADDED_LATER = {
    *("catName", "catalogName", "ownerType", "writeId", "id", "txnId", "isStatsCompliant"),
    *("creationMetadata", "colStats", "description", "serializerClass", "deserializerClass"),
    *("serdeType", "numFilesErasureCoded"),
}


def _known_to_hive2(reply: Any) -> Any:
    if isinstance(reply, dict):
        return {
            key: _known_to_hive2(item) for key, item in reply.items() if key not in _ADDED_LATER
        }
    return [_known_to_hive2(item) for item in reply] if isinstance(reply, list) else reply


def _probe(table) -> Call:
    key = key_of(table.dbName, table.tableName)
    return Call(
        "get_table", key, shape=_known_to_hive2, learn=lambda w, t: w.record("tables", key, t)
    )


@operation("create_database", weight=2)
def create_database(draw: Draw):
    name = draw.unused([f"{SCOPE}_a"], [name for (name,) in draw.world.databases])
    probe = probe_database(name)
    probe.shape = lambda database: database["locationUri"]
    return Call("create_database", (hms.Database(name, parameters={}),), probes=[probe])


@operation("create_table", weight=25)
def create_table(draw: Draw):
    table = samples.table(draw, draw.database(), draw.one(*samples.SORTS_OF_TABLE))
    return Call("create_table", (table,), probes=[_probe(table)])


@operation("alter_table_with_environment_context", weight=8)
def alter_table(draw: Draw):
    table = draw.table()
    table.parameters |= samples.parameters(draw)
    table.sd.cols.append(hms.FieldSchema(f"Added{len(table.sd.cols)}", "string"))
    context = hms.EnvironmentContext({"DO_NOT_UPDATE_STATS": "true"})
    return Call(draw.method, (*draw.address(table), table, context), probes=[_probe(table)])


@operation("drop_table", weight=6)
def drop_table(draw: Draw):
    table = draw.table(fits=lambda table: "external.table.purge" not in table.parameters)
    return Call("drop_table", (*draw.address(table), True), probes=[_probe(table)])


@operation("add_index", faults=("no_table",), weight=4)
def add_index(draw: Draw):
    """The index comes and goes within the step."""
    table = draw.table("plain", lambda table: not samples.is_view(table))
    data = samples.table(draw, draw.world.databases[table.dbName,], "plain")
    data.tableName, data.tableType, data.parameters = "ix_data", "INDEX_TABLE", {}
    database, name = draw.address(table)
    index = hms.Index("ix", "a.Handler", database, name, 0, 5, "ix_data", data.sd, {"k": "v"}, True)
    altered = hms.Index(**vars(index) | {"parameters": samples.parameters(draw)})
    key = table.dbName, table.tableName
    probes = [
        Call("alter_index", (*key, "ix", altered)),
        Call("get_index_by_name", (*key, "IX"), shape=_known_to_hive2),
        Call("get_indexes", (*key, -1), shape=_known_to_hive2),
        Call("get_index_names", (*key, -1)),
        Call("drop_table", (table.dbName, "ix_data", True)),
        Call("drop_index_by_name", (*key, "ix", True)),
        Call("get_all_tables", key[:1]),
    ]
    return Call("add_index", (index, data), probes=probes, shape=lambda added: added["parameters"])


@operation("get_table", faults=MISSING_TABLE, weight=25)
def get_table(draw: Draw):
    return Call("get_table", draw.address(draw.table()), shape=_known_to_hive2)


@operation("get_table_objects_by_name", faults=("no_database",), oddities=("none",), weight=25)
def get_table_objects_by_name(draw: Draw):
    database, name = draw.address(draw.table())
    names = [] if draw.twist == "none" else [name, *draw.some(samples.TABLE_NAMES, 4)]
    return Call(draw.method, (database, names), shape=lambda r: unordered(_known_to_hive2(r)))
