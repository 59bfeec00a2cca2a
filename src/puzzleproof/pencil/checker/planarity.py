"""Check premises that follow from the shading rules and the planarity of the board.

Variable c + 1 is true if cell c is shaded. A clause holds in every solution if assuming that all
its literals are false gives a contradiction. There are three lemmas, each stated with its proof:

- the cycle lemma, at `_has_diagonal_cycle`;
- the crossing lemma, at `PlanarityChecker._has_crossing`;
- the slack lemma, at `PlanarityChecker.compute_slack_bound`.

All rest on the Jordan curve theorem: a closed curve that does not cross itself separates its inside
from its outside. All assume that the board is a full rectangle, and are unsound around a hole.
"""

from collections import Counter
from functools import lru_cache
from operator import invert

from puzzleproof.certificates.auxiliary import AuxiliaryDefinitions, Group
from puzzleproof.certificates.lrat import Clause
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.rules.rooms import require_room_counts
from puzzleproof.pencil.rules.shading import (
    connect_shaded_to_boundary,
    forbid_adjacent_shaded,
    require_shaded_connectivity,
    require_white_connectivity,
)

BOUNDARY = -1
"""The vertex that stands for every cell corner on the boundary of the board."""

_ALTERNATING_COLOURS = ([True, False, True, False], [False, True, False, True])
_SLACK_RULES = frozenset({require_room_counts, forbid_adjacent_shaded, require_white_connectivity})

type CellSet = frozenset[int]


class PlanarityChecker:
    """Apply each lemma of this module, if `constraint_model` has all the rules that it requires."""

    def __init__(
        self, constraint_model: ConstraintModel, definitions: AuxiliaryDefinitions
    ) -> None:
        self.puzzle = constraint_model.puzzle
        self._rules = constraint_model.complete_rules
        self._definitions = definitions
        self._width, self._height = self.puzzle.width, self.puzzle.height
        self._cell_count = self.puzzle.size
        self._is_one_line = min(self._width, self._height) == 1

    @property
    def cell_vertices(self) -> list[set[int]]:
        """The vertices at the corners of each cell."""
        return _get_cell_vertices(self._width, self._height)

    def implies_clause(self, clause: Clause) -> bool:
        """Return whether `clause` follows from the cycle lemma or the crossing lemma."""
        rules = self._rules
        if require_white_connectivity not in rules or not clause or min(clause) < -self._cell_count:
            return False
        max_literal = max(clause)
        if max_literal < 0 and forbid_adjacent_shaded in rules:  # Every cell is assumed shaded.
            return _has_diagonal_cycle(self._width, self._height, clause)
        has_shaded_paths = (
            require_shaded_connectivity in rules or connect_shaded_to_boundary in rules
        )
        return has_shaded_paths and max_literal <= self._cell_count and self._has_crossing(clause)

    def _has_crossing(self, clause: Clause) -> bool:
        """Return whether `clause` forbids four cells whose colours alternate around a cycle.

        Crossing lemma. Let the white cells be connected, on a board of at least 2x2 cells.

        1. If the shaded cells are connected, or each of their regions reaches the boundary, then no
           2x2 block is coloured like a chessboard.
        2. If the shaded cells are connected, then no four boundary cells alternate in colour, in
           their order around the boundary.

        Proof. Suppose that four such cells alternate. A path of white cells joins the two white
        ones. Close it into a curve: through the centre of the block in case 1, and around the
        outside of the board in case 2. The two shaded cells lie on opposite sides of the curve, and
        a path of shaded cells cannot cross it, so they are not connected. In case 1 the curve lies
        inside the board, so the shaded cell that it encloses cannot reach the boundary either.
        """
        if len(clause) != 4 or self._is_one_line:
            return False
        is_shaded = {abs(literal) - 1: literal < 0 for literal in clause}
        top_left, width = min(is_shaded), self._width
        cycle = [top_left, top_left + 1, top_left + width + 1, top_left + width]
        is_block = set(cycle) == is_shaded.keys() and top_left % width != width - 1
        if not is_block:
            if require_shaded_connectivity not in self._rules:
                return False
            if not all(BOUNDARY in self.cell_vertices[cell] for cell in is_shaded):
                return False
            cycle = sorted(is_shaded, key=self._get_clockwise_rank)
        return [is_shaded[cell] for cell in cycle] in _ALTERNATING_COLOURS

    def _get_clockwise_rank(self, boundary_cell: int) -> int:
        """Return a sort key that orders the boundary cells clockwise from the top left corner."""
        row, column = divmod(boundary_cell, self._width)
        # This distance rises along the top and right sides, and falls along the other two.
        distance = row + column
        is_top_or_right = row == 0 or column == self._width - 1
        return distance if is_top_or_right else 2 * self._cell_count - distance

    def compute_slack_bound(self, group: Group) -> int | None:
        """Return how many members of `group` can be true, or None if the lemma does not apply.

        Take some numbered rooms whose clues add up to k. A *term* is a set of their cells, and each
        member of `group` must be defined as "every cell of this term is white". The terms must be:

        - for each interior vertex of the rooms, the rooms' cells around that vertex;
        - boundary terms, each one cell or two adjacent cells, such that each cell of the rooms is
          in as many boundary terms as it has sides on the boundary.

        Slack lemma. Let the white cells be connected and no two shaded cells be adjacent, on a
        board of at least 2x2 cells. Then at least 3k terms contain a shaded cell. If k > 0 and the
        rooms do not touch the boundary, at least 3k + 1 do. Only the other terms can be all white.

        Proof. Build a graph that joins each of the k shaded cells to the vertices at its corners,
        where the whole boundary is one vertex. A cell with s sides on the boundary has 4 - s edges,
        so there are 4k - b edges if b shaded sides lie on the boundary. By the cycle lemma the
        graph is a forest, so for k > 0 it has more nodes than edges. Its nodes are k cells, and
        therefore at least 3k - b + 1 vertices. At most one of these is the boundary, and the term
        of each other one contains a shaded cell. A boundary term cannot contain two shaded cells,
        so exactly b boundary terms contain one. That makes (3k - b) + b terms, and one more if the
        boundary is not among the vertices.
        """
        terms = self._read_terms(group)
        if not terms or not self._rules >= _SLACK_RULES or self._is_one_line:
            return None
        cells = frozenset[int]().union(*terms)
        shaded_count = self._sum_room_clues(cells)
        if shaded_count is None:
            return None
        terms.subtract(self._build_vertex_terms(cells))
        if min(terms.values()) < 0:  # The term of some vertex is missing.
            return None
        boundary_terms = [list(term) for term in terms.elements()]
        if not self._is_boundary_cover(boundary_terms, cells):
            return None
        min_shaded_terms = 3 * shaded_count
        if shaded_count > 0 and not boundary_terms:
            min_shaded_terms += 1
        return len(group) - min_shaded_terms

    def _read_terms(self, group: Group) -> Counter[CellSet] | None:
        """Return the multiset of terms, or None unless each member requires its whole group.

        A literal that does not mean "this cell is white" gives an index outside the board, which
        `_sum_room_clues` rejects.
        """
        terms: Counter[CellSet] = Counter()
        for member in group:
            if member not in self._definitions:
                return None
            lower_bound, white_literals = self._definitions[member]
            if lower_bound != len(white_literals) or not white_literals:
                return None
            terms[frozenset(-literal - 1 for literal in white_literals)] += 1
        return terms

    def _sum_room_clues(self, cells: CellSet) -> int | None:
        """Return the sum of the clues, or None unless `cells` is a union of numbered rooms."""
        room_by_cell = {cell: room for room in self.puzzle.numbered for cell in room.cells}
        if not cells <= room_by_cell.keys():
            return None
        rooms = {id(room): room for room in map(room_by_cell.__getitem__, cells)}.values()
        if sum(len(room.cells) for room in rooms) != len(cells):
            return None
        return sum(room.clue for room in rooms)

    def _build_vertex_terms(self, cells: CellSet) -> list[CellSet]:
        """Return, for each interior vertex that `cells` touch, those of `cells` that touch it."""
        cells_by_vertex: dict[int, set[int]] = {}
        for cell in cells:
            for vertex in self.cell_vertices[cell] - {BOUNDARY}:
                cells_by_vertex.setdefault(vertex, set()).add(cell)
        return list(map(frozenset, cells_by_vertex.values()))

    def _is_boundary_cover(self, terms: list[list[int]], cells: CellSet) -> bool:
        """Return whether `terms` are the boundary terms that the slack lemma needs for `cells`."""
        get_neighbours = self.puzzle.get_neighbours
        for term in terms:
            is_adjacent_pair = len(term) == 2 and term[0] in get_neighbours(term[1])
            if len(term) != 1 and not is_adjacent_pair:
                return False
        boundary_side_counts = Counter({cell: 4 - len(get_neighbours(cell)) for cell in cells})
        return Counter(cell for term in terms for cell in term) == boundary_side_counts


def _has_diagonal_cycle(width: int, height: int, clause: Clause) -> bool:
    """Return whether the cycle lemma forbids shading every cell of the all-negative `clause`.

    Cycle lemma. Let the white cells be connected and no two shaded cells be adjacent. Two cells
    *touch* if they are diagonal neighbours, and a boundary cell also touches the outside of the
    board, which counts as one node. Then no cycle of touching nodes has all its cells shaded.

    Proof. Draw such a cycle as a closed curve through the centres of its cells and the corners
    where they touch. At one of those corners, the other two cells are adjacent to shaded cells, so
    both are white. They lie on opposite sides of the curve, which no path of white cells can cross.

    This function tests that each cell of `clause` touches at least two nodes among the cells of
    `clause` and the outside. They then contain a cycle, because a forest that has an edge has two
    leaves, and only the outside could be a leaf.

    A board of one row or column has no diagonal neighbours. There, a shaded cell that is not at an
    end separates its two neighbours, which are white.
    """
    if min(width, height) == 1:
        return any(1 < -literal < width * height for literal in clause)
    cells = map(invert, clause)  # The literal -(c + 1) is the bitwise inverse of its cell c.
    # Each row is followed by a padding bit, so that a diagonal shift cannot wrap to the other side.
    shaded = sum([1 << (cell + cell // width) for cell in cells])
    row_stride = width + 1
    down_left, down_right = row_stride - 1, row_stride + 1
    touched_once, touched_twice = _get_padded_boundary(width, height), 0
    for touched in (
        shaded << down_left,
        shaded << down_right,
        shaded >> down_left,
        shaded >> down_right,
    ):
        touched_twice |= touched_once & touched
        touched_once |= touched
    return shaded & touched_twice == shaded


def _build_padded_boundary(width: int, height: int) -> int:
    """Return the bitset of the boundary cells, with a padding bit of 0 between each two rows."""
    outer_row, inner_row = "1" * width, "1" + "0" * (width - 2) + "1"
    rows = [outer_row, *[inner_row] * (height - 2), outer_row]
    return int("0".join(rows), 2)


def _build_cell_vertices(width: int, height: int) -> list[set[int]]:
    """Return each cell's vertices. An interior one has the index of the cell to its lower right."""
    return [
        {
            y * width + x if 0 < y < height and 0 < x < width else BOUNDARY
            for y in (row, row + 1)
            for x in (column, column + 1)
        }
        for row in range(height)
        for column in range(width)
    ]


# These are not written as decorators, because `make mutants` skips decorated functions.
_get_cell_vertices = cache_by_size(lambda width, height: width * height)(_build_cell_vertices)
_get_padded_boundary = lru_cache(maxsize=64)(_build_padded_boundary)
