"""Reads the lists in docs/ that tests keep true."""

import re

from support.server import REPOSITORY


def document(name: str) -> str:
    return (REPOSITORY / "docs" / name).read_text()


def documented_calls() -> tuple[set[str], set[str]]:
    """The Thrift calls listed as served, and as not served."""
    _, served, missing = re.split(
        r"^### (?:Served|Not served)$", document("compatibility.md"), flags=re.M
    )
    rows = ("".join(re.findall(r"^\|.*", section, re.M)) for section in (served, missing))
    return tuple(set(re.findall(r"`(\w+)`", text)) for text in rows)
