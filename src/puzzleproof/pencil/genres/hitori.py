"""Hitori: shade numbers until none is repeated."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations
from random import Random

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.errors import InputError
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import ClueEdit, Rewriting
from puzzleproof.pencil.model.clues import Clues
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded, require_white_connectivity


@rule(
    "no-repeats",
    "No number appears twice among the white cells of a row or a column.",
    ["shading", "numbers"],
    "the white cells {cells} have the same number",
)
def forbid_repeated_numbers(board: Board, variables: Variables) -> Constraints:
    # Each key packs a number and a row or column index into one integer, which hashes faster.
    row_groups = defaultdict[int, list[int]](list)
    column_groups = defaultdict[int, list[int]](list)
    width, height, shaded = board.width, board.height, variables.shaded
    for cell, number in board.numbers.items():
        row_groups[number * height + cell // width].append(shaded[cell])
        column_groups[number * width + cell % width].append(shaded[cell])
    groups = chain(row_groups.values(), column_groups.values())
    yield Clauses([*combinations(group, 2) for group in groups if len(group) > 1])


def _list_white_cells_in_line(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> list[int]:
    """Return the white cells, other than `cell`, of its row and its column."""
    return [other for other in chain(*board.get_rays(cell)) if layout.white[other] in assignment]


def _iter_number_edits(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> Iterator[ClueEdit]:
    """Yield each number that `cell` can have in this solution.

    A shaded cell repeats a white number of its row or column, and a white cell does not.
    """
    white_cells = _list_white_cells_in_line(board, layout, assignment, cell)
    white_numbers = set(map(board.numbers.get, white_cells))
    is_shaded = layout.shaded[cell] in assignment
    for number in range(1, max(board.width, board.height) + 1):
        if (number in white_numbers) == is_shaded:
            yield {cell: number}


def _generate_numbers(
    board: Board, layout: VariableLayout, assignment: Assignment, rng: Random
) -> ClueEdit:
    """Return a shuffled Latin square, in which each shaded cell copies a white cell's number."""
    side = max(board.width, board.height)
    rows, columns, symbols = (rng.sample(range(side), side) for _ in range(3))
    numbers = [
        symbols[(y + x) % side] + 1 for y in rows[: board.height] for x in columns[: board.width]
    ]
    for cell in range(board.size):
        if layout.shaded[cell] in assignment:
            white_cells = _list_white_cells_in_line(board, layout, assignment, cell)
            numbers[cell] = numbers[rng.choice(white_cells or [cell])]
    return dict(enumerate(numbers))


def _check_repeated_zeros(board: Board) -> None:
    """Raise `InputError` for two zeros in a line: pzprjs lets 0 repeat, so they are ambiguous."""
    zero_cells = [cell for cell, clue in board.cell_clues if clue == 0]
    rows = {cell // board.width for cell in zero_cells}
    columns = {cell % board.width for cell in zero_cells}
    if min(len(rows), len(columns)) < len(zero_cells):
        raise InputError(
            f"the clue 0 is repeated in a row or column, among {board.format_cells(zero_cells)}, "
            "and other programs ignore it; use numbers from 1, or '?' for a cell with no number"
        )


HITORI = Genre(
    "hitori",
    [forbid_repeated_numbers, forbid_adjacent_shaded, require_white_connectivity],
    Clues("numbers", "base36", most=1295),
    check=_check_repeated_zeros,
    nonportable_clues={0: "a cell with no number"},
    max_side=100,
    max_cells=10_000,
    # A unique solution is maximal: no further cell can be shaded.
    rewriting=Rewriting(_iter_number_edits, _generate_numbers, share=1),
)
