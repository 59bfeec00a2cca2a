"""The list of problems. Each one is imported when it is first needed."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from puzzleproof.core.instances import DEFAULT_KIND, Instance
from puzzleproof.problem import Problem
lazy from puzzleproof.hanoi.problem import HanoiProblem
lazy from puzzleproof.paths.problem import PathsProblem
lazy from puzzleproof.pencil.problem import PencilProblem
lazy from puzzleproof.theorems.problem import TheoremProblem

PROBLEM_FACTORIES: frozendict[str, Callable[[], Problem[Any]]] = frozendict(
    {
        DEFAULT_KIND: lambda: PencilProblem(),
        "hanoi": lambda: HanoiProblem(),
        "paths": lambda: PathsProblem(),
        "theorem": lambda: TheoremProblem(iter_problems),
    }
)
"""The problem of each `kind`. Any other kind is a genre of pencil puzzle."""


def get_problem(kind: str) -> Problem[Any]:
    """Return the problem that owns instances of `kind`."""
    return _create_problem(kind if kind in PROBLEM_FACTORIES else DEFAULT_KIND)


@cache
def _create_problem(kind: str) -> Problem[Any]:
    return PROBLEM_FACTORIES[kind]()


def iter_problems() -> Iterator[Problem[Any]]:
    """Yield every problem, importing each one only when it is reached."""
    return map(get_problem, PROBLEM_FACTORIES)


@cache
def get_default_problem() -> PencilProblem:
    """Return the problem that owns links, pages, genres, and any text that names no problem."""
    return PencilProblem()


def resolve_kind(name: str) -> str:
    """Return the `kind` of a problem or of a genre, given any of its names."""
    return name if name in PROBLEM_FACTORIES else get_default_problem().resolve_genre(name)


def to_instance(item: object) -> Instance:
    """Return `item` if it is an instance. A bare puzzle, game or grid gets its default claim."""
    if isinstance(item, Instance):
        return item
    for problem in iter_problems():
        instance: Instance | None = problem.make_default_instance(item)
        if instance:
            return instance
    raise TypeError(f"nothing can be claimed of a value of type {type(item).__name__}")
