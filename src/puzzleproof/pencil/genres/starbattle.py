"""Star Battle: the same number of stars in every row, column and room."""

from puzzleproof.constraints.layout import STARS, VariableLayout
from puzzleproof.constraints.types import Clauses, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board, get_row_and_column_slices
from puzzleproof.pencil.model.genre import Constraints, Genre, cache_per_layout, rule
from puzzleproof.pencil.rules.rooms import make_room_count
from puzzleproof.pencil.rules.shading import iter_2x2_blocks


@rule(
    "stars",
    "Each row, column and room holds the stated number of stars.",
    ["shading", "rooms", "a parameter"],
    "the row, column or room from {first} to {last} has {found} star{s}",
)
def require_star_counts(board: Board, variables: Variables) -> Constraints:
    star_count = board.parameter or 0
    for line in get_row_and_column_slices(board.width, board.height):
        yield Count(variables.shaded[line], star_count, star_count)
    for cells in board.rooms:
        yield make_room_count(star_count, cells, variables)


@rule(
    "no-touching",
    "No two stars touch, even at a corner.",
    ["shading"],
    "the stars at {cells} touch",
)
@cache_per_layout
def forbid_touching_stars(layout: VariableLayout) -> Constraints:
    white = layout.white
    clauses = [(white[first], white[second]) for first, second in layout.cell_graph.edges]
    for top_left, top_right, bottom_left, bottom_right in iter_2x2_blocks(white, layout.width):
        clauses += (top_left, bottom_right), (top_right, bottom_left)
    yield Clauses(clauses)


STARBATTLE = Genre(
    "starbattle",
    [require_star_counts, forbid_touching_stars],
    marks=STARS,
    has_rooms=True,
    title="Star Battle",
    parameter="stars",
)
