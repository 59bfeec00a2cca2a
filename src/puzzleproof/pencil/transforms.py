"""Rotations and reflections of a puzzle."""

from collections.abc import Iterator

from puzzleproof.constraints.layout import DOWN, LEFT, RIGHT, UP
from puzzleproof.pencil.model.clues import Arrow
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import is_builtin

_NO_CLUE = "\0"
_FIRST_CLUE_CODE = 2
"""The code points 0 and 1 are taken by the wall bytes."""

type _DirectionMap = tuple[int, ...]
"""The directions to which a transform maps up, right, down and left."""

_DIRECTION_MAPS = (
    ((LEFT, DOWN, RIGHT, UP), (LEFT, UP, RIGHT, DOWN)),
    ((UP, RIGHT, DOWN, LEFT), (DOWN, RIGHT, UP, LEFT)),
)
"""After one transposition and after two: the map without and with a vertical flip."""


def compute_canonical_form(puzzle: Puzzle) -> bytes:
    """Return a key that is equal exactly for puzzles related by a rotation or a reflection.

    Given marks and a plugin's rules need not be invariant under these transforms, so a puzzle
    that has either is not transformed.
    """
    clues = {*puzzle.clue_cells.values()}
    arrows = {
        Arrow(direction, clue.number)
        for clue in clues
        if isinstance(clue, Arrow)
        for direction in range(4)
    }
    alphabet = sorted(clues | arrows, key=repr)
    symbol_by_clue = {clue: chr(code) for code, clue in enumerate(alphabet, _FIRST_CLUE_CODE)}
    grid, stride = _encode_grid(puzzle, symbol_by_clue)
    if not puzzle.given and is_builtin(puzzle.genre):
        stride, grid = min(
            (
                image_stride,
                _redirect_arrows(image, direction_map, arrows, symbol_by_clue) if arrows else image,
            )
            for image_stride, image, direction_map in _iter_images(grid, stride)
        )
    header = (
        puzzle.kind,
        puzzle.parameter,
        puzzle.added,
        puzzle.dropped,
        puzzle.given,
        alphabet,
        stride,
    )
    return f"{header} {grid}".encode(errors="surrogatepass")


def _encode_grid(puzzle: Puzzle, symbol_by_clue: dict[object, str]) -> tuple[str, int]:
    """Return the board as a string, and its row length, so that a transform is a string slice.

    Each cell is one character. On a board with walls, a character for each wall lies between them.
    """
    width, cells = puzzle.width, [_NO_CLUE] * puzzle.size
    if puzzle.clues:
        room_symbols = [symbol_by_clue.get(clue, _NO_CLUE) for clue in puzzle.clues]
        cells = list(map(room_symbols.__getitem__, puzzle.room_of))
    for cell, clue in puzzle.cell_clues:
        cells[cell] = symbol_by_clue[clue]
    if not puzzle.genre.has_rooms and not puzzle.genre.boxes:
        return "".join(cells), width
    right, below = (walls.decode() for walls in puzzle.drawn_walls)
    cell_rows, wall_rows = ["\0"] * (2 * puzzle.size), ["\0"] * (2 * puzzle.size)
    cell_rows[::2], cell_rows[1::2], wall_rows[::2] = cells, right, below
    layers = "".join(cell_rows), "".join(wall_rows)
    # The last column and the last row hold only boundary walls, and are dropped.
    stride, row_starts = 2 * width - 1, range(0, len(cell_rows), 2 * width)
    rows = [layer[start : start + stride] for start in row_starts for layer in layers]
    return "".join(rows[:-1]), stride


def _iter_images(grid: str, stride: int) -> Iterator[tuple[int, str, _DirectionMap]]:
    """Yield the stride, the grid and the direction map of each of the eight transforms.

    Each pass transposes the grid, and yields it with and without a flip and a half turn.
    """
    for unflipped_map, flipped_map in _DIRECTION_MAPS:
        columns = [grid[column::stride] for column in range(stride)]
        stride, grid = len(columns[0]), "".join(columns)
        for image, direction_map in (("".join(columns[::-1]), flipped_map), (grid, unflipped_map)):
            yield stride, image, direction_map
            yield stride, image[::-1], direction_map[2:] + direction_map[:2]


def _redirect_arrows(
    image: str, direction_map: _DirectionMap, arrows: set[Arrow], symbol_by_clue: dict[object, str]
) -> str:
    """Return `image` with the direction of each arrow mapped by `direction_map`."""
    table = {
        ord(symbol_by_clue[arrow]): symbol_by_clue[Arrow(direction_map[arrow.way], arrow.number)]
        for arrow in arrows
    }
    return image.translate(table)
