"""Creating, reading, listing, altering and dropping databases."""

from differential import samples
from differential.calls import SCOPE, operation
from differential.draw import Draw
from differential.values import unordered
from differential.world import probe_database, probe_table
from support.client import hms

_NAMES = (f"{SCOPE}_a", f"{SCOPE}_b", f"{SCOPE}_ab")


@operation(
    "create_database",
    "create_database_req",
    faults=("duplicate", "bad_name"),
    oddities=("punctuation", "managed_location"),
    weight=1,
)
def create_database(draw: Draw):
    name = draw.unused(_NAMES, [name for (name,) in draw.world.databases])
    if draw.twist == "duplicate":
        name = draw.database().name
    elif draw.twist == "bad_name":
        name += draw.one("\\x", "数", "\tx")
    elif draw.twist == "punctuation":
        name += draw.one("-x", " x", ".x", "$")
    name = draw.spelled(name)
    fields = {
        "description": draw.one(None, *samples.TEXTS),
        "locationUri": draw.location_elsewhere() if draw.chance(0.2) else None,
        "parameters": draw.one(None, samples.parameters(draw)),
        "ownerName": draw.one(None, "ann"),
        "ownerType": draw.one(None, hms.PrincipalType.USER, hms.PrincipalType.ROLE),
        "catalogName": draw.one(None, "hive"),
    }
    if draw.twist == "managed_location":
        fields["managedLocationUri"] = draw.location_elsewhere()
    forms = {
        "create_database": (hms.Database(name, **fields),),
        "create_database_req": (hms.CreateDatabaseRequest(name, **fields),),
    }
    return draw.call(forms, probes=[probe_database(name)])


@operation("get_database", "get_database_req", faults=("no_database",), oddities=("padded",))
def get_database(draw: Draw):
    name = draw.database_name(draw.database().name)
    if draw.twist == "padded":
        name = f" {name} "
    return draw.call(
        {
            "get_database": (draw.prefixed(name),),
            # Without a catalog Java finds nothing.
            "get_database_req": (hms.GetDatabaseRequest(name, "hive"),),
        }
    )


@operation(
    "get_all_databases",
    "get_databases",
    faults=("bad_prefix",),
    never_refused=("get_all_databases",),
    weight=3,
)
def list_databases(draw: Draw):
    pattern = draw.prefixed(samples.database_pattern(draw))
    if not draw.twist and draw.chance(0.15):
        pattern = "@hive#"
    return draw.call({"get_all_databases": (), "get_databases": (pattern,)})


@operation("get_databases_req")
def get_database_objects(draw: Draw):
    # Each server describes its default database in its own way, so the pattern leaves it out.
    pattern = draw.one(f"{SCOPE}*", f"{SCOPE}_a*", f"{SCOPE}_.", draw.database().name.upper())
    request = hms.GetDatabaseObjectsRequest("hive", pattern)
    return draw.call({"get_databases_req": (request,)}, shape=unordered)


@operation("alter_database", "alter_database_req", faults=("no_database",), oddities=("relocate",))
def alter_database(draw: Draw):
    database = draw.database()
    name = draw.database_name(database.name)
    database.parameters = samples.parameters(draw)
    database.description = draw.one(database.description, None, *samples.TEXTS)
    if draw.chance(0.5):
        database.ownerName, database.ownerType = "admins", hms.PrincipalType.GROUP
    if draw.twist == "relocate":
        database.locationUri = draw.qualified_location_elsewhere()
    forms = {
        "alter_database": (draw.prefixed(name), database),
        "alter_database_req": (hms.AlterDatabaseRequest(name, database),),
    }
    return draw.call(forms, probes=[probe_database(database.name)])


@operation(
    "drop_database",
    "drop_database_req",
    faults=("not_empty", "no_database", "default"),
    oddities=("ignore_unknown",),
    weight=1,
)
def drop_database(draw: Draw):
    name = draw.table().dbName if draw.twist == "not_empty" else draw.database().name
    tables = [table for (db, _), table in draw.world.tables.items() if db == name]
    probes = [probe_database(name), *(probe_table(name, table.tableName) for table in tables[:1])]
    hidden = [table for key, table in draw.world.known("hidden").items() if key[0] == name]
    owners = [table for table in tables + hidden if samples.owns_data(table)]
    parts = [part for table in owners for part in draw.partitions_of(table)]
    owned = [each.sd.location for each in owners + parts if each.sd]
    about = {"database": draw.world.databases[(name,)], "owned": owned}
    ignore_unknown = draw.twist == "ignore_unknown"
    name = "default" if draw.twist == "default" else draw.database_name(name)
    if ignore_unknown:
        name = f"{SCOPE}_unknown"
    delete_data = draw.chance(0.8)
    cascade = draw.twist != "not_empty" and (bool(tables) or draw.chance(0.5))
    request = hms.DropDatabaseRequest(name, "hive", ignore_unknown, delete_data, cascade)
    forms = {
        "drop_database": (draw.prefixed(name), delete_data, cascade),
        "drop_database_req": (request,),
    }
    return draw.call(forms, probes=probes, about=about)
