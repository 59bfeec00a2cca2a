"""A grid of right-and-down paths, and the computations on it that need no library."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Self

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_integer

MAX_SIDE = 1_000_000

type Point = tuple[int, int]
"""A cell's column and row, both counted from 0."""


@dataclass(frozen=True)
class Grid:
    """Paths go right and down from (0, 0) to the far corner, through no `blocked` (x, y)."""

    width: int
    height: int
    blocked: frozenset[Point] = frozenset()

    def __post_init__(self) -> None:
        width, height = self.width, self.height
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            raise InputError(f"each side must be from 1 to {MAX_SIDE:,}, not {width}x{height}")
        outside_cells = [
            (x, y) for x, y in self.blocked if not (0 <= x < width and 0 <= y < height)
        ]
        if outside_cells:
            x, y = min(outside_cells)
            hint = f"; {y},{x} would fit" if 0 <= y < width and 0 <= x < height else ""
            raise InputError(
                f"cell {x},{y} is outside the {width}x{height} grid "
                f"(a cell is column, then row, from 0{hint})"
            )

    @classmethod
    def of(cls, width: int, height: int, blocked: Iterable[Point] = ()) -> Self:
        """Return a grid from any iterable of `blocked` cells."""
        return cls(width, height, frozenset(blocked))

    @property
    def end(self) -> Point:
        """The bottom right cell."""
        return self.width - 1, self.height - 1

    def iter_points(self) -> Iterator[Point]:
        """Yield every cell in row-major order."""
        return ((x, y) for y in range(self.height) for x in range(self.width))


def check_modulus(modulus: int | None) -> None:
    """Raise `InputError` unless `modulus` is None or positive."""
    if modulus is not None and modulus < 1:
        raise InputError(f"the modulus must be 1 or more, not {format_integer(modulus)}")


def open_paths(source: Point, target: Point) -> int:
    """Return the number of paths from `source` to `target` with no blocked cell: a binomial."""
    right_moves, down_moves = target[0] - source[0], target[1] - source[1]
    if right_moves < 0 or down_moves < 0:
        return 0
    return comb(right_moves + down_moves, down_moves)


def build_count_table(grid: Grid) -> list[list[int]]:
    """Return the number of paths to each cell, row by row. Use it only for a small grid."""
    rows = [[0] * grid.width for _ in range(grid.height)]
    for x, y in grid.iter_points():
        if (x, y) not in grid.blocked:
            left, above = rows[y][x - 1] if x else 0, rows[y - 1][x] if y else 0
            rows[y][x] = left + above if x or y else 1
    return rows


def iter_subset_terms(grid: Grid) -> Iterator[tuple[tuple[Point, ...], int]]:
    """Yield each subset of the blocked cells, with its signed term of inclusion-exclusion.

    >>> [term for _, term in iter_subset_terms(Grid.of(5, 4, [(2, 1), (3, 2)]))]
    [35, -18, -20, 12]
    """
    for size in range(len(grid.blocked) + 1):
        for subset in combinations(sorted(grid.blocked), size):
            term = (-1) ** size
            for source, target in zip(((0, 0), *subset), (*subset, grid.end), strict=True):
                term *= open_paths(source, target)
            yield subset, term


def iter_paths(grid: Grid) -> Iterator[str]:
    """Yield every path as a string of R and D, by depth-first search."""
    dead_ends = set(grid.blocked)
    path_count = 0
    # An entry with a count is popped after all paths through its cell have been yielded. If the
    # count has not changed since it was pushed, no path leads from that cell to the end.
    stack: list[tuple[Point, str, int | None]] = [((0, 0), "", None)]
    while stack:
        point, moves, count_on_entry = stack.pop()
        x, y = point
        if count_on_entry == path_count:
            dead_ends.add(point)
        if count_on_entry is not None or point in dead_ends or x == grid.width or y == grid.height:
            continue
        if point == grid.end:
            path_count += 1
            yield moves
        else:
            stack += [
                (point, "", path_count),
                ((x, y + 1), moves + "D", None),
                ((x + 1, y), moves + "R", None),
            ]


def explain_zero_count(grid: Grid) -> str:
    """Return the reason why `grid`, which must have no path, has none."""
    if (0, 0) in grid.blocked:
        return "the start is blocked"
    return "the end is blocked" if grid.end in grid.blocked else "the end is cut off"


def has_path(grid: Grid) -> bool:
    """Return whether the end is reachable, without counting. A row is a bitset of its columns."""
    # Of several consecutive open rows, only the first can reach a new column, so the rest are
    # skipped. The rows to process are the top one, those with a blocked cell, and those below them.
    blocked_by_row = dict.fromkeys((0, *(y + 1 for _, y in grid.blocked if y + 1 < grid.height)), 0)
    for x, y in grid.blocked:
        blocked_by_row[y] = blocked_by_row.get(y, 0) | 1 << x
    reached, all_columns = 1, (1 << grid.width) - 1
    for y in sorted(blocked_by_row):
        open_columns = all_columns ^ blocked_by_row[y]
        reached &= open_columns
        # The carry of this addition runs from each reached column to the next blocked one.
        flipped_columns = (reached + open_columns) ^ open_columns
        reached |= flipped_columns & open_columns
    return bool(reached >> (grid.width - 1))
