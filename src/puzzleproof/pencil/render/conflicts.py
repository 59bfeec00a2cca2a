"""Render why a puzzle has no solution. Unlike the other renderers, this module loads a solver."""

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.diagnose.conflicts import find_conflict
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.scene import Highlight, Scene


def render_conflict(
    instance: PuzzleInstance, title: str, deadline: Deadline
) -> tuple[str, list[str]]:
    """Find a conflict of `instance`, and return an SVG that highlights it and its description."""
    puzzle = instance.puzzle
    deadline.check_expiry()
    with deadline.enforce_timeout():
        conflict = find_conflict(puzzle, deadline)
    anchors = {part.anchor for part in conflict.parts}
    clue_cells = {cell for cell in puzzle.clue_cells if cell in anchors}
    cited_cells = set(conflict.cells) - clue_cells
    legend: dict[Highlight, str] = {}
    if clue_cells:
        legend["fault"] = "a clue in the conflict"
    if cited_cells:
        legend["cited"] = "a cell that the conflict rests on"
    svg = render_board_svg(
        Scene(puzzle, cell_highlights={"fault": clue_cells, "cited": cited_cells}),
        title=title,
        caption="The puzzle, which has no solution.",
        legend=legend,
        numbered=True,
    )
    return svg, list(conflict.format_lines(puzzle))
