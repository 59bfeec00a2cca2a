"""Evaluate a submitted answer to a pencil puzzle by the rules alone, with no solver."""

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.violations import Violation
from puzzleproof.pencil.answers import Answer, read_answer
from puzzleproof.pencil.constraint_model import violations
from puzzleproof.pencil.instance import PuzzleInstance
lazy from puzzleproof.pencil.render.violations import render_answer_svg


def read_submission(instance: PuzzleInstance, answer: Answer) -> str:
    """Return `answer` as one character per position."""
    return read_answer(instance.puzzle, answer)


def find_violations(instance: PuzzleInstance, answer: str, timeout: float) -> list[Violation]:
    """Return the violations in `answer`. Any solution is correct, whatever the stored answer."""
    answer_violations = []
    deadline = Deadline(timeout)
    with deadline.enforce_timeout():
        for violation in violations(instance.puzzle, answer):
            # `enforce_timeout` has no effect on Windows or off the main thread.
            deadline.check_expiry()
            answer_violations.append(violation)
    return answer_violations


def render_submission_svg(instance: PuzzleInstance, answer: str, title: str) -> str:
    """Return an SVG of `answer` as it was submitted, with its violations highlighted."""
    return render_answer_svg(instance.puzzle, answer, title)
