"""Creating, reading, listing and dropping tables and views."""

from differential import samples
from differential.calls import operation
from differential.draw import MISSING_TABLE, Draw
from differential.values import unordered
from differential.world import probe_table
from support.client import hms

_TYPES = ("MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW")


@operation(
    "create_table",
    "create_table_with_environment_context",
    "create_table_req",
    faults=("duplicate", "no_database", "bad_name", "bad_type", "bad_key_type", "bad_skew"),
    oddities=("punctuation", "odd_column", "type_without_flag", "flag_without_type"),
    weight=4,
)
def create_table(draw: Draw):
    database = draw.database()
    sorts = samples.SORTS_OF_TABLE
    table = samples.table(draw, database, draw.twist if draw.twist in sorts else draw.one(*sorts))
    _twist(draw, table)
    files = {}
    if not samples.is_view(table) and table.tableName.isalnum() and draw.chance(0.25):
        default = f"{database.locationUri}/{table.tableName.lower()}"
        files = draw.data_file(table.sd.location or default)
    context = samples.context(draw, {}, {"DO_NOT_UPDATE_STATS": "true"})
    forms = {
        "create_table": (table,),
        "create_table_with_environment_context": (table, context),
        "create_table_req": (hms.CreateTableRequest(table, draw.one(None, context)),),
    }
    probes = [probe_table(table.dbName, table.tableName)]
    return draw.call(forms, probes=probes, files=files, about={"database": database, "new": table})


def _twist(draw: Draw, table) -> None:
    match draw.twist:
        case "duplicate":
            table.dbName, table.tableName = draw.address(draw.table())
        case "bad_name":
            table.tableName = draw.one("", "back\\slash", "数量", "tab\tbed")
        case "bad_type":
            table.sd.cols[-1].type = draw.one("integer32", "text", "list<int>")
        case "bad_key_type":
            table.partitionKeys = samples.columns(draw, {"s": "strung"}, 1)
        case "bad_skew":
            table.sd.skewedInfo = hms.SkewedInfo(["absent"], [["1"]], {})
        case "punctuation":
            table.tableName += draw.one("-x", " x", ".x", "/x", "$x")
        case "odd_column":
            table.sd.cols[0].name = draw.one("a b", "a.b", "数量")
        case "type_without_flag":
            table.tableType = "EXTERNAL_TABLE"
            table.parameters.pop("EXTERNAL", None)
        case "flag_without_type":
            table.tableType = "MANAGED_TABLE"
            table.parameters["EXTERNAL"] = draw.one("TRUE", "true")


@operation("get_table_req", faults=MISSING_TABLE, weight=4)
def get_table(draw: Draw):
    request = hms.GetTableRequest(*draw.address(draw.table()), catName=draw.one(None, "hive"))
    return draw.call({"get_table_req": (request,)})


@operation("get_table_objects_by_name_req", faults=("no_database", "no_names"), weight=3)
def get_tables(draw: Draw):
    database, name = draw.address(draw.table())
    names = None if draw.twist == "no_names" else [name, *draw.some(samples.TABLE_NAMES, 4)]
    request = hms.GetTablesRequest(database, names)
    return draw.call({"get_table_objects_by_name_req": (request,)}, shape=unordered)


@operation(
    "get_all_tables",
    "get_tables",
    "get_tables_by_type",
    faults=("bad_prefix",),
    oddities=("no_database",),
)
def list_tables(draw: Draw):
    table = draw.table()
    database = draw.prefixed(draw.database_name(table.dbName))
    pattern = samples.name_pattern(draw, table.tableName)
    return draw.call(
        {
            "get_all_tables": (database,),
            "get_tables": (database, pattern),
            "get_tables_by_type": (database, pattern, draw.one(table.tableType, *_TYPES)),
        },
        shape=unordered if draw.method == "get_all_tables" else list,  # Java 4.1 sorts the others.
    )


@operation("get_table_meta", faults=("bad_prefix",), weight=4)
def get_table_meta(draw: Draw):
    table = draw.table()
    databases = draw.one(table.dbName, samples.database_pattern(draw))
    tables = draw.one("*", samples.name_pattern(draw, table.tableName))
    args = (draw.prefixed(databases), tables, draw.one([], draw.some(_TYPES)))
    return draw.call({"get_table_meta": args}, shape=unordered)


@operation(
    *("get_fields", "get_fields_with_environment_context", "get_fields_req"),
    *("get_schema", "get_schema_with_environment_context", "get_schema_req"),
    faults=MISSING_TABLE,
    weight=1,
)
def get_columns(draw: Draw):
    database, name = draw.address(draw.table())
    context = samples.context(draw)
    return draw.call(
        {
            "get_fields": (draw.prefixed(database), name),
            "get_fields_with_environment_context": (database, name, context),
            "get_fields_req": (hms.GetFieldsRequest("hive", database, name),),
            "get_schema": (draw.prefixed(database), name),
            "get_schema_with_environment_context": (database, name, context),
            "get_schema_req": (hms.GetSchemaRequest("hive", database, name),),
        }
    )


@operation(
    "drop_table", "drop_table_with_environment_context", "drop_table_req", faults=MISSING_TABLE
)
def drop_table(draw: Draw):
    table = draw.table()
    database, name = draw.address(table)
    delete_data = draw.chance(0.8)
    context = samples.context(draw, {"ifPurge": "TRUE"})
    request = hms.DropTableRequest("hive", database, name, delete_data, context, True)
    forms = {
        "drop_table": (draw.prefixed(database), name, delete_data),
        "drop_table_with_environment_context": (database, name, delete_data, context),
        "drop_table_req": (request,),
    }
    return draw.call(forms, probes=[probe_table(table.dbName, table.tableName)])
