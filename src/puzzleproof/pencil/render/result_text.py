"""Render the result of a puzzle as ASCII text."""

from puzzleproof.constraints.layout import SHADING
from puzzleproof.core.results import Result
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_text import render_board_text
from puzzleproof.pencil.render.scene import Scene, build_comparison_scenes

_MAX_LINE_LENGTH, _BOARD_GAP = 100, 3


def render_result_text(instance: PuzzleInstance, result: Result, every_state: bool) -> str:
    """Return the board with its solution, or two solutions, side by side if they fit.

    `every_state` has no effect, since a puzzle has no intermediate states.
    """
    if result.verdict in (None, "unknown"):
        return ""
    puzzle, solutions = instance.puzzle, ["".join(rows) for rows in result.solutions or ()]
    if len(solutions) < 2:
        return render_board_text(Scene(puzzle, solutions[0] if solutions else None))
    scenes = build_comparison_scenes(puzzle, solutions)
    first, second = (render_board_text(scene).split("\n") for scene in scenes)
    width = max(map(len, first)) + _BOARD_GAP
    if 2 * width <= _MAX_LINE_LENGTH:
        lines = [left.ljust(width) + right for left, right in zip(first, second, strict=True)]
    elif len(first) > 1:
        lines = [*first, "", *second]
    else:  # Both are the message that the board is too large to draw.
        lines = first
    return "\n".join([*lines, _format_legend(puzzle)])


def _format_legend(puzzle: Puzzle) -> str:
    marks = puzzle.genre.marks
    if marks.lines:
        cell_note = " Cells that differ are in brackets." if marks.shading else ""
        return f"Lines that differ are = or H where drawn, and X where not.{cell_note}"
    if marks == SHADING:
        return "The cells that differ are in brackets: [shaded], (white)."
    return "The cells that differ are in brackets."
