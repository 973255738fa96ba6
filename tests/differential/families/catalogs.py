"""Catalogs, materialized views, and the values of partitions."""

from differential import samples
from differential.calls import SCOPE, WAREHOUSE, Call, operation
from differential.draw import MISSING_TABLE, Draw, Lacks
from differential.values import unordered
from support.client import hms


def _probes(name: str) -> list[Call]:
    def learn(world, reply):
        world.record("catalogs", ("catalog", name), reply and reply.catalog)

    return [
        Call("get_catalog", (hms.GetCatalogRequest(name),), learn=learn),
        Call("get_catalogs", (), shape=unordered),
        Call("get_databases", (f"@{name}#",)),
    ]


def _existing(draw: Draw):
    catalog = draw.existing(list(draw.world.known("catalogs").values()), Lacks("create_catalog"))
    if draw.twist == "no_catalog":
        catalog.name = f"{SCOPE}_missing"
    return catalog


@operation("create_catalog", faults=("duplicate", "no_location"))
def create_catalog(draw: Draw):
    name = f"{SCOPE}_cat{draw.random.randrange(10**6)}"
    if draw.twist == "duplicate":
        name = _existing(draw).name
    location = None if draw.twist == "no_location" else f"file:{WAREHOUSE}/{name}"
    catalog = hms.Catalog(name, draw.one(None, "数据"), location)
    return Call(draw.method, (hms.CreateCatalogRequest(catalog),), probes=_probes(name))


@operation("alter_catalog", faults=("no_catalog", "rename"))
def alter_catalog(draw: Draw):
    catalog = _existing(draw)
    name = catalog.name
    catalog.description = draw.one("other", "")
    if draw.twist == "rename":
        catalog.name += "x"
    return Call(draw.method, (hms.AlterCatalogRequest(name, catalog),), probes=_probes(name))


@operation("drop_catalog", faults=("no_catalog",))
def drop_catalog(draw: Draw):
    name = _existing(draw).name
    return Call(draw.method, (hms.DropCatalogRequest(name, False),), probes=_probes(name))


@operation("get_partition_values", faults=MISSING_TABLE)
def get_partition_values(draw: Draw):
    table, _ = draw.table_with_partitions()
    request = hms.PartitionValuesRequest(*draw.address(table), table.partitionKeys, catName="hive")
    return Call(draw.method, (request,), shape=unordered)


@operation("update_creation_metadata", never_refused=("update_creation_metadata",))
def rebuild_materialized_view(draw: Draw):
    """The view and its source come and go within the step, as they would hold up other drops."""
    database = draw.database()
    source, view = (samples.table(draw, database, "plain") for _ in range(2))
    source.tableName, view.tableName = "mv_source", "mv"
    for table in (source, view):
        table.sd.location, table.parameters = draw.location_elsewhere(), {}
    source.tableType, view.tableType, view.rewriteEnabled = (
        "MANAGED_TABLE",
        "MATERIALIZED_VIEW",
        True,
    )
    used = {f"{database.name}.mv_source"}
    view.creationMetadata = hms.CreationMetadata("hive", database.name, "mv", used)
    rebuilt = hms.CreationMetadata("hive", database.name, "mv", used, "7:7::")
    return Call(
        draw.method,
        ("hive", database.name, "mv", rebuilt),
        preparations=[Call("create_table", (table,)) for table in (source, view)],
        probes=[
            Call("get_table_req", (hms.GetTableRequest(database.name, "mv"),)),
            Call("get_materialized_views_for_rewriting", (database.name,)),
            *(
                Call("drop_table", (database.name, n, True))
                for n in ("mv_source", "mv", "mv_source")
            ),
        ],
    )
