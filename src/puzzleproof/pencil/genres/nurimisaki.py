"""Nurimisaki: the circles are the dead ends of one white path."""

from puzzleproof.constraints.layout import VariableLayout, get_layout_size
from puzzleproof.constraints.types import Clause, Clauses, exactly
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import Clues
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.shading import (
    forbid_shaded_2x2,
    forbid_shaded_clues,
    forbid_white_2x2,
    require_white_connectivity,
)
from puzzleproof.pencil.rules.sight import count_visible_cells, require_visible_counts


@rule(
    "capes",
    "The circles are exactly the white cells that have one white neighbour.",
    ["shading", "numbers"],
    "a dead end and a circle do not match at {cells}",
)
def require_circles_at_dead_ends(board: Board, variables: Variables) -> Constraints:
    white, circles = variables.white, board.clue_cells
    for cell in circles:
        yield exactly(1, [white[neighbour] for neighbour in board.get_neighbours(cell)], at=cell)
    clauses_by_cell = _build_no_dead_end_clauses(variables.sheet)
    yield Clauses([*clauses for cell, clauses in enumerate(clauses_by_cell) if cell not in circles])


@cache_by_size(get_layout_size)
def _build_no_dead_end_clauses(layout: VariableLayout) -> list[list[Clause]]:
    """Return each cell's clauses for "it is shaded, or if one neighbour is white, another is"."""
    shaded, white = layout.shaded, layout.white
    return [
        [
            (shaded[cell], shaded[first], *[white[other] for other in neighbours if other != first])
            for first in neighbours
        ]
        for cell, neighbours in enumerate(layout.cell_graph.neighbours)
    ]


NURIMISAKI = Genre(
    "nurimisaki",
    [
        forbid_shaded_clues,
        require_circles_at_dead_ends,
        require_visible_counts,
        forbid_shaded_2x2,
        forbid_white_2x2,
        require_white_connectivity,
    ],
    Clues("numbers", least=1, look="ring"),
    reading=Reading(count_visible_cells, on_blanks=True),
)
