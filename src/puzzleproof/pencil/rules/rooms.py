"""Rules about rooms and their walls."""

from collections.abc import Iterator
from itertools import compress

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board, Cells
from puzzleproof.pencil.model.genre import Constraints, rule


@rule(
    "count",
    "A numbered room holds exactly that many shaded cells.",
    ["shading", "room numbers"],
    "the room at {at} has clue {clue} but {found} shaded cell{s}",
)
def require_room_counts(board: Board, variables: Variables) -> Constraints:
    return [make_room_count(clue, cells, variables) for cells, clue in board.numbered]


def make_room_count(shaded_count: int, cells: Cells, variables: Variables) -> Count:
    """Return the constraint that exactly `shaded_count` of a room's `cells` are shaded."""
    literals = tuple(map(variables.shaded.__getitem__, cells))
    return Count(literals, shaded_count, shaded_count, cells[0])


def iter_wall_cell_pairs(board: Board) -> Iterator[tuple[int, int]]:
    """Yield the two cells beside each interior wall, with the vertical walls first."""
    cells, width = range(board.size), board.width
    for cell in compress(cells, board.wall_right):
        if (cell + 1) % width:
            yield cell, cell + 1
    for cell in compress(cells[:-width], board.wall_below):
        yield cell, cell + width


@rule(
    "wall-contrast",
    "Each wall has a shaded cell on exactly one side.",
    ["shading", "rooms"],
    "the cells {cells}, beside one wall, are alike",
)
def require_wall_contrast(board: Board, variables: Variables) -> Constraints:
    colours = variables.shaded, variables.white
    cell_pairs = iter_wall_cell_pairs(board)
    yield Clauses(
        [(colour[first], colour[second]) for first, second in cell_pairs for colour in colours]
    )


@rule(
    "symmetry",
    "Each room and its shading are the same after a half turn.",
    ["shading", "rooms"],
    "the room at {at} changes under a half turn",
)
def require_symmetric_rooms(board: Board, variables: Variables) -> Constraints:
    width, shaded, white = board.width, variables.shaded, variables.white
    for cells in board.rooms:
        # A half turn reverses reading order, so the room is symmetric exactly when all of these
        # pairs have the same midpoint.
        pairs = list(zip(cells, reversed(cells), strict=True))
        doubled_midpoints = {
            (cell // width + image // width, cell % width + image % width) for cell, image in pairs
        }
        if len(doubled_midpoints) == 1:
            clauses = [(white[cell], shaded[image]) for cell, image in pairs if cell != image]
            yield Clauses(clauses, at=cells[0])
        else:
            # The empty clause is false: no shading makes an asymmetric room symmetric.
            yield Clauses([()], at=cells[0])


def derive_room_clue(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> int:
    """Return the number of shaded cells in the room that contains `cell`."""
    room = board.rooms[board.room_of[cell]]
    return sum(layout.shaded[room_cell] in assignment for room_cell in room)
