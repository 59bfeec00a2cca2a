"""Send plugin genres to workers that did not inherit them: spawned ones, and those of a cluster.

Installed code is pickled by reference. Other code is pickled by value, so it may come from a script
or a notebook, and a worker needs no copy of its file.
"""

import io
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import replace
from functools import _lru_cache_wrapper, lru_cache, partial
from operator import getitem
from pathlib import Path
from types import LazyImportType, ModuleType
from typing import Any

import cloudpickle

from puzzleproof.core.errors import InputError
from puzzleproof.registry import get_default_problem
from puzzleproof.runner.jobs import Job
from puzzleproof.runner.lazy_imports import (
    import_lazy_submodules,
    import_package,
    list_submodules,
    resolve_lazy_import,
)

_LIBRARY_DIRECTORIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
)

_installed_payloads: set[bytes] = set()
"""The payload that this worker installed last. The set has at most one element."""


def attach_plugin_genres[Item, Outcome](job: Job[Item, Outcome]) -> Job[Item, Outcome]:
    """Return a copy of `job` that first installs this process's plugin genres in its worker."""
    payload = serialize_by_value(
        get_default_problem().get_plugin_genres(),
        "a plugin's genre cannot be sent to workers",
        "; use --jobs 1",
    )
    return replace(job, run=partial(_run_with_genres, payload, job.run))


def _run_with_genres[Item, Outcome](
    payload: bytes, run: Callable[[Item], Outcome], item: Item
) -> Outcome:
    if payload not in _installed_payloads:
        # A cluster's worker outlives a job, and the next one may have other rules, or none.
        _installed_payloads.clear()
        get_default_problem().install_plugin_genres(partial(pickle.loads, payload))
        _installed_payloads.add(payload)
    return run(item)


def serialize_by_value(value: object, error_prefix: str, error_suffix: str = "") -> bytes:
    """Return a pickle of `value` that includes the user's code by value.

    On failure, raise `InputError` with the cause between `error_prefix` and `error_suffix`.
    """
    if not value:
        return pickle.dumps(value)
    buffer = io.BytesIO()
    pickler = _ByValuePickler(buffer)
    try:
        pickler.register_user_modules()
        pickler.dump(value)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"{error_prefix} ({error}){error_suffix}") from None
    finally:
        for module in pickler.registered_modules:
            cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue()


def _is_own_module(module: ModuleType) -> bool:
    return module.__name__.partition(".")[0] == "puzzleproof"


def _is_user_module(module: object) -> bool:
    if type(module) is not ModuleType or _is_own_module(module):
        return False
    path = vars(module).get("__file__") or ""
    return path.endswith(".py") and not any(map(Path(path).is_relative_to, _LIBRARY_DIRECTORIES))


class _ByValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered_modules: list[ModuleType] = []

    def register_user_modules(self) -> None:
        """Register every user module that is currently imported to be pickled by value."""
        registered_names = cloudpickle.list_registry_pickle_by_value()
        for name, module in list(sys.modules.items()):
            if _is_user_module(module) and module.__name__ == name and name not in registered_names:
                cloudpickle.register_pickle_by_value(module)
                self.registered_modules.append(module)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            resolved = resolve_lazy_import(value)
            self.register_user_modules()
            return getitem, ([resolved], 0)  # This unpickles as `resolved` itself.
        if isinstance(value, ModuleType) and "__path__" in vars(value):
            name, pending_names = value.__name__, []
            if _is_own_module(value):
                # Importing these would load every problem and solver in every worker.
                pending_names = list_submodules(name, sys.lazy_modules)
            else:
                import_lazy_submodules(name)
            self.register_user_modules()
            if name not in cloudpickle.list_registry_pickle_by_value():
                return import_package, (name, list_submodules(name, sys.modules), pending_names)
        if reduced := get_default_problem().reduce_builtin_rule(value):
            return reduced
        # A cached function would otherwise be pickled by reference.
        if isinstance(value, _lru_cache_wrapper) and (
            "<locals>" in value.__wrapped__.__qualname__
            or value.__module__ == "__main__"
            or _is_user_module(sys.modules.get(value.__module__))
        ):
            return _rebuild_cached_function, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _rebuild_cached_function(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
