"""Altering and renaming tables, and Iceberg's compare-and-swap."""

from dataclasses import replace

from differential import samples
from differential.calls import operation
from differential.draw import MISSING_DATABASE, MISSING_TABLE, Draw, Lacks
from differential.families.statistics import probe_statistics
from differential.world import key_of, probe_partitions, probe_table
from support.client import hms

_WITH_CONTEXT = ("alter_table_with_environment_context", "alter_table_req")
_FORMS = ("alter_table", "alter_table_with_cascade", *_WITH_CONTEXT)
_TYPES = ("tinyint", "int", "bigint", "double", "decimal(12,2)", "string", "char(3)", "date")


def _alter(draw: Draw, table, address: tuple[str, str], properties: dict[str, str], **request):
    """Sends `table`, an edited copy, in place of the one at `address`."""
    old = draw.world.tables.get(key_of(*address))
    probes = []
    for key in dict.fromkeys([key_of(*address), key_of(table.dbName, table.tableName)]):
        probes.append(probe_table(*key))
        if table.partitionKeys:
            probes.append(probe_partitions(*key))
    if old and key_of(*address) in draw.world.known("analyzed"):
        probes.append(probe_statistics(table, draw.partitions_of(old)))
    database, name = address
    context = hms.EnvironmentContext(properties)
    forms = {
        "alter_table": (draw.prefixed(database), name, table),
        "alter_table_with_cascade": (database, name, table, "CASCADE" in properties),
        "alter_table_with_environment_context": (database, name, table, context),
        "alter_table_req": (
            hms.AlterTableRequest("hive", database, name, table, context, **request),
        ),
    }
    databases = [draw.world.databases.get(key_of(db)) for db in (database, table.dbName)]
    about = {"old": old, "new": table, "databases": [db for db in databases if db]}
    return draw.call(forms, probes=probes, about=about)


@operation(*_FORMS, faults=MISSING_TABLE, oddities=("relocate", "toggle_external"), weight=1)
def alter_properties(draw: Draw):
    table = draw.table()
    table.dbName, table.tableName = address = draw.address(table)
    table.parameters |= samples.parameters(draw)
    table.owner = draw.one(table.owner, "carol")
    table.lastAccessTime = draw.one(0, 5, 90)
    table.sd.serdeInfo.parameters |= draw.one({}, {"escape.delim": "\\"})
    if draw.chance(0.5):
        table.parameters.pop("transient_lastDdlTime", None)
    if samples.is_view(table):
        table.viewOriginalText = draw.one(*samples.TEXTS)
    elif draw.twist == "relocate":
        table.sd.location = draw.qualified_location_elsewhere()
    elif draw.twist == "toggle_external":
        table.parameters["EXTERNAL"] = "FALSE" if samples.is_external(table) else "TRUE"
    properties = draw.one({}, {}, {"DO_NOT_UPDATE_STATS": "true"}, {"STATS_GENERATED": "TASK"})
    return _alter(draw, table, address, properties)


@operation(
    *_FORMS,
    faults=("new_key", "bad_type"),
    oddities=("retype", "retype", "drop_column", "reorder", "retype_key", "comment_key"),
)
def alter_columns(draw: Draw):
    on_keys = draw.twist in ("new_key", "retype_key", "comment_key")
    if on_keys or draw.twist is None and draw.chance(0.5):
        table = draw.table_with_partitions()[0]
    elif draw.twist and draw.chance(0.3):
        table = draw.table("iceberg", samples.is_iceberg)
    else:
        table = draw.table()
    columns = table.sd.cols
    column = draw.one(*columns)
    unused = draw.unused(("added", "more"), [other.name for other in columns])
    match draw.twist or draw.one("add", "add", "rename", "comment"):
        case "add":
            columns.append(hms.FieldSchema(draw.spelled(unused), draw.one(*_TYPES)))
        case "rename":
            column.name = unused
        case "comment":
            column.comment = draw.one(*samples.TEXTS)
        case "retype":
            column.type = draw.one(*_TYPES)
        case "bad_type":
            columns.append(hms.FieldSchema(unused, "integer32"))
        case "drop_column" if len(columns) > 1:
            columns.remove(column)
        case "reorder":
            draw.random.shuffle(columns)
        case "new_key":
            table.partitionKeys.append(hms.FieldSchema("later", "string"))
        case "retype_key":
            table.partitionKeys[-1].type = "string"
        case "comment_key":
            table.partitionKeys[0].comment = draw.one(*samples.TEXTS)
    return _alter(draw, table, draw.address(table), draw.one({}, {"CASCADE": "true"}))


@operation(
    "alter_table",
    *_WITH_CONTEXT,
    faults=("to_no_database", "taken", "bad_name", "no_table"),
    oddities=("directory_taken",),
    weight=3,
)
def rename_table(draw: Draw):
    table = draw.table()
    address = draw.address(table)
    database = draw.database()
    taken = [name for db, name in draw.world.tables if db == database.name]
    table.dbName, name = database.name, draw.unused(samples.TABLE_NAMES, taken)
    table.tableName = draw.spelled(name)
    if draw.twist == "to_no_database":
        table.dbName = MISSING_DATABASE
    elif draw.twist == "taken":
        other = draw.table("plain", lambda other: _key(other) != key_of(*address))
        table.dbName, table.tableName = _key(other)
    elif draw.twist == "bad_name":
        table.tableName = "back\\slash"
    call = _alter(draw, table, address, {})
    if draw.twist == "directory_taken":
        call.files = draw.data_file(f"{database.locationUri}/{name}")
    return call


def _key(table) -> tuple[str, str]:
    return table.dbName, table.tableName


@operation(
    *_WITH_CONTEXT, faults=("replay", "stale", "stale", "unknown_key", "key_removed"), weight=3
)
def compare_and_swap(draw: Draw):
    if draw.twist == "replay":
        return _replay(draw.world.last_write)
    table = draw.table("iceberg", samples.is_iceberg)
    key, expected = "metadata_location", table.parameters["metadata_location"]
    table.parameters["previous_metadata_location"] = expected
    table.parameters[key] = f"v{draw.random.randrange(10**9)}.json"
    if draw.twist == "stale":
        expected = draw.one("older.json", expected.upper())
    elif draw.twist == "unknown_key":
        key = "never_set"
        table.parameters[key] = "1"
    elif draw.twist == "key_removed":
        del table.parameters[key]
    properties = {"DO_NOT_UPDATE_STATS": "true"}
    if draw.method == "alter_table_req" and draw.chance(0.5):
        fields = {"expectedParameterKey": key, "expectedParameterValue": expected}
    else:
        fields = {}
        properties |= {"expected_parameter_key": key, "expected_parameter_value": expected}
    call = _alter(draw, table, draw.address(table), properties, **fields)
    if not draw.twist:
        call.about["swap"] = True
    return call


def _replay(last_write):
    """The very same call again, as after a lost reply."""
    if not last_write or "swap" not in last_write.about:
        raise Lacks("compare_and_swap")
    return replace(last_write, files={}, about={})
