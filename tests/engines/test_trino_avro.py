"""Avro tables that name a schema, for whose columns Trino asks the metastore."""

import json
from datetime import date
from decimal import Decimal

import pytest

from support.server import location_of

PRICE = {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}
POINT = {"type": "record", "name": "point", "fields": [{"name": "x", "type": "double"}]}
FIELDS = [
    {"name": "id", "type": "long", "doc": "编号"},
    {"name": "note", "type": ["null", "string"]},
    {"name": "price", "type": PRICE},
    {"name": "day", "type": {"type": "int", "logicalType": "date"}},
    {"name": "origin", "type": POINT},
    {"name": "path", "type": {"type": "array", "items": "point"}},
    {"name": "tags", "type": {"type": "map", "values": "int"}},
]


def schema_of(fields: list[dict]) -> str:
    return json.dumps({"type": "record", "name": "trip", "namespace": "geo", "fields": fields})


@pytest.mark.parametrize("source", ["url", "literal"])
def test_table_is_described_written_and_read_by_its_schema(trino, db, tmp_path, source):
    file = tmp_path / "trip.avsc"
    file.write_text(schema_of(FIELDS))
    value = location_of(file) if source == "url" else schema_of(FIELDS)
    trino.sql(f"""
        CREATE TABLE hive.{db}.t (placeholder integer)
        WITH (format = 'AVRO', avro_schema_{source} = '{value}')""")
    assert db.table("t").parameters()[f"avro.schema.{source}"] == value

    described = trino.sql(f"DESCRIBE hive.{db}.t")
    assert [(name, type, comment) for name, type, _, comment in described] == [
        ("id", "bigint", "编号"),
        ("note", "varchar", ""),
        ("price", "decimal(6,2)", ""),
        ("day", "date", ""),
        ("origin", "row(x double)", ""),
        ("path", "array(row(x double))", ""),
        ("tags", "map(varchar, integer)", ""),
    ]
    trino.sql(f"""
        INSERT INTO hive.{db}.t VALUES (
            1, NULL, 12.5, DATE '2015-07-08', ROW(1e0), ARRAY[ROW(2e0)], MAP(ARRAY['a'], ARRAY[3]))
        """)
    assert trino.sql(
        f"SELECT id, note, price, day, origin.x, path[1].x, tags FROM hive.{db}.t"
    ) == [(1, None, Decimal("12.50"), date(2015, 7, 8), 1.0, 2.0, {"a": 3})]


def test_a_field_added_to_the_file_becomes_a_column(trino, db, tmp_path):
    file = tmp_path / "trip.avsc"
    file.write_text(schema_of(FIELDS[:1]))
    trino.sql(f"""
        CREATE TABLE hive.{db}.t (id bigint)
        WITH (format = 'AVRO', avro_schema_url = '{location_of(file)}')""")
    trino.sql(f"INSERT INTO hive.{db}.t VALUES (1)")

    file.write_text(schema_of([FIELDS[0], {"name": "site", "type": "string", "default": "old"}]))
    trino.sql(f"INSERT INTO hive.{db}.t VALUES (2, 'new')")
    assert trino.sql(f"SELECT * FROM hive.{db}.t ORDER BY id") == [(1, "old"), (2, "new")]
