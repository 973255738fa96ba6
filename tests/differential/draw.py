"""The random choices behind one call: its target, and how names and values are spelled."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from differential.calls import SCOPE, WAREHOUSE, Call
from differential.side import NOW_SECONDS
from differential.values import rewrite
from differential.world import World

LONG_AGO = 1_000_000_000
MISSING_DATABASE = f"{SCOPE}_missing"
MISSING_TABLE = ("no_table", "no_database")  # the twists that `address` applies
WRONG_VALUES = ("too_many_values", "too_few_values")  # and those that `twisted_values` does


class Lacks(Exception):
    """A call needs something that does not exist yet. This operation and twist would make it."""

    def __init__(self, operation: str, twist: str | None = None):
        self.operation = operation
        self.twist = twist


class Draw:
    def __init__(self, random: Random, world: World, method: str, twist: str | None):
        self.random = random
        self.world = world
        self.method = method
        self.twist = twist

    def call(self, args_by_method: dict[str, tuple], **options) -> Call:
        """The form of the operation that was asked for."""
        return Call(self.method, args_by_method[self.method], **options)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one(self, *options: Any) -> Any:
        return self.random.choice(options)

    def some(self, options: Sequence, most: int = 3) -> list:
        """At least one, in random order."""
        return self.random.sample(options, self.random.randint(1, min(most, len(options))))

    def existing(self, candidates: Sequence, lacks: Lacks) -> Any:
        """A copy to edit and send back, aged so that a time the server resets stands out."""
        if not candidates:
            raise lacks
        return rewrite(self.one(*candidates), _aged)

    def database(self):
        return self.existing(list(self.world.databases.values()), Lacks("create_database"))

    def table(self, sort: str | None = None, fits: Callable[[Any], Any] = lambda table: True):
        """A table that `fits`. If there is none, one of that sort is created first."""
        candidates = [table for table in self.world.tables.values() if fits(table)]
        return self.existing(candidates, Lacks("create_table", sort))

    def partitioned_table(self):
        return self.table("partitioned", lambda table: table.partitionKeys)

    def table_with_partitions(self) -> tuple[Any, list]:
        """The more partitions a table has, the likelier it is."""
        groups = self.world.partitions.items()
        tables = [self.world.tables[key] for key, partitions in groups for _ in partitions]
        table = self.existing(tables, Lacks("add_partitions"))
        return table, self.partitions_of(table)

    def partitions_of(self, table) -> list:
        return rewrite(self.world.partitions.get((table.dbName, table.tableName), []), _aged)

    def spelled(self, name: str) -> str:
        return name.upper() if self.chance(0.12) else name

    def database_name(self, name: str) -> str:
        return MISSING_DATABASE if self.twist == "no_database" else self.spelled(name)

    def address(self, table) -> tuple[str, str]:
        name = "missing" if self.twist == "no_table" else self.spelled(table.tableName)
        return self.database_name(table.dbName), name

    def prefixed(self, database: str) -> str:
        """For arguments in which Hive 3 clients put the catalog."""
        if self.twist == "bad_prefix":
            return f"@hive{database}"
        return f"@hive#{database}" if self.chance(0.15) else database

    def twisted_values(self, values: list[str]) -> list[str]:
        return {
            "too_many_values": [*values, "extra"],
            "too_few_values": values[:-1],
            "no_partition": [*values[:-1], "1999"],
        }.get(self.twist, values)

    def unused(self, names: Sequence[str], taken: Sequence[str]) -> str:
        free = [name for name in names if name not in taken]
        return self.one(*free) if free else f"{names[0]}{self.random.randrange(10**4)}"

    def location_elsewhere(self) -> str:
        """A new directory that is nobody's default, in one of the spellings that clients use."""
        scheme = self.one("file:", "file:", "file://", "")
        leaf = self.one("data", "Data", "a b", "deep/er") + str(self.random.randrange(10**6))
        return f"{scheme}{WAREHOUSE}/{SCOPE}_elsewhere/{leaf}{self.one('', '', '', '/')}"

    def qualified_location_elsewhere(self) -> str:
        """The same as servers spell it, which is what clients send when they alter."""
        return f"file:{WAREHOUSE}/{SCOPE}_elsewhere/moved{self.random.randrange(10**6)}"

    def data_file(self, location: str) -> dict[str, int]:
        name = self.one("part-0", "part-1", "part-2", "nested/part-3", "_SUCCESS", ".hidden")
        return {f"{location.rstrip('/')}/{name}": self.random.randrange(50)}

    def limit(self) -> int:
        return self.one(-1, -1, -1, -1, 1, 2, 100)


def _aged(name: str, value: Any) -> Any:
    return type(value)(LONG_AGO) if str(value) == str(NOW_SECONDS) else value
