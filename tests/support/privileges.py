"""Builders of grants and of references to the objects that they are on."""

from collections.abc import Sequence

from support.client import hms

USER, ROLE, GROUP = hms.PrincipalType.USER, hms.PrincipalType.ROLE, hms.PrincipalType.GROUP
LEVELS = ("global", "database", "table", "partition", "table_column", "partition_column")


def reference(level: str, db: str, table: str = "t", values: Sequence[str] = ("a",), column="id"):
    """Names an object at one of the LEVELS, with those of the arguments that it needs."""
    kind, values = hms.HiveObjectType, list(values)
    fields = {
        "global": (kind.GLOBAL,),
        "database": (kind.DATABASE, db),
        "table": (kind.TABLE, db, table),
        "partition": (kind.PARTITION, db, table, values),
        "table_column": (kind.COLUMN, db, table, None, column),
        "partition_column": (kind.COLUMN, db, table, values, column),
    }
    return hms.HiveObjectRef(*fields[level])


def grant_info(privilege: str = "SELECT", grantor: str = "ops", option: bool = False):
    return hms.PrivilegeGrantInfo(privilege, 0, grantor, USER, option)


def grant(on, to: str, privilege: str = "SELECT", kind: int = USER, authorizer="SQL", **info):
    return hms.HiveObjectPrivilege(on, to, kind, grant_info(privilege, **info), authorizer)


def bag(*grants):
    return hms.PrivilegeBag(list(grants))
