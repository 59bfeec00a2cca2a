"""The rule for clues that count the cells in their line of sight."""

from itertools import chain, takewhile

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Assignment, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.genre import Constraints, rule


@rule(
    "sight",
    "A number counts the white cells that it sees in straight lines, itself included.",
    ["shading", "numbers"],
    "the {clue} at {at} sees another number of cells",
)
def require_visible_counts(board: Board, variables: Variables) -> Constraints:
    get_white_literal = variables.white.__getitem__
    for cell, number in board.numbers.items():
        # A cell is visible if its ray is white up to and including it. `number` visible cells in
        # one direction already exceed the clue, so each ray is truncated there.
        visible_by_ray = [
            variables.define_prefix_conjunctions(list(map(get_white_literal, ray[:number])))
            for ray in board.get_rays(cell)
            if ray
        ]
        visible = tuple(chain.from_iterable(visible_by_ray))
        yield Count(visible, number - 1, number - 1, cell, visible_by_ray)


def count_visible_cells(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> int | None:
    """Return how many white cells `cell` sees, including itself, or None if it is shaded."""
    if layout.white[cell] not in assignment:
        return None
    rays = ([layout.white[ray_cell] for ray_cell in ray] for ray in board.get_rays(cell))
    return 1 + sum(len(list(takewhile(assignment.__contains__, ray))) for ray in rays)
