"""Where Skep differs from Java on purpose. docs/compatibility.md lists each by its name.

A difference is a function of a step and one differing field, true if it accounts for that field.
Its name is the function's, with hyphens. Keep each as narrow as it can be.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from differential import samples
from differential.calls import WAREHOUSE
from differential.compare import SUCCESS, Delta
from differential.draw import MISSING_TABLE


@dataclass(frozen=True)
class Difference:
    name: str
    explains: Callable[..., bool]
    forks: bool  # The two sides now hold different things, so the sequence starts afresh.


DIFFERENCES: list[Difference] = []


def explanation_of(step, delta: Delta) -> Difference | None:
    return next((known for known in DIFFERENCES if known.explains(step, delta)), None)


def _difference(*, forks: bool):
    def register(explains):
        DIFFERENCES.append(Difference(explains.__name__.replace("_", "-"), explains, forks))
        return explains

    return register


def _is_within(delta: Delta, location: str | None) -> bool:
    """Whether the delta is a file or directory at or under the location."""
    return delta.source == "files" and _contains(location, f"file:{WAREHOUSE}/{delta.path[0]}")


def _contains(outer: str | None, inner: str) -> bool:
    return outer is not None and f"{inner}/".startswith(f"{outer.rstrip('/')}/")


def _is_on_the_way_to(delta: Delta, location: str) -> bool:
    return delta.source == "files" and _contains(f"file:{WAREHOUSE}/{delta.path[0]}", location)


def _is_directory_effect(delta: Delta) -> bool:
    """A location, or a statistic that comes from listing it."""
    return delta.source == "files" or delta.path[-1:] in [
        (name,) for name in ("location", "numFiles", "numFilesErasureCoded", "totalSize")
    ]


def _only_skep_accepts(step) -> bool:
    return step.java.error is not None and step.skep.error is None


@_difference(forks=False)
def empty_for_absent_collection(step, delta):
    """A list or map that Java leaves out may come back empty."""
    return delta.java is None and delta.skep in ([], {})


@_difference(forks=True)
def table_under_its_database(step, delta):
    """Java puts a table under <warehouse>/<name>.db, wherever its database lies."""
    if step.kind.operation != "create_table" or step.java.error or step.skep.error:
        return False
    database, table = step.call.about["database"], step.call.about["new"]
    relocated = not samples.has_default_location(database)
    return relocated and table.sd.location is None and _is_directory_effect(delta)


@_difference(forks=True)
def rename_under_its_database(step, delta):
    """The same rule decides whether a rename moves the data, and where to."""
    if step.kind.operation != "rename_table" or samples.is_external(step.call.about["new"]):
        return False
    if all(map(samples.has_default_location, step.call.about["databases"])):
        return False
    if step.java.error != step.skep.error:
        return step.twist == "directory_taken"
    return not step.java.error and _is_directory_effect(delta)


@_difference(forks=False)
def partial_specification_by_value(step, delta):
    """Java matches a pattern against names. Skep's answer must be exactly the matching ones."""
    if step.kind.operation != "match_partial_specification" or step.java.error or step.skep.error:
        return False
    about = step.call.about
    matching = sorted(
        samples.partition_name(about["table"], partition.values)
        for partition in about["partitions"]
        if all(v in ("", have) for v, have in zip(about["values"], partition.values, strict=False))
    )
    expected = matching if about["limit"] < 0 else matching[: about["limit"]]

    def names(reply):
        items = getattr(reply, "names", getattr(reply, "partitions", reply))
        return [
            item if isinstance(item, str) else samples.partition_name(about["table"], item.values)
            for item in items
        ]

    return names(step.skep.value) == expected != names(step.java.value)


@_difference(forks=False)
def like_accepts_dot_star(step, delta):
    """Hive 2 clients write LIKE's wildcard as .*, which Java 4.1 takes literally."""
    if step.twist != "dot_star" or step.java.error or step.skep.error:
        return False
    about = step.call.about
    like = re.fullmatch(r'(\w+) like "([^"]*\.\*[^"]*)"', about["filter"])
    if not like:
        return False
    position = [key.name for key in about["table"].partitionKeys].index(like[1])
    matching = [p.values for p in about["partitions"] if re.fullmatch(like[2], p.values[position])]
    reply = step.skep.value
    if isinstance(reply, int):
        return reply == len(matching)
    return not step.java.value and [partition.values for partition in reply] == matching


@_difference(forks=False)
def partitions_of_a_missing_table(step, delta):
    """Java 4.1 answers with no partitions or InvalidObjectException, unlike its other reads."""
    java_answers = {"get_partitions": SUCCESS, "get_partitions_by_names": "InvalidObjectException"}
    expected = java_answers.get(step.kind.operation), "NoSuchObjectException"
    return step.twist in MISSING_TABLE and (delta.java, delta.skep) == expected


@_difference(forks=False)
def missing_statistics_are_reported(step, delta):
    """Java fails internally on statistics that are absent, or whose table is."""
    return bool(re.match("(get|delete)_.*column_statistics", step.call.method)) and (
        (delta.java, delta.skep) == ("TApplicationException", "NoSuchObjectException")
    )


@_difference(forks=False)
def aggregates_over_incomplete_statistics(step, delta):
    """Java 4.1.0 extrapolates with a query on a column that its own schema no longer has."""
    return (
        step.call.method == "get_aggr_stats_for"
        and '"PARTITION_NAME" does not exist' in step.java.message
        and _only_skep_accepts(step)
    )


@_difference(forks=False)
def swap_replay_succeeds(step, delta):
    """A client that lost the reply to a commit must not be told that it lost the race."""
    return step.twist == "replay" and (delta.source, delta.skep) == ("reply", SUCCESS)


@_difference(forks=True)
def iceberg_column_changes(step, delta):
    """Iceberg tracks columns by id, so Hive's check of types by position does not apply."""
    return (
        step.kind.operation == "alter_columns"
        and samples.is_iceberg(step.call.about["new"])
        and "types incompatible" in step.java.message
        and _only_skep_accepts(step)
    )


@_difference(forks=True)
def statistics_keep_their_variant(step, delta):
    """Java answers a timestamp column's longStats with timestampStats, which Hive 3 cannot read."""
    return step.twist == "long_timestamps" and (
        (delta.path[-1:] == ("longStats",) and delta.java is None)
        or (delta.path[-1:] == ("timestampStats",) and delta.skep is None)
    )


@_difference(forks=True)
def cascade_keeps_external_data(step, delta):
    """Java deletes a database's directory whole, external tables included."""
    if step.kind.operation != "drop_database" or delta.java is not None:
        return False
    return any(
        _is_within(delta, table.sd.location) or _is_on_the_way_to(delta, table.sd.location)
        for table in step.call.about["tables"]
        if samples.is_external(table) and table.parameters.get("external.table.purge") != "true"
    )


@_difference(forks=True)
def drop_stays_within_the_object(step, delta):
    """After dropping a partition, Java also prunes empty directories that are not the table's."""
    return (
        step.kind.operation in ("drop_partition", "drop_partitions")
        and (delta.source, delta.java, delta.skep) == ("files", None, "directory")
        and not _is_within(delta, step.call.about["table"].sd.location)
        and any(
            _is_on_the_way_to(delta, partition.sd.location.rpartition("/")[0])
            for partition in step.call.about["partitions"]
        )
    )


@_difference(forks=True)
def refused_call_leaves_no_directory(step, delta):
    """Java may keep directories that it made for a call that it then refused."""
    refused = step.java.error and step.skep.error
    return bool(refused) and (delta.source, delta.java, delta.skep) == ("files", "directory", None)


# No sequence provokes this one: it would wipe out the warehouse that Java's sequences share.
UNPROVOKED = ("warehouse-root-is-kept",)
