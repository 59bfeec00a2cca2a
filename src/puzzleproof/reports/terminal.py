"""Report results as plain text. Drawings are ASCII, so that any log can display them."""

from puzzleproof.core.results import Result, format_summary
from puzzleproof.registry import get_problem


def format_result_details(result: Result, every_state: bool = False) -> str:
    """Return the summary of `result`, followed by a drawing of its solutions, plan or table.

    With `every_state`, the drawing of a Hanoi plan shows the state after each move.
    """
    summary, instance = format_summary(result), result.instance
    if instance is None:
        return summary
    drawing = get_problem(instance.kind).render_result_text(instance, result, every_state)
    return f"{summary}\n\n{drawing}" if drawing else summary
