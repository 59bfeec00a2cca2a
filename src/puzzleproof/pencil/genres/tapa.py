"""Tapa: one shaded region, with clues that list the shaded runs around them."""

from collections import Counter, defaultdict
from functools import cache
from itertools import compress

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses, Table
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import BLANK_CLUE, RUNS
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.shading import (
    forbid_shaded_2x2,
    forbid_shaded_clues,
    require_shaded_connectivity,
)

_RING_OFFSETS = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
"""The row and column offsets of the ring of eight cells around a cell."""


@rule(
    "runs",
    "A clue lists the lengths of the shaded runs in the eight cells around it.",
    ["shading", "runs"],
    "the runs around {at} are not {clue}",
)
def require_runs(board: Board, variables: Variables) -> Constraints:
    for cell, runs in board.clue_cells.items():
        literals, is_on_board = _get_ring_literals(board, variables, cell)
        yield Table(literals, _find_matching_rows(runs, is_on_board), at=cell)


@rule(
    "nonzero-runs",
    "A clue that is a single '?' has at least one shaded cell around it.",
    ["shading", "runs"],
    "no cell around the ? at {at} is shaded",
)
def require_nonzero_runs(board: Board, variables: Variables) -> Constraints:
    for cell, runs in board.clue_cells.items():
        if runs == (BLANK_CLUE,):
            literals, _ = _get_ring_literals(board, variables, cell)
            yield Clauses([literals], at=cell)


def _get_ring_literals(
    board: Board, variables: Variables, cell: int
) -> tuple[list[int], tuple[bool, ...]]:
    """Return the `shaded` literals around `cell`, and which of the eight cells are on the board."""
    row, column = divmod(cell, board.width)
    ring = [(row + dy, column + dx) for dy, dx in _RING_OFFSETS]
    is_on_board = tuple(0 <= y < board.height and 0 <= x < board.width for y, x in ring)
    literals = [variables.shaded[y * board.width + x] for y, x in compress(ring, is_on_board)]
    return literals, is_on_board


@cache
def _find_matching_rows(clue: tuple[int, ...], is_on_board: tuple[bool, ...]) -> frozenset[int]:
    """Return the `Table` rows whose runs match `clue`, in which a `?` matches any one run."""
    required_runs = Counter(run for run in clue if run != BLANK_CLUE)
    return frozenset(
        row
        for runs, rows in _group_rows_by_runs(is_on_board).items()
        if len(runs) == len(clue) and required_runs <= Counter(runs)
        for row in rows
    )


@cache
def _group_rows_by_runs(is_on_board: tuple[bool, ...]) -> dict[tuple[int, ...], list[int]]:
    """Return every shading of the ring's cells as a `Table` row, grouped by its run lengths."""
    rows_by_runs = defaultdict(list)
    ring_indices = list(compress(range(len(_RING_OFFSETS)), is_on_board))
    for row in range(1 << len(ring_indices)):
        ring = ["."] * len(_RING_OFFSETS)
        for literal_index in from_bitset(row):
            ring[ring_indices[literal_index]] = "#"
        rows_by_runs[_measure_runs("".join(ring))].append(row)
    return rows_by_runs


def _measure_runs(ring: str) -> tuple[int, ...]:
    """Return the sorted lengths of the `#` runs in the cyclic string `ring`, or (0,) for none."""
    # Rotate the ring so that it ends at a white cell, and no run wraps around.
    before, gap, after = ring.partition(".")
    lengths = sorted(len(run) for run in (after + before + gap).split(".") if run)
    return tuple(lengths) if lengths else (0,)


def _derive_runs(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> tuple[int, ...] | None:
    """Return the clue that the solution gives `cell`, or None if `cell` is shaded."""
    if layout.white[cell] not in assignment:
        return None
    row, column = divmod(cell, board.width)
    ring = ""
    for y, x in ((row + dy, column + dx) for dy, dx in _RING_OFFSETS):
        is_on_board = 0 <= y < board.height and 0 <= x < board.width
        ring += "#" if is_on_board and layout.shaded[y * board.width + x] in assignment else "."
    return _measure_runs(ring)


TAPA = Genre(
    "tapa",
    [forbid_shaded_clues, require_runs, forbid_shaded_2x2, require_shaded_connectivity],
    RUNS,
    marks_among_clues=True,
    reading=Reading(_derive_runs, share=0.55),
    optional_rules=[require_nonzero_runs],
)
