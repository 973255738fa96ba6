"""Adding, altering, renaming and dropping partitions."""

from differential import samples
from differential.calls import operation
from differential.draw import MISSING_TABLE, WRONG_VALUES, Draw
from differential.values import unordered
from differential.world import probe_partitions
from support.client import hms


def _write(draw: Draw, table, forms: dict[str, tuple], **options):
    probes = [probe_partitions(table.dbName, table.tableName)]
    about = {"table": table, "partitions": draw.partitions_of(table)}
    return draw.call(forms, probes=probes, about=about, **options)


def _new_values(draw: Draw, count: int) -> tuple:
    """A table and the values of partitions to add to it. A twist spoils only the last."""
    if draw.twist == "duplicate":
        table, existing = draw.table_with_partitions()
    else:
        table, existing = draw.partitioned_table(), []
    batch = []
    for _ in range(count):
        batch.append(hms.Partition(samples.unused_values(draw, table, batch)))
    rows = [partition.values for partition in batch]
    rows[-1] = draw.one(*existing).values if existing else draw.twisted_values(rows[-1])
    if draw.twist == "repeated":
        rows.append(rows[0])
    return table, rows


def _new_partitions(draw: Draw, count: int) -> tuple:
    table, rows = _new_values(draw, count)
    address = draw.address(table)
    partitions = [samples.partition(draw, table, values) for values in rows]
    for partition in partitions:
        partition.dbName, partition.tableName = address
        if draw.method == "add_partitions_pspec":
            partition.catName = "hive"  # Only in this form does Java not default it.
    files = {}
    if draw.chance(0.3):
        default = f"{table.sd.location}/{samples.partition_name(table, rows[0])}"
        files = draw.data_file(partitions[0].sd.location or default)
    return table, partitions, files


@operation(
    "add_partition",
    "add_partition_with_environment_context",
    faults=("duplicate", *MISSING_TABLE, *WRONG_VALUES),
)
def add_partition(draw: Draw):
    table, (partition,), files = _new_partitions(draw, 1)
    context = samples.context(draw, {"DO_NOT_UPDATE_STATS": "true"})
    forms = {
        "add_partition": (partition,),
        "add_partition_with_environment_context": (partition, context),
    }
    return _write(draw, table, forms, files=files)


@operation(
    "add_partitions",
    "add_partitions_req",
    "add_partitions_pspec",
    faults=("no_table", "duplicate", "duplicate", "repeated", "no_database", *WRONG_VALUES),
)
def add_partitions(draw: Draw):
    table, partitions, files = _new_partitions(draw, draw.one(2, 4, 8))
    address = partitions[0].dbName, partitions[0].tableName
    request = hms.AddPartitionsRequest(*address, partitions, draw.chance(0.5), draw.chance(0.7))
    listed = hms.PartitionListComposingSpec(partitions)
    forms = {
        "add_partitions": (partitions,),
        "add_partitions_req": (request,),
        "add_partitions_pspec": (
            [hms.PartitionSpec(*address, partitionList=listed, catName="hive")],
        ),
    }
    return _write(draw, table, forms, files=files, shape=unordered)


@operation(
    *("append_partition", "append_partition_with_environment_context", "append_partition_req"),
    *("append_partition_by_name", "append_partition_by_name_with_environment_context"),
    faults=("duplicate", *MISSING_TABLE, *WRONG_VALUES),
    weight=1,
)
def append_partition(draw: Draw):
    table, (values,) = _new_values(draw, 1)
    address = draw.address(table)
    name = samples.partition_name(table, values)
    context = samples.context(draw)
    which = draw.one({"name": name}, {"partVals": values})
    forms = {
        "append_partition": (*address, values),
        "append_partition_with_environment_context": (*address, values, context),
        "append_partition_by_name": (*address, name),
        "append_partition_by_name_with_environment_context": (*address, name, context),
        "append_partition_req": (hms.AppendPartitionsRequest("hive", *address, **which),),
    }
    return _write(draw, table, forms)


@operation(
    *("alter_partition", "alter_partition_with_environment_context"),
    *("alter_partitions", "alter_partitions_with_environment_context", "alter_partitions_req"),
    faults=("no_table", "no_partition", "no_database", *WRONG_VALUES),
    oddities=("relocate",),
)
def alter_partitions(draw: Draw):
    table, existing = draw.table_with_partitions()
    address = draw.address(table)
    partitions = draw.some(existing)
    # Given different new columns in one batch, Java mixes them up.
    columns = samples.columns(draw, samples.COLUMNS, 4) if draw.chance(0.25) else None
    for partition in partitions:
        partition.parameters |= samples.parameters(draw)
        partition.lastAccessTime = draw.one(0, 9)
        if draw.chance(0.5):
            partition.parameters.pop("transient_lastDdlTime", None)
        partition.sd.cols = columns or partition.sd.cols
    last = partitions[-1]
    last.values = draw.twisted_values(last.values)
    if draw.twist == "relocate":
        last.sd.location = draw.qualified_location_elsewhere()
    context = samples.context(draw, {"DO_NOT_UPDATE_STATS": "true"}, {"STATS_GENERATED": "TASK"})
    request = hms.AlterPartitionsRequest("hive", *address, partitions, context)
    forms = {
        "alter_partition": (*address, last),
        "alter_partition_with_environment_context": (*address, last, context),
        "alter_partitions": (*address, partitions),
        "alter_partitions_with_environment_context": (*address, partitions, context),
        "alter_partitions_req": (request,),
    }
    return _write(draw, table, forms)


@operation(
    "rename_partition",
    "rename_partition_req",
    faults=("no_table", "no_partition", "taken", *WRONG_VALUES),
    oddities=("directory_taken",),
    weight=3,
)
def rename_partition(draw: Draw):
    table, existing = draw.table_with_partitions()
    address = draw.address(table)
    partition = draw.one(*existing)
    old_values = draw.twisted_values(partition.values)
    taken = draw.one(*existing).values
    partition.values = taken if draw.twist == "taken" else samples.unused_values(draw, table)
    files = {}
    if draw.twist == "directory_taken":
        name = samples.partition_name(table, partition.values)
        files = draw.data_file(f"{table.sd.location}/{name}")
    request = hms.RenamePartitionRequest("hive", *address, old_values, partition)
    forms = {
        "rename_partition": (*address, old_values, partition),
        "rename_partition_req": (request,),
    }
    return _write(draw, table, forms, files=files)


@operation(
    *("drop_partition", "drop_partition_with_environment_context", "drop_partition_req"),
    *("drop_partition_by_name", "drop_partition_by_name_with_environment_context"),
    faults=("no_partition", *MISSING_TABLE, *WRONG_VALUES),
    weight=1,
)
def drop_partition(draw: Draw):
    table, existing = draw.table_with_partitions()
    address = draw.address(table)
    values = draw.twisted_values(draw.one(*existing).values)
    name = samples.partition_name(table, values)
    delete = draw.chance(0.8)
    context = samples.context(draw, {"ifPurge": "TRUE"})
    which = draw.one({"partName": name}, {"partVals": values})
    request = hms.DropPartitionRequest("hive", *address, deleteData=delete, **which)
    forms = {
        "drop_partition": (*address, values, delete),
        "drop_partition_with_environment_context": (*address, values, delete, context),
        "drop_partition_by_name": (*address, name, delete),
        "drop_partition_by_name_with_environment_context": (*address, name, delete, context),
        "drop_partition_req": (request,),
    }
    return _write(draw, table, forms)


@operation("drop_partitions_req", faults=MISSING_TABLE, oddities=("no_partition",) * 3, weight=3)
def drop_partitions(draw: Draw):
    table, existing = draw.table_with_partitions()
    rows = [partition.values for partition in draw.some(existing)]
    rows[-1] = draw.twisted_values(rows[-1])
    request = hms.DropPartitionsRequest(
        *draw.address(table),
        hms.RequestPartsSpec([samples.partition_name(table, values) for values in rows]),
        deleteData=draw.chance(0.8),
        ifExists=draw.chance(0.5),
        needResult=draw.chance(0.7),
    )
    return _write(draw, table, {"drop_partitions_req": (request,)}, shape=unordered)
