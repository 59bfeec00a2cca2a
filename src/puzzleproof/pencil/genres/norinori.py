"""Norinori: dominoes, with two shaded cells in every room."""

from itertools import combinations

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clause, Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.genre import Constraints, Genre, cache_per_layout, rule
from puzzleproof.pencil.rules.rooms import make_room_count


@rule(
    "two-a-room",
    "Each room holds two shaded cells.",
    ["shading", "rooms"],
    "the room at {at} has {found} shaded cell{s}, not 2",
)
def require_two_shaded_per_room(board: Board, variables: Variables) -> Constraints:
    return [make_room_count(2, cells, variables) for cells in board.rooms]


@rule(
    "dominoes",
    "Each shaded cell has exactly one shaded neighbour.",
    ["shading"],
    "a shaded cell among {cells} is not half of a domino",
)
@cache_per_layout
def require_dominoes(layout: VariableLayout) -> Constraints:
    shaded, white = layout.shaded, layout.white
    clauses: list[Clause] = []
    for cell, neighbours in enumerate(layout.cell_graph.neighbours):
        clauses.append((white[cell], *[shaded[neighbour] for neighbour in neighbours]))
        clauses += [
            (white[cell], white[first], white[second])
            for first, second in combinations(neighbours, 2)
        ]
    yield Clauses(clauses)


NORINORI = Genre("norinori", [require_two_shaded_per_room, require_dominoes], has_rooms=True)
