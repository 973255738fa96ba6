"""Spark and Trino through the Iceberg REST protocol, beside the same engines through Thrift."""

import json

from engines.stored import data_files
from support.client import connect, hms
from support.rest import Namespace


def test_spark_writes_evolves_and_purges_a_table(spark, db, metastore):
    t = f"rest.{db}.t"
    spark.sql(f"""
        CREATE TABLE {t} PARTITIONED BY (bucket(2, id))
        TBLPROPERTIES ('format-version'='3', 'write.delete.mode'='merge-on-read')
        AS SELECT id, 'a' AS kind FROM range(6)""")
    spark.sql(f"ALTER TABLE {t} CREATE TAG whole")
    spark.sql(f"DELETE FROM {t} WHERE id = 2")
    spark.sql(f"ALTER TABLE {t} DROP COLUMN kind")
    spark.sql(f"INSERT INTO iceberg.{db}.t VALUES (9)")
    assert spark.sql(f"SELECT sum(id) FROM {t}") == [(22,)]
    assert spark.sql(f"SELECT sum(id) FROM {t} VERSION AS OF 'whole'") == [(15,)]

    plan = Namespace(metastore, db.name).call("POST", "tables/t/plan", {}).ok()
    fields = ("file-path", "referenced-data-file", "content-offset", "content-size-in-bytes")
    vectors = [tuple(file[field] for field in fields) for file in plan["delete-files"]]
    assert vectors == spark.sql(
        f"SELECT {', '.join(fields).replace('-', '_')} FROM {t}.delete_files"
    )
    (task,) = (task for task in plan["file-scan-tasks"] if "delete-file-references" in task)
    assert (task["data-file"]["file-path"], task["delete-file-references"]) == (vectors[0][1], [0])

    spark.sql(f"REPLACE TABLE {t} AS SELECT 'new' AS word")
    spark.sql(f"ALTER TABLE {t} RENAME TO {db}.u")
    assert spark.sql(f"SELECT * FROM iceberg.{db}.u") == [("new",)]
    spark.sql(f"DROP TABLE rest.{db}.u PURGE")
    assert (db.table_names(), data_files(db.directory)) == ([], [])


def comparable(row, name: str) -> dict:
    """A row without what must differ between two tables."""
    unique = {"uuid", "metadata_location", "previous_metadata_location", "transient_lastDdlTime"}
    unique |= {"current-snapshot-id", "current-snapshot-timestamp-ms"}
    parameters = {key: key in unique or value for key, value in row.parameters.items()}
    if "current-snapshot-summary" in parameters:
        parameters["current-snapshot-summary"] = json.loads(parameters["current-snapshot-summary"])
    row.sd.location = row.sd.location.removesuffix(name)
    own = {"id", "tableName", "createTime", "lastAccessTime"}
    return {k: v for k, v in vars(row).items() if k not in own} | {"parameters": parameters}


def test_rows_and_events_are_those_of_hive_catalog(spark, db, metastore):
    statements = [
        """CREATE TABLE {t} (
               id BIGINT NOT NULL COMMENT '编号', Seen TIMESTAMP, price DECIMAL(9, 2),
               more MAP<STRING, ARRAY<STRUCT<x: FLOAT, y: BINARY>>>)
           PARTITIONED BY (days(Seen), bucket(4, id))
           TBLPROPERTIES ('gc.enabled'='true', 'note'='x', 'hive.metastore.table.owner'='ann')""",
        "INSERT INTO {t} VALUES (1, NULL, 2.5, NULL)",
        "ALTER TABLE {t} WRITE ORDERED BY price DESC",
        "ALTER TABLE {t} SET IDENTIFIER FIELDS id",
        "ALTER TABLE {t} UNSET TBLPROPERTIES ('note')",
        "ALTER TABLE {t} SET TBLPROPERTIES ('engine.hive.enabled'='true')",
    ]
    view = "CREATE OR REPLACE VIEW {t} TBLPROPERTIES ('hive.metastore.table.owner'='ann') AS "
    steps = [("t", statement) for statement in statements]
    steps += [("v", view + "SELECT 1 AS a"), ("v", view + "SELECT 'x' AS b")]
    with connect(metastore.port) as client:

        def effect(catalog: str, name: str, statement: str) -> tuple[dict, list[str]]:
            start = client.get_current_notificationEventId().eventId
            spark.sql(statement.format(t=f"{catalog}.{db}.{name}"))
            events = client.get_next_notification(hms.NotificationEventRequest(start)).events
            return comparable(client.get_table(db.name, name), name), [e.eventType for e in events]

        for name, statement in steps:
            expected = effect("iceberg", f"{name}1", statement)
            if name == "v":  # HiveCatalog 1.10 leaves the old text in a replaced view's row.
                text = statement.removeprefix(view)
                expected[0].update(viewOriginalText=text, viewExpandedText=text)
            assert effect("rest", f"{name}2", statement) == expected, statement


def test_views_are_shared_between_the_protocols(spark, db):
    spark.sql(f"CREATE VIEW rest.{db}.a AS SELECT 1 AS n")
    spark.sql(f"CREATE OR REPLACE VIEW iceberg.{db}.a AS SELECT 2 AS n")
    assert spark.sql(f"SELECT n FROM rest.{db}.a") == [(2,)]
    spark.sql(f"CREATE OR REPLACE VIEW rest.{db}.a AS SELECT 3 AS n")
    assert spark.sql(f"SELECT n FROM iceberg.{db}.a") == [(3,)]
    spark.sql(f"DROP VIEW rest.{db}.a")
    assert db.table_names() == []


def test_trino_uses_one_table_through_both_protocols(trino, unused_schema):
    db = unused_schema
    trino.sql(f"CREATE SCHEMA rest.{db}")
    trino.sql(f"CREATE TABLE rest.{db}.t WITH (partitioning = ARRAY['k']) AS SELECT 1 id, 'a' k")
    trino.sql(f"INSERT INTO iceberg.{db}.t VALUES (2, 'b')")
    trino.sql(f"UPDATE rest.{db}.t SET id = 3 WHERE k = 'b'")
    trino.sql(f"ANALYZE rest.{db}.t")
    trino.sql(f"ALTER TABLE rest.{db}.t RENAME TO rest.{db}.u")
    assert trino.sql(f"SHOW TABLES FROM rest.{db}") == [("u",)]
    for catalog in ("rest", "iceberg"):
        assert trino.sql(f"SELECT id FROM {catalog}.{db}.u ORDER BY id") == [(1,), (3,)]

    trino.sql(f"DROP TABLE rest.{db}.u")
    assert data_files(db.directory) == []
    trino.sql(f"DROP SCHEMA rest.{db}")
    assert db.row() is None
