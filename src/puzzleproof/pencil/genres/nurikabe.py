"""Nurikabe: white islands in one shaded sea."""

from functools import lru_cache
from itertools import islice

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Assignment, Clause, Clauses, Count
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import make_region_size_rewriting
from puzzleproof.pencil.model.clues import BLANK_CLUE, NUMBERS
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.shading import forbid_shaded_2x2, require_shaded_connectivity


@rule(
    "islands",
    "Each white region has one clue, which is its size.",
    ["shading", "numbers"],
    "the white region at {at} has not one clue that gives its size",
)
def require_islands(board: Board, variables: Variables) -> Constraints:
    shaded = variables.shaded
    memberships_by_cell: list[list[int]] = [[] for _ in shaded]
    for seed, size in board.clue_cells.items():
        candidate_cells = _list_candidate_cells(board, variables.sheet, seed, size)
        membership = variables.joined(seed, variables.white, candidate_cells)
        # The island contains its clue, and each adjacent cell that is not a candidate is shaded.
        clauses: list[Clause] = [(membership[seed],)]
        for cell, is_member in membership.items():
            memberships_by_cell[cell].append(is_member)
            guard = () if cell == seed else (-is_member,)
            clauses += [
                (shaded[neighbour], *guard)
                for neighbour in board.get_neighbours(cell)
                if neighbour not in membership
            ]
        yield Clauses(clauses, at=seed)
        if size != BLANK_CLUE:
            yield Count(tuple(membership.values()), size, size, seed)
    # Each white cell belongs to an island.
    yield Clauses([(shaded[cell], *literals) for cell, literals in enumerate(memberships_by_cell)])


def _list_candidate_cells(board: Board, layout: VariableLayout, seed: int, size: int) -> list[int]:
    """Return the cells that the island of the clue `size` at `seed` can contain.

    They are fewer than `size` steps from `seed`, by paths that are not on or beside another clue.
    """
    graph, seed_bit = layout.cell_graph, 1 << seed
    all_cells = (1 << board.size) - 1
    other_clues = _get_clue_bitset(board) ^ seed_bit
    blocked = other_clues | graph.get_neighbours(other_clues)
    allowed = (all_cells & ~blocked) | seed_bit
    layer_count = None if size == BLANK_CLUE else max(size, 1)
    # The layers are disjoint, so their sum is their union.
    return from_bitset(sum(islice(graph.iter_bfs_layers(seed_bit, allowed), layer_count)))


@lru_cache(maxsize=1)
def _get_clue_bitset(board: Board) -> int:
    return to_bitset(board.clue_cells)


def _find_island(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> list[int]:
    """Return the white region that contains `cell`, which is empty if `cell` is shaded."""
    white = to_bitset(index for index, literal in enumerate(layout.white) if literal in assignment)
    return from_bitset(layout.cell_graph.find_reachable((1 << cell) & white, white))


NURIKABE = Genre(
    "nurikabe",
    [require_islands, forbid_shaded_2x2, require_shaded_connectivity],
    NUMBERS,
    marks_among_clues=True,
    rewriting=make_region_size_rewriting(_find_island, share=0.65, blank_share=0.16),
)
