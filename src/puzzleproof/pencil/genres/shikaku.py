"""Shikaku: divide the board into rectangles."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, product
from operator import add

from puzzleproof.constraints.layout import BORDERS, DOWN, LEFT, RIGHT, UP, VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import make_region_size_rewriting
from puzzleproof.pencil.model.clues import BLANK_CLUE, NUMBERS
from puzzleproof.pencil.model.genre import Constraints, Genre, rule


@rule(
    "rectangles",
    "The borders make rectangles, each with one clue, which is its area.",
    ["lines along sides", "numbers"],
    "{at} is in no rectangle that fits its clue",
)
def require_rectangles(board: Board, variables: Variables) -> Constraints:
    sides, width = variables.sheet.sides, board.width
    rectangles_by_cell: list[list[int]] = [[] for _ in range(board.size)]
    for cell, area in board.clue_cells.items():
        for rows, columns in _iter_candidate_rectangles(board, cell, area):
            grid = [sides[y * width + columns[0] : y * width + columns[-1] + 1] for y in rows]
            outline = [side[UP] for side in grid[0]] + [side[DOWN] for side in grid[-1]]
            outline += [row[0][LEFT] for row in grid] + [row[-1][RIGHT] for row in grid]
            interior = [-side[UP] for row in grid[1:] for side in row]
            interior += [-side[LEFT] for row in grid for side in row[1:]]
            is_drawn = variables.all_of(outline + interior)
            for y, x in product(rows, columns):
                rectangles_by_cell[y * width + x].append(is_drawn)
    return [Clauses([literals], at=cell) for cell, literals in enumerate(rectangles_by_cell)]


def _iter_candidate_rectangles(board: Board, cell: int, area: int) -> Iterator[tuple[range, range]]:
    """Yield the rows and columns of each rectangle of `area` whose only clue is at `cell`."""
    y, x = divmod(cell, board.width)
    prefix_sums = _compute_clue_prefix_sums(board)
    heights = range(1, board.height + 1)
    if area == BLANK_CLUE:
        sizes = list(product(heights, range(1, board.width + 1)))
    else:
        sizes = [(height, area // height) for height in heights if area and area % height == 0]
    for height, width in sizes:
        for top in range(max(y - height + 1, 0), min(y, board.height - height) + 1):
            upper, lower = prefix_sums[top], prefix_sums[top + height]
            for left in range(max(x - width + 1, 0), min(x, board.width - width) + 1):
                clue_count = lower[left + width] - lower[left] - upper[left + width] + upper[left]
                if clue_count == 1:
                    yield range(top, top + height), range(left, left + width)


@lru_cache(maxsize=1)
def _compute_clue_prefix_sums(board: Board) -> list[list[int]]:
    """Return, for each vertex of the grid, the number of clues above it and to its left."""
    prefix_sums = [[0] * (board.width + 1)]
    for row_start in range(0, board.size, board.width):
        row_cells = range(row_start, row_start + board.width)
        row_sums = accumulate((cell in board.clue_cells for cell in row_cells), initial=0)
        prefix_sums.append(list(map(add, prefix_sums[-1], row_sums, strict=True)))
    return prefix_sums


def _find_rectangle(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> list[int]:
    """Return the cells of the rectangle that contains `cell`."""

    def find_border_offset(direction: int, step: int) -> int:
        """Return the index offset from `cell` to the rectangle's last cell in `direction`."""
        offset = 0
        while layout.sides[cell + offset][direction] not in assignment:
            offset += step
        return offset

    width = board.width
    row_offsets = range(find_border_offset(UP, -width), find_border_offset(DOWN, width) + 1, width)
    column_offsets = range(find_border_offset(LEFT, -1), find_border_offset(RIGHT, 1) + 1)
    return [cell + row + column for row in row_offsets for column in column_offsets]


SHIKAKU = Genre(
    "shikaku",
    [require_rectangles],
    NUMBERS,
    BORDERS,
    max_side=100,
    max_cells=10_000,
    rewriting=make_region_size_rewriting(_find_rectangle, share=0.3, blank_share=0.18),
)
