"""What exists according to Java, so that most calls can be about something real."""

from collections import defaultdict
from typing import Any

from differential.calls import Call
from support.client import hms

Key = tuple  # (database,), (database, table), and so on


class World:
    def __init__(self):
        self._known: dict[str, dict[Key, Any]] = defaultdict(dict)
        self.databases = self.known("databases")
        self.tables = self.known("tables")
        self.partitions = self.known("partitions")  # a list for each table
        self.last_write: Call | None = None  # None if it was refused

    def known(self, topic: str) -> dict[Key, Any]:
        """A family's own records. One goes with the database or table that its key starts with."""
        return self._known[topic]

    def record(self, topic: str, key: Key, value: Any) -> None:
        """An empty value means that the object does not exist."""
        if value:
            self._known[topic][key] = value
        elif topic in ("databases", "tables"):
            for records in self._known.values():
                for gone in [other for other in records if other[: len(key)] == key]:
                    del records[gone]
        else:
            self._known[topic].pop(key, None)

    def locations(self) -> list[str]:
        partitions = [partition for group in self.partitions.values() for partition in group]
        stored = [item.sd.location for item in (*self.tables.values(), *partitions) if item.sd]
        return [*(db.locationUri for db in self.databases.values()), *filter(None, stored)]


def key_of(*names: str) -> Key:
    return tuple(name.strip().lower() for name in names)


def probe_database(name: str) -> Call:
    key = key_of(name)
    return Call("get_database", key, learn=lambda world, db: world.record("databases", key, db))


def probe_table(database: str, name: str) -> Call:
    key = key_of(database, name)

    def learn(world, reply):
        world.record("tables", key, reply and reply.table)

    return Call("get_table_req", (hms.GetTableRequest(*key),), learn=learn)


def probe_hidden_table(database: str, name: str) -> Call:
    """For a table that only its own family should draw. A drop of its database knows of it."""
    probe = probe_table(database, name)
    probe.learn = lambda world, reply: world.record(
        "hidden", key_of(database, name), reply and reply.table
    )
    return probe


def probe_partitions(database: str, table: str) -> Call:
    key = key_of(database, table)

    def learn(world, partitions):
        world.record("partitions", key, partitions)

    return Call("get_partitions_by_filter", (*key, "", -1), learn=learn)
