"""The partition and table filter grammars."""

from differential import samples
from differential.calls import operation
from differential.draw import MISSING_TABLE, Draw
from differential.values import unordered
from support.client import hms

_COMPARISONS = ("=", "=", "!=", "<>", "<", "<=", ">", ">=")
_PARAMETER = "hive_filter_field_params__"


def _combined(draw: Draw, term, depth: int = 2) -> str:
    if depth == 0 or draw.chance(0.45):
        return term()
    left, right = _combined(draw, term, depth - 1), _combined(draw, term, depth - 1)
    text = f"{left} {draw.one('and', 'AND', 'or', 'OR')} {right}"
    return f"({text})" if draw.chance(0.5) else text


def _constant(draw: Draw, key) -> str:
    pool = [v for v in samples.PARTITION_VALUES[key.type] if v != samples.DEFAULT_PARTITION]
    value = draw.one(*pool)
    if key.type == "int" or (key.type == "date" and draw.chance(0.4)):
        return value
    return f'"{value}"' if "'" in value or draw.chance(0.6) else f"'{value}'"


def _partition_term(draw: Draw, table) -> str:
    key = draw.one(*table.partitionKeys)
    name, first, second = draw.spelled(key.name), _constant(draw, key), _constant(draw, key)
    negation = draw.one("", "", "not ")
    match draw.one("compare", "compare", "compare", "reversed", "between", "in", "like"):
        case "reversed":
            return f"{first} {draw.one(*_COMPARISONS)} {name}"
        case "between":
            return f"{name} {negation}between {first} and {second}"
        case "in":
            return f"({name}) {negation}in ({first}, {second})"
        case "like" if key.type == "string":
            return f'{name} like "{draw.one("a%", "%b", "%a%", "ab", "a_b")}"'
    return f"{name} {draw.one(*_COMPARISONS)} {first}"


def _partition_filter(draw: Draw, table) -> str:
    key = table.partitionKeys[0]
    match draw.twist:
        case "bad_syntax":
            return draw.one(f"{key.name} =", f"({key.name} = 1", f"{key.name} is null", "and")
        case "unknown_key":
            return 'absent = "a"'
        case "wrong_type":
            return f"{key.name} = " + ("1" if key.type == "string" else '"a"')
        case "empty":
            return ""
        case "dot_star":
            if names := [key.name for key in table.partitionKeys if key.type == "string"]:
                return f'{names[0]} like "{draw.one("a.*", ".*b", ".*a.*")}"'
    return _combined(draw, lambda: _partition_term(draw, table))


def _partitions_in_specs(specs: list[dict]) -> list:
    """How partitions are grouped into specs is the server's choice."""
    found = []
    for spec in specs:
        for partition in spec.get("partitionList", {}).get("partitions", []):
            found.append((partition["values"], partition["sd"]["location"], partition))
        for partition in spec.get("sharedSDPartitionSpec", {}).get("partitions", []):
            found.append(
                (partition["values"], spec["rootPath"] + partition["relativePath"], partition)
            )
    found.sort(key=lambda entry: entry[0])
    return [
        {"values": values, "location": location, "parameters": partition.get("parameters")}
        for values, location, partition in found
    ]


_FAULTS = ("bad_syntax", "unknown_key", *MISSING_TABLE)


@operation(
    *("get_partitions_by_filter", "get_partitions_by_filter_req", "get_num_partitions_by_filter"),
    faults=_FAULTS,
    oddities=("wrong_type", "empty", "dot_star", "dot_star"),
    weight=10,
)
def filter_partitions(draw: Draw):
    table, partitions = draw.table_with_partitions()
    database, name = draw.address(table)
    text, limit = _partition_filter(draw, table), -1 if draw.twist else draw.limit()
    request = hms.GetPartitionsByFilterRequest("hive", database, name, text, limit)
    forms = {
        "get_partitions_by_filter": (draw.prefixed(database), name, text, limit),
        "get_partitions_by_filter_req": (request,),
        "get_num_partitions_by_filter": (database, name, text),
    }
    return draw.call(forms, about={"table": table, "partitions": partitions, "filter": text})


@operation("get_part_specs_by_filter", faults=_FAULTS, oddities=("empty",))
def filter_partition_specs(draw: Draw):
    table, _ = draw.table_with_partitions()
    text = _partition_filter(draw, table)
    forms = {"get_part_specs_by_filter": (*draw.address(table), text, -1)}
    return draw.call(forms, shape=_partitions_in_specs)


@operation("get_partitions_pspec", faults=MISSING_TABLE)
def get_partition_specs(draw: Draw):
    table, _ = draw.table_with_partitions()
    forms = {"get_partitions_pspec": (*draw.address(table), -1)}
    return draw.call(forms, shape=_partitions_in_specs)


def _table_term(draw: Draw) -> str:
    equality = draw.one("=", "=", "<>")
    return draw.one(
        f'hive_filter_field_owner__ {equality} "{draw.one("ann", "Bob", "bob")}"',
        f'hive_filter_field_owner__ like "{draw.one("a.*", ".*o.*")}"',
        f"hive_filter_field_last_access__ {draw.one(*_COMPARISONS)} {draw.one(0, 5, 50)}",
        f'{_PARAMETER}team {equality} "{draw.one("plain", "two words")}"',
        f'{_PARAMETER}presto_view = "true"',
        f'{_PARAMETER}table_type like "{draw.one("ICEBERG", "ICE.*")}"',
    )


@operation(
    "get_table_names_by_filter",
    faults=("bad_syntax", "unknown_key", "no_database"),
    oddities=("empty",),
    weight=10,
)
def filter_tables(draw: Draw):
    database = draw.database_name(draw.table().dbName)
    twisted = {"bad_syntax": "hive_filter_field_owner__ =", "unknown_key": 'x = "a"', "empty": ""}
    text = twisted.get(draw.twist, _combined(draw, lambda: _table_term(draw), 1))
    return draw.call({"get_table_names_by_filter": (database, text, -1)}, shape=unordered)
