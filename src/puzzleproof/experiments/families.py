"""Seeded families of instances that grow with one size parameter."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from puzzleproof.core.deadline import DEFAULT_TIMEOUT
from puzzleproof.core.errors import InputError, UnknownGenreError
from puzzleproof.core.instances import Instance, check_choice
from puzzleproof.registry import get_default_problem, iter_problems
from puzzleproof.solvers.experiment import Family

_MIN_SIZE = 2
_MAX_SIZE = 100


def get_family(name: str) -> Family:
    """Return the family called `name`, or the family of the genre that `name` refers to."""
    drivers = filter(None, (problem.get_experiment_driver() for problem in iter_problems()))
    families = {**driver.get_families() for driver in drivers}
    if name not in families:
        with suppress(UnknownGenreError):
            name = get_default_problem().resolve_genre(name)
            if name not in families:
                raise InputError(
                    f"the genre {name} cannot be generated, so it has no family; "
                    "give its puzzles as input"
                )
    check_choice("the family", name, tuple(families))
    return families[name]


def family(
    name: str,
    sizes: Iterable[int] = (),
    count: int = 3,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
) -> Iterator[Instance]:
    """Yield `count` instances of the family `name` for each of `sizes`, or for its default sizes.

    Hanoi has only one instance of each size. `timeout` limits the generation of each instance.
    """
    default_sizes, make_instances = get_family(name)
    for size in tuple(sizes) or default_sizes:
        if not _MIN_SIZE <= size <= _MAX_SIZE:
            raise InputError(
                f"a family's sizes must be from {_MIN_SIZE} to {_MAX_SIZE}, but one is {size}"
            )
        yield from make_instances(size, count, seed, timeout)
