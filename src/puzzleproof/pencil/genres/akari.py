"""Akari, or Light Up: place lamps that light the whole board. The clues are its black cells."""

from functools import lru_cache

from puzzleproof.constraints.layout import LAMPS, VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board, get_row_and_column_slices
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import Clues
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.shading import forbid_shaded_clues

type _Segments = list[tuple[int, ...]]
"""The lamp variables of each maximal run of cells in a line that has no black cell."""


@rule(
    "lamps-beside",
    "A number counts the lamps beside it.",
    ["shading", "numbers"],
    "the {clue} at {at} has {found} lamp{s} beside it",
)
def require_adjacent_lamp_counts(board: Board, variables: Variables) -> Constraints:
    lamps, black_cells = variables.shaded, board.clue_cells
    for cell, number in board.numbers.items():
        adjacent_lamps = [
            lamps[neighbour]
            for neighbour in board.get_neighbours(cell)
            if neighbour not in black_cells
        ]
        yield Count(adjacent_lamps, number, number, cell)


@rule(
    "lit",
    "Every open cell is lit by a lamp in its row or column, with no black cell between.",
    ["shading", "numbers"],
    "no lamp among {cells} lights the cell that they all see",
)
def require_lit_cells(board: Board, variables: Variables) -> Constraints:
    row_segment_by_lamp, column_segment_by_lamp = (
        {lamp: segment for segment in segments for lamp in segment}
        for segments in _find_segments(board, variables)
    )
    yield Clauses(
        [segment + column_segment_by_lamp[lamp] for lamp, segment in row_segment_by_lamp.items()]
    )


@rule(
    "no-glare",
    "No lamp shines on another.",
    ["shading", "numbers"],
    "{found} lamps from {first} to {last} see each other",
)
def forbid_lamps_in_one_segment(board: Board, variables: Variables) -> Constraints:
    row_segments, column_segments = _find_segments(board, variables)
    return [Count(segment, 0, 1) for segment in row_segments + column_segments if len(segment) > 1]


@lru_cache(maxsize=1)
def _find_segments(board: Board, variables: Variables) -> tuple[_Segments, _Segments]:
    """Return the segments of the rows, and those of the columns."""
    is_black = bytearray(board.size)
    for cell, _ in board.cell_clues:
        is_black[cell] = 1
    row_segments: _Segments = []
    column_segments: _Segments = []
    for line_index, line in enumerate(get_row_and_column_slices(board.width, board.height)):
        segments = row_segments if line_index < board.height else column_segments
        lamps, start = variables.shaded[line], 0
        for length in map(len, is_black[line].split(b"\1")):
            if length:
                segments.append(lamps[start : start + length])
            start += length + 1
    return row_segments, column_segments


def _count_adjacent_lamps(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> int:
    return sum(layout.shaded[neighbour] in assignment for neighbour in board.get_neighbours(cell))


AKARI = Genre(
    "akari",
    [
        forbid_shaded_clues,
        require_adjacent_lamp_counts,
        forbid_lamps_in_one_segment,
        require_lit_cells,
    ],
    Clues("numbers", "4cell", most=4, look="block"),
    LAMPS,
    link_names=["akari", "lightup", "bijutsukan"],
    marks_among_clues=True,
    reading=Reading(_count_adjacent_lamps, on_blanks=True, share=0.4, blank_share=0.2),
)
