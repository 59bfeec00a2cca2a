"""Rules about the arrangement of shaded and white cells."""

from collections.abc import Iterator

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clause, Clauses, Connected, Literals
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board, get_row_and_column_slices
from puzzleproof.pencil.model.genre import Constraints, cache_per_layout, rule


@rule(
    "adjacency",
    "No two shaded cells share a side.",
    ["shading"],
    "shaded cells {cells} share a side",
)
@cache_per_layout
def forbid_adjacent_shaded(layout: VariableLayout) -> Constraints:
    white = layout.white
    yield Clauses([(white[first], white[second]) for first, second in layout.cell_graph.edges])


@rule(
    "connectivity",
    "The white cells form one side-connected region.",
    ["shading"],
    "the white cells at {cells} are cut off from the rest",
)
@cache_per_layout
def require_white_connectivity(layout: VariableLayout) -> Constraints:
    yield Connected(layout.cell_graph, layout.white)


@rule(
    "shaded-connectivity",
    "The shaded cells form one side-connected region.",
    ["shading"],
    "the shaded cells at {cells} are cut off from the rest",
)
@cache_per_layout
def require_shaded_connectivity(layout: VariableLayout) -> Constraints:
    yield Connected(layout.cell_graph, layout.shaded)


@rule(
    "shaded-to-rim",
    "Every shaded region reaches the edge of the board.",
    ["shading"],
    "the shaded cells at {cells} do not reach the edge",
)
@cache_per_layout
def connect_shaded_to_boundary(layout: VariableLayout) -> Constraints:
    yield Connected(layout.cell_graph, layout.shaded, to_rim=True)


def iter_2x2_blocks(literals: Literals, width: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield the literals of each 2×2 block in reading order, given one literal per cell."""
    for cell in range(len(literals) - width):
        if (cell + 1) % width:
            yield (
                literals[cell],
                literals[cell + 1],
                literals[cell + width],
                literals[cell + width + 1],
            )


@rule(
    "no-shaded-square",
    "No 2×2 block is all shaded.",
    ["shading"],
    "the 2x2 block at {first} is all shaded",
)
@cache_per_layout
def forbid_shaded_2x2(layout: VariableLayout) -> Constraints:
    yield Clauses(list(iter_2x2_blocks(layout.white, layout.width)))


@rule(
    "no-white-square",
    "No 2×2 block is all white.",
    ["shading"],
    "the 2x2 block at {first} is all white",
)
@cache_per_layout
def forbid_white_2x2(layout: VariableLayout) -> Constraints:
    yield Clauses(list(iter_2x2_blocks(layout.shaded, layout.width)))


def _list_windows_of_four(literals: Literals, layout: VariableLayout) -> list[Clause]:
    """Return the literals of every four consecutive cells of a row or a column."""
    lines = [literals[line] for line in get_row_and_column_slices(layout.width, layout.height)]
    return [line[start : start + 4] for line in lines for start in range(len(line) - 3)]


@rule(
    "no-shaded-four",
    "No four shaded cells lie in a line.",
    ["shading"],
    "the four cells from {first} to {last} are all shaded",
)
@cache_per_layout
def forbid_four_shaded_in_line(layout: VariableLayout) -> Constraints:
    yield Clauses(_list_windows_of_four(layout.white, layout))


@rule(
    "no-white-four",
    "No four white cells lie in a line.",
    ["shading"],
    "the four cells from {first} to {last} are all white",
)
@cache_per_layout
def forbid_four_white_in_line(layout: VariableLayout) -> Constraints:
    yield Clauses(_list_windows_of_four(layout.shaded, layout))


@rule(
    "clear-clues",
    "A cell with a clue is left unmarked.",
    ["shading", "clues in cells"],
    "the clue at {cells} is covered",
)
def forbid_shaded_clues(board: Board, variables: Variables) -> Constraints:
    return [Clauses([(variables.white[cell],)], at=cell) for cell, _ in board.cell_clues]
