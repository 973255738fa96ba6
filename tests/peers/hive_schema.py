"""Builds Hive's schema in a PostgreSQL database from Apache's released scripts."""

from contextlib import closing

from peers.packages import maven_archive
from support.databases import Database

_SCRIPTS = {
    # No script for 2.3 ships any more, so it is reached as installations reached it.
    "2.3": (
        "hive-schema-1.2.0",
        "upgrade-1.2.0-to-2.0.0",
        "upgrade-2.0.0-to-2.1.0",
        "upgrade-2.1.0-to-2.2.0",
        "upgrade-2.2.0-to-2.3.0",
    ),
    "4.1": ("hive-schema-4.0.0",),
}

# The newest scripts published as a Maven artifact stop at 4.0. In 4.1, statistics rows name their
# table or partition by id alone.
_FROM_4_0_TO_4_1 = (
    *(
        f'ALTER TABLE "{table}" DROP COLUMN "{column}"'
        for table in ("TAB_COL_STATS", "PART_COL_STATS")
        for column in ("CAT_NAME", "DB_NAME", "TABLE_NAME")
    ),
    'ALTER TABLE "PART_COL_STATS" DROP COLUMN "PARTITION_NAME"',
    """UPDATE "VERSION" SET "SCHEMA_VERSION" = '4.1.0'""",
)


def create_hive_schema(database: Database, version: str) -> None:
    folder = maven_archive(
        "hive-4.0.1-postgres-scripts",
        "org.apache.hive:hive-standalone-metastore-server:4.0.1:tar.gz:bin",
        containing="/upgrade/postgres/",
    )
    with closing(database.connect()) as connection:
        for script in _SCRIPTS[version]:
            connection.execute((folder / f"{script}.postgres.sql").read_text())
    if version == "4.1":
        for statement in _FROM_4_0_TO_4_1:
            database.execute(statement)
