"""The calls compared with Hive 4.1. Every `@operation` in a file of this folder takes part."""

import importlib
import pkgutil

from differential.calls import Kind, kinds_in


def all_kinds() -> list[Kind]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return [kind for module in modules for kind in kinds_in(module)]
