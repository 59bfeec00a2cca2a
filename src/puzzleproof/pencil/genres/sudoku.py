"""Sudoku: each digit once in every row, column and box."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from puzzleproof.constraints.layout import DIGITS, VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.errors import InputError
from puzzleproof.pencil.model.board import Board, get_row_and_column_slices
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import BLANK_CLUE, Clues
from puzzleproof.pencil.model.genre import Constraints, Genre, cache_per_layout, rule

_BOX_HEIGHTS = frozendict({4: 2, 6: 2, 9: 3, 16: 4, 25: 5})
"""The number of rows in a box, for each supported side length of the board."""


@rule(
    "givens", "The given digits stay.", ["digits", "numbers"], "the given {clue} at {at} is changed"
)
def require_given_digits(board: Board, variables: Variables) -> Constraints:
    digits = variables.sheet.digits
    return [
        Clauses([(digits[cell][number - 1],)], at=cell) for cell, number in board.numbers.items()
    ]


def _make_digit_counts(houses: list[Sequence[tuple[int, ...]]]) -> Constraints:
    """Return the constraints for `houses`, each given as the digit variables of its cells."""
    return [Count(literals, 1, 1) for house in houses for literals in zip(*house, strict=True)]


@rule(
    "lines",
    "Each digit appears once in every row and column.",
    ["digits"],
    "a digit appears {found} times from {first} to {last}",
)
@cache_per_layout
def require_distinct_in_lines(layout: VariableLayout) -> Constraints:
    return _make_digit_counts(
        [layout.digits[line] for line in get_row_and_column_slices(layout.width, layout.height)]
    )


@rule(
    "boxes",
    "Each digit appears once in every box.",
    ["digits"],
    "a digit appears {found} times in the box at {first}",
)
@cache_per_layout
def require_distinct_in_boxes(layout: VariableLayout) -> Constraints:
    boxes = defaultdict(list)
    for box, digits in zip(_list_box_labels(layout.width), layout.digits, strict=True):
        boxes[box].append(digits)
    return _make_digit_counts(list(boxes.values()))


def _list_box_labels(side: int) -> list[tuple[int, int]]:
    """Return, for each cell, the row and column of its box."""
    box_height = _BOX_HEIGHTS[side]
    box_width = side // box_height
    return [(y // box_height, x // box_width) for y, x in product(range(side), repeat=2)]


def _check_board(board: Board) -> None:
    if board.width != board.height or board.width not in _BOX_HEIGHTS:
        raise InputError(
            f"a Sudoku is square with a side of 4, 6, 9, 16 or 25, not {board.width}x{board.height}"
        )
    for cell, number in board.numbers.items():
        if number > board.width:
            raise InputError(
                f"the digit {number} at {board.format_cells([cell])} is above {board.width}"
            )


def _get_digit(board: Board, layout: VariableLayout, assignment: Assignment, cell: int) -> int:
    return 1 + [digit in assignment for digit in layout.digits[cell]].index(True)


SUDOKU = Genre(
    "sudoku",
    [require_given_digits, require_distinct_in_lines, require_distinct_in_boxes],
    Clues("numbers", least=1, most=25),
    DIGITS,
    max_side=25,
    max_cells=625,
    other_names=["classic"],
    check=_check_board,
    nonportable_clues={BLANK_CLUE: "a cell that needs no digit"},
    boxes=lambda board: _list_box_labels(board.width),
    reading=Reading(_get_digit, share=0.05),
)
