"""Describe the code that a run depends on. A stored run is reused only while that is unchanged."""

import inspect
import os
import pickle
import platform
import shutil
import sys
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from puzzleproof.experiments.configurations import SolverConfiguration
from puzzleproof.sat.options import Encoding, parse_solver_command

USER_CODE_MARKER = "; outside "
"""In `Run.versions`, this precedes the digest of an external solver or a custom encoder."""


def compute_digest(data: str | bytes) -> str:
    """Return a short hexadecimal hash of `data`."""
    if not isinstance(data, bytes):
        data = data.encode(errors="backslashreplace")
    return sha256(data).hexdigest()[:16]


@cache
def get_installed_versions() -> str:
    """Return the versions of puzzleproof, its solvers and Python in this process."""
    packages = (f"{name} {version(name)}" for name in ("puzzleproof", "python-sat", "z3-solver"))
    return "; ".join([*packages, f"Python {platform.python_version()}"])


def describe_versions(configuration: SolverConfiguration) -> str:
    """Return the installed versions, and a digest of each piece of user code in `configuration`."""
    description = get_installed_versions()
    if not isinstance(configuration, Encoding):
        return description
    if configuration.has_external_solver:
        digest = _hash_sources(_read_solver_sources, configuration.solver)
        description += f"{USER_CODE_MARKER}solver {digest}"
    if configuration.encoder:
        digest = _hash_sources(_read_encoder_sources, configuration.encoder.function)
        description += f"{USER_CODE_MARKER}encoder {digest}"
    return description


def _hash_sources(read_sources: Callable[[Any], list[bytes]], user_code: object) -> str:
    try:
        return compute_digest(" ".join(map(compute_digest, read_sources(user_code))))
    except OSError, ImportError, SyntaxError, TypeError, AttributeError, pickle.PicklingError:
        # An edit would be undetectable, so a random digest prevents any run from being reused.
        return os.urandom(8).hex()


def _read_solver_sources(solver: str) -> list[bytes]:
    """Return the content of the program, and of each argument that is a file, such as a script."""
    program, *arguments = (shutil.which(token) or token for token in parse_solver_command(solver))
    return [Path(path).read_bytes() for path in (program, *filter(os.path.isfile, arguments))]


def _read_encoder_sources(encoder: Callable[..., object]) -> list[bytes]:
    """Return the values bound to `encoder`, its module, and the sibling modules that it imports."""
    function = encoder.func if isinstance(encoder, partial) else encoder
    is_module_level = inspect.isfunction(encoder) and "<locals>" not in encoder.__qualname__
    module = sys.modules.get(function.__module__)
    module_path = Path(inspect.getfile(module))  # type: ignore[arg-type]
    package = getattr(module, "__package__", None)
    package_depth = len(package.split(".")) if package else 0
    finder = ModuleFinder([str(module_path.parents[package_depth])], excludes=["puzzleproof"])
    if package:
        finder.import_hook(function.__module__)
    else:
        finder.run_script(str(module_path))
    paths = (vars(dependency)["__file__"] for dependency in finder.modules.values())
    sorted_paths = sorted(filter(None, paths))
    bound_values = b"" if is_module_level else pickle.dumps(encoder)
    return [bound_values, *(Path(path).read_bytes() for path in sorted_paths)]
