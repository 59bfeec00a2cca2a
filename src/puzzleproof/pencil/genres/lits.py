"""LITS: shade one tetromino in every room, so that all the shaded cells are connected."""

from functools import cache, lru_cache
from itertools import combinations, product

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.types import Clauses
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.genre import Constraints, Genre, rule
from puzzleproof.pencil.rules.rooms import iter_wall_cell_pairs, make_room_count
from puzzleproof.pencil.rules.shading import forbid_shaded_2x2, require_shaded_connectivity

_SHAPES = frozendict(
    L=("###", "#.."),
    I=("####",),
    T=("###", ".#."),
    S=(".##", "##."),
    O=("##", "##"),
)

type _Offsets = tuple[tuple[int, int], ...]
"""The row and column of each cell of a tetromino, from the top left of its bounding box."""


@rule(
    "tetrominoes",
    "Each room holds one tetromino, which crosses no wall.",
    ["shading", "rooms"],
    "the room at {at} does not hold one tetromino",
)
def require_one_tetromino_per_room(board: Board, variables: Variables) -> Constraints:
    for cells, placements in zip(board.rooms, _define_placements(board, variables), strict=True):
        yield make_room_count(4, cells, variables)
        yield Clauses([[*literals for literals in placements.values()]], at=cells[0])


@rule(
    "unlike-shapes",
    "Tetrominoes of the same shape do not share a side.",
    ["shading", "rooms"],
    "tetrominoes of one shape touch at {cells}",
)
def forbid_adjacent_equal_shapes(board: Board, variables: Variables) -> Constraints:
    shapes_by_room = [
        {shape: variables.any_of(literals) for shape, literals in placements.items()}
        for placements in _define_placements(board, variables)
    ]
    white, room_of = variables.white, board.room_of
    yield Clauses(
        [
            (white[first], white[second], -first_has_shape, -second_has_shape)
            for first, second in iter_wall_cell_pairs(board)
            if room_of[first] != room_of[second]
            for shape, first_has_shape in shapes_by_room[room_of[first]].items()
            if (second_has_shape := shapes_by_room[room_of[second]].get(shape))
        ]
    )


@lru_cache(maxsize=1)
def _define_placements(board: Board, variables: Variables) -> list[dict[str, list[int]]]:
    """Return, by room and shape, a literal for each placement: its four cells are all shaded."""
    placements: list[dict[str, list[int]]] = [{} for _ in board.rooms]
    width, cells, room_of = board.width, range(board.size), board.room_of
    open_right = to_bitset(cell for cell in cells if not board.wall_right[cell])
    open_below = to_bitset(cell for cell in cells if not board.wall_below[cell])
    for shape, offsets in _list_orientations():
        # For each pair of adjacent cells in the shape, the bitset of the origins (top left cells
        # of the bounding box) at which no wall separates that pair.
        open_edges = [open_right >> (y * width + x) for y, x in offsets if (y, x + 1) in offsets]
        open_edges += [open_below >> (y * width + x) for y, x in offsets if (y + 1, x) in offsets]
        origins = 0
        # Any three edges connect the four cells. Only the O shape has a fourth edge.
        for first, second, third in combinations(open_edges, 3):
            origins |= first & second & third
        steps = [y * width + x for y, x in offsets]
        for origin in from_bitset(origins):
            literal = variables.all_of([variables.shaded[origin + step] for step in steps])
            placements[room_of[origin + steps[0]]].setdefault(shape, []).append(literal)
    return placements


@cache
def _list_orientations() -> list[tuple[str, _Offsets]]:
    """Return the name and the offsets of each distinct rotation and reflection of each shape."""
    orientations = set()
    for shape, rows in _SHAPES.items():
        columns = tuple(map("".join, zip(*rows, strict=True)))
        for lines, row_step, column_step in product((rows, columns), (1, -1), (1, -1)):
            offsets = tuple(
                (y, x)
                for y, line in enumerate(lines[::row_step])
                for x, symbol in enumerate(line[::column_step])
                if symbol == "#"
            )
            orientations.add((shape, offsets))
    return sorted(orientations)


LITS = Genre(
    "lits",
    [
        require_one_tetromino_per_room,
        forbid_adjacent_equal_shapes,
        forbid_shaded_2x2,
        require_shaded_connectivity,
    ],
    has_rooms=True,
    title="LITS",
    flags={"d": None},
)
