"""Express the connectivity of white cells as the absence of diagonal cycles of shaded cells.

Join shaded cells that touch at a corner, and join those on the boundary to one exterior node.

Lemma: if no two shaded cells are adjacent, the white cells are connected exactly when this graph
has no cycle. A cycle is a closed curve that no white path crosses, and it has a white cell on each
side. Conversely, the shaded cells that separate two white regions contain a cycle. On a board one
cell wide, any shaded cell but the two at the ends is such a cycle.
"""

from typing import override

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clause, Connected
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded, require_white_connectivity
from puzzleproof.sat.active_nodes import Model, make_bitset_reader
from puzzleproof.sat.cuts import CutGenerator

REQUIRED_RULES = frozenset({forbid_adjacent_shaded, require_white_connectivity})
_MAX_CORNER_CUT_LENGTH = 5


def is_applicable(connected: Connected, layout: VariableLayout) -> bool:
    """Return whether `connected` is the connectivity of all the white cells of `layout`."""
    return (
        connected.graph is layout.cell_graph
        and not connected.nodes
        and not connected.to_rim
        and connected.literals is layout.white
    )


class DiagonalCycleCutGenerator(CutGenerator):
    """Generates the cuts "not every cell of this cycle is shaded".

    Both sides of a shaded cycle have a white cell, so a cut needs no literal for either side.
    """

    def __init__(self, connected: Connected, constraint_model: ConstraintModel) -> None:
        self._layout = constraint_model.variables.sheet
        self._graph = connected.graph
        self._read_white_cells = make_bitset_reader(connected)

    @override
    def get_initial_cuts(self) -> list[Clause]:
        """Return cuts for the shortest cycles, which nearly every search would encounter."""
        return build_short_cycle_cuts(self._layout.width, self._layout.height)

    @override
    def find_cuts(self, model: Model) -> list[Clause]:
        """Return one cut around each white component of `model` except the largest."""
        graph, white_cells = self._graph, self._read_white_cells(model)
        smaller_components = sorted(graph.find_components(white_cells), key=int.bit_count)[:-1]
        separators = [
            graph.get_neighbours(component) & graph.get_neighbours(white_cells ^ component)
            for component in smaller_components
        ]
        # `~cell` equals `-(cell + 1)`, the literal that is true if `cell` is white.
        return [[~cell for cell in from_bitset(separator)] for separator in separators]


@cache_by_size(lambda width, height: width * height)
def build_short_cycle_cuts(width: int, height: int) -> list[Clause]:
    """Return cuts for the cycles around one cell, and the shortest through the exterior node.

    >>> build_short_cycle_cuts(3, 1), sorted(build_short_cycle_cuts(2, 2))[0]
    ([(-2,)], (-4, -1))
    """
    cell_count = width * height
    if min(width, height) == 1:
        return [(-variable,) for variable in range(2, cell_count)]
    # Each row and column is a range of the literals that make its cells white.
    rows = [range(-1 - start, -1 - start - width, -1) for start in range(0, cell_count, width)]
    columns = [range(-1 - start, -1 - cell_count, -width) for start in range(width)]
    cuts: list[Clause] = []
    # The four neighbours of an interior cell.
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        cuts += zip(above[1:], row, row[2:], below[1:], strict=False)
    # V shapes of three and five cells that start and end on one side of the board.
    for lines in (rows, rows[::-1], columns, columns[::-1]):
        side, second = lines[:2]
        cuts += zip(side, second[1:], side[2:], strict=False)
        if len(lines) > 2:
            cuts += zip(side, second[1:], lines[2][2:], second[3:], side[4:], strict=False)
    # Diagonals that separate a corner.
    for lines in (rows, rows[::-1]):
        for length in range(2, min(width, height, _MAX_CORNER_CUT_LENGTH) + 1):
            cuts.append(tuple(lines[step][length - 1 - step] for step in range(length)))
            cuts.append(tuple(lines[step][step - length] for step in range(length)))
    return cuts
