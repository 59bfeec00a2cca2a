"""Collect the formula sizes and the search effort of solvers, for experiments."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class SolverStatistics:
    """Totals over all the solvers of one run."""

    variables: int = 0
    clauses: int = 0
    conflicts: int = 0
    external_seconds: float = 0.0


_current_statistics: ContextVar[SolverStatistics | None] = ContextVar("statistics", default=None)


@contextmanager
def collect_statistics(statistics: SolverStatistics) -> Iterator[None]:
    """Add to `statistics` what the solvers of this thread report inside the `with` block."""
    with _current_statistics.set(statistics):
        yield


def report_statistics(
    variables: int = 0, clauses: int = 0, conflicts: int = 0, external_seconds: float = 0.0
) -> None:
    """Add the arguments to the totals of the enclosing `collect_statistics`, if there is one."""
    if statistics := _current_statistics.get():
        statistics.variables += variables
        statistics.clauses += clauses
        statistics.conflicts += conflicts
        statistics.external_seconds += external_seconds
