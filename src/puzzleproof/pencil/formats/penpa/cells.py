"""Read what each cell of a Penpa+ problem layer displays, independently of the genre."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.pencil.formats.penpa.grid import Grid, parse_point_index
from puzzleproof.pencil.formats.penpa.layers import Layer, get_number_text
from puzzleproof.pencil.model.clues import ARROW_SYMBOLS, BLACK_CIRCLE, WHITE_CIRCLE

CIRCLE_SHAPES = ("circle_L", "circle_M", "circle_S")
CIRCLE_BY_STYLE = frozendict({1: WHITE_CIRCLE, 8: WHITE_CIRCLE, 2: BLACK_CIRCLE})
DARK_GREY, LIGHT_GREY, BLACK, GREY = DARK_COLOURS = (1, 3, 4, 8)
# A number's submode determines its size and layout. "1" is the normal size, and "10" is large.
ARROW_SUBMODE, CORNER_SUBMODE, LIST_SUBMODE, CANDIDATES_SUBMODE = "2", "3", "4", "7"
SMALL_SUBMODES = ("5", "6")
SINGLE_NUMBER_SUBMODES = ("1", *SMALL_SUBMODES, "10")

_SUBMODES = (
    *SINGLE_NUMBER_SUBMODES,
    ARROW_SUBMODE,
    CORNER_SUBMODE,
    LIST_SUBMODE,
    CANDIDATES_SUBMODE,
)
_BLACK_TEXT_STYLES, _WHITE_TEXT_STYLES, _OPAQUE_STYLE = (1, 5, 6), (4, 7), 5
_CIRCLE_BY_NUMBER_STYLE = frozendict({6: WHITE_CIRCLE, 7: BLACK_CIRCLE})
# The other submodes have the normal text size, and a disc that coincides with `circle_L`.
_TEXT_SIZE_BY_SUBMODE = frozendict(
    {CORNER_SUBMODE: "corner", "5": "small", "6": "medium", "10": "large"}
)
_DISC_SIZE_BY_SUBMODE = frozendict({"5": "small disc", "6": "medium disc", "10": "circle_M"})
_ROTATIONS = ("UR", "U", "UL", "L", "DL", "D", "DR")
_SYMBOL_LAYERS = (1, 2)
# Directions count clockwise from 0 for up.
_DIRECTION_BY_SUFFIX = frozendict({"_0": 0, "_1": 3, "_2": 1, "_3": 2})
_EDGE_ARROW_DIRECTIONS = (1, 2, 3, 0, 3, 0, 1, 2)
_FIRST_VERSION_WITH_REFLECTED_EDGE_ARROWS = [3, 0, 5]
_NUMBER_TEXT = re.compile("[↑→↓←]?[0-9?]*[↑→↓←]?")


@dataclass(frozen=True)
class Number:
    """A Penpa+ number object. `text` is empty if the object holds a space."""

    text: str
    style: int
    submode: str

    @property
    def size(self) -> str:
        """The name of the displayed text size."""
        return _TEXT_SIZE_BY_SUBMODE.get(self.submode, "normal")

    @property
    def is_white(self) -> bool:
        """Whether the text is white and not black."""
        return self.style in _WHITE_TEXT_STYLES


@dataclass
class CellContent:
    """The objects in one cell.

    `shading` is a surface colour or 0, and `arrow` is one of `ARROW_SYMBOLS` or empty.
    `circle_shape` is set only by a symbol, and `circle_size` also by a number's disc.
    """

    shading: int = 0
    circle: str | None = None
    circle_shape: str | None = None
    circle_size: str | None = None
    arrow: str = ""
    numbers: list[Number] = field(default_factory=list)

    def set_circle(self, circle: str, size: str) -> None:
        """Record a circle, which is a symbol or part of a number's style."""
        if self.circle not in (None, circle):
            raise InputError("one cell has both a black and a white circle")
        if self.circle_size not in (None, size):
            raise InputError("one cell has circles of two sizes, which may be an extra rule")
        self.circle, self.circle_size = circle, size

    def set_arrow(self, direction: int, grid: Grid) -> None:
        """Record an arrow whose stored direction is `direction`."""
        if self.arrow:
            raise InputError("one cell has several arrows, which may be an extra rule")
        self.arrow = ARROW_SYMBOLS[grid.transform.map_direction(direction)]


def read_cells(layer: Layer, grid: Grid, version: list[int]) -> dict[int, CellContent]:
    """Return the content of each cell that has any, by its index on the displayed board."""
    cells: dict[int, CellContent] = defaultdict(CellContent)
    for key, colour in layer.get("surface", {}).items():
        if colour not in DARK_COLOURS:
            raise InputError(
                f"the problem layer has coloured shading (colour {format_value(colour)}), "
                "which may be an extra rule"
            )
        cells[grid.get_cell_index(int(key))].shading = colour
    for key, entry in layer.get("symbol", {}).items():
        _add_symbol(cells[grid.get_cell_index(parse_point_index(key))], entry, grid, version)
    for key, entry in layer.get("number", {}).items():
        _add_number(cells[grid.get_cell_index(parse_point_index(key))], entry, grid)
    for key, (value, style, *rotation) in layer.get("numberS", {}).items():
        # After the first four blocks of points, each cell has four corner points.
        cell = grid.get_cell_index(int(key) // 4 - grid.block_size)
        _add_number(cells[cell], [value, style, CORNER_SUBMODE, *rotation], grid)
    return dict(cells)


def _add_symbol(content: CellContent, entry: list[Any], grid: Grid, version: list[int]) -> None:
    style, shape, symbol_layer = entry
    if symbol_layer not in _SYMBOL_LAYERS:
        raise InputError(f"the symbol {format_value(shape)} is on a layer that is not displayed")
    if shape in CIRCLE_SHAPES and style in CIRCLE_BY_STYLE:
        content.set_circle(CIRCLE_BY_STYLE[style], shape)
        content.circle_shape = shape
    elif shape == "arrow_fouredge_B":
        is_reflected = grid.transform.x_sign != grid.transform.y_sign
        if is_reflected and version < _FIRST_VERSION_WITH_REFLECTED_EDGE_ARROWS:
            raise InputError("Penpa+ before 3.0.5 misdraws edge arrows on a reflected board")
        for direction, flag in zip(_EDGE_ARROW_DIRECTIONS, style, strict=True):
            if flag == 1:
                content.set_arrow(direction, grid)
    else:
        raise InputError(
            f"the symbol {format_value(shape)} of style {format_value(style)} may be an extra rule"
        )


def _add_number(content: CellContent, entry: list[Any], grid: Grid) -> None:
    """Add a number to `content`, which must already hold the cell's shading and symbol."""
    value, style, submode, *rotation = entry
    text = get_number_text(value)
    if submode not in _SUBMODES:
        raise InputError(
            f"the text {format_value(text)} has submode {format_value(submode)}, not a number's"
        )
    if text and any(direction in _ROTATIONS for direction in rotation):
        raise InputError(f"the number {format_value(text)} is rotated, which may be an extra rule")
    if submode == ARROW_SUBMODE and text[-2:] in _DIRECTION_BY_SUFFIX:
        content.set_arrow(_DIRECTION_BY_SUFFIX[text[-2:]], grid)
        text = text[:-2].strip()
    if not _NUMBER_TEXT.fullmatch(text):
        raise InputError(f"the clue {format_value(text)} is not a number or '?'")
    if style not in (*_BLACK_TEXT_STYLES, *_WHITE_TEXT_STYLES):
        raise InputError(
            f"the number {format_value(text)} has colour style {format_value(style)}, "
            "which may be an extra rule"
        )
    if style == _OPAQUE_STYLE and (content.shading or content.circle):
        raise InputError("a number's white background covers a symbol or shading")
    if style in _CIRCLE_BY_NUMBER_STYLE:
        if submode == CORNER_SUBMODE:
            raise InputError("a cell has a circle in a corner, which may be an extra rule")
        disc_size = _DISC_SIZE_BY_SUBMODE.get(submode, "circle_L")
        content.set_circle(_CIRCLE_BY_NUMBER_STYLE[style], disc_size)
    if (text or content.arrow) and not _is_legible(content, style):
        colour = "white" if style in _WHITE_TEXT_STYLES else "black"
        raise InputError(
            f"the number {format_value(text)} is {colour} on {colour}, so it is not visible"
        )
    content.numbers.append(Number(text, style, submode))


def _is_legible(content: CellContent, style: int) -> bool:
    """Return whether text of `style` contrasts with its background. On `GREY`, any text does."""
    is_white = style in _WHITE_TEXT_STYLES
    if content.circle:
        return is_white == (content.circle == BLACK_CIRCLE)
    return content.shading == GREY or is_white == (content.shading in (DARK_GREY, BLACK))
