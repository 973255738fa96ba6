"""Random tables and partitions, from pools small enough for names and values to meet again."""

import re
from copy import deepcopy

from differential.calls import SCOPE, WAREHOUSE
from differential.draw import Draw
from support.client import hms

DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__"
TABLE_NAMES = ("t1", "t2", "t_3", "tx3", "sales", "9lives")
TEXTS = ("plain", "", "two words", 'it\'s "quoted"', "50%_\\", "数量 🐝", "line\nbreak")
COLUMNS = {
    "id": "int",
    "big": "bigint",
    "name": "string",
    "code": "varchar(10)",
    "ok": "boolean",
    "ratio": "double",
    "price": "decimal(10,2)",
    "born": "date",
    "seen": "timestamp",
    "raw": "binary",
    "tags": "array<string>",
    "pair": "struct<A:int,b:string>",
}
PARTITION_KEYS = {"s": "string", "r": "string", "n": "int", "d": "date"}
PARTITION_VALUES = {
    "string": (
        *("a", "a", "b", "A", "ab", "a_b", "axb", "a.b", "10", "2", DEFAULT_PARTITION),
        *("a b", "a:b", "a/b", "a+b", "a=b", "50%", "it's", "数量"),
    ),
    "int": ("1", "2", "10", "-3", "100", DEFAULT_PARTITION),
    "date": ("2023-12-31", "2024-01-02", "2024-01-10", "2024-11-02", DEFAULT_PARTITION),
}
SORTS_OF_TABLE = ("plain", "partitioned", "partitioned", "view", "iceberg")

_HIVE = "org.apache.hadoop.hive"


def parameters(draw: Draw) -> dict[str, str]:
    keys = draw.some(("comment", "team", "Mixed.Case", "with space")) if draw.chance(0.7) else []
    return {key: draw.one(*TEXTS) for key in keys}


def context(draw: Draw, *options: dict[str, str]):
    return hms.EnvironmentContext(draw.one({}, *options))


def columns(draw: Draw, types: dict[str, str], most: int) -> list:
    return [
        hms.FieldSchema(draw.spelled(name), types[name], draw.one(None, None, *TEXTS))
        for name in draw.some(list(types), most)
    ]


def storage(draw: Draw):
    sd = hms.StorageDescriptor(
        cols=columns(draw, COLUMNS, 7),
        inputFormat="org.apache.hadoop.mapred.TextInputFormat",
        outputFormat=f"{_HIVE}.ql.io.HiveIgnoreKeyTextOutputFormat",
        compressed=draw.chance(0.2),
        numBuckets=-1,
        serdeInfo=hms.SerDeInfo(
            name=draw.one(None, "serde"),
            serializationLib=f"{_HIVE}.serde2.lazy.LazySimpleSerDe",
            parameters=draw.one({}, {"field.delim": "\t", "serialization.format": "1"}),
        ),
        bucketCols=draw.one(None, []),
        sortCols=draw.one(None, []),
        parameters=draw.one(None, {}, {"stripe": "64"}),
    )
    first = sd.cols[0].name.lower()
    if draw.chance(0.15):
        sd.numBuckets, sd.bucketCols = 4, [first]
        sd.sortCols = [hms.Order(first, draw.one(0, 1))]
    if draw.chance(0.1):
        sd.skewedInfo = hms.SkewedInfo([first], [["1"], ["2"]], {})
        sd.storedAsSubDirectories = draw.chance(0.5)
    return sd


def table(draw: Draw, database, sort: str):
    """A table with an unused name. `sort` is one of SORTS_OF_TABLE."""
    taken = [name for db, name in draw.world.tables if db == database.name]
    new = hms.Table(
        tableName=draw.spelled(draw.unused(TABLE_NAMES, taken)),
        dbName=draw.database_name(database.name),
        owner=draw.one("ann", "Bob"),
        createTime=draw.one(0, 77),
        lastAccessTime=draw.one(0, 5, 90),
        retention=draw.one(0, 0, 7),
        sd=storage(draw),
        partitionKeys=columns(draw, PARTITION_KEYS, 3) if sort == "partitioned" else [],
        parameters=parameters(draw),
        tableType="MANAGED_TABLE",
    )
    if sort == "view":
        new.tableType = "VIRTUAL_VIEW"
        new.viewOriginalText, new.viewExpandedText = "select '数'", "SELECT '数' AS `c`"
        new.parameters |= draw.one({}, {"presto_view": "true"})
        return new
    if sort == "iceberg":
        new.parameters |= {"table_type": "ICEBERG", "metadata_location": "v0.json"}
    if sort == "iceberg" or draw.chance(0.3):
        new.tableType = "EXTERNAL_TABLE"
        new.parameters |= {"EXTERNAL": "TRUE"} | draw.one({}, {}, {"external.table.purge": "true"})
    # Under a relocated database the default directory is a deliberate difference, which ends the
    # comparison of that database, so it is asked for less often.
    if draw.chance(0.3 if has_default_location(database) else 0.85):
        new.sd.location = draw.location_elsewhere()
    if draw.chance(0.15):
        new.parameters["transient_lastDdlTime"] = "12345"
    return new


def has_default_location(database) -> bool:
    return database.locationUri == f"file:{WAREHOUSE}/{database.name}.db"


def is_external(table) -> bool:
    return (table.parameters or {}).get("EXTERNAL", "").upper() == "TRUE"


def owns_data(table) -> bool:
    return not is_external(table) or table.parameters.get("external.table.purge") == "true"


def is_iceberg(table) -> bool:
    return (table.parameters or {}).get("table_type") == "ICEBERG"


def is_view(table) -> bool:
    return table.tableType == "VIRTUAL_VIEW"


def unused_values(draw: Draw, table, also_taken: list | None = None) -> list[str]:
    taken = [partition.values for partition in draw.partitions_of(table) + (also_taken or [])]
    for _ in range(10):
        values = [draw.one(*PARTITION_VALUES[key.type]) for key in table.partitionKeys]
        if values not in taken:
            return values
    year = draw.random.randrange(2100, 9999)
    return [f"{year}-01-01" if key.type == "date" else str(year) for key in table.partitionKeys]


def partition(draw: Draw, table, values: list[str]):
    sd = deepcopy(table.sd)
    sd.location = draw.location_elsewhere() if draw.chance(0.15) else None
    if draw.chance(0.1):
        sd.cols = columns(draw, COLUMNS, 3)
    return hms.Partition(
        values=values,
        dbName=table.dbName,
        tableName=table.tableName,
        createTime=draw.one(0, 77),
        lastAccessTime=draw.one(0, 5),
        sd=sd,
        parameters=parameters(draw) | draw.one({}, {}, {"numFiles": "3", "totalSize": "30"}),
    )


def partition_name(table, values: list[str]) -> str:
    """Surplus values get a key that the table lacks."""
    keys = [*(key.name for key in table.partitionKeys), "surplus"]
    return "/".join(f"{key}={_escaped(value)}" for key, value in zip(keys, values, strict=False))


def _escaped(value: str) -> str:
    return re.sub(r"[\"#%'*/:=?\\{\[\]^]", lambda match: f"%{ord(match[0]):02X}", value)


def name_pattern(draw: Draw, name: str) -> str:
    head, tail = name[:-1], name[-1]
    exact = (name, name.upper(), f"{name}|nothing", "nothing")
    return draw.one("*", ".*", f"{head}*", f"{head}.", f"*{tail}", f"{head}.*|*1", *exact)


def database_pattern(draw: Draw) -> str:
    return name_pattern(draw, draw.one(f"{SCOPE}_a", f"{SCOPE}_b", draw.database().name))
