"""Masyu: one loop through black and white pearls."""

from collections.abc import Iterator

from puzzleproof.constraints.layout import LINES_THROUGH_CELLS, VariableLayout
from puzzleproof.constraints.types import Assignment, Clause, Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, PEARLS, WHITE_CIRCLE
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.loops import SINGLE_LOOP_RULES, require_full_loop


@rule(
    "pearls",
    "The loop passes through every circle.",
    ["lines through cells", "circles"],
    "the loop misses the circle at {at}",
)
def require_visited_circles(board: Board, variables: Variables) -> Constraints:
    lines_at = variables.sheet.lines_at
    return [Clauses([tuple(filter(None, lines_at[cell]))], at=cell) for cell in board.clue_cells]


@rule(
    "black-pearls",
    "At a black circle the loop turns, and goes straight through both next cells.",
    ["lines through cells", "circles"],
    "the loop passes the black circle at {at} wrongly",
)
def require_turn_at_black(board: Board, variables: Variables) -> Constraints:
    for cell, arms in _iter_circle_arms(board, variables.sheet, BLACK_CIRCLE):
        clauses: list[Clause] = [(-near, far) if far else (-near,) for near, far in arms if near]
        for (near, _), (opposite_near, _) in zip(arms, arms[2:], strict=False):
            if near and opposite_near:
                clauses.append((-near, -opposite_near))
        yield Clauses(clauses, at=cell)


@rule(
    "white-pearls",
    "At a white circle the loop goes straight, and turns in at least one next cell.",
    ["lines through cells", "circles"],
    "the loop passes the white circle at {at} wrongly",
)
def require_straight_at_white(board: Board, variables: Variables) -> Constraints:
    for cell, arms in _iter_circle_arms(board, variables.sheet, WHITE_CIRCLE):
        clauses: list[Clause] = []
        for (near, far), (opposite_near, opposite_far) in zip(arms, arms[2:], strict=False):
            if near and opposite_near:
                clauses += (-near, opposite_near), (near, -opposite_near)
                if far and opposite_far:
                    clauses.append((-near, -far, -opposite_far))
            elif near:
                clauses.append((-near,))
            elif opposite_near:
                clauses.append((-opposite_near,))
        yield Clauses(clauses, at=cell)


def _iter_circle_arms(
    board: Board, layout: VariableLayout, colour: str
) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Yield the cell of each circle of `colour`, with its arms up, right, down and left.

    An arm holds the variables of the next two lines in its direction, or 0 beyond the boundary.
    """
    lines_at, steps = layout.lines_at, (-board.width, 1, board.width, -1)
    for cell, clue in board.cell_clues:
        if clue == colour:
            arms = [
                (near, lines_at[cell + steps[direction]][direction] if near else 0)
                for direction, near in enumerate(lines_at[cell])
            ]
            yield cell, arms


def _derive_circle(
    board: Board, layout: VariableLayout, assignment: Assignment, cell: int
) -> str | None:
    """Return the circle whose rule the loop satisfies at `cell`, or None if there is none."""
    lines_at, steps = layout.lines_at, (-board.width, 1, board.width, -1)
    directions = [direction for direction, line in enumerate(lines_at[cell]) if line in assignment]
    if len(directions) != 2:
        return None
    has_straight_arms = all(
        lines_at[cell + steps[direction]][direction] in assignment for direction in directions
    )
    is_straight = directions[1] - directions[0] == 2
    if is_straight:
        return None if has_straight_arms else WHITE_CIRCLE
    return BLACK_CIRCLE if has_straight_arms else None


MASYU = Genre(
    "masyu",
    [require_visited_circles, require_turn_at_black, require_straight_at_white, *SINGLE_LOOP_RULES],
    PEARLS,
    LINES_THROUGH_CELLS,
    link_names=["masyu", "mashu", "pearl"],
    flags={"f": require_full_loop},
    reading=Reading(_derive_circle, share=0.4),
)
