"""Import a plugin as an ordinary module.

Only a command-line option, a pytest setting or an API call names a plugin. An input file cannot.
"""

import os
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.pencil.model.genre import Genre, Rule
from puzzleproof.pencil.registry import (
    get_builtin_rules,
    get_plugin_genres,
    load_entry_points,
    register,
    set_plugin_genres,
    track_plugin_import,
)


def is_plugin_path(plugin: str) -> bool:
    """Return whether `plugin` is a file system path, and not a module name.

    >>> is_plugin_path("chocona.py"), is_plugin_path("lib/genres"), is_plugin_path("lib.genres")
    (True, True, False)
    """
    return plugin.endswith(".py") or not all(map(str.isidentifier, plugin.split(".")))


def load_plugin(plugin: str | os.PathLike[str]) -> ModuleType:
    """Import a file, a package directory or a module name, once. A failure raises `InputError`."""
    plugin = os.fspath(plugin)
    if not plugin:
        raise InputError("the name of a plugin is empty")
    path = Path(plugin).resolve() if is_plugin_path(plugin) else None
    with track_plugin_import(plugin, str(path or plugin)):
        if path:
            return _import_path(path)
        _append_import_path(Path.cwd())
        return import_module(plugin)


def _append_import_path(directory: Path) -> None:
    """Add `directory` at the end of `sys.path`, so that none of its files shadows a library."""
    if str(directory) not in sys.path:
        sys.path.append(str(directory))


def _import_path(path: Path) -> ModuleType:
    file = path / "__init__.py" if path.is_dir() else path
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    path = file.parent if file.name == "__init__.py" else file
    _append_import_path(path.parent)
    name = path.stem.replace(".", "_")
    # Sibling files import it by its own name, so keep that unless another module has it.
    while (existing_spec := find_spec(name)) and Path(existing_spec.origin or "").resolve() != file:
        name += "_"
    if name in sys.modules:
        return sys.modules[name]
    spec = spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise InputError(f"{file.name} is not a Python file")
    sys.modules[name] = module = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def install_worker_genres(load_genres: Callable[[], list[Genre]]) -> None:
    """Drop the genres of a worker's earlier job, then register those that `load_genres` returns."""
    set_plugin_genres(_load_initial_genres())
    for genre in load_genres():
        register(genre)


@cache
def _load_initial_genres() -> list[Genre]:
    """Return the plugin genres that this worker has before it receives any from a job."""
    load_entry_points()
    return get_plugin_genres()


def reduce_builtin_rule(value: object) -> tuple[Any, ...] | None:
    """Return a `__reduce__` value if `value` is a built-in rule, and otherwise None.

    The rule is pickled by name, because lemmas recognise it by its identity.
    """
    if isinstance(value, Rule) and get_builtin_rules().get(value.name) is value:
        return _get_builtin_rule, (value.name,)
    return None


def _get_builtin_rule(name: str) -> Rule:
    return get_builtin_rules()[name]
