"""Hive's Driver fills the rest of the schema: views, indexes, grants, statistics and more."""

import getpass
import zipfile

import pytest

from engines.hive_support import on_hive, put_rows
from peers.hive import HiveError
from support import objects
from support.client import connect
from support.server import location_of


def test_view(hive, db):
    hive.sql("CREATE TABLE t (x INT)")
    put_rows(db.directory / "t", 1, 2)
    hive.sql("CREATE VIEW v AS SELECT x FROM t WHERE x > 1")
    view = db.table("v")
    assert (view.type(), view.directory()) == ("VIRTUAL_VIEW", None)
    assert view.view_texts() == (
        "SELECT x FROM t WHERE x > 1",
        f"SELECT `t`.`x` FROM `{db}`.`t` WHERE `t`.`x` > 1",
    )
    assert hive.sql("SELECT * FROM v") == [("2",)]
    assert hive.sql("SHOW VIEWS") == [("v",)]
    hive.sql("DROP VIEW v")
    assert db.table_names() == ["t"]


@on_hive("2.3")
def test_index(hive, db, metastore):
    hive.sql("CREATE TABLE t (x INT)")
    hive.sql("""
        CREATE INDEX by_x ON TABLE t (x) AS 'COMPACT' WITH DEFERRED REBUILD
        IDXPROPERTIES ('a'='1')""")
    hive.sql("ALTER INDEX by_x ON t SET IDXPROPERTIES ('b'='2')")
    index_table = db.table(f"{db}__t_by_x__")
    assert index_table.type() == "INDEX_TABLE"
    columns = "INDEX_NAME INDEX_HANDLER_CLASS DEFERRED_REBUILD INDEX_TBL_ID INDEX_ID"
    ((*index, index_id),) = db.table("t").rows("IDXS", columns, key="ORIG_TBL_ID")
    handler = "org.apache.hadoop.hive.ql.index.compact.CompactIndexHandler"
    assert index == ["by_x", handler, True, index_table.rows("TBLS", "TBL_ID")[0][0]]
    parameters = 'SELECT "PARAM_KEY", "PARAM_VALUE" FROM "INDEX_PARAMS" WHERE "INDEX_ID" = ?'
    assert {("a", "1"), ("b", "2")} <= set(metastore.database.query(parameters, [index_id]))
    assert hive.sql("SHOW INDEXES ON t")[0][0].strip() == "by_x"

    hive.sql("DROP INDEX by_x ON t")
    assert db.table_names() == ["t"]
    assert metastore.database.query(parameters, [index_id]) == []


def test_grants_at_every_level(hive, db, metastore):
    hive.sql("CREATE TABLE t (x INT) PARTITIONED BY (p STRING)")
    hive.sql("ALTER TABLE t ADD PARTITION (p = 'a')")
    role = f"readers_of_{db}"
    hive.sql(f"CREATE ROLE {role}")
    hive.sql(f"GRANT ROLE {role} TO USER ann")
    assert role in [row[0] for row in hive.sql("SHOW ROLE GRANT USER ann")]
    targets = {
        "GLOBAL_PRIVS": "",
        "DB_PRIVS": f"ON DATABASE {db}",
        "TBL_PRIVS": "ON TABLE t",
        "TBL_COL_PRIVS": "(x) ON TABLE t",
        "PART_PRIVS": "ON TABLE t PARTITION (p = 'a')",
        "PART_COL_PRIVS": "(x) ON TABLE t PARTITION (p = 'a')",
    }
    for table, target in targets.items():
        privilege = "USER_PRIV" if table == "GLOBAL_PRIVS" else table.removesuffix("S")
        stored = f"""
            SELECT "{privilege}", "PRINCIPAL_TYPE", "GRANTOR", "GRANTOR_TYPE", "GRANT_OPTION"
            FROM "{table}" WHERE "PRINCIPAL_NAME" = ?"""
        option = "" if "PARTITION" in target else "WITH GRANT OPTION"  # Hive refuses it there.
        hive.sql(f"GRANT SELECT {target} TO ROLE {role} {option}")
        assert metastore.database.query(stored, [role]) == [
            ("SELECT", "ROLE", getpass.getuser(), "USER", bool(option))
        ], table
        assert len(hive.sql(f"SHOW GRANT ROLE {role} ON ALL")) == 1, table
        hive.sql(f"REVOKE SELECT {target} FROM ROLE {role}")
        assert metastore.database.query(stored, [role]) == [], table
    hive.sql(f"DROP ROLE {role}")
    assert (role,) not in hive.sql("SHOW ROLES")


def test_analyze_for_columns(hive, db):
    hive.sql("CREATE TABLE whole (x INT)")
    put_rows(db.directory / "whole", 3, r"\N", 7)
    hive.sql("ANALYZE TABLE whole COMPUTE STATISTICS FOR COLUMNS")
    assert db.table("whole").statistics() == [("x", 1, 3, 7)]

    hive.sql("CREATE TABLE parts (x INT) PARTITIONED BY (p STRING)")
    hive.sql("ALTER TABLE parts ADD PARTITION (p = 'a') PARTITION (p = 'b')")
    put_rows(db.directory / "parts/p=a", 1, 2)
    put_rows(db.directory / "parts/p=b", 5, r"\N")
    hive.sql("ANALYZE TABLE parts PARTITION (p) COMPUTE STATISTICS FOR COLUMNS")
    assert db.table("parts").partition_statistics("x") == [("p=a", 0, 1, 2), ("p=b", 1, 5, 5)]
    described = hive.sql("DESCRIBE FORMATTED whole x")
    assert {"3", "7"} <= {cell.strip() for row in described for cell in row}


def test_function_with_a_jar(hive, db, tmp_path):
    jar = tmp_path / "functions.jar"
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
    upper = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper"
    hive.sql(f"CREATE FUNCTION shout AS '{upper}' USING JAR '{location_of(jar)}'")
    assert (db.functions(), db.function_resources()) == ({"shout": upper}, [location_of(jar)])
    assert hive.sql("SELECT shout('a')") == [("A",)]
    hive.sql("DROP FUNCTION shout")
    assert (db.functions(), db.function_resources()) == ({}, [])


def test_buckets_sort_and_skew(hive, db, metastore):
    hive.sql("""
        CREATE TABLE t (x INT, y STRING) CLUSTERED BY (x) SORTED BY (y DESC) INTO 4 BUCKETS
        SKEWED BY (x, y) ON ((1, 'a'), (2, 'b')) STORED AS DIRECTORIES""")
    table = db.table("t")

    def storage(child: str, columns: str) -> list[tuple]:
        return table.rows_below("TBLS", "SD_ID", child, columns)

    hot = location_of(table.directory() / "hot")
    hive.sql(f"ALTER TABLE t SET SKEWED LOCATION ((1, 'a') = '{hot}')")
    assert table.buckets() == [(4, "x", "y")]
    assert storage("SORT_COLS", "ORDER") == [(0,)]
    assert storage("SKEWED_COL_NAMES", "INTEGER_IDX SKEWED_COL_NAME") == [(0, "x"), (1, "y")]
    assert storage("SKEWED_COL_VALUE_LOC_MAP", "LOCATION") == [(hot,)]
    ((sd, as_directories),) = storage("SDS", "SD_ID IS_STOREDASSUBDIRECTORIES")
    assert as_directories
    values = """
        SELECT l."STRING_LIST_VALUE" FROM "SKEWED_VALUES" v
        JOIN "SKEWED_STRING_LIST_VALUES" l ON l."STRING_LIST_ID" = v."STRING_LIST_ID_EID"
        WHERE v."SD_ID_OID" = ? ORDER BY v."INTEGER_IDX", l."INTEGER_IDX" """
    assert [value for (value,) in metastore.database.query(values, [sd])] == ["1", "a", "2", "b"]

    hive.sql("ALTER TABLE t NOT SKEWED")
    hive.sql("ALTER TABLE t NOT CLUSTERED")
    assert (table.buckets(), metastore.database.query(values, [sd])) == ([], [])


def test_storage_parameters_survive_hive_and_pass_to_partitions(hive, db, metastore):
    """No statement sets them, so another client does."""
    with connect(metastore.port) as client:
        table = objects.table(db.name, "t", keys=["p string"])
        table.sd.parameters = {"tier": "cold"}
        client.create_table(table)
    hive.sql("ALTER TABLE t SET SERDEPROPERTIES ('field.delim'='|')")
    hive.sql("ALTER TABLE t ADD PARTITION (p = 'a')")
    stored = db.table("t")
    assert stored.serde_parameters()["field.delim"] == "|"
    for owner in ("TBLS", "PARTITIONS"):
        parameters = stored.rows_below(owner, "SD_ID", "SD_PARAMS", "PARAM_KEY PARAM_VALUE")
        assert parameters == [("tier", "cold")]


def test_keys(hive, db):
    hive.sql("CREATE TABLE parent (id INT, PRIMARY KEY (id) DISABLE NOVALIDATE)")
    hive.sql("CREATE TABLE child (x INT, parent_id INT)")
    hive.sql(f"""
        ALTER TABLE child ADD CONSTRAINT {db}_fk
        FOREIGN KEY (parent_id) REFERENCES parent (id) DISABLE NOVALIDATE RELY""")
    parent = db.table("parent")
    columns = "CONSTRAINT_TYPE PARENT_INTEGER_IDX CHILD_INTEGER_IDX"
    assert parent.rows("KEY_CONSTRAINTS", columns, "PARENT_TBL_ID") == [(0, 0, None), (1, 0, 1)]
    assert f"{db}_fk" in str(hive.sql("DESCRIBE FORMATTED child"))
    hive.sql(f"ALTER TABLE child DROP CONSTRAINT {db}_fk")
    assert parent.rows("KEY_CONSTRAINTS", columns, "PARENT_TBL_ID") == [(0, 0, None)]


@on_hive("4.1")
def test_column_constraints_are_enforced_by_hive(hive, db):
    hive.sql("""
        CREATE TABLE t
          (a INT UNIQUE DISABLE, b INT NOT NULL, c INT DEFAULT 7, d INT CHECK (d > 0))""")
    columns = "CONSTRAINT_TYPE PARENT_INTEGER_IDX DEFAULT_VALUE"
    assert db.table("t").rows("KEY_CONSTRAINTS", columns, "PARENT_TBL_ID") == [
        (2, 0, None),
        (3, 1, None),
        (4, 2, "7"),
        (5, 3, "`d` > 0"),
    ]
    hive.sql("INSERT INTO t (a, b, d) VALUES (1, 2, 4)")
    with pytest.raises(HiveError):
        hive.sql("INSERT INTO t VALUES (1, 2, 3, -4)")
    assert hive.sql("SELECT * FROM t") == [("1", "2", "7", "4")]


@on_hive("4.1")
def test_materialized_view(hive, db):
    hive.sql("CREATE TABLE t (x INT)")
    put_rows(db.directory / "t", 1, 2)
    hive.sql("CREATE MATERIALIZED VIEW mv DISABLE REWRITE AS SELECT x FROM t WHERE x > 1")
    view = db.table("mv")
    assert (view.type(), view.view_texts()[0]) == (
        "MATERIALIZED_VIEW",
        "SELECT x FROM t WHERE x > 1",
    )
    assert len(db.table("t").rows("MV_TABLES_USED", "TBL_ID")) == 1
    assert hive.sql("SELECT * FROM mv") == [("2",)]
    with pytest.raises(HiveError, match="materialized view"):
        hive.sql("DROP TABLE t")
    directory = view.directory()
    hive.sql("DROP MATERIALIZED VIEW mv")
    assert (db.table_names(), directory.exists()) == (["t"], False)
    assert db.table("t").rows("MV_TABLES_USED", "TBL_ID") == []
