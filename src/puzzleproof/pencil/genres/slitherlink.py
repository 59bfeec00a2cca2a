"""Slitherlink: one loop along the sides of the cells."""

from puzzleproof.constraints.layout import LINES_ALONG_SIDES, VariableLayout
from puzzleproof.constraints.types import Assignment, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import Clues
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.loops import SINGLE_LOOP_RULES, require_full_loop


@rule(
    "sides",
    "A number counts the sides of its cell that the line runs along.",
    ["lines along sides", "numbers"],
    "the {clue} at {at} has {found} side{s} on the line",
)
def require_side_counts(board: Board, variables: Variables) -> Constraints:
    sides = variables.sheet.sides
    return [Count(sides[cell], number, number, cell) for cell, number in board.numbers.items()]


def _count_loop_sides(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> int:
    """Return how many sides of `cell` the loop runs along."""
    return sum(side in assignment for side in layout.sides[cell])


SLITHERLINK = Genre(
    "slitherlink",
    [require_side_counts, *SINGLE_LOOP_RULES],
    Clues("numbers", "4cell", most=4),
    LINES_ALONG_SIDES,
    link_names=["slither", "slitherlink"],
    flags={"f": require_full_loop},
    reading=Reading(_count_loop_sides, share=0.5),
)
