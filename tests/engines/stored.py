"""What a metastore holds, read with plain SQL rather than through an engine."""

from pathlib import Path

from support.databases import Database
from support.server import path_of

_TABLE_ID = """
    SELECT t."TBL_ID" FROM "TBLS" t JOIN "DBS" d ON d."DB_ID" = t."DB_ID"
    WHERE d."NAME" = ? AND t."TBL_NAME" = ?"""


def data_files(directory: Path) -> list[Path]:
    """The files below a directory that Hive counts as data."""
    files = (path for path in directory.rglob("*") if path.is_file())
    return sorted(path for path in files if not path.name.startswith((".", "_")))


class StoredTable:
    """Looks the table up by name on every call, and fails if there is none."""

    def __init__(self, database: Database, schema: str, name: str):
        self._database = database
        self._key = (schema, name)

    def type(self) -> str:
        return self._one('SELECT "TBL_TYPE" FROM "TBLS" WHERE "TBL_ID" = ?')[0]

    def view_texts(self) -> tuple[str | None, str | None]:
        return self._one(
            'SELECT "VIEW_ORIGINAL_TEXT", "VIEW_EXPANDED_TEXT" FROM "TBLS" WHERE "TBL_ID" = ?'
        )

    def parameters(self) -> dict[str, str]:
        return dict(
            self._all('SELECT "PARAM_KEY", "PARAM_VALUE" FROM "TABLE_PARAMS" WHERE "TBL_ID" = ?')
        )

    def directory(self) -> Path | None:
        (location,) = self._one(f'SELECT s."LOCATION" {_from_storage()}')
        return path_of(location) if location else None

    def serde(self) -> str:
        join = 'JOIN "SERDES" r ON r."SERDE_ID" = s."SERDE_ID"'
        return self._one(f'SELECT r."SLIB" {_from_storage(join)}')[0]

    def serde_parameters(self) -> dict[str, str]:
        join = 'JOIN "SERDE_PARAMS" p ON p."SERDE_ID" = s."SERDE_ID"'
        return dict(self._all(f'SELECT p."PARAM_KEY", p."PARAM_VALUE" {_from_storage(join)}'))

    def columns(self) -> list[tuple[str, str]]:
        """(name, type), in order."""
        join = 'JOIN "COLUMNS_V2" c ON c."CD_ID" = s."CD_ID"'
        return self._all(
            f'SELECT c."COLUMN_NAME", c."TYPE_NAME" {_from_storage(join)} ORDER BY c."INTEGER_IDX"'
        )

    def column_comments(self) -> dict[str, str | None]:
        join = 'JOIN "COLUMNS_V2" c ON c."CD_ID" = s."CD_ID"'
        return dict(self._all(f'SELECT c."COLUMN_NAME", c."COMMENT" {_from_storage(join)}'))

    def buckets(self) -> list[tuple[int, str, str]]:
        """(bucket count, bucket column, sort column), for a table with one of each."""
        joins = """JOIN "BUCKETING_COLS" b ON b."SD_ID" = s."SD_ID"
                   JOIN "SORT_COLS" o ON o."SD_ID" = s."SD_ID" """
        return self._all(
            f'SELECT s."NUM_BUCKETS", b."BUCKET_COL_NAME", o."COLUMN_NAME" {_from_storage(joins)}'
        )

    def partitions(self) -> dict[str, Path]:
        """Each partition's directory, by name."""
        rows = self._all("""
            SELECT p."PART_NAME", s."LOCATION" FROM "PARTITIONS" p
            JOIN "SDS" s ON s."SD_ID" = p."SD_ID" WHERE p."TBL_ID" = ?""")
        return {name: path_of(location) for name, location in rows}

    def partition_parameters(self, partition: str) -> dict[str, str]:
        sql = """
            SELECT v."PARAM_KEY", v."PARAM_VALUE" FROM "PARTITION_PARAMS" v
            JOIN "PARTITIONS" p ON p."PART_ID" = v."PART_ID"
            WHERE p."TBL_ID" = ? AND p."PART_NAME" = ?"""
        return dict(self._all(sql, partition))

    def statistics(self) -> list[tuple]:
        """(column, null count, lowest integer, highest integer), sorted."""
        sql = """
            SELECT "COLUMN_NAME", "NUM_NULLS", "LONG_LOW_VALUE", "LONG_HIGH_VALUE"
            FROM "TAB_COL_STATS" WHERE "TBL_ID" = ?"""
        return sorted(self._all(sql))

    def partition_statistics(self, column: str) -> list[tuple]:
        """(partition, null count, lowest integer, highest integer), sorted."""
        sql = """
            SELECT p."PART_NAME", c."NUM_NULLS", c."LONG_LOW_VALUE", c."LONG_HIGH_VALUE"
            FROM "PART_COL_STATS" c JOIN "PARTITIONS" p ON p."PART_ID" = c."PART_ID"
            WHERE p."TBL_ID" = ? AND c."COLUMN_NAME" = ?"""
        return sorted(self._all(sql, column))

    def rows(self, table: str, columns: str, key: str = "TBL_ID") -> list[tuple]:
        """These space-separated columns of the rows whose `key` is this table's id, sorted."""
        return sorted(self._all(f'SELECT {_quoted(columns)} FROM "{table}" WHERE "{key}" = ?'))

    def rows_below(self, parent: str, key: str, table: str, columns: str) -> list[tuple]:
        """The same for rows that share `key` with this table's rows in `parent`."""
        ids = f'SELECT "{key}" FROM "{parent}" WHERE "TBL_ID" = ?'
        return sorted(
            self._all(f'SELECT {_quoted(columns)} FROM "{table}" WHERE "{key}" IN ({ids})')
        )

    def _all(self, sql: str, *further_params: object) -> list[tuple]:
        """The first placeholder of `sql` takes the table's id."""
        ids = self._database.query(_TABLE_ID, self._key)
        if not ids:
            raise LookupError(f"TBLS has no {'.'.join(self._key)}")
        return self._database.query(sql, [ids[0][0], *further_params])

    def _one(self, sql: str) -> tuple:
        (row,) = self._all(sql)
        return row


class StoredSchema:
    """One Hive database. It formats as its name, for use in statements."""

    def __init__(self, metastore, name: str):
        self.name = name
        self.directory: Path = metastore.warehouse / f"{name}.db"
        self._database = metastore.database

    def __str__(self) -> str:
        return self.name

    def table(self, name: str) -> StoredTable:
        return StoredTable(self._database, self.name, name)

    def row(self) -> tuple[str, str] | None:
        """(location, owner), or None if there is no such database."""
        rows = self._query('SELECT "DB_LOCATION_URI", "OWNER_NAME" FROM "DBS" WHERE "NAME" = ?')
        return rows[0] if rows else None

    def parameters(self) -> dict[str, str]:
        return dict(self._children("DATABASE_PARAMS", '"PARAM_KEY", "PARAM_VALUE"'))

    def table_names(self) -> list[str]:
        return sorted(name for (name,) in self._children("TBLS", '"TBL_NAME"'))

    def functions(self) -> dict[str, str]:
        """Each function's class, by name."""
        return dict(self._children("FUNCS", '"FUNC_NAME", "CLASS_NAME"'))

    def function_resources(self) -> list[str]:
        rows = self._query("""
            SELECT r."RESOURCE_URI" FROM "FUNC_RU" r JOIN "FUNCS" f ON f."FUNC_ID" = r."FUNC_ID"
            JOIN "DBS" d ON d."DB_ID" = f."DB_ID" WHERE d."NAME" = ? ORDER BY r."INTEGER_IDX" """)
        return [uri for (uri,) in rows]

    def lock_count(self) -> int:
        return self._query('SELECT COUNT(*) FROM "HIVE_LOCKS" WHERE "HL_DB" = ?')[0][0]

    def _children(self, table: str, columns: str) -> list[tuple]:
        parent = 'SELECT "DB_ID" FROM "DBS" WHERE "NAME" = ?'
        return self._query(f'SELECT {columns} FROM "{table}" WHERE "DB_ID" IN ({parent})')

    def _query(self, sql: str) -> list[tuple]:
        return self._database.query(sql, [self.name])


def _quoted(columns: str) -> str:
    return ", ".join(f'"{column}"' for column in columns.split())


def _from_storage(joins: str = "") -> str:
    return f'FROM "TBLS" t JOIN "SDS" s ON s."SD_ID" = t."SD_ID" {joins} WHERE t."TBL_ID" = ?'
