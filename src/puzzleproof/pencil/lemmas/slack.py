"""The slack lemma, which uses Euler's formula to bound the white area of a nearly full room.

A *term* is the set of a room's cells around one interior grid point, or a pair of its cells along
the boundary. A boundary cell that has no partner is a term by itself.

Lemma: if the room has k shaded cells, then at most `len(terms) - 3k` terms are entirely white, and
one fewer if k > 0 and the room does not touch the boundary. The same holds for a union of rooms.

Proof: let each shaded cell join its four corner points. Shaded cells are not adjacent and the white
cells are connected, so these joins form no cycle. Thus k shaded cells cover at least 3k interior
points, less one for each of their sides on the boundary, and each such side covers a boundary term.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from puzzleproof.pencil.model.board import Board, Cells, Room
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded, require_white_connectivity
from puzzleproof.sat import totalizer
from puzzleproof.sat.formula import Formula

REQUIRED_RULES = frozenset({forbid_adjacent_shaded, require_white_connectivity})
"""A lemma also requires the counts of its rooms."""
MIN_CELLS = 12
MAX_SLACK = 16


class Term(NamedTuple):
    """A group of `cells`, located at the grid point `(row, column)`."""

    row: int
    column: int
    cells: Cells


class Lemma(NamedTuple):
    """At most `slack` of the `terms` of `rooms` are entirely white."""

    rooms: tuple[Room, ...]
    terms: list[Term]
    slack: int


def build_lemma(board: Board, rooms: Sequence[Room]) -> Lemma:
    """Return the lemma for the union of `rooms`. `board` must be at least 2×2.

    >>> from puzzleproof import Puzzle
    >>> board = Puzzle.from_labels(3, "aaa" "aaa" "aaa", {0: 4})
    >>> lemma = build_lemma(board, board.numbered)
    >>> len(lemma.terms), lemma.slack
    (12, 0)
    """
    width, height = board.width, board.height
    cells = [*room.cells for room in rooms]
    interior_terms = [
        Term(*divmod(point, width), tuple(point_cells))
        for point, point_cells in _group_by_interior_point(cells, width, height).items()
    ]
    boundary_terms = list(_iter_boundary_terms(cells, width, height))
    terms = interior_terms + boundary_terms
    shaded_count = sum(room.clue for room in rooms)
    slack = len(terms) - 3 * shaded_count
    if shaded_count > 0 and not boundary_terms:
        slack -= 1
    return Lemma(tuple(rooms), terms, slack)


def _group_by_interior_point(cells: Iterable[int], width: int, height: int) -> dict[int, list[int]]:
    """Map each interior grid point to the `cells` around it.

    A point has the index of the cell to its lower right.
    """
    cells_by_point = defaultdict(list)
    for cell in cells:
        for point in (cell, cell + 1, cell + width, cell + width + 1):
            cells_by_point[point].append(cell)
    return {
        point: point_cells
        for point, point_cells in cells_by_point.items()
        if point % width != 0 and width < point < width * height
    }


def _iter_boundary_terms(cells: list[int], width: int, height: int) -> Iterator[Term]:
    """Yield the `cells` along each side of the board, in adjacent pairs where possible."""
    cell_count, cell_set = width * height, set(cells)
    top, bottom = range(width), range(cell_count - width, cell_count)
    left, right = range(0, cell_count, width), range(width - 1, cell_count, width)
    for side in (top, bottom, left, right):
        stack = [cell for cell in reversed(side) if cell in cell_set]
        while stack:
            cell = stack.pop()
            has_partner = stack and stack[-1] == cell + side.step
            term_cells = (cell, stack.pop()) if has_partner else (cell,)
            yield Term(*divmod(term_cells[-1], width), term_cells)


def iter_tight_lemmas(board: Board) -> Iterator[Lemma]:
    """Yield the lemmas with little slack, for each large room alone and with its neighbours."""
    if min(board.width, board.height) == 1:
        return
    room_by_cell = {cell: room for room in board.numbered if room.clue for cell in room.cells}
    seen_room_sets = set()
    for room in board.numbered:
        if len(room.cells) < MIN_CELLS or not room.clue:
            continue
        room_lemma = build_lemma(board, [room])
        for lemma in (room_lemma, _tighten_lemma(board, room_lemma, room_by_cell)):
            room_set = frozenset(lemma.rooms)
            is_tight = lemma.slack <= min(MAX_SLACK, len(lemma.terms) // 4)
            if is_tight and room_set not in seen_room_sets:
                seen_room_sets.add(room_set)
                yield lemma


def _tighten_lemma(board: Board, lemma: Lemma, room_by_cell: dict[int, Room]) -> Lemma:
    """Greedily add neighbouring rooms to `lemma` while that lowers its slack.

    A room is a candidate if it adds fewer points than its shaded cells must cover.
    """
    width, height = board.width, board.height
    while 0 < lemma.slack <= 2 * MAX_SLACK:
        cells = {*room.cells for room in lemma.rooms}
        points = {term.row * width + term.column for term in lemma.terms}
        adjacent_cells = {cell + step for cell in cells for step in (-width, -1, 1, width)} - cells
        neighbour_by_first_cell = {
            room_by_cell[cell].cells[0]: room_by_cell[cell]
            for cell in sorted(adjacent_cells & room_by_cell.keys())
        }
        candidates = []
        for room in neighbour_by_first_cell.values():
            new_points = _group_by_interior_point(room.cells, width, height).keys() - points
            if len(new_points) < 3 * room.clue:
                candidates.append(build_lemma(board, [*lemma.rooms, room]))
        tightest = min(candidates, key=lambda candidate: candidate.slack, default=lemma)
        if tightest.slack >= lemma.slack:
            break
        lemma = tightest
    return lemma


def add_lemma(formula: Formula, lemma: Lemma) -> None:
    """Add to `formula` the bound on the number of terms of `lemma` that are entirely white."""
    leaves = []
    for row, column, cells in lemma.terms:
        white_literals = tuple(-cell - 1 for cell in cells)
        all_white = formula.define_at_least(len(cells), white_literals)
        formula.clauses.append([all_white, *(-literal for literal in white_literals)])
        formula.clauses += [(-all_white, literal) for literal in white_literals]
        leaves.append((row, column, (all_white,)))
    totalizer.encode_bounds(formula, leaves, 0, lemma.slack)
