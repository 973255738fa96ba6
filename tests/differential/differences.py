"""Where Skep differs from Java on purpose. docs/compatibility.md lists each by its name.

A difference is a function of a step and one differing field, true if it accounts for that field.
Its name is the function's, with hyphens. Keep each as narrow as it can be.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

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
        return "New location for this table" in step.java.message + step.skep.message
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
def declared_exception_for_internal_error(step, delta):
    """Java answers some refusals with an exception that the call does not declare, or a crash."""
    crashed = re.search("NullPointerException|The IN list is empty", step.java.message)
    return (
        delta.path == ("outcome",)
        and (delta.java == "TApplicationException" or bool(crashed) and delta.source == "reply")
        and delta.skep in ("NoSuchObjectException", "MetaException")
    )


@_difference(forks=False)
def aggregates_over_incomplete_statistics(step, delta):
    """Java 4.1.0 extrapolates, mostly with a query on a column that its schema no longer has."""
    if step.call.method != "get_aggr_stats_for" or step.skep.error:
        return False
    if step.java.error:
        return '"PARTITION_NAME" does not exist' in step.java.message
    incomplete = step.java.value.partsFound < len(step.call.args[0].partNames)
    return step.twist == "incomplete" and incomplete and "statsData" in delta.path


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
def database_drop_keeps_foreign_files(step, delta):
    """Java deletes a database's directory whole, external tables included."""
    if step.kind.operation != "drop_database" or delta.java is not None:
        return False
    about = step.call.about
    return _is_within(delta, about["database"].locationUri) and not any(
        _is_within(delta, location) for location in about["owned"]
    )


@_difference(forks=True)
def cascade_deletes_managed_data(step, delta):
    """Java leaves the data of a managed table that lies outside its database's directory."""
    return (
        step.kind.operation == "drop_database"
        and delta.skep is None
        and any(_is_within(delta, location) for location in step.call.about["owned"])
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


def _accuracy_claims(state: str | None) -> set[str]:
    parsed = json.loads(state or "{}")
    return {*parsed.get("COLUMN_STATS", ()), *(parsed.keys() & {"BASIC_STATS"})}


@_difference(forks=True)
def accuracy_is_not_assumed(step, delta):
    """Java calls statistics accurate that were deleted, never gathered, or found to be stale."""
    return (
        delta.path[-1:] == ("COLUMN_STATS_ACCURATE",)
        and re.match("set_aggr_stats_for|delete_.*statistics|alter_table|rename_", step.call.method)
        and _accuracy_claims(delta.skep) <= _accuracy_claims(delta.java)
    )


@_difference(forks=True)
def merge_asks_each_partition(step, delta):
    """Java pairs a batch's names with its partitions by position, though their orders differ."""
    if step.call.method != "set_aggr_stats_for" or step.kind.operation.endswith("table_statistics"):
        return False
    claims = {
        frozenset(_accuracy_claims(partition.parameters.get("COLUMN_STATS_ACCURATE")))
        for partition in step.call.about["partitions"]
    }
    statistics = delta.path[:1] == ("partStats",) or delta.path[-1:] == ("COLUMN_STATS_ACCURATE",)
    return step.call.args[0].needMerge and len(claims) > 1 and statistics


@_difference(forks=False)
def statistics_batch_answers_true(step, delta):
    """Java answers false to a batch of partition statistics that it has stored."""
    return step.call.method == "set_aggr_stats_for" and (delta.java, delta.skep) == (False, True)


@_difference(forks=True)
def names_ignore_case(step, delta):
    """Java forgets to lower the case of names in a few calls."""
    cascaded = step.kind.operation == "alter_columns" and "partitions" in delta.source
    if cascaded or step.call.method.startswith("alter_partitions"):
        return delta.path[-1:] == ("name",) and str(delta.java).lower() == delta.skep
    request = step.call.args[0] if step.call.args else None
    if step.call.method == "delete_column_statistics_req":
        names = request.col_names or []
    elif step.call.method == "show_locks":
        names = [request.dbname or "", request.tablename or ""]
    else:
        return False
    return any(name != name.lower() for name in names) and step.java.error == step.skep.error


@_difference(forks=False)
def replies_hold_stored_names(step, delta):
    """Java echoes a new partition as it was sent, though it stores its names in lower case."""
    return (
        delta.source == "reply"
        and re.match("add_partition|append_partition", step.call.method)
        and delta.path[-1] in ("dbName", "tableName", "name")
        and str(delta.java).lower() == delta.skep
    )


@_difference(forks=True)
def alter_function_stores_resources(step, delta):
    """Java drops the new list of jars without a word."""
    return step.call.method == "alter_function" and delta.path[:1] == ("resourceUris",)


@_difference(forks=False)
def exchange_returns_the_partition(step, delta):
    """Java's exchange_partition returns an empty struct."""
    empty = delta.source == "reply" and len(delta.path) == 1 and delta.java in (None, 0)
    return step.call.method == "exchange_partition" and empty


@_difference(forks=True)
def exchange_prunes_empty_parents(step, delta):
    """As a drop of the partition would."""
    return (
        step.kind.operation == "exchange_partitions"
        and (delta.source, delta.java, delta.skep) == ("files", "directory", None)
        and _is_on_the_way_to(delta, step.call.about["partitions"][0].sd.location)
    )


@_difference(forks=False)
def partition_values_are_unescaped(step, delta):
    """Java gives the values as they stand in names, a%3Ab for a:b."""
    if step.call.method != "get_partition_values" or step.java.error or step.skep.error:
        return False
    java = [list(map(unquote, each.row)) for each in step.java.value.partitionValues]
    return sorted(java) == sorted(each.row for each in step.skep.value.partitionValues)


@_difference(forks=False)
def constants_take_the_keys_type(step, delta):
    """A quoted number suits an int key, and text that is no date does not suit a date key."""
    return step.twist == "wrong_type" and {delta.java, delta.skep} == {SUCCESS, "MetaException"}


def _size_of(reply) -> int:
    if isinstance(reply, list) and reply and hasattr(reply[0], "partitionList"):
        return len(reply[0].partitionList.partitions)
    return reply if isinstance(reply, int) else len(reply)


@_difference(forks=False)
def inequality_is_exact(step, delta):
    """Java tests != with LIKE on the name, so that a_b rules out axb too."""
    text = step.call.about.get("filter", "")
    return (
        re.search("!=|<>|not in", text, re.IGNORECASE)
        and re.search("a_b|50%", text)
        and not (step.java.error or step.skep.error)
        and _size_of(step.skep.value) >= _size_of(step.java.value)
    )


@_difference(forks=False)
def absent_parameter_in_or(step, delta):
    """Java leaves out a table that lacks a parameter, even if another side of an OR matches."""
    return (
        step.call.method == "get_table_names_by_filter"
        and re.search(" or ", step.call.args[1], re.IGNORECASE)
        and "params__" in step.call.args[1]
        and not (step.java.error or step.skep.error)
        and set(step.java.value) < set(step.skep.value)
    )


@_difference(forks=True)
def null_column_deletes_all(step, delta):
    """Java 4.1.0 deletes nothing, where earlier versions delete every column's statistics."""
    statistics = delta.path[:1] in [("tableStats",), ("partStats",)]
    return step.twist == "every_column" and statistics and not delta.skep


@_difference(forks=True)
def statistics_batch_is_atomic(step, delta):
    """Java passes over a missing partition, and stores the rest of the batch."""
    refused = (step.java.error, step.skep.error) == (None, "NoSuchObjectException")
    return step.call.method == "set_aggr_stats_for" and step.twist == "no_partition" and refused


@_difference(forks=False)
def names_sort_by_bytes(step, delta):
    """Java's order depends on the call and on the database's collation."""
    listing = delta.source == "reply" and step.kind.operation.startswith("list_")
    names = isinstance(delta.java, list) and all(isinstance(name, str) for name in delta.java)
    return listing and names and sorted(delta.java) == delta.skep


# No sequence provokes this one: it would wipe out the warehouse that Java's sequences share.
UNPROVOKED = ("warehouse-root-is-kept",)
