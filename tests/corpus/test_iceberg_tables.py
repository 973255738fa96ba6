"""Tables that other engines wrote, in the folder that ICEBERG_TABLES names.

Its expected.tsv has a line for each table, with the counts that fastavro gives.
"""

import csv
import os
from pathlib import Path

import pytest

from support.inspector import planned, printed, report

TABLES = Path(os.environ["ICEBERG_TABLES"]).resolve()
with (TABLES / "expected.tsv").open() as lines:
    EXPECTED = list(csv.DictReader(lines, delimiter="\t"))

FIRST, SECOND = 6190364701448945732, 6460256963744122971


def arguments_for(row: dict[str, str]) -> list[object]:
    file = TABLES / row["metadata_file"]
    prefixes = row["metadata_prefixes"].replace(",", " ").split()
    return [file, *(f"--map={prefix}={file.parent}" for prefix in prefixes)]


def t20(version: int) -> list[object]:
    (row,) = (row for row in EXPECTED if row["metadata_file"].startswith("t20/"))
    newest, *mappings = arguments_for(row)
    return [*newest.parent.glob(f"{version:05}-*.json"), *mappings]


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["metadata_file"].split("/meta")[0])
def test_table_gives_the_expected_counts(row):
    table = arguments_for(row)
    description = report("describe", *table)
    assert description["format_version"] == int(row["format_version"])
    assert str(description["snapshot_id"] or -1) == (row["snapshot_id"] or "-1")

    files = report("files", *table)
    data = [file for file in files if file["content"] == 0]
    assert len(data) == int(row["data_files"])
    assert sum(file["record_count"] for file in data) == int(row["data_records"])
    assert len(files) - len(data) == int(row["delete_files"])

    assert planned(*table) == sorted(file["file_path"] for file in data)
    assert sum(part["file_count"] for part in report("partitions", *table)) == len(data)
    assert sum(node["kind"] == "data" for node in report("tree", *table)) == len(data)


def test_t20_starts_empty():
    assert report("describe", *t20(0))["snapshot_id"] is None
    assert report("files", *t20(0)) == []


def test_t20_after_one_row():
    (file,) = report("files", *t20(1))
    assert (file["snapshot_id"], file["record_count"], file["file_size_in_bytes"]) == (
        FIRST,
        1,
        387,
    )
    assert file["lower_bounds"] == file["upper_bounds"] == {"id": 10}


def test_t20_after_two_rows():
    snapshots = report("snapshots", *t20(2))
    assert [(s["snapshot_id"], s["parent_id"]) for s in snapshots] == [
        (FIRST, None),
        (SECOND, FIRST),
    ]
    assert len(report("manifests", *t20(2))) == len(report("files", *t20(2))) == 2
    assert str(SECOND) in printed("snapshots", *t20(2))
    assert "id=20..20" in printed("files", *t20(2))


def test_t20_plans():
    (file,) = planned(*t20(2), "--filter", "id = 20")
    assert "ecd3f21c-" in file
    assert planned(*t20(2), "--filter", "id > 20") == []
    (file,) = planned(*t20(2), "--snapshot", FIRST)
    assert "9c7ff22e-" in file
