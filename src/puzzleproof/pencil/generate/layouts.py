"""Random arrangements of rooms or blocks, without numbers, that can be repaired locally."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random

from puzzleproof.constraints.layout import SHADED
from puzzleproof.pencil.authoring.symmetry import get_cell_images, get_shape_images
from puzzleproof.pencil.constraint_model import violations
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.model.clues import BLANK_CLUE
from puzzleproof.pencil.puzzle import Puzzle

SMALL_SIDE_LENGTHS = (1, 2, 2, 3, 3, 3, 3)
PUBLISHED_SIDE_LENGTHS = (2, 2, 3, 3, 3, 3, 3, 4, 4, 5)
LARGE_SIDE_LENGTHS = (3, 3, 3, 4, 4, 5, 5)
MIN_LARGE_CLUE = 3

_SPLIT_ATTEMPTS = 4
_RETILING_ATTEMPTS = 4
_DEFECTIVE_CELLS_PER_EXTRA_BLOCK = 12


def _count_shaded(cells: Iterable[int], solution: str) -> int:
    return sum(solution[cell] == SHADED for cell in cells)


class RoomLayout:
    """A tiling of `empty_board` by rectangles, with sides sampled from `side_lengths`."""

    def __init__(
        self, empty_board: Puzzle, symmetry: str | None, side_lengths: Sequence[int], rng: Random
    ) -> None:
        self._board, self._symmetry = empty_board, symmetry
        self._side_lengths, self._rng = side_lengths, rng
        self._room_by_cell: list[Cells] = [()] * empty_board.size
        self._assign_rooms(self._tile_cells(list(range(empty_board.size))))

    def build_puzzle(self) -> Puzzle:
        """Return a puzzle with the current rooms and no clues."""
        labels = [room[0] for room in self._room_by_cell]
        return Puzzle.from_labels(self._board.width, labels, {}, self._board.kind)

    def repair_cells(self, defective_cells: list[int], solution: str | None) -> list[int]:
        """Change the rooms of `defective_cells`, and return the cells that need new random marks.

        A split that keeps `solution` valid adds information at no cost, so it is tried first. A
        room with no such split is retiled together with its neighbours.
        """
        rooms = list(dict.fromkeys(self._room_by_cell[cell] for cell in defective_cells))
        if solution:
            for _ in range(_SPLIT_ATTEMPTS):
                rooms = self._try_splitting_rooms(rooms, solution)
        changed_cells = set[int]()
        for room in rooms:
            if room[0] not in changed_cells:
                changed_cells.update(self._retile_neighbourhood(self._rng.choice(room)))
        return sorted(changed_cells)

    def _has_room(self, room: Cells) -> bool:
        return self._room_by_cell[room[0]] == room

    def _try_splitting_rooms(self, rooms: list[Cells], solution: str) -> list[Cells]:
        """Split all `rooms`, undo the splits that `solution` violates, and return unsplit rooms."""
        splittable_rooms = [room for room in rooms if len(room) > 1 and self._has_room(room)]
        for room in splittable_rooms:
            if self._has_room(room):  # Splitting its symmetric image may have split it too.
                self._split_room(room, solution)
        violated_cells = {
            *violation.cells for violation in violations(self.build_puzzle(), solution)
        }
        for room in splittable_rooms:
            if not violated_cells.isdisjoint(room):
                self._assign_rooms(self._get_images(room))
        return list(filter(self._has_room, rooms))

    def _split_room(self, room: Cells, solution: str) -> None:
        """Split `room` and its images in two. A cut is an axis and the first coordinate past it."""
        width, shaded_count = self._board.width, _count_shaded(room, solution)
        cuts = [
            (axis, coordinate)
            for axis in (0, 1)
            for coordinate in sorted({divmod(cell, width)[axis] for cell in room})[1:]
        ]

        def get_first_part(cut: tuple[int, int]) -> list[int]:
            axis, coordinate = cut
            return [cell for cell in room if divmod(cell, width)[axis] < coordinate]

        def count_large_clues(cut: tuple[int, int]) -> int:
            first_count = _count_shaded(get_first_part(cut), solution)
            return (first_count >= MIN_LARGE_CLUE) + (shaded_count - first_count >= MIN_LARGE_CLUE)

        # Large numbers are scarce, so prefer a cut that preserves one.
        self._rng.shuffle(cuts)
        first_part = get_first_part(max(cuts, key=count_large_clues))
        part_images = list(map(set, self._get_images(first_part)))
        cells_by_part: dict[object, list[int]] = defaultdict(list)
        for image in sorted(self._get_images(room)):
            for cell in image:
                cells_by_part[image, *(cell in part for part in part_images)].append(cell)
        self._assign_rooms(map(tuple, cells_by_part.values()))

    def _retile_neighbourhood(self, cell: int) -> list[int]:
        """Retile the rooms at and beside `cell`, and their images. Return the retiled cells."""
        rooms = {self._room_by_cell[other] for other in (cell, *self._board.get_neighbours(cell))}
        cells = sorted({*image for room in rooms for image in self._get_images(room)})
        # Gaps fill with thin rooms, which would dominate a large board after many repairs.
        tilings = (self._tile_cells(cells) for _ in range(_RETILING_ATTEMPTS))
        coarsest_tiling = min(tilings, key=len)
        self._assign_rooms(coarsest_tiling)
        return cells

    def _assign_rooms(self, rooms: Iterable[Cells]) -> None:
        for room in rooms:
            for cell in room:
                self._room_by_cell[cell] = room

    def _get_images(self, cells: Iterable[int]) -> set[Cells]:
        if not self._symmetry:
            return {tuple(cells)}
        return get_shape_images(self._symmetry, self._board.width, self._board.height, cells)

    def _tile_cells(self, cells: list[int]) -> list[Cells]:
        """Return a random symmetric tiling of `cells`, which must be in row-major order."""
        free_cells, rooms = set(cells), list[Cells]()
        for corner in filter(free_cells.__contains__, cells):
            for rectangle in filter(
                free_cells.issuperset, self._iter_rectangles(corner, free_cells)
            ):
                images = sorted(self._get_images(rectangle))
                covered_cells = {*image for image in images}
                if len(covered_cells) == len(images) * len(rectangle):  # The images are disjoint.
                    rooms += images
                    free_cells -= covered_cells
                    break
        return rooms

    def _iter_rectangles(self, corner: int, free_cells: set[int]) -> Iterator[Cells]:
        """Yield a random rectangle with top left `corner`, then smaller ones down to one cell."""
        board_width = self._board.width
        max_width, max_height = self._rng.choices(self._side_lengths, k=2)
        free_width = 1
        while corner + free_width in free_cells and (corner + free_width) % board_width:
            free_width += 1
        # Widen the rectangle if it would leave a gap of one cell.
        if free_width == max_width + 1 <= max(self._side_lengths):
            max_width = free_width
        widths, heights = range(min(max_width, free_width), 0, -1), range(max_height, 0, -1)
        for width, height in product(widths, heights):
            yield tuple(corner + y * board_width + x for y in range(height) for x in range(width))


class BlockLayout:
    """The cells of `empty_board` that hold a blank clue, initially a fraction `density` of them."""

    def __init__(
        self, empty_board: Puzzle, symmetry: str | None, density: float, rng: Random
    ) -> None:
        self._board, self._symmetry, self._density, self._rng = empty_board, symmetry, density, rng
        self._reset_blocks()

    def build_puzzle(self) -> Puzzle:
        """Return a puzzle with a `?` on each block."""
        return self._board.with_clues(dict.fromkeys(self._blocks, BLANK_CLUE))

    def repair_cells(self, defective_cells: list[int], solution: str | None) -> list[int]:
        """Add blocks at some `defective_cells`, or resample all blocks if there is no `solution`.

        Return the cells that need new random marks.
        """
        cells = [cell for cell in defective_cells if cell not in self._blocks]
        if not solution or not cells:
            self._reset_blocks()
            return list(range(self._board.size))
        for cell in self._rng.sample(cells, 1 + len(cells) // _DEFECTIVE_CELLS_PER_EXTRA_BLOCK):
            self._add_block(cell)
        return cells

    def _reset_blocks(self) -> None:
        self._blocks = set[int]()
        while len(self._blocks) < int(self._density * self._board.size):
            self._add_block(self._rng.randrange(self._board.size))

    def _add_block(self, cell: int) -> None:
        board = self._board
        self._blocks.update(get_cell_images(self._symmetry, board.width, board.height, cell))
