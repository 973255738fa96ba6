"""Roles and grants. Roles and users are global, so their names carry the scope."""

from differential.calls import SCOPE, Call, operation
from differential.draw import Draw, Lacks
from differential.values import unordered
from support.client import hms
from support.privileges import GROUP, LEVELS, ROLE, USER, bag, grant, reference

_Request = hms.GrantRevokeType
_ROLES = [f"{SCOPE}_{name}" for name in ("readers", "Writers", "owners")]
_USER, _GROUP, _MISSING_ROLE = f"{SCOPE}_Ann", f"{SCOPE}_staff", f"{SCOPE}_no_role"
_PRIVILEGES = ("SELECT", "INSERT", "UPDATE", "DELETE", "ALL", "Lock")


def _known(draw: Draw, topic: str) -> list:
    return draw.world.known(topic).get((topic,), [])


def _probe_roles() -> Call:
    def learn(world, names):
        world.record("roles", ("roles",), sorted(name for name in names if SCOPE in name))

    return Call("get_role_names", (), shape=unordered, learn=learn)


def _probe_members(role: str) -> Call:
    def learn(world, reply):
        world.record("members", ("members",), sorted(reply.principalGrants, key=repr))

    request = hms.GetPrincipalsInRoleRequest(role)
    return Call("get_principals_in_role", (request,), shape=unordered, learn=learn)


def _probe_grants() -> Call:
    def learn(world, grants):
        own = [item for item in grants if SCOPE in item.principalName]
        world.record("grants", ("grants",), sorted(own, key=repr))

    everything = (None, None, hms.HiveObjectRef())
    return Call("list_privileges", everything, shape=_sorted_grants, learn=learn)


def _sorted_grants(grants: list[dict]) -> list[dict]:
    for item in grants:
        item["hiveObject"].setdefault("partValues", [])
    return sorted(grants, key=lambda item: repr(sorted(item["hiveObject"].items())) + _terms(item))


def _terms(item: dict) -> str:
    return repr([value for key, value in item.items() if key != "hiveObject"])


def _sorted_set(reply: dict) -> dict:
    return {kind: unordered(by_name) for kind, by_name in reply.items()}


def _role(draw: Draw) -> str:
    return draw.existing(_known(draw, "roles"), Lacks("create_role"))


def _principal(draw: Draw) -> tuple[str, int]:
    kind = draw.one(USER, USER, GROUP, ROLE)
    return (_role(draw) if kind == ROLE else {USER: _USER, GROUP: _GROUP}[kind]), kind


def _object(draw: Draw, levels=LEVELS):
    level = draw.one(*levels)
    if level in ("global", "database"):
        return reference(level, draw.database().name)
    if level.startswith("partition"):
        table, partitions = draw.table_with_partitions()
        return reference(level, table.dbName, table.tableName, draw.one(*partitions).values)
    table = draw.table()
    return reference(level, table.dbName, table.tableName)


def _held(draw: Draw):
    held = draw.existing(_known(draw, "grants"), Lacks("grant_privileges"))
    held.hiveObject.partValues = held.hiveObject.partValues or None
    return held


@operation("create_role", faults=("duplicate", "public"))
def create_role(draw: Draw):
    name = draw.unused(_ROLES, _known(draw, "roles"))
    if draw.twist:
        name = "public" if draw.twist == "public" else _role(draw)
    return Call("create_role", (hms.Role(name, 0, draw.one("ops", None)),), [_probe_roles()])


@operation("drop_role", faults=("built_in",), oddities=("no_role",), weight=1)
def drop_role(draw: Draw):
    name = {"built_in": draw.one("admin", "public"), "no_role": _MISSING_ROLE}.get(draw.twist)
    name = name or _role(draw)
    return Call("drop_role", (name,), [_probe_roles(), _probe_members(name), _probe_grants()])


@operation("grant_role", "grant_revoke_role", faults=("no_role", "to_itself"), weight=4)
def grant_role(draw: Draw):
    role = _MISSING_ROLE if draw.twist == "no_role" else _role(draw)
    member = (role, ROLE) if draw.twist == "to_itself" else _principal(draw)
    if not draw.twist and draw.chance(0.4):
        member = (draw.unused([_USER], [_USER]), USER)
    arguments = (role, *member, "ops", draw.one(USER, ROLE), draw.chance(0.5))
    forms = {
        "grant_role": arguments,
        "grant_revoke_role": (hms.GrantRevokeRoleRequest(_Request.GRANT, *arguments),),
    }
    return draw.call(forms, probes=[_probe_members(role)])


@operation("revoke_role", "grant_revoke_role", faults=("no_role",), oddities=("stranger",))
def revoke_role(draw: Draw):
    held = draw.existing(_known(draw, "members"), Lacks("grant_role"))
    role = _MISSING_ROLE if draw.twist == "no_role" else held.roleName
    arguments = (role, "nobody" if draw.twist else held.principalName, held.principalType)
    option = not draw.twist and draw.chance(0.3)
    request = hms.GrantRevokeRoleRequest(_Request.REVOKE, *arguments, grantOption=option)
    forms = {"revoke_role": arguments, "grant_revoke_role": (request,)}
    return draw.call(forms, probes=[_probe_members(held.roleName)])


@operation("list_roles", "get_role_grants_for_principal")
def list_roles(draw: Draw):
    member = _principal(draw)
    request = hms.GetRoleGrantsForPrincipalRequest(*member)
    forms = {"list_roles": member, "get_role_grants_for_principal": (request,)}
    return draw.call(forms, shape=unordered)


@operation("grant_privileges", "grant_revoke_privileges", faults=("no_role", "again"), weight=6)
def grant_privileges(draw: Draw):
    if draw.twist == "again":
        wanted = _held(draw)
    else:
        name, kind = (_MISSING_ROLE, ROLE) if draw.twist else _principal(draw)
        privileges = ",".join(draw.some(_PRIVILEGES, 2))
        wanted = grant(_object(draw), name, privileges, kind, option=draw.chance(0.5))
    forms = {
        "grant_privileges": (bag(wanted),),
        "grant_revoke_privileges": (hms.GrantRevokePrivilegeRequest(_Request.GRANT, bag(wanted)),),
    }
    return draw.call(forms, probes=[_probe_grants()])


@operation("revoke_privileges", "grant_revoke_privileges", faults=("not_granted",), weight=3)
def revoke_privileges(draw: Draw):
    held = _held(draw)
    if draw.twist:
        held.grantInfo.privilege = "UNHEARD_OF"
    request = hms.GrantRevokePrivilegeRequest(_Request.REVOKE, bag(held), draw.chance(0.3))
    forms = {"revoke_privileges": (bag(held),), "grant_revoke_privileges": (request,)}
    return draw.call(forms, probes=[_probe_grants()])


@operation("refresh_privileges", faults=("global",))
def refresh_privileges(draw: Draw):
    on = _object(draw, ["global"] if draw.twist else ["database", "table", "table_column"])
    wanted = bag(*(grant(on, _USER, privilege) for privilege in draw.some(_PRIVILEGES)))
    whole = hms.HiveObjectRef(on.objectType, on.dbName, on.objectName)
    request = hms.GrantRevokePrivilegeRequest(_Request.GRANT, wanted)
    return Call("refresh_privileges", (whole, "SQL", request), [_probe_grants()])


@operation("list_privileges", weight=4)
def list_privileges(draw: Draw):
    held = _held(draw)
    principal = draw.one((held.principalName, held.principalType), (None, None))
    on = held.hiveObject if not held.hiveObject.partValues else _object(draw)
    on = draw.one(on, on, hms.HiveObjectRef(on.objectType))
    return Call("list_privileges", (*principal, on), shape=_sorted_grants)


@operation("get_privilege_set", weight=4)
def get_privilege_set(draw: Draw):
    held = _held(draw).hiveObject
    on = _object(draw) if held.partValues else held
    groups = draw.one([], [_GROUP, "guests"])
    return Call("get_privilege_set", (on, _USER, groups), shape=_sorted_set)
