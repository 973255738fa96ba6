"""Creating, reading, listing, altering and dropping functions."""

from differential import samples
from differential.calls import Call, operation
from differential.draw import Draw, Lacks
from differential.values import unordered
from differential.world import key_of
from support.client import hms

_NAMES = ("f1", "f2", "to_upper", "toxupper")
_MISSING = ("no_function", "no_database")


def _probe(database: str, name: str) -> Call:
    key = key_of(database, name)
    # The topic is in the key so that dropping a table of the same name does not forget it.
    record = (key[0], "function", key[1])
    return Call("get_function", key, learn=lambda world, f: world.record("functions", record, f))


def _existing(draw: Draw):
    return draw.existing(list(draw.world.known("functions").values()), Lacks("create_function"))


def _address(draw: Draw, function) -> tuple[str, str]:
    name = "missing" if draw.twist == "no_function" else draw.spelled(function.functionName)
    return draw.database_name(function.dbName), name


def _unused_name(draw: Draw) -> str:
    return draw.unused(_NAMES, [key[-1] for key in draw.world.known("functions")])


def _resources(draw: Draw) -> list:
    sorts = (hms.ResourceType.JAR, hms.ResourceType.FILE, hms.ResourceType.ARCHIVE)
    count = draw.one(0, 1, 3)
    return [hms.ResourceUri(draw.one(*sorts), f"lib/{9 - n}.jar") for n in range(count)]


@operation(
    "create_function",
    faults=("duplicate", "no_database", "no_class", "bad_name"),
    weight=4,
)
def create_function(draw: Draw):
    function = hms.Function(
        functionName=draw.spelled(_unused_name(draw)),
        dbName=draw.database_name(draw.database().name),
        className=None if draw.twist == "no_class" else "com.example.Upper",
        ownerName=draw.one(None, "ann"),
        ownerType=hms.PrincipalType.USER,
        createTime=draw.one(0, 77),
        functionType=hms.FunctionType.JAVA,
        resourceUris=_resources(draw),
    )
    if draw.twist == "duplicate":
        function.dbName, function.functionName = _address(draw, _existing(draw))
    elif draw.twist == "bad_name":
        function.functionName += draw.one("-x", " x", "数")
    probes = [_probe(function.dbName, function.functionName)]
    return draw.call({"create_function": (function,)}, probes=probes)


@operation("get_function", faults=_MISSING)
def get_function(draw: Draw):
    database, name = _address(draw, _existing(draw))
    return draw.call({"get_function": (draw.prefixed(database), name)})


@operation(
    "get_functions",
    "get_functions_req",
    "get_all_functions",
    faults=("bad_prefix",),
    never_refused=("get_functions_req", "get_all_functions"),
    oddities=("no_database",),
)
def list_functions(draw: Draw):
    function = _existing(draw)
    database = draw.database_name(function.dbName)
    pattern = samples.name_pattern(draw, function.functionName)
    forms = {
        "get_functions": (draw.prefixed(database), pattern),
        # Asked for names only, Java 4.1.0 drops the connection.
        "get_functions_req": (hms.GetFunctionsRequest(database, "hive", pattern, False),),
        "get_all_functions": (),
    }
    return draw.call(forms, shape=unordered)


@operation("alter_function", faults=_MISSING, weight=3)
def alter_function(draw: Draw):
    function = _existing(draw)
    address = _address(draw, function)
    probes = [_probe(function.dbName, function.functionName)]
    function.className = draw.one("com.example.Lower", function.className)
    function.ownerName = draw.one("bob", function.ownerName)
    function.resourceUris = _resources(draw)
    if draw.chance(0.4):
        function.dbName, function.functionName = draw.database().name, _unused_name(draw)
        probes.append(_probe(function.dbName, function.functionName))
    return draw.call({"alter_function": (*address, function)}, probes=probes)


@operation("drop_function", faults=_MISSING)
def drop_function(draw: Draw):
    function = _existing(draw)
    probes = [_probe(function.dbName, function.functionName)]
    return draw.call({"drop_function": _address(draw, function)}, probes=probes)
