"""Yin-Yang: two connected colours. Black circles count as the shaded cells."""

from puzzleproof.constraints.layout import CIRCLES, VariableLayout
from puzzleproof.constraints.types import Assignment, Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, PEARLS, WHITE_CIRCLE
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.shading import (
    forbid_shaded_2x2,
    forbid_white_2x2,
    require_shaded_connectivity,
    require_white_connectivity,
)


@rule(
    "circles",
    "The given circles keep their colours; black counts as shaded.",
    ["shading", "circles"],
    "the circle at {cells} has changed colour",
)
def require_given_circles(board: Board, variables: Variables) -> Constraints:
    colours = {BLACK_CIRCLE: variables.shaded, WHITE_CIRCLE: variables.white}
    return [Clauses([(colours[clue][cell],)], at=cell) for cell, clue in board.clue_cells.items()]


def _get_circle(board: Board, layout: VariableLayout, assignment: Assignment, cell: int) -> str:
    return BLACK_CIRCLE if layout.shaded[cell] in assignment else WHITE_CIRCLE


YINYANG = Genre(
    "yinyang",
    [
        require_given_circles,
        forbid_shaded_2x2,
        forbid_white_2x2,
        require_shaded_connectivity,
        require_white_connectivity,
    ],
    PEARLS,
    CIRCLES,
    title="Yin-Yang",
    reading=Reading(_get_circle, share=0.5),
)
