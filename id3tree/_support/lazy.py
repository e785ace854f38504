"""Names that are imported when they are first used, so that no program waits for what it does not need."""

import sys
from importlib import import_module
from typing import Any


def import_on_first_use(package: str, homes: dict[str, str]) -> None:
    """Give a package these names. Each comes from the module that `homes` says, or is that module itself."""
    names = vars(sys.modules[package])

    def get(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f".{homes[name]}", package)
        names[name] = module if homes[name] == name else getattr(module, name)
        return names[name]

    # Python calls these two for a name that a module lacks, and to list a module's names.
    names["__getattr__"] = get
    names["__dir__"] = lambda: sorted({*names, *homes})
