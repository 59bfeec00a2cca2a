"""List and count a puzzle's solutions."""

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.settings import Settings


def list_solutions(
    puzzle: Puzzle,
    limit: int | None = None,
    *,
    engine: Engine = "cnf",
    timeout: float = DEFAULT_TIMEOUT,
    encoding: Encoding = DEFAULT_ENCODING,
) -> list[str]:
    """Return every solution of `puzzle`, or at most `limit` of them.

    A list that is shorter than `limit` is complete. Raise `UndecidedError` after `timeout` seconds.
    """
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"puzzle must be a Puzzle, not {type(puzzle).__name__}; see load")
    settings = Settings(engine, timeout, encoding)
    if limit is not None and limit < 1:
        raise InputError(f"limit must be 1 or more, not {limit}")
    deadline = Deadline(timeout)
    with deadline.enforce_timeout():
        return find_solutions(puzzle, limit, deadline, settings.engine, encoding)


def count_solutions(
    puzzle: Puzzle, limit: int | None = None, *, timeout: float = DEFAULT_TIMEOUT
) -> int:
    """Return the number of solutions of `puzzle`, or `limit` if there are at least that many.

    Raise `UndecidedError` after `timeout` seconds.
    """
    return len(list_solutions(puzzle, limit, timeout=timeout))
