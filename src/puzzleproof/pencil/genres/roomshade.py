"""Roomshade, known as Heyawake: shade cells of a board that walls divide into rooms."""

from itertools import compress, pairwise

from puzzleproof.constraints.types import Clause, Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import MAX_CELLS, MAX_SIDE, Board, get_row_and_column_slices
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import ROOM_NUMBERS
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.rooms import derive_room_clue, require_room_counts
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded, require_white_connectivity


@rule(
    "span",
    "No straight run of white cells crosses two walls.",
    ["shading", "rooms"],
    "the white run from {first} to {last} crosses two walls",
)
def forbid_three_room_spans(board: Board, variables: Variables) -> Constraints:
    clauses: list[Clause] = []
    for line_index, line in enumerate(get_row_and_column_slices(board.width, board.height)):
        shaded = variables.shaded[line]
        has_wall_after = (board.wall_right if line_index < board.height else board.wall_below)[line]
        wall_indices = compress(range(len(shaded) - 1), has_wall_after)
        # Some cell is shaded, from the one before a wall to the one after the next wall.
        clauses += [shaded[first : last + 2] for first, last in pairwise(wall_indices)]
    yield Clauses(clauses)


ROOMSHADE = Genre(
    "roomshade",
    [
        require_room_counts,
        forbid_adjacent_shaded,
        require_white_connectivity,
        forbid_three_room_spans,
    ],
    ROOM_NUMBERS,
    has_rooms=True,
    link_names=["heyawake", "heyawacky"],
    max_side=MAX_SIDE,
    max_cells=MAX_CELLS,
    reading=Reading(derive_room_clue, share=0.7),
)
