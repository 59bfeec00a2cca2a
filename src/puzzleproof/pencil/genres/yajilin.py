"""Yajilin: one loop through every cell that is neither shaded nor a clue."""

from puzzleproof.constraints.layout import LINES_AND_SHADING, VariableLayout, get_layout_size
from puzzleproof.constraints.types import Assignment, Clause, Clauses, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import ARROWS, BLANK_CLUE, Arrow
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.loops import SINGLE_LOOP_RULES, list_incident_lines
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded, forbid_shaded_clues


@rule(
    "arrows",
    "An arrow counts the shaded cells in its direction.",
    ["shading", "arrows"],
    "the arrow {clue} at {at} points at {found} shaded cell{s}",
)
def require_arrow_counts(board: Board, variables: Variables) -> Constraints:
    for cell, clue in board.cell_clues:
        if isinstance(clue, Arrow) and clue.number != BLANK_CLUE:
            ray = sorted(board.get_rays(cell)[clue.way])
            literals = [variables.shaded[ray_cell] for ray_cell in ray]
            yield Count(literals, clue.number, clue.number, cell)


@rule(
    "fill",
    "The loop visits every cell that is neither shaded nor a clue, and no clue.",
    ["shading", "lines through cells"],
    "the loop misses a free cell, or crosses a clue, at {cells}",
)
def require_loop_through_free_cells(board: Board, variables: Variables) -> Constraints:
    lines_at, clues = variables.sheet.lines_at, board.clue_cells
    for cell in clues:
        yield Clauses([(-line,) for line in lines_at[cell] if line], at=cell)
    clause_by_cell = _build_shaded_or_visited_clauses(variables.sheet)
    yield Clauses([clause for cell, clause in enumerate(clause_by_cell) if cell not in clues])


@cache_by_size(get_layout_size)
def _build_shaded_or_visited_clauses(layout: VariableLayout) -> list[Clause]:
    return [
        (shaded, *lines)
        for shaded, lines in zip(layout.shaded, list_incident_lines(layout), strict=True)
    ]


def _derive_arrow(board: Board, layout: VariableLayout, assignment: Assignment, cell: int) -> Arrow:
    """Return the arrow that counts the most shaded cells. The longer ray breaks a tie."""
    rays = board.get_rays(cell)
    counts = [sum(layout.shaded[ray_cell] in assignment for ray_cell in ray) for ray in rays]
    direction = max(range(4), key=lambda direction: (counts[direction], len(rays[direction])))
    return Arrow(direction, counts[direction])


YAJILIN = Genre(
    "yajilin",
    [
        forbid_shaded_clues,
        require_arrow_counts,
        forbid_adjacent_shaded,
        require_loop_through_free_cells,
        *SINGLE_LOOP_RULES,
    ],
    ARROWS,
    LINES_AND_SHADING,
    link_names=["yajilin", "yajirin"],
    flags={"b": None},
    refused_flags={"o": "every shaded cell lies outside the loop"},
    reading=Reading(
        _derive_arrow,
        on_blanks=True,
        has_choice=True,
        share=0.25,
        blank_share=0.1,
        is_thinned=False,
    ),
)
