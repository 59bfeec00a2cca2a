"""Propagate diagonal chains of shaded cells. Sets of cells are bitsets.

If no two shaded cells are adjacent, the white cells are disconnected exactly when a diagonal chain
closes a loop, by itself or through the boundary.
"""

from puzzleproof.constraints.graph import Graph, from_bitset, get_cell_graph
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.explain.deductions import Deduction
from puzzleproof.pencil.explain.state import PropagationState
from puzzleproof.pencil.lemmas.diagonals import REQUIRED_RULES


def to_shading_literals(shaded: int, white: int = 0) -> list[int]:
    """Return the literals that shade the cells of `shaded` and unshade those of `white`."""
    return [cell + 1 for cell in from_bitset(shaded)] + [-cell - 1 for cell in from_bitset(white)]


class DiagonalGrid(Graph):
    """The graph of diagonally adjacent cells. Get a cached one from `get_diagonal_grid`."""

    def __init__(self, width: int, height: int) -> None:
        edges = (
            (y * width + x, (y + 1) * width + next_x)
            for y in range(height - 1)
            for x in range(width)
            for next_x in (x - 1, x + 1)
            if 0 <= next_x < width
        )
        super().__init__(width * height, edges, from_bitset(get_cell_graph(width, height).boundary))
        self._width, self.all_cells = width, (1 << self.node_count) - 1
        # Dividing by one full row leaves the lowest bit of every row.
        first_column = self.all_cells // ((1 << width) - 1)
        self._except_first_column = self.all_cells ^ first_column
        self._except_last_column = self.all_cells ^ (first_column << (width - 1))
        # On a board one cell wide, shading any cell but the two ends disconnects the board.
        inner_cells = (self.all_cells >> 1) & ~1
        self.articulation_cells = inner_cells if min(width, height) == 1 else 0

    def get_neighbours(self, cells: int) -> int:
        """Return the diagonal neighbours of `cells`, with the shifts unrolled for speed."""
        sideways = (cells << 1) & self._except_first_column
        sideways |= (cells >> 1) & self._except_last_column
        return (sideways << self._width | sideways >> self._width) & self.all_cells

    def get_doubly_attached(self, cells: int, include_boundary: bool) -> int:
        """Return the cells with two or more diagonal neighbours in `cells`.

        With `include_boundary`, lying on the boundary counts as one such neighbour.
        """
        east = (cells << 1) & self._except_first_column
        west = (cells >> 1) & self._except_last_column
        either_side, both_sides, width = east | west, east & west, self._width
        from_above, from_below = either_side << width, either_side >> width
        attached = (both_sides << width) | (both_sides >> width) | (from_above & from_below)
        if include_boundary:
            attached |= (from_above | from_below) & self.boundary
        return attached & self.all_cells

    def find_loops(self, shaded: int) -> int:
        """Return cells of `shaded` that disconnect the white cells, or 0 if those are connected."""
        if self.articulation_cells:
            return shaded & self.articulation_cells
        if not (loops := self._prune_leaves(shaded, include_boundary=True)):
            return 0
        # A closed loop is a complete argument without the chains that attach it to the boundary.
        closed_loops = self._prune_leaves(loops, include_boundary=False)
        return closed_loops or loops

    def _prune_leaves(self, shaded: int, include_boundary: bool) -> int:
        while (remaining := shaded & self.get_doubly_attached(shaded, include_boundary)) != shaded:
            shaded = remaining
        return shaded


get_diagonal_grid = cache_by_size(lambda width, height: width * height)(DiagonalGrid)


def propagate_chain(grid: DiagonalGrid, cell: int, state: PropagationState) -> Deduction | None:
    """Unshade a cell that would close the chain of `cell`, by itself or through the boundary."""
    shaded = state.true_bitset & grid.all_cells
    chain = grid.find_reachable(1 << cell, shaded)
    if loop := grid.find_loops(chain):
        return Deduction("chain", [], to_shading_literals(loop), rules=REQUIRED_RULES)
    touches_boundary = bool(chain & grid.boundary)
    if touches_boundary:
        chain = grid.find_reachable(grid.boundary, shaded)
    closing_cells = grid.get_doubly_attached(chain, touches_boundary) | grid.articulation_cells
    closing_cells &= ~(shaded | state.false_bitset)
    if not closing_cells:
        return None
    lowest_cell = closing_cells & -closing_cells
    facts = to_shading_literals(grid.find_loops(chain | lowest_cell) & ~lowest_cell)
    return Deduction("chain", to_shading_literals(0, lowest_cell), facts, rules=REQUIRED_RULES)
