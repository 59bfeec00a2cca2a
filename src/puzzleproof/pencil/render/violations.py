"""Render a submitted answer with its rule violations highlighted."""

from puzzleproof.pencil.constraint_model import violations
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.scene import Scene


def build_violation_scene(puzzle: Puzzle, answer: str) -> Scene:
    """Return a scene of `answer` that has a "fault" highlight if and only if it violates a rule."""
    cell_groups = [violation.cells for violation in violations(puzzle, answer)]
    if not cell_groups:
        return Scene(puzzle, answer)
    return Scene(puzzle, answer, {"fault": {*cells for cells in cell_groups}})


def render_answer_svg(puzzle: Puzzle, answer: str, title: str = "", caption: str = "") -> str:
    """Return an SVG of `answer`, with highlights and a legend for its violations."""
    scene = build_violation_scene(puzzle, answer)
    return render_board_svg(
        scene,
        title=title,
        caption=caption or "The answer as it was given.",
        legend={"fault": "breaks a rule"} if scene.cell_highlights else None,
        numbered=True,
    )
