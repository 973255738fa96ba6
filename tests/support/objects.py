"""Builders of valid metastore objects, filled in the way Hive's own client fills them.

In each, further keyword arguments set fields of the returned struct.
"""

import copy
from collections.abc import Mapping, Sequence

from support.client import hms

TEXT_INPUT = "org.apache.hadoop.mapred.TextInputFormat"
TEXT_OUTPUT = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__"
DEFAULT_COLUMNS = ("id int", "name string")

Columns = Sequence["str | hms.FieldSchema"]


def columns(specs: Columns) -> list:
    """Turns each "name type" into a FieldSchema. A FieldSchema passes through."""
    return [hms.FieldSchema(*s.split(" ", 1)) if isinstance(s, str) else s for s in specs]


def database(name: str, **fields):
    owned = hms.Database(name, parameters={}, ownerName="ops", ownerType=hms.PrincipalType.USER)
    return changed(owned, **fields)


def storage(cols: Columns = DEFAULT_COLUMNS, location: str | None = None, **fields):
    descriptor = hms.StorageDescriptor(
        cols=columns(cols),
        location=location,
        inputFormat=TEXT_INPUT,
        outputFormat=TEXT_OUTPUT,
        compressed=False,
        numBuckets=-1,
        serdeInfo=hms.SerDeInfo(None, TEXT_SERDE, {"serialization.format": "1"}),
        bucketCols=[],
        sortCols=[],
        parameters={},
        skewedInfo=hms.SkewedInfo([], [], {}),
        storedAsSubDirectories=False,
    )
    return changed(descriptor, **fields)


def table(
    db: str,
    name: str,
    cols: Columns = DEFAULT_COLUMNS,
    keys: Columns = (),
    location: str | None = None,
    parameters: Mapping[str, str] | None = None,
    external: bool = False,
    **fields,
):
    """A managed text table, partitioned by `keys`."""
    built = hms.Table(
        tableName=name,
        dbName=db,
        owner="ops",
        createTime=0,
        lastAccessTime=0,
        retention=0,
        sd=storage(cols, location),
        partitionKeys=columns(keys),
        parameters=({"EXTERNAL": "TRUE"} if external else {}) | dict(parameters or {}),
        tableType="EXTERNAL_TABLE" if external else "MANAGED_TABLE",
    )
    return changed(built, **fields)


def view(db: str, name: str, sql: str = "SELECT 1", cols: Columns = DEFAULT_COLUMNS, **fields):
    bare = storage(
        cols, inputFormat=None, outputFormat=None, serdeInfo=hms.SerDeInfo(None, None, {})
    )
    texts = {"viewOriginalText": sql, "viewExpandedText": sql}
    return table(db, name, **({"tableType": "VIRTUAL_VIEW", "sd": bare} | texts | fields))


def partition(of_table, values: Sequence[str], location: str | None = None, **fields):
    """A partition with a copy of its table's storage settings."""
    built = hms.Partition(
        values=list(values),
        dbName=of_table.dbName,
        tableName=of_table.tableName,
        createTime=0,
        lastAccessTime=0,
        sd=copy.deepcopy(of_table.sd),
        parameters={},
    )
    built.sd.location = location
    return changed(built, **fields)


def function(db: str, name: str, jars: Sequence[str] = (), **fields):
    built = hms.Function(
        functionName=name,
        dbName=db,
        className="com.example.Udf",
        ownerName="ops",
        ownerType=hms.PrincipalType.USER,
        createTime=0,
        functionType=hms.FunctionType.JAVA,
        resourceUris=[hms.ResourceUri(hms.ResourceType.JAR, jar) for jar in jars],
    )
    return changed(built, **fields)


def column_statistics(column: str, data):
    """Statistics of a "name type" column. `data` is any of the `…ColumnStatsData` structs."""
    variant = type(data).__name__.removesuffix("ColumnStatsData").lower() + "Stats"
    name, type_name = column.split(" ", 1)
    return hms.ColumnStatisticsObj(name, type_name, hms.ColumnStatisticsData(**{variant: data}))


def long_statistics(column: str = "id int", low=1, high=9, nulls=0, distinct=5):
    return column_statistics(column, hms.LongColumnStatsData(low, high, nulls, distinct))


def statistics(of_table, per_column: Sequence, partition_name: str | None = None, **fields):
    """Wraps the statistics of some columns, for a table or for one of its partitions."""
    description = hms.ColumnStatisticsDesc(
        partition_name is None, of_table.dbName, of_table.tableName, partition_name
    )
    return changed(hms.ColumnStatistics(description, list(per_column)), **fields)


def context(**properties: str):
    return hms.EnvironmentContext(properties)


def changed(struct, **fields):
    """A shallow copy with some fields replaced. A misspelled field is an error."""
    return type(struct)(**(vars(struct) | fields))
