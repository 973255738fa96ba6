"""Column statistics of tables and partitions, and their aggregates."""

from differential import samples
from differential.calls import Call, operation
from differential.draw import MISSING_TABLE, Draw, Lacks
from differential.values import unordered
from differential.world import key_of, probe_partitions, probe_table
from support.client import hms

_VARIANTS = {
    "boolean": "booleanStats",
    **dict.fromkeys(("tinyint", "int", "bigint"), "longStats"),
    "double": "doubleStats",
    **dict.fromkeys(("string", "varchar", "char"), "stringStats"),
    "binary": "binaryStats",
    "decimal": "decimalStats",
    "date": "dateStats",
    "timestamp": "timestampStats",
}


def _measurable(table) -> list:
    return [column for column in table.sd.cols if column.type.split("(")[0] in _VARIANTS]


def _data(draw: Draw, variant: str):
    low, high = sorted(draw.random.sample(range(-100, 100), 2))
    nulls, distinct = draw.random.randrange(10), draw.random.randint(1, 20)

    def decimal(value: int):
        return hms.Decimal(value.to_bytes(1, "big", signed=True), 2 if value % 10 else 0)

    ranged = {
        "longStats": (hms.LongColumnStatsData, int),
        "doubleStats": (hms.DoubleColumnStatsData, lambda value: value / 4),
        "decimalStats": (hms.DecimalColumnStatsData, decimal),
        "dateStats": (hms.DateColumnStatsData, hms.Date),
        "timestampStats": (hms.TimestampColumnStatsData, hms.Timestamp),
    }
    if variant == "decimalStats":
        low, high = -abs(low), abs(high)  # Stays ordered whatever the scales.
    if variant in ranged:
        struct, bound = ranged[variant]
        data = struct(bound(low), bound(high), nulls, distinct)
    else:
        data = {
            "booleanStats": hms.BooleanColumnStatsData(abs(low), abs(high), nulls),
            "stringStats": hms.StringColumnStatsData(abs(high), distinct / 4, nulls, distinct),
            "binaryStats": hms.BinaryColumnStatsData(abs(high), distinct / 4, nulls),
        }[variant]
    return hms.ColumnStatisticsData(**{variant: data})


def _statistics(draw: Draw, table, address: tuple[str, str], partition: str | None):
    columns = _measurable(table)
    entries = []
    for column in columns if draw.chance(0.6) else draw.some(columns):
        variant = _VARIANTS[column.type.split("(")[0]]
        if variant == "timestampStats" and draw.twist == "long_timestamps":
            variant = "longStats"  # as clients older than Hive 4 write them
        entries.append(hms.ColumnStatisticsObj(column.name, column.type, _data(draw, variant)))
    if draw.twist == "no_column":
        entries[-1].colName = "absent"
    description = hms.ColumnStatisticsDesc(partition is None, *address, partition)
    return hms.ColumnStatistics(description, entries)


def _names(table, partitions: list) -> list[str]:
    return [samples.partition_name(table, partition.values) for partition in partitions]


def probe_statistics(table, partitions: list) -> Call:
    """Records the table as "analyzed", with the columns that have statistics, by partition."""
    key = key_of(table.dbName, table.tableName)
    columns = [column.name.lower() for column in table.sd.cols]

    def learn(world, reply):
        found = {}
        if reply:
            found = reply.partStats if partitions else {None: reply.tableStats}
        pairs = [(name, entry.colName) for name, entries in found.items() for entry in entries]
        world.record("analyzed", key, sorted(pairs))

    if partitions:
        request = hms.PartitionsStatsRequest(*key, columns, _names(table, partitions))
        return Call("get_partitions_statistics_req", (request,), shape=unordered, learn=learn)
    request = hms.TableStatsRequest(*key, columns)
    return Call("get_table_statistics_req", (request,), shape=unordered, learn=learn)


def _probes(draw: Draw, table) -> list[Call]:
    """Statistics also leave their mark on the parameters of what they describe."""
    key = table.dbName, table.tableName
    owner = probe_partitions(*key) if table.partitionKeys else probe_table(*key)
    return [probe_statistics(table, draw.partitions_of(table)), owner]


def _unpartitioned_table(draw: Draw):
    def fits(table):
        return not table.partitionKeys and not samples.is_view(table) and _measurable(table)

    return draw.table("plain", fits)


def _partitions_to_analyze(draw: Draw, most: int) -> tuple:
    table, existing = draw.table_with_partitions()
    if not _measurable(table):
        raise Lacks("alter_columns")
    partitions = draw.some(existing, most)
    partitions[-1].values = draw.twisted_values(partitions[-1].values)
    return table, _names(table, partitions)


def _analyzed(draw: Draw, partitioned: bool) -> tuple:
    """A table, and the partition and column of some statistics that it has."""
    candidates = [
        (draw.world.tables[key], partition, column)
        for key, pairs in draw.world.known("analyzed").items()
        for partition, column in pairs
        if (partition is not None) == partitioned
    ]
    maker = "update_partition_statistics" if partitioned else "update_table_statistics"
    table, partition, column = draw.existing(candidates, Lacks(maker))
    if draw.twist == "no_partition":
        partition = samples.partition_name(table, ["1999"] * len(table.partitionKeys))
    return table, partition, "absent" if draw.twist == "no_column" else draw.spelled(column)


@operation(
    *("update_table_column_statistics", "update_table_column_statistics_req", "set_aggr_stats_for"),
    faults=(*MISSING_TABLE, "no_column"),
    oddities=("long_timestamps",),
)
def update_table_statistics(draw: Draw):
    table = _unpartitioned_table(draw)
    statistics = _statistics(draw, table, draw.address(table), None)
    forms = {
        "update_table_column_statistics": (statistics,),
        "update_table_column_statistics_req": (hms.SetPartitionsStatsRequest([statistics], False),),
        "set_aggr_stats_for": (hms.SetPartitionsStatsRequest([statistics], draw.chance(0.5)),),
    }
    return draw.call(forms, probes=_probes(draw, table))


@operation(
    "update_partition_column_statistics",
    "update_partition_column_statistics_req",
    "set_aggr_stats_for",
    faults=(*MISSING_TABLE, "no_partition"),
    oddities=("no_column",),
    weight=3,
)
def update_partition_statistics(draw: Draw):
    table, names = _partitions_to_analyze(draw, 4)
    address = draw.address(table)
    batch = [_statistics(draw, table, address, name) for name in names]
    forms = {
        "update_partition_column_statistics": (batch[-1],),
        "update_partition_column_statistics_req": (
            hms.SetPartitionsStatsRequest(batch[-1:], False),
        ),
        "set_aggr_stats_for": (hms.SetPartitionsStatsRequest(batch, draw.chance(0.5)),),
    }
    named = [p for p in draw.partitions_of(table) if _names(table, [p])[0] in names]
    return draw.call(forms, probes=_probes(draw, table), about={"partitions": named})


@operation(
    "get_table_column_statistics",
    "get_table_statistics_req",
    faults=MISSING_TABLE,
    oddities=("no_column",),
)
def get_table_statistics(draw: Draw):
    table, _, column = _analyzed(draw, partitioned=False)
    database, name = draw.address(table)
    columns = [column, *draw.some(list(samples.COLUMNS))]
    forms = {
        "get_table_column_statistics": (draw.prefixed(database), name, column),
        "get_table_statistics_req": (hms.TableStatsRequest(database, name, columns),),
    }
    return draw.call(forms, shape=unordered)


@operation(
    *("get_partition_column_statistics", "get_partitions_statistics_req", "get_aggr_stats_for"),
    faults=MISSING_TABLE,
    oddities=("no_partition", "no_column", "incomplete", "incomplete"),
    weight=4,
)
def get_partition_statistics(draw: Draw):
    table, partition, column = _analyzed(draw, partitioned=True)
    address = draw.address(table)
    names, columns = [partition], [column]
    analyzed = draw.world.known("analyzed")[table.dbName, table.tableName]
    if draw.twist == "incomplete":
        names, columns = _names(table, draw.partitions_of(table)), [c.name for c in table.sd.cols]
    elif not draw.twist:
        names = [name for name, other in analyzed if other == column.lower()]
        complete = [c.name for c in table.sd.cols if all((n, c.name) in analyzed for n in names)]
        columns = complete or columns
    request = hms.PartitionsStatsRequest(*address, columns, names)
    forms = {
        "get_partition_column_statistics": (*address, partition, column),
        "get_partitions_statistics_req": (request,),
        "get_aggr_stats_for": (request,),
    }
    return draw.call(forms, shape=unordered)


@operation(
    "delete_table_column_statistics",
    "delete_column_statistics_req",
    faults=MISSING_TABLE,
    oddities=("no_column", "every_column"),
    weight=1,
)
def delete_table_statistics(draw: Draw):
    table, _, column = _analyzed(draw, partitioned=False)
    address = draw.address(table)
    column = None if draw.twist == "every_column" else column
    request = hms.DeleteColumnStatisticsRequest(
        "hive", *address, col_names=column and [column], tableLevel=True
    )
    forms = {
        "delete_table_column_statistics": (*address, column, "hive"),
        "delete_column_statistics_req": (request,),
    }
    return draw.call(forms, probes=_probes(draw, table))


@operation(
    "delete_partition_column_statistics",
    "delete_column_statistics_req",
    faults=MISSING_TABLE,
    oddities=("no_partition", "no_column", "every_column"),
    weight=1,
)
def delete_partition_statistics(draw: Draw):
    table, partition, column = _analyzed(draw, partitioned=True)
    address = draw.address(table)
    column = None if draw.twist == "every_column" else column
    request = hms.DeleteColumnStatisticsRequest(
        "hive", *address, [partition], column and [column], tableLevel=False
    )
    forms = {
        "delete_partition_column_statistics": (*address, partition, column, "hive"),
        "delete_column_statistics_req": (request,),
    }
    return draw.call(forms, probes=_probes(draw, table))
