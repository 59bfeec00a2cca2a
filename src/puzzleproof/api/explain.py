"""Solve a puzzle step by step, without guessing."""

from collections.abc import Callable, Iterator

from puzzleproof.api.analysis import iter_reports
from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline, check_timeout
from puzzleproof.pencil.explain.explanation import Explanation, explain_instance
from puzzleproof.pencil.instance import PuzzleInstance
lazy from puzzleproof.api.inputs import Inputs


def explain(
    inputs: Inputs,
    *,
    from_marks: bool = True,
    hint: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    genre: str | None = None,
    on_progress: Callable[[int], object] = int,
) -> Iterator[Explanation]:
    """Yield the steps that solve each puzzle in `inputs` without guessing.

    The steps continue from the instance's marks, unless those are a complete solution or
    `from_marks` is false. With `hint`, there is only one step. `on_progress` is called with the
    number of marks in each step.
    """
    check_timeout(timeout)
    max_steps = 1 if hint else None

    def explain_puzzle(instance: PuzzleInstance, deadline: Deadline) -> Explanation:
        return explain_instance(instance, deadline, from_marks, max_steps, on_progress)

    yield from iter_reports(inputs, explain_puzzle, Explanation, timeout, genre)
