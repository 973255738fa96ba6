"""Generic walks over Thrift values."""

from collections.abc import Callable
from typing import Any


def is_struct(value: Any) -> bool:
    return hasattr(value, "thrift_spec")


def fields_of(struct: Any) -> dict[str, Any]:
    return {spec[2]: getattr(struct, spec[2]) for spec in struct.thrift_spec if spec}


def rewrite(value: Any, change: Callable[[str, Any], Any], name: str = "") -> Any:
    """A deep copy with each scalar passed through change(its field name or map key, scalar)."""
    if is_struct(value):
        fields = fields_of(value).items()
        return type(value)(**{key: rewrite(item, change, key) for key, item in fields})
    if isinstance(value, dict):
        return {rewrite(key, change): rewrite(item, change, key) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return type(value)(rewrite(item, change, name) for item in value)
    return None if value is None else change(name, value)


def plain(value: Any) -> Any:
    """Structs as dictionaries of the fields that are set."""
    if is_struct(value):
        return {key: plain(item) for key, item in fields_of(value).items() if item is not None}
    if isinstance(value, dict):
        return {key: plain(value[key]) for key in sorted(value)}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def unordered(reply: Any) -> Any:
    """A shape for replies whose outermost lists come in no promised order."""
    if isinstance(reply, dict):
        return {key: unordered(item) for key, item in reply.items()}
    return sorted(reply, key=repr) if isinstance(reply, list) else reply
