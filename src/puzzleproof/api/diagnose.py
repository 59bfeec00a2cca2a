"""Find why a puzzle is ambiguous or unsolvable, and how to fix it."""

from collections.abc import Iterator, Sequence
from functools import partial

from puzzleproof.api.analysis import iter_reports
from puzzleproof.core.deadline import DEFAULT_TIMEOUT, check_timeout
from puzzleproof.core.errors import InputError
from puzzleproof.pencil.diagnose.diagnosis import (
    DEFAULT_SOLUTION_LIMIT,
    Diagnosis,
    diagnose_instance,
)
from puzzleproof.pencil.diagnose.fixes import DEFAULT_MAX_FIXES
from puzzleproof.pencil.diagnose.scope import FixScope
lazy from puzzleproof.api.inputs import Inputs


def diagnose(
    inputs: Inputs,
    *,
    limit: int = DEFAULT_SOLUTION_LIMIT,
    max_fixes: int = DEFAULT_MAX_FIXES,
    timeout: float = DEFAULT_TIMEOUT,
    genre: str | None = None,
    lock: Sequence[str] = (),
    symmetry: str | None = None,
    walls: bool = False,
    thorough: bool = False,
) -> Iterator[Diagnosis]:
    """Yield why each puzzle in `inputs` is ambiguous or unsolvable, with up to `max_fixes` fixes.

    `lock`, `symmetry` and `walls` define what a fix may change, as the command's options do. With
    `thorough`, the search for the shortest fix may use all of `timeout`.
    """
    check_timeout(timeout)
    if limit < 2:
        raise InputError(f"limit must be 2 or more, not {limit}")
    if max_fixes < 0:
        raise InputError(f"max_fixes must be 0 or more, not {max_fixes}")
    scope = FixScope(lock, symmetry, walls)
    diagnose_puzzle = partial(
        diagnose_instance, limit=limit, max_fixes=max_fixes, scope=scope, thorough=thorough
    )
    yield from iter_reports(inputs, diagnose_puzzle, Diagnosis, timeout, genre)
