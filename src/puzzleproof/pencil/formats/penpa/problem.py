"""Read the walls and clues of a Penpa+ problem layer, and refuse objects that may be rules."""

from collections.abc import Container, Mapping

from puzzleproof.constraints.graph import get_cell_graph
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value, parse_whole_number
from puzzleproof.pencil.formats.penpa.cells import read_cells
from puzzleproof.pencil.formats.penpa.clues import read_clues
from puzzleproof.pencil.formats.penpa.grid import Grid, parse_point_index
from puzzleproof.pencil.formats.penpa.layers import Layer, get_number_text
from puzzleproof.pencil.model.board import make_boundary_walls
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle

STAR_STYLES = (1, 2, 3)

_OBJECT_TYPES = ("surface", "number", "numberS", "symbol", "lineE")
_OBJECT_DESCRIPTIONS = frozendict(
    line="lines between cells",
    wall="lines inside cells",
    deletelineE="deleted grid edges",
    thermo="thermometers",
    nobulbthermo="thermometers",
    cage="cages",
    killercages="cages",
)
_WALL_STYLES = (2, 21)
_FRAME_STYLE = 2
_BLACK_TEXT_STYLE = 1


def read_problem(layer: Layer, grid: Grid, genre: Genre, version: list[int]) -> Puzzle:
    """Return the puzzle that `layer` draws, and refuse any object that `genre` does not have."""
    parameter = _pop_parameter(layer, grid, genre.parameter) if genre.parameter else None
    for object_type in layer:
        is_given_line = object_type == "lineE" and genre.marks.lines == "corners"
        if object_type not in _OBJECT_TYPES or is_given_line:
            description = _OBJECT_DESCRIPTIONS.get(
                object_type, f"{format_value(object_type)} objects"
            )
            raise InputError(f"the problem layer has {description}, which may be an extra rule")
    clues = read_clues(read_cells(layer, grid, version), genre)
    # The outline of a clue cell that no line can enter adds no constraint, so it is ignored.
    has_blocking_clues = genre.clues is not None and (
        genre.clues.kind == "arrows" or genre.clues.look == "block"
    )
    walls = _read_walls(layer, grid, clues if has_blocking_clues and not genre.has_rooms else ())
    room_walls = walls if genre.has_rooms else make_boundary_walls(grid.width, grid.height)
    puzzle = Puzzle.from_walls(grid.width, *room_walls, clues, genre.name, parameter)
    if walls != puzzle.drawn_walls:
        if genre.boxes:
            raise InputError(f"the drawing's boxes are missing, or differ from {genre.title}'s")
        raise InputError(f"the drawing has walls that {genre.title} does not have")
    return puzzle


def _pop_parameter(layer: Layer, grid: Grid, name: str) -> int:
    """Return the genre's parameter `name`, which is a number outside the board.

    The number, and the star beside a number of stars, are removed from `layer`.
    """
    numbers, symbols = layer.get("number", {}), layer.get("symbol", {})
    outside_keys = [key for key in numbers if parse_point_index(key) not in grid.cell_by_point]
    if len(outside_keys) != 1:
        raise InputError(f"the drawing needs the number of {name}, once, outside the board")
    if int(outside_keys[0]) >= grid.block_size:
        raise InputError(
            f"the number of {name} is on an edge or vertex (point {outside_keys[0]}), "
            "not in a cell outside the board"
        )
    value, style, *_ = numbers.pop(outside_keys[0])
    if style != _BLACK_TEXT_STYLE:
        raise InputError(
            f"the number of {name} has colour style {format_value(style)}, not plain black"
        )
    text, number_point = get_number_text(value), int(outside_keys[0])
    if name == "stars" and not text.endswith(("★", "☆")):
        neighbours = (number_point + offset for offset in (1, -1, grid.stride, -grid.stride))
        for key in (str(point) for point in neighbours if point not in grid.cell_by_point):
            if key in symbols and symbols[key][1] == "star" and symbols[key][0] in STAR_STYLES:
                del symbols[key]
                break
        else:
            raise InputError(
                f"the number {format_value(text)} outside the board has no star beside it"
            )
    return parse_whole_number(text.rstrip("★☆ "), f"the number of {name}")


def _read_walls(layer: Layer, grid: Grid, outlined_cells: Container[int]) -> tuple[bytes, bytes]:
    """Return the walls to the right and below, without those beside `outlined_cells`."""
    right, below = map(bytearray, make_boundary_walls(grid.width, grid.height))
    styles = set()
    outline_styles: dict[tuple[int, int], int] = {}
    for key, style in layer.get("lineE", {}).items():
        if "," not in key:
            raise InputError("the problem layer has cross marks, which may be an extra rule")
        start, end = sorted(grid.get_vertex_index(int(point)) for point in key.split(","))
        y, x = divmod(start, grid.width + 1)
        end_coordinates = divmod(end, grid.width + 1)
        is_horizontal = end_coordinates == (y, x + 1)
        if not is_horizontal and end_coordinates != (y + 1, x):
            raise InputError(
                f"the drawing has a slanted or long line, {format_value(key)}, "
                "which may be an extra rule"
            )
        if style not in _WALL_STYLES:
            raise InputError(
                f"an edge has line style {format_value(style)}, which may be an extra rule"
            )
        cell = y * grid.width + x  # The cell below or to the right of the edge.
        if is_horizontal:
            walls, neighbour, is_interior = below, cell - grid.width, 0 < y < grid.height
        else:
            walls, neighbour, is_interior = right, cell - 1, 0 < x < grid.width
        if not is_interior:
            continue
        if cell in outlined_cells or neighbour in outlined_cells:
            outline_styles[neighbour, cell] = style
        else:
            walls[neighbour] = 1
            styles.add(style)
    if len(styles) > 1:
        raise InputError("the walls have two line widths, which may be an extra rule")
    if outline_styles:
        _check_outlines(outline_styles, grid, outlined_cells)
    return bytes(right), bytes(below)


def _check_outlines(
    style_by_cell_pair: Mapping[tuple[int, int], int], grid: Grid, clue_cells: Container[int]
) -> None:
    """Refuse the edges in `style_by_cell_pair` unless they outline all of `clue_cells` alike.

    The edges between two clue cells are all drawn or all omitted, as Penpa+'s importer omits them.
    """
    cell_pairs = get_cell_graph(grid.width, grid.height).edges
    outer_edges = {(a, b) for a, b in cell_pairs if (a in clue_cells) != (b in clue_cells)}
    all_edges = {(a, b) for a, b in cell_pairs if a in clue_cells or b in clue_cells}
    if set(style_by_cell_pair) not in (outer_edges, all_edges):
        raise InputError(
            "the bold edges beside clues do not outline every clue, which may be an extra rule"
        )
    if set(style_by_cell_pair.values()) != {_FRAME_STYLE}:
        raise InputError(
            "an edge beside a clue is thicker than the board's frame, which may be an extra rule"
        )
