"""What the tests of Hive's Driver share."""

from pathlib import Path

import pytest


def on_hive(*versions: str):
    """Runs a test's `hive` on just these versions."""
    return pytest.mark.parametrize("hive", versions, indirect=True)


def put_rows(directory: Path, *rows: object) -> Path:
    """A file of a one-column text table. An INSERT would take a MapReduce job."""
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / "000000_0"
    path.write_text("".join(f"{row}\n" for row in rows))
    return path
