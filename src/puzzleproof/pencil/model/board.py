"""A board: its size, its walls, the rooms that they enclose, and its clues. It has no rules.

Cells are indexed from 0 in reading order.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import ne
from typing import Any, NamedTuple

from puzzleproof.constraints.graph import get_cell_graph
from puzzleproof.constraints.layout import format_cell_name
from puzzleproof.core.caches import cache_by_size
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list
from puzzleproof.pencil.model.clues import BLANK_CLUE, Clue

MAX_SIDE = 1024
MAX_CELLS = 65_536

_WALL, _NO_WALL = b"\1", b"\0"

type Cells = tuple[int, ...]


class Room(NamedTuple):
    """The cells of a numbered room, and its number."""

    cells: Cells
    clue: int


class RoomPartition(NamedTuple):
    """`rooms` is in order of each room's first cell. `room_of` maps a cell to its room's index."""

    rooms: tuple[Cells, ...]
    room_of: tuple[int, ...]


def check_board_size(width: int, height: int) -> None:
    """Raise `InputError` if a board has no cell, or exceeds the limits that all genres share."""
    if width < 1 or height < 1:
        raise InputError(f"a board needs at least one row and one column, not {width}x{height}")
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise InputError(
            f"a {width}x{height} board is past the limit of {MAX_SIDE:,} cells a side "
            f"and {MAX_CELLS:,} in all"
        )


@lru_cache(maxsize=2)  # A reader computes the rooms just before the puzzle that it builds does.
def find_rooms(width: int, wall_right: bytes, wall_below: bytes) -> RoomPartition:
    """Return the regions that the walls enclose, found by flood fill."""
    room_of: list[Any] = [None] * len(wall_right)
    rooms: list[Cells] = []
    for first_cell, assigned_room in enumerate(room_of):
        if assigned_room is not None:
            continue
        room_of[first_cell] = room_index = len(rooms)
        room = [first_cell]
        # A negative index wraps around to a boundary wall, so no bounds check is needed.
        for cell in room:
            if not wall_right[cell] and room_of[cell + 1] is None:
                room_of[cell + 1] = room_index
                room.append(cell + 1)
            if not wall_below[cell] and room_of[cell + width] is None:
                room_of[cell + width] = room_index
                room.append(cell + width)
            if room_of[cell - 1] is None and not wall_right[cell - 1]:
                room_of[cell - 1] = room_index
                room.append(cell - 1)
            if room_of[cell - width] is None and not wall_below[cell - width]:
                room_of[cell - width] = room_index
                room.append(cell - width)
        room.sort()
        rooms.append(tuple(room))
    return RoomPartition(tuple(rooms), tuple(room_of))


def compute_walls_from_labels(width: int, labels: Sequence[Hashable]) -> tuple[bytes, bytes]:
    """Return `wall_right` and `wall_below` with a wall wherever adjacent `labels` differ."""
    right = bytearray(map(ne, labels, labels[1:], strict=False)) + _WALL
    right[width - 1 :: width] = _WALL * (len(labels) // width)
    below = bytes(map(ne, labels, labels[width:], strict=False)) + _WALL * width
    return bytes(right), below


def add_boundary_walls(width: int, right: bytes, below: bytes) -> tuple[bytes, bytes]:
    """Return `wall_right` and `wall_below` from `right` and `below`, which omit the boundary."""
    height = len(below) // width + 1
    rows = (right[row * (width - 1) : (row + 1) * (width - 1)] for row in range(height))
    return _WALL.join(rows) + _WALL, below + _WALL * width


def make_boundary_walls(width: int, height: int) -> tuple[bytes, bytes]:
    """Return `wall_right` and `wall_below` for a board that has no interior wall."""
    return (bytes(width - 1) + _WALL) * height, bytes(width * (height - 1)) + _WALL * width


@dataclass(frozen=True)
class Board:
    """A grid of cells with walls and clues.

    `wall_right` and `wall_below` hold one byte per cell, 1 for a wall, and include the boundary.
    If clues belong to rooms, `clues` has one entry per room, None for a room with no number.
    If they belong to cells, `cell_clues` pairs each cell with its clue, in reading order.
    `parameter` is a number for the whole board, such as the number of stars in a row.
    """

    width: int
    height: int
    wall_right: bytes
    wall_below: bytes
    clues: tuple[int | None, ...] = ()
    cell_clues: tuple[tuple[int, Clue], ...] = ()
    parameter: int | None = None

    def __post_init__(self) -> None:
        width, right, below = self.width, self.wall_right, self.wall_below
        check_board_size(width, self.height)
        if not len(right) == len(below) == self.size:
            raise InputError(
                f"wall_right has {len(right)} bytes and wall_below has {len(below)}, "
                f"but a {width}x{self.height} board needs {self.size} in each"
            )
        if invalid_bytes := (right + below).strip(_NO_WALL + _WALL):
            raise InputError(
                f"each byte of wall_right and wall_below must be 0 or 1, not {invalid_bytes[0]}"
            )
        if 0 in right[width - 1 :: width] + below[-width:]:
            raise InputError(
                "wall_right must be 1 in the last column, and wall_below in the last row"
            )
        cells = [cell for cell, _ in self.cell_clues]
        if not cells:
            return
        if cells != sorted(set(cells)):
            raise InputError(
                "the cell indices of cell_clues must be distinct and ascending, "
                f"not {format_list(map(str, cells))}"
            )
        check_cell_range(cells[0], cells[-1], width, self.height)

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.width * self.height

    @cached_property
    def room_partition(self) -> RoomPartition:
        """The rooms, computed once from the walls."""
        return find_rooms(self.width, self.wall_right, self.wall_below)

    @property
    def rooms(self) -> tuple[Cells, ...]:
        """The cells of each room, with the rooms in order of their first cell."""
        return self.room_partition.rooms

    @property
    def room_of(self) -> tuple[int, ...]:
        """For each cell, the index of its room in `rooms`."""
        return self.room_partition.room_of

    @cached_property
    def numbered(self) -> tuple[Room, ...]:
        """The rooms that have a number."""
        if not self.clues:
            return ()
        return tuple(
            Room(cells, clue)
            for cells, clue in zip(self.rooms, self.clues, strict=True)
            if clue is not None and clue != BLANK_CLUE
        )

    @cached_property
    def clue_cells(self) -> dict[int, Any]:
        """Each clue by its cell index. The key of a room's clue is the room's first cell."""
        if not self.clues:
            return dict(self.cell_clues)
        room_clues = zip(self.rooms, self.clues, strict=True)
        return {room[0]: clue for room, clue in room_clues if clue is not None}

    @property
    def numbers(self) -> dict[int, int]:
        """The cell clues that are numbers, by cell index. `BLANK_CLUE` is not a number."""
        return {cell: clue for cell, clue in self.cell_clues if isinstance(clue, int) and clue >= 0}

    def get_neighbours(self, cell: int) -> list[int]:
        """Return the cells that share a side with `cell`."""
        return get_cell_graph(self.width, self.height).neighbours[cell]

    def get_rays(self, cell: int) -> tuple[range, range, range, range]:
        """Return the cells above, right of, below and left of `cell`, each ray nearest first."""
        width, row_start = self.width, cell - cell % self.width
        return (
            range(cell - width, -1, -width),
            range(cell + 1, row_start + width),
            range(cell + width, width * self.height, width),
            range(cell - 1, row_start - 1, -1),
        )

    def format_cells(self, cells: Iterable[int], limit: int = 12) -> str:
        """Return the names of `cells`, such as "r1c1 and r1c2", truncated after `limit` names."""
        return format_list((format_cell_name(cell, self.width) for cell in cells), limit)

    def __getstate__(self) -> dict[str, object]:
        # Workers return thousands of boards, and the cached rooms would triple the size of each.
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def check_cell_range(first_cell: int, last_cell: int, width: int, height: int) -> None:
    """Raise `InputError` if the lowest or the highest cell index of the clues is out of range."""
    if first_cell < 0 or last_cell >= width * height:
        cell = first_cell if first_cell < 0 else last_cell
        raise InputError(f"the clue at cell index {cell} lies outside the {width}x{height} board")


@cache_by_size(lambda width, height: width + height)
def get_row_and_column_slices(width: int, height: int) -> list[slice]:
    """Return slices that select each row, then each column, of a sequence indexed by cell."""
    rows = [slice(start, start + width) for start in range(0, width * height, width)]
    return rows + [slice(column, None, width) for column in range(width)]
