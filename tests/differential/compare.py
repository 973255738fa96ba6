"""Finds and prints the fields in which two outcomes differ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from differential.calls import Call, Outcome
from differential.values import plain

SUCCESS = "success"

# Messages are free, except for the phrases that clients look for.
_PHRASES = (
    "The table has been modified. The parameter value for key 'metadata_location' is",
    "is not empty",
    "Invalid method name",
)


@dataclass(frozen=True)
class Delta:
    """One differing field. None stands for absent.

    `source` is "reply", "files" or the method of a probe. `path` leads to the field; it is
    ("outcome",) if the exception types differ, and the file's name under "files".
    """

    source: str
    path: tuple
    java: Any
    skep: Any

    def __str__(self) -> str:
        path = ".".join(map(str, self.path))
        return f"{self.source} {path}: java {brief(self.java)}, skep {brief(self.skep)}"


def brief(value: Any, limit: int = 200) -> str:
    text = "absent" if value is None else repr(value)
    return text if len(text) <= limit else text[:limit] + "..."


def compare_outcomes(source: str, call: Call, java: Outcome, skep: Outcome) -> Iterator[Delta]:
    if java.error != skep.error:
        yield Delta(source, ("outcome",), java.error or SUCCESS, skep.error or SUCCESS)
    elif java.error:
        if any(phrase in java.message and phrase not in skep.message for phrase in _PHRASES):
            yield Delta(source, ("message",), java.message, skep.message)
    else:
        replies = (call.shape(plain(outcome.value)) for outcome in (java, skep))
        yield from compare_values(source, *replies)


def compare_values(source: str, java: Any, skep: Any, path: tuple = ()) -> Iterator[Delta]:
    if isinstance(java, dict) and isinstance(skep, dict):
        for key in java | skep:
            yield from compare_values(source, java.get(key), skep.get(key), (*path, key))
    elif _are_struct_lists(java, skep) and len(java) == len(skep):
        for index, pair in enumerate(zip(java, skep, strict=True)):
            yield from compare_values(source, *pair, (*path, index))
    elif _are_struct_lists(java, skep):
        yield Delta(source, path, _labels(java), _labels(skep))
    elif isinstance(java, float) and isinstance(skep, float):
        if not math.isclose(java, skep):  # Averages depend on the order of summing.
            yield Delta(source, path, java, skep)
    elif java != skep:
        yield Delta(source, path, java, skep)


def _are_struct_lists(java: Any, skep: Any) -> bool:
    both_lists = isinstance(java, list) and isinstance(skep, list)
    return both_lists and all(isinstance(item, dict) for item in java + skep)


def _labels(structs: list[dict]) -> list:
    """A struct's first field is its name, or a partition's values."""
    return [next(iter(struct.values()), None) for struct in structs]
