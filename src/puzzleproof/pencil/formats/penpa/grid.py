"""Map the point indices of a Penpa+ drawing to cells and vertices, as they are displayed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, product

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.pencil.model.board import check_board_size

_DIRECTION_VECTORS = ((0, -1), (1, 0), (0, 1), (-1, 0))
# The offset from a cell's centre of the point in each block: centre, vertex, bottom, right.
_POINT_OFFSETS = ((0, 0), (0.5, 0.5), (0, 0.5), (0.5, 0))
_NO_GRID_LINES, _NO_VERTEX_DOTS = "3", "2"
_MARGIN = 2
_NOT_RECTANGULAR = "the Penpa+ board has missing or extra cells; holes are not supported"

# Indices of the payload's lines, and of the comma-separated fields of its first line.
_MODE_LINE, _CELLS_LINE = 2, 5
_SIZE_FIELDS = (1, 2)
_TRANSFORM_FIELDS = slice(4, 7)
_CANVAS_FIELDS = (3, 7, 8)  # The cell size, and the canvas's width and height.
_CENTRE_POINT_FIELD = 9


@dataclass(frozen=True)
class Transform:
    """A clockwise rotation by `angle` degrees, then a reflection of each axis whose sign is -1."""

    angle: int
    x_sign: int
    y_sign: int

    def __post_init__(self) -> None:
        if self.angle % 90 or {self.x_sign, self.y_sign} - {1, -1}:
            raise InputError(
                f"the Penpa+ board has rotation {self.angle} and reflection "
                f"{self.x_sign},{self.y_sign}; expected a multiple of 90, and signs of 1 or -1"
            )

    def map_vector[T: (int, float)](self, x: T, y: T) -> tuple[T, T]:
        """Return the displayed vector. The y axis points down."""
        for _ in range(self.angle // 90 % 4):
            x, y = -y, x
        return x * self.x_sign, y * self.y_sign

    def map_direction(self, direction: int) -> int:
        """Return the displayed direction. Directions count clockwise from 0 for up."""
        return _DIRECTION_VECTORS.index(self.map_vector(*_DIRECTION_VECTORS[direction]))

    def map_indices(self, origin: int, width: int, height: int, stride: int) -> dict[int, int]:
        """Map each point index of a rectangle to its row-major index as displayed."""
        positions = {
            origin + y * stride + x: self.map_vector(x, y)[::-1]
            for y, x in product(range(height), range(width))
        }
        ordered_points = sorted(positions, key=positions.__getitem__)
        return {point: index for index, point in enumerate(ordered_points)}


@dataclass(frozen=True)
class Grid:
    """The mapping from Penpa+ point indices to the cells and vertices of the displayed board.

    Penpa+ numbers its points in blocks of `block_size`: cell centres, then vertices, then edges.
    Each block covers the board and a margin of two cells, in rows of `stride` points. `width` and
    `height` are as displayed, after `transform`.
    """

    width: int
    height: int
    stride: int
    block_size: int
    cell_by_point: Mapping[int, int]
    vertex_by_point: Mapping[int, int]
    transform: Transform

    def get_cell_index(self, point: int) -> int:
        """Return the board's cell index for `point`, or raise `InputError` if it is not a cell."""
        if point >= self.block_size:
            raise _make_edge_object_error(point)
        if point not in self.cell_by_point:
            raise InputError(
                f"the drawing has an object outside the board (point {point}), which may be a rule"
            )
        return self.cell_by_point[point]

    def get_vertex_index(self, point: int) -> int:
        """Return the board's vertex index for `point`, or raise `InputError` if it has none."""
        if point not in self.vertex_by_point:
            raise InputError(
                f"the drawing has a line that ends outside the board's vertices (point {point})"
            )
        return self.vertex_by_point[point]


def _make_edge_object_error(point: int | str) -> InputError:
    return InputError(
        f"the drawing has an object on an edge or vertex (point {format_value(point)}), "
        "which may be a rule"
    )


def parse_point_index(key: str) -> int:
    """Return the point index in an object's key. Edge mode appends an `E` to the index."""
    if key.endswith("E"):
        raise _make_edge_object_error(key)
    return int(key)


def read_grid(header: list[str], lines: list[str]) -> Grid:
    """Return the grid of a payload with `lines`, whose first line has the fields `header`.

    The board is the delta-encoded list of cells in line 5. The margins in line 1 are not displayed.
    """
    stride, row_count = (int(header[index]) + 2 * _MARGIN for index in _SIZE_FIELDS)
    block_size = stride * row_count
    cell_points = sorted(accumulate(json.loads(lines[_CELLS_LINE])))
    (top, left), (bottom, right) = divmod(cell_points[0], stride), divmod(cell_points[-1], stride)
    width, height = right - left + 1, bottom - top + 1
    if width * height != len(cell_points) or top < 1 or left < 1 or cell_points[-1] >= block_size:
        raise InputError(_NOT_RECTANGULAR)
    check_board_size(width, height)
    transform = Transform(*map(int, header[_TRANSFORM_FIELDS]))
    cell_by_point = transform.map_indices(cell_points[0], width, height, stride)
    if sorted(cell_by_point) != cell_points:
        raise InputError(_NOT_RECTANGULAR)
    first_vertex = block_size + cell_points[0] - stride - 1
    vertex_by_point = transform.map_indices(first_vertex, width + 1, height + 1, stride)
    width, height = map(abs, transform.map_vector(width, height))
    grid = Grid(width, height, stride, block_size, cell_by_point, vertex_by_point, transform)
    _check_visibility(grid, header, lines[_MODE_LINE])
    return grid


def _check_visibility(grid: Grid, header: list[str], mode_line: str) -> None:
    """Refuse a board whose cells are not drawn, or lie outside the canvas of a solve link.

    `mode_line` is an object in an edit link, and starts with the grid style in a solve link.
    An edit link opens with controls that move the canvas.
    """
    mode, _ = json.JSONDecoder().raw_decode(mode_line)
    is_solve_link = isinstance(mode, list)
    line_style, dot_style, _ = mode if is_solve_link else mode["grid"]
    if (line_style, dot_style) == (_NO_GRID_LINES, _NO_VERTEX_DOTS):
        raise InputError("the Penpa+ board has neither grid lines nor dots to show its cells")
    if not is_solve_link:
        return
    cell_size, canvas_width, canvas_height = (float(header[index]) for index in _CANVAS_FIELDS)
    centre_x, centre_y = _get_coordinates(grid, int(header[_CENTRE_POINT_FIELD]))
    for point in min(grid.cell_by_point), max(grid.cell_by_point):
        x, y = _get_coordinates(grid, point)
        x, y = grid.transform.map_vector(x - centre_x, y - centre_y)
        if 2 * abs(x) * cell_size >= canvas_width or 2 * abs(y) * cell_size >= canvas_height:
            raise InputError("the Penpa+ canvas is cropped, so that some cells are not visible")


def _get_coordinates(grid: Grid, point: int) -> tuple[float, float]:
    """Return a point's x and y in cells. Later blocks have four points inside each cell."""
    block, index = divmod(point, grid.block_size)
    if block >= len(_POINT_OFFSETS):
        block, index = 0, point // 4 % grid.block_size
    (y, x), (x_offset, y_offset) = divmod(index, grid.stride), _POINT_OFFSETS[block]
    return x + x_offset, y + y_offset
