"""Our IDL against Hive's own, as generated into PyIceberg's `hive_metastore` package.

Tests whose client comes from our IDL would not notice a wrong field id. This does.
"""

from hive_metastore import ThriftHiveMetastore, ttypes
from thrift.Thrift import TType

from support.client import hms, service


def shape(ttype: int, details) -> object:
    """A field's type from its `thrift_spec` entry, with structs reduced to their names."""
    if ttype == TType.STRUCT:
        return details[0].__name__
    if ttype in (TType.LIST, TType.SET):
        return ttype, shape(*details[:2])
    if ttype == TType.MAP:
        return ttype, shape(*details[:2]), shape(*details[2:4])
    return ttype, details


def fields(struct: type) -> dict[int, tuple]:
    return {
        field_id: (name, shape(ttype, details))
        for field_id, ttype, name, details, _default in filter(None, struct.thrift_spec)
    }


def shared(ours, theirs, attribute: str) -> dict[str, tuple[type, type]]:
    """The classes of the same name on both sides that have `attribute`."""
    return {
        name: (value, getattr(theirs, name))
        for name, value in vars(ours).items()
        if isinstance(value, type) and hasattr(value, attribute) and hasattr(theirs, name)
    }


def disagreements(pairs: dict[str, tuple[type, type]]) -> list[tuple]:
    """Fields with the same id or the same name that differ. Either side may have extra ones."""
    return [
        (name, ours, theirs)
        for name, (our_struct, their_struct) in pairs.items()
        for ours in fields(our_struct).items()
        for theirs in fields(their_struct).items()
        if ours != theirs and (ours[0] == theirs[0] or ours[1][0] == theirs[1][0])
    ]


def test_structs_agree():
    pairs = shared(hms, ttypes, "thrift_spec")
    assert len(pairs) > 150
    # PyIceberg's IDL predates Hive 4.1, where this string became the enum DatabaseType.
    assert [(name, ours[0]) for name, ours, _ in disagreements(pairs)] == [
        ("CreateDatabaseRequest", 11)
    ]


def test_arguments_results_and_exception_ids_agree():
    pairs = shared(service, ThriftHiveMetastore, "thrift_spec")
    assert len(pairs) > 300
    assert disagreements(pairs) == []


def test_enums_agree():
    pairs = shared(hms, ttypes, "_NAMES_TO_VALUES")
    assert len(pairs) > 10
    for name, (ours, theirs) in pairs.items():
        assert ours._NAMES_TO_VALUES.items() >= theirs._NAMES_TO_VALUES.items(), name
