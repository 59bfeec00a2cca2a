"""Read the marks of a Penpa+ answer layer, and the answer that a solve link checks, as literals."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import escape_unprintable, format_value
from puzzleproof.pencil.formats.marks import get_printed_literals
from puzzleproof.pencil.formats.penpa.cells import (
    CANDIDATES_SUBMODE,
    CIRCLE_BY_STYLE,
    CIRCLE_SHAPES,
    DARK_COLOURS,
    DARK_GREY,
    SINGLE_NUMBER_SUBMODES,
)
from puzzleproof.pencil.formats.penpa.grid import Grid, parse_point_index
from puzzleproof.pencil.formats.penpa.layers import Layer, get_number_text
from puzzleproof.pencil.formats.penpa.problem import STAR_STYLES
from puzzleproof.pencil.model.clues import BLACK_CIRCLE
from puzzleproof.pencil.puzzle import Puzzle

_GREEN_SURFACE, _BLACK_SYMBOL_STYLE, _GREEN_LINE_STYLE = 2, 2, 3
# A checked line ends with 1 for a single line, or in an exact check with its line style.
_SINGLE_LINE_CODES, _SOLID_LINE_STYLES = ("1",), ("2", "3", "5", "8", "9", "21")
_AND_CHECK_OBJECT_TYPES = ("surface", "line", "lineE", "wall", "number", "symbol")
_OBJECT_TYPE_BY_OR_CHECK = frozendict(
    surface="surface",
    square="surface",
    loopline="line",
    loopedge="lineE",
    number="number",
    circle="symbol",
    star="symbol",
    akari="symbol",
)
_EXACT_SETTING_BY_OBJECT_TYPE = frozendict(line="sol_loopline_exact", lineE="sol_loopedge_exact")
# The keys are the values of `Marks.lines`.
_OBJECT_TYPE_BY_LINE_KIND = frozendict(centres="line", corners="lineE", borders="lineE")
# For each value of `Marks.shading`, whether a symbol code sets the cell's variable. An OR list
# stores no codes, so the name of its check replaces them.
_CHECKED_SYMBOL_VALUES = frozendict(
    star={"1E": True, "star": True},
    lamp={"3H": True, "akari": True, "1A": True, "2A": True, "circle": True},
    circle={"1A": False, "2A": True},
)
# For each value of `Marks.shading`, the styles in which a symbol shape sets the cell's variable.
_DRAWN_SYMBOL_STYLES: Mapping[str, Mapping[str, tuple[int, ...]]] = frozendict(
    star={"star": STAR_STYLES},
    lamp={"sun_moon": (3,), "circle_M": (1, 2)},
    shade=dict.fromkeys(("square_LL", "square_L", "square_M"), (_BLACK_SYMBOL_STYLE,)),
)


class _CheckedList(NamedTuple):
    """The checked items of one object type. With `is_exact`, the check also compares styles."""

    object_type: str
    items: list[Any]
    is_exact: bool


def _list_answer_object_types(layout: VariableLayout) -> list[str]:
    """Return the Penpa+ object types in which an answer for `layout` is drawn."""
    marks, object_types = layout.marks, []
    if marks.shading in ("shade", "circle"):
        object_types.append("surface")
    if marks.shading not in (None, "shade"):
        object_types.append("symbol")
    if marks.digits:
        object_types.append("number")
    if marks.lines:
        object_types.append(_OBJECT_TYPE_BY_LINE_KIND[marks.lines])
    return object_types


def _is_shaded(surface: Any) -> bool:
    """Return whether `surface`, a colour or a list of colours, means shaded and not white."""
    colours = set(map(int, surface if isinstance(surface, list) else [surface]))
    if colours.isdisjoint([*DARK_COLOURS, _GREEN_SURFACE]):
        raise InputError(
            f"the answer has the colour {format_value(surface)}, "
            "which is not grey, black or green (for white)"
        )
    return not colours.isdisjoint(DARK_COLOURS)


def _get_cell_literals(
    grid: Grid, layout: VariableLayout, is_marked_by_point: Mapping[int, bool]
) -> set[int]:
    """Return a literal for each cell. A white mark outside the board is ignored."""
    literals = set()
    for point, is_marked in is_marked_by_point.items():
        if point in grid.cell_by_point:
            cell = grid.cell_by_point[point]
            literals.add(layout.shaded[cell] if is_marked else layout.white[cell])
        elif is_marked:
            raise InputError(f"the answer has a shaded cell outside the board, at point {point}")
    return literals


def _get_line_literals(grid: Grid, layout: VariableLayout, keys: Iterable[str]) -> set[int]:
    """Return the variable of each line in `keys`, which start with the line's two point indices."""
    get_position = grid.get_vertex_index if layout.is_on_corners else grid.get_cell_index
    literals = set()
    for key in keys:
        start, end = (get_position(int(point)) for point in key.split(",")[:2])
        # `lines_at` has 0 for a direction in which no line leaves the position.
        shared_lines = (set(layout.lines_at[start]) & set(layout.lines_at[end])) - {0}
        if len(shared_lines) != 1:
            raise InputError(f"the answer has a slanted or long line, {format_value(key)}")
        literals |= shared_lines
    return literals


def _get_digit_literal(grid: Grid, layout: VariableLayout, key: str, value: object) -> int:
    text = str(value).strip()
    if text not in map(str, range(1, layout.width + 1)):
        raise InputError(
            f"the answer has {format_value(value)}, which is not one of the board's digits"
        )
    return layout.digits[grid.get_cell_index(parse_point_index(key))][int(text) - 1]


def _read_drawn_cells(layer: Layer, layout: VariableLayout) -> dict[int, bool]:
    """Return, by point index, whether the shading or symbol there sets the cell's variable."""
    surfaces = layer.get("surface", {}) if "surface" in _list_answer_object_types(layout) else {}
    is_marked_by_point = {int(key): _is_shaded(surface) for key, surface in surfaces.items()}
    styles_by_shape = _DRAWN_SYMBOL_STYLES.get(layout.marks.shading or "", {})
    for key, (style, shape, *_) in layer.get("symbol", {}).items():
        if layout.marks.shading == "circle" and shape in CIRCLE_SHAPES and style in CIRCLE_BY_STYLE:
            is_marked_by_point[parse_point_index(key)] = CIRCLE_BY_STYLE[style] == BLACK_CIRCLE
        elif style in styles_by_shape.get(shape, ()):
            is_marked_by_point[parse_point_index(key)] = True
    return is_marked_by_point


def read_drawn_literals(layer: Layer, grid: Grid, layout: VariableLayout) -> set[int]:
    """Return the literals of the genre's marks in the answer `layer`.

    Beside those marks, other objects are a player's pencil marks, and are ignored.
    """
    literals: set[int] = set()
    if layout.shaded:
        literals |= _get_cell_literals(grid, layout, _read_drawn_cells(layer, layout))
    if layout.marks.lines:
        lines = layer.get(_OBJECT_TYPE_BY_LINE_KIND[layout.marks.lines], {})
        green_keys = (key for key in lines if lines[key] == _GREEN_LINE_STYLE)
        literals |= _get_line_literals(grid, layout, green_keys)
    if layout.digits:
        for key, (value, _, submode, *_) in layer.get("number", {}).items():
            text = get_number_text(value)
            is_single_candidate = submode == CANDIDATES_SUBMODE and len(text) == 1
            if is_single_candidate or (submode in SINGLE_NUMBER_SUBMODES and text):
                literals.add(_get_digit_literal(grid, layout, key, text))
    if not any(literal > 0 for literal in literals):
        _check_no_unread_answer(layer, layout)
    return literals


def _check_no_unread_answer(layer: Layer, layout: VariableLayout) -> None:
    """Refuse objects that may be the answer, in a `layer` from which no positive mark was read."""
    answer_types = _list_answer_object_types(layout)
    for object_type, objects in layer.items():
        # Only shading and circles can be white marks, and all of a type's objects must be read.
        is_cell_mark_type = object_type in answer_types and object_type in ("surface", "symbol")
        read_marks = _read_drawn_cells({object_type: objects}, layout) if is_cell_mark_type else {}
        if len(read_marks) < len(objects):
            expected = " or ".join(f"{answer_type}s" for answer_type in answer_types)
            raise InputError(
                f"the answer is drawn in {escape_unprintable(object_type)}s that are not read; "
                f"use {expected}"
            )


def read_checked_literals(
    answer_json: str,
    or_checks: Mapping[str, bool] | None,
    and_checks: Mapping[str, bool],
    grid: Grid,
    puzzle: Puzzle,
) -> set[int]:
    """Return the literals of a solve link's checked answer, for each type of mark that it lists.

    `answer_json` has a list for each object type, which `and_checks` configures. If the link
    accepts any one of several drawings, it has instead a list for each enabled one of `or_checks`.
    """
    lists, layout = json.loads(answer_json), puzzle.variable_layout
    if or_checks is None:
        checked_lists = _iter_and_lists(lists, and_checks)
    else:
        checked_lists = _iter_or_lists(lists, or_checks, grid, layout)
    supported_types = _list_answer_object_types(layout)
    if layout.shaded:  # Shading can stand for any mark in a cell, such as a star.
        supported_types.append("surface")
    literals: set[int] = set()
    for checked_list in checked_lists:
        if not checked_list.items:
            continue
        is_supported = checked_list.object_type in supported_types
        listed = _read_checked_list(checked_list, grid, layout) if is_supported else set()
        if not any(literal > 0 for literal in listed):
            raise InputError(
                f"the link checks an answer that is not shading or marks of {puzzle.genre.title}"
            )
        listed |= get_printed_literals(puzzle)
        # A list is exhaustive, so every other variable of its type is false.
        if checked_list.object_type in _OBJECT_TYPE_BY_LINE_KIND.values():
            variables = list(layout.lines)
        else:
            variables = [*layout.shaded, *[*cell_digits for cell_digits in layout.digits]]
        literals |= listed | {-variable for variable in variables if variable not in listed}
    if any(-literal in literals for literal in literals):
        raise InputError("the link accepts two different answers")
    return literals


def _iter_and_lists(lists: list[Any], and_checks: Mapping[str, bool]) -> Iterator[_CheckedList]:
    for object_type, items in zip(_AND_CHECK_OBJECT_TYPES[: len(lists)], lists, strict=True):
        exact_setting = _EXACT_SETTING_BY_OBJECT_TYPE.get(object_type)
        is_exact = exact_setting is not None and and_checks.get(exact_setting, False)
        yield _CheckedList(object_type, items, is_exact)


def _iter_or_lists(
    lists: list[Any], or_checks: Mapping[str, bool], grid: Grid, layout: VariableLayout
) -> Iterator[_CheckedList]:
    enabled_checks = [key.removeprefix("sol_or_") for key in or_checks if or_checks[key]]
    for check, items in zip(enabled_checks, lists, strict=True):
        object_type = _OBJECT_TYPE_BY_OR_CHECK.get(check.removesuffix("_exact"), "unsupported")
        if check == "circle" and layout.marks.shading == "circle":
            for key in items:  # The list has no colours, so only its cells can be validated.
                grid.get_cell_index(parse_point_index(key))
        elif object_type == "symbol":
            yield _CheckedList(object_type, [f"{key},{check}" for key in items], is_exact=False)
        else:
            yield _CheckedList(object_type, items, is_exact=check.endswith("_exact"))


def _read_checked_list(checked_list: _CheckedList, grid: Grid, layout: VariableLayout) -> set[int]:
    """Return the literals that the items of `checked_list` state explicitly."""
    object_type, items, is_exact = checked_list
    if object_type == "surface":
        entries = (item if isinstance(item, list) else [item, DARK_GREY] for item in items)
        # The colours follow the point index, either directly or as one nested list.
        surfaces = {
            int(point): colours if len(colours) > 1 else colours[0] for point, *colours in entries
        }
        is_shaded_by_point = {point: _is_shaded(surface) for point, surface in surfaces.items()}
        return _get_cell_literals(grid, layout, is_shaded_by_point)
    if object_type in _OBJECT_TYPE_BY_LINE_KIND.values():
        codes = {item.split(",")[2] for item in items}
        allowed_codes = _SOLID_LINE_STYLES if is_exact else _SINGLE_LINE_CODES
        if len(codes) > 1 or codes.isdisjoint(allowed_codes):
            raise InputError(
                "the checked answer has double or dashed lines, or several line styles"
            )
        return _get_line_literals(grid, layout, items)
    pairs = [item.split(",") for item in items]
    if object_type == "number":
        return {_get_digit_literal(grid, layout, key, value) for key, value in pairs}
    value_by_code = _CHECKED_SYMBOL_VALUES[layout.marks.shading or ""]
    if unknown_codes := {code for _, code in pairs} - value_by_code.keys():
        raise InputError(
            f"the checked answer has the symbol {format_value(min(unknown_codes))}, "
            f"which is not a {layout.marks.shading}"
        )
    is_marked_by_point = {parse_point_index(key): value_by_code[code] for key, code in pairs}
    return _get_cell_literals(grid, layout, is_marked_by_point)
