"""Truncating tables, and exchanging partitions."""

from differential import samples
from differential.calls import Call, operation
from differential.draw import MISSING_TABLE, Draw, Lacks
from differential.world import probe_hidden_table, probe_partitions, probe_table
from support.client import hms


def _is_plain_managed(table) -> bool:
    return not (samples.is_external(table) or samples.is_view(table) or samples.is_iceberg(table))


@operation("truncate_table", "truncate_table_req", faults=MISSING_TABLE)
def truncate_table(draw: Draw):
    table = draw.table("partitioned", _is_plain_managed)
    partitions = draw.partitions_of(table)
    names = None
    if partitions and draw.chance(0.5):
        partitions = draw.some(partitions)
        names = [samples.partition_name(table, each.values) for each in partitions]
    # Java fails on a directory that is missing.
    files = {}
    for emptied in partitions if table.partitionKeys else [table]:
        files |= draw.data_file(emptied.sd.location)
    database, name = draw.address(table)
    forms = {
        "truncate_table": (draw.prefixed(database), name, names),
        "truncate_table_req": (hms.TruncateTableRequest(database, name, names),),
    }
    key = table.dbName, table.tableName
    probes = [probe_table(*key), *([probe_partitions(*key)] if table.partitionKeys else [])]
    return draw.call(forms, probes=probes, files=files)


def _exchangeable(draw: Draw) -> list:
    """Pairs of a table and a partition in its default place, which is where Java looks."""
    return [
        (table, partition)
        for key, table in draw.world.tables.items()
        for partition in draw.world.partitions.get(key, [])
        if partition.sd.location
        == f"{table.sd.location}/{samples.partition_name(table, partition.values)}"
    ]


@operation("exchange_partition", "exchange_partitions")
def exchange_partitions(draw: Draw):
    """Without faults: a refusal leaves Java's transaction open, and later writes get lost."""
    source, partition = draw.existing(_exchangeable(draw), Lacks("add_partitions"))
    twin = f"twin{draw.random.randrange(10**6)}"
    target = hms.Table(**vars(source) | {"tableName": twin, "id": None})
    target.sd = hms.StorageDescriptor(**vars(source.sd) | {"location": draw.location_elsewhere()})
    keys = [key.name for key in source.partitionKeys]
    specification = dict(zip(keys, partition.values, strict=True))
    return Call(
        draw.method,
        (specification, *draw.address(source), source.dbName, twin),
        preparations=[Call("create_table", (target,))],
        probes=[
            probe_partitions(source.dbName, source.tableName),
            probe_hidden_table(source.dbName, twin),
        ],
        files=draw.data_file(partition.sd.location),
        about={"table": source, "partitions": [partition]},
    )
