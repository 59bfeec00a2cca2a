"""Judge a submitted number of paths against the proved count."""

from dataclasses import replace
from functools import lru_cache

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.core.results import Result
from puzzleproof.core.text import format_integer, parse_whole_number
from puzzleproof.core.violations import Violation
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.paths.render.result_svg import render_instance_svg
from puzzleproof.paths.solving.count import prove_claim
from puzzleproof.solvers.settings import Settings

_MAX_EXACT_FLOAT = 2**53


def read_submission(instance: PathsInstance, answer: object) -> int:
    """Return the count in `answer`, which is a non-negative integer or its digits as text."""
    if isinstance(answer, float) and answer.is_integer() and answer < _MAX_EXACT_FLOAT:
        answer = int(answer)  # A spreadsheet writes 9 as 9.0.
    if type(answer) is int and answer >= 0:
        return answer
    return parse_whole_number(str(answer).strip(), "the answer")


def find_violations(instance: PathsInstance, count: int, timeout: float) -> list[Violation]:
    """Return a violation if `count` is not the proved count. The instance's claim is ignored."""
    if instance.symbolic:
        raise InputError("a symbolic grid has no one count to judge")
    result = _prove_count(replace(instance, claim=None), timeout)
    if result.count is None:
        raise UndecidedError(result.message)
    if count == result.count:
        return []
    return [Violation("count", (), f"the answer is {format_integer(count)}, but {result.message}")]


@lru_cache(maxsize=8)  # A grid often has many answers.
def _prove_count(instance: PathsInstance, timeout: float) -> Result:
    with (deadline := Deadline(timeout)).enforce_timeout():
        return prove_claim(instance, Settings(timeout=timeout), deadline)


def render_submission_svg(instance: PathsInstance, count: int, title: str) -> str | None:
    """Return a picture of the grid. A wrong count has no position to highlight."""
    return render_instance_svg(instance, with_answer=False)
