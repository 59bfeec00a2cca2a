"""Render an explanation as an interactive HTML page, and as the data for `stepper.js`."""

from puzzleproof.core.errors import InputError
from puzzleproof.io.html import render_page
from puzzleproof.pencil.explain.explanation import Explanation
from puzzleproof.pencil.explain.steps import Step
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.explanation_text import (
    CELL_NAME_NOTE,
    format_ending,
    format_wrong_marks,
)
from puzzleproof.pencil.render.scene import Scene

_LEGEND = (
    "A solid frame is settled now, from what has a folded corner or dots. A dashed frame is only "
    "supposed, and a crossed one breaks a rule."
)
_INSTRUCTIONS = (
    f"Step with the buttons or the arrow keys. {CELL_NAME_NOTE} Point at a name to see its cell."
)


def build_stepper_data(explanation: Explanation, puzzle: Puzzle) -> dict[str, object]:
    """Return the `data` of `mountStepper`. Marks are literals, as in a scripted board SVG."""
    rules = " ".join(rule.sentence for rule in puzzle.rules)
    return {
        "start": sorted(Scene(puzzle, explanation.known).known_literals),
        "intro": f"{format_wrong_marks(explanation, puzzle)} {rules} {_INSTRUCTIONS}".strip(),
        "ending": format_ending(explanation),
        "key": _LEGEND,
        "steps": list(map(_serialize_step, explanation.steps)),
    }


def _serialize_step(step: Step) -> dict[str, object]:
    return {
        "heading": step.heading,
        "text": step.text,
        "literals": step.literals,
        "cited": step.cited,
        "places": step.places,
        "supposition": step.supposition,
        "trial": list(map(_serialize_step, step.trial)),
    }


def render_explanation_page(explanation: Explanation) -> str:
    """Return a self-contained HTML page that steps through `explanation`."""
    result = explanation.result
    if not isinstance(result.instance, PuzzleInstance):
        raise InputError("there is no board to show")
    puzzle = result.instance.puzzle
    name = puzzle.genre.title if result.name in ("", result.source.path) else result.name
    return render_page(
        __package__,
        "explanation_page.html.jinja",
        name=name,
        board_svg=render_board_svg(Scene(puzzle), title=name, numbered=True, scripted=True),
        stepper_data=build_stepper_data(explanation, puzzle),
    )
