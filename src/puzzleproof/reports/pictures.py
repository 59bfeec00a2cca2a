"""Render an instance or a result of any problem as SVG."""

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result
from puzzleproof.registry import get_problem


def render_instance_svg(instance: Instance, with_answer: bool = False) -> str | None:
    """Return the SVG of `instance`, or None if it must be solved before it can be drawn."""
    return get_problem(instance.kind).render_instance_svg(instance, with_answer)


def render_result_svg(result: Result) -> str | None:
    """Return the SVG of the solutions, plan or table, or None if it is absent or too large."""
    if not (instance := result.instance):
        return None
    try:
        return get_problem(instance.kind).render_result_svg(
            instance, result, result.name or result.message
        )
    except InputError:
        return None
