"""The interface that a problem provides so that its encodings and solvers can be compared."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.instances import Instance
from puzzleproof.sat.options import Encoding
from puzzleproof.solvers.engines import Engine


class Family(NamedTuple):
    """Instances that grow with one size parameter."""

    sizes: tuple[int, ...]
    """The default sizes."""
    make_instances: Callable[[int, int, int, float], Iterable[Instance]]
    """Takes a size, a count, a seed and a timeout."""


class ExperimentDriver(NamedTuple):
    """One problem's support for experiments. Its functions take an instance of that problem."""

    default_solver: str
    has_encodings: bool
    """Whether options of an `Encoding` other than its solver apply, including a custom encoder."""
    get_families: Callable[[], Mapping[str, Family]]
    get_size: Callable[[Any], int | None]
    """Returns the size that time is plotted against, or None if there is nothing to compare."""
    solve_instance: Callable[[Any, Engine, Encoding, Deadline], tuple[str, str]]
    """Returns a verdict and a solution, which may be empty. All runs must agree on both."""
