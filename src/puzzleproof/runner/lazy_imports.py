"""Resolve a plugin's lazy imports for its workers, since a pending one cannot be pickled."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from types import LazyImportType, ModuleType
from typing import NoReturn


@dataclass(frozen=True)
class _FailedImport:
    """A placeholder for a failed lazy import. Like the import, it raises only when it is used."""

    _message: str

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise ImportError(self._message)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)  # `pickle` probes for special methods.
        self()


def resolve_lazy_import(lazy_import: LazyImportType) -> object:
    """Return the imported object. A failure is deferred, since the name may never be used."""
    try:
        return lazy_import.resolve()
    except (Exception, SystemExit) as error:
        return _FailedImport(f"a lazy import failed: {type(error).__name__}: {error}")


def list_submodules(package_name: str, module_names: Iterable[str]) -> list[str]:
    """Return those of `module_names` that are inside the package `package_name`."""
    return [name for name in module_names if name.startswith(f"{package_name}.")]


def import_lazy_submodules(package_name: str) -> None:
    """Import the pending submodules of `package_name`.

    `lazy import a.b` binds only `a`, and loads `a.b` when that attribute is first read.
    """
    _import_modules(list_submodules(package_name, sys.lazy_modules))


def import_package(
    package_name: str, loaded_names: list[str], pending_names: list[str]
) -> ModuleType:
    """Import `package_name` in a worker, with its parent's loaded and pending submodules."""
    package = import_module(package_name)
    _import_modules(loaded_names)
    for name in pending_names:
        exec(f"lazy import {name}", {})  # A lazy import is allowed only at module level.
    return package


def _import_modules(names: Iterable[str]) -> None:
    for name in names:
        # `sys.lazy_modules` also lists the attributes in `lazy from`, and modules that are missing.
        with suppress(ImportError):
            import_module(name)
