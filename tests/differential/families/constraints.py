"""Adding, reading and dropping constraints."""

from differential import samples
from differential.calls import SCOPE, Call, operation
from differential.draw import MISSING_TABLE, Draw, Lacks
from differential.values import unordered
from differential.world import key_of, probe_hidden_table
from support.client import hms

# By the kind's name in calls: its struct, and its fields besides the common ones.
_KINDS = {
    "primary_key": (hms.SQLPrimaryKey, "pk_name", {"key_seq": 1}),
    "unique_constraint": (hms.SQLUniqueConstraint, "uk_name", {"key_seq": 1}),
    "not_null_constraint": (hms.SQLNotNullConstraint, "nn_name", {}),
    "default_constraint": (hms.SQLDefaultConstraint, "dc_name", {"default_value": "'数'"}),
    "check_constraint": (hms.SQLCheckConstraint, "dc_name", {"check_expression": "1 < 2"}),
}
_READS = {
    "get_primary_keys": hms.PrimaryKeysRequest,
    "get_unique_constraints": hms.UniqueConstraintsRequest,
    "get_not_null_constraints": hms.NotNullConstraintsRequest,
    "get_default_constraints": hms.DefaultConstraintsRequest,
    "get_check_constraints": hms.CheckConstraintsRequest,
}


def _probe(database: str, table: str) -> Call:
    request = hms.AllTableConstraintsRequest(*key_of(database, table), "hive")
    return Call("get_all_table_constraints", (request,), shape=unordered)


def _new_table(draw: Draw):
    """Java cannot alter the columns of a table that has constraints, so these are hidden ones."""
    table = samples.table(draw, draw.database(), "partitioned")
    table.tableName = f"constrained{draw.random.randrange(10**6)}"
    table.sd.location = draw.location_elsewhere()
    table.sd.skewedInfo = None
    return table


def _constrained(draw: Draw):
    tables = [
        t for t in draw.world.known("hidden").values() if t.tableName.startswith("constrained")
    ]
    return draw.existing(tables, Lacks("create_constrained_table"))


def _constraint(draw: Draw, kind: str, table, name: str):
    struct, name_field, fields = _KINDS[kind]
    database, table_name = draw.address(table)
    return struct(
        catName="hive",
        table_db=database,
        table_name=table_name,
        column_name=draw.one(*table.sd.cols).name.lower(),
        enable_cstr=draw.chance(0.5),
        validate_cstr=draw.chance(0.5),
        rely_cstr=draw.chance(0.5),
        **{name_field: name, **fields},
    )


def _unused_name(draw: Draw) -> str:
    return f"{SCOPE}_c{draw.random.randrange(10**6)}"


@operation("create_table_with_constraints", faults=("no_database",))
def create_constrained_table(draw: Draw):
    table = _new_table(draw)
    primary, unique, not_null, default, check = (
        [_constraint(draw, kind, table, kind)] for kind in _KINDS
    )
    primary[0].column_name = table.sd.cols[0].name.lower()
    key = key_of(table.dbName, table.tableName)
    args = (table, primary, [], unique, not_null, default, check)
    return Call(draw.method, args, probes=[probe_hidden_table(*key), _probe(*key)])


@operation(*(f"add_{kind}" for kind in list(_KINDS)[1:]), faults=("no_table", "taken_name"))
def add_constraint(draw: Draw):
    table, kind = _constrained(draw), draw.method.removeprefix("add_")
    name = "check_constraint" if draw.twist == "taken_name" else _unused_name(draw)
    request = getattr(hms, f"Add{kind.title().replace('_', '')}Request")
    args = (request([_constraint(draw, kind, table, name)]),)
    return Call(draw.method, args, probes=[_probe(table.dbName, table.tableName)])


@operation("add_foreign_key", faults=("no_table",))
def add_foreign_key(draw: Draw):
    """Java fails on a key that refers to its own table, so a twin gets it."""
    parent = _constrained(draw)
    child = _new_table(draw)
    child.tableName = child.tableName.replace("constrained", "child")
    child.sd.cols = [
        *parent.sd.cols[:1],
        *(c for c in child.sd.cols if c.name.lower() != parent.sd.cols[0].name),
    ]
    column, own = parent.sd.cols[0].name, key_of(child.dbName, child.tableName)
    key = hms.SQLForeignKey(
        *draw.address(parent), column, *own, column, 1, 0, 1, _unused_name(draw)
    )
    key.catName, key.enable_cstr, key.validate_cstr, key.rely_cstr = "hive", False, False, True
    read = hms.ForeignKeysRequest(parent.dbName, parent.tableName, catName="hive")
    return Call(
        draw.method,
        (hms.AddForeignKeyRequest([key]),),
        preparations=[Call("create_table", (child,))],
        probes=[
            Call("get_foreign_keys", (read,), shape=unordered),
            _probe(*own),
            probe_hidden_table(*own),
        ],
    )


@operation(*_READS, oddities=MISSING_TABLE, never_refused=tuple(_READS), weight=1)
def get_constraints(draw: Draw):
    database, name = draw.address(_constrained(draw))
    request = _READS[draw.method](catName="hive", db_name=database, tbl_name=name)
    return Call(draw.method, (request,), shape=unordered)


@operation("drop_constraint", faults=("no_table",))
def drop_constraint(draw: Draw):
    table = _constrained(draw)
    name = draw.one("not_null_constraint", "default_constraint")
    request = hms.DropConstraintRequest(*draw.address(table), name, "hive")
    return Call(draw.method, (request,), probes=[_probe(table.dbName, table.tableName)])
