"""Rate the difficulty of a puzzle."""

from collections.abc import Iterator

from puzzleproof.api.analysis import iter_reports
from puzzleproof.core.deadline import DEFAULT_TIMEOUT, check_timeout
from puzzleproof.pencil.explain.grading import Grade, grade_instance
lazy from puzzleproof.api.inputs import Inputs


def grade(
    inputs: Inputs, *, timeout: float = DEFAULT_TIMEOUT, genre: str | None = None
) -> Iterator[Grade]:
    """Yield the difficulty and score of each puzzle in `inputs`, solved from the empty board."""
    check_timeout(timeout)
    yield from iter_reports(inputs, grade_instance, Grade, timeout, genre)
