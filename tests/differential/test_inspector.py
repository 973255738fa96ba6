"""`skep iceberg` finds a table by its name on the Java metastores too."""

import pytest

from support import objects
from support.client import connect
from support.iceberg_files import HandmadeTable
from support.inspector import refusal, report


@pytest.mark.parametrize("version", ["4.1", "2.3"])
def test_name_is_resolved_by_java(java_of, version, tmp_path):
    java = java_of(version)
    file = HandmadeTable(tmp_path).write()
    pointer = {"table_type": "ICEBERG", "metadata_location": str(file)}
    with connect(java.port) as client:
        client.create_database(objects.database("inspected"))
        try:
            client.create_table(objects.table("inspected", "t", parameters=pointer, external=True))
            client.create_table(objects.table("inspected", "plain", external=True))
            assert report("describe", "inspected.t", "--uri", java.uri) == report("describe", file)
            assert "not an Iceberg table" in refusal(
                "describe", "inspected.plain", "--uri", java.uri
            )
            assert "not found" in refusal("describe", "inspected.nope", "--uri", java.uri)
        finally:
            client.drop_database("inspected", True, True)
