"""Read a path grid from rows of `.` with `*` or `#`, a 0/1 matrix, or a list of blocked cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise, repeat, takewhile
from textwrap import dedent
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value, pluralize
from puzzleproof.io.delimited import (
    CODE_FENCE,
    SEPARATORS,
    check_spreadsheet_errors,
    split_cells,
)
from puzzleproof.paths.grid import Grid, Point

_SYMBOL_ROW = re.compile(r"[.*#\s]+")
_BINARY_ROW = re.compile(r"[01]+|[01](?:\s+[01])*")
_FLOAT_BIT = re.compile(r"([01])[.,]0+")
_SIZE = re.compile(r"(\d{1,9})(?:\s*[\sx×,]\s*(\d{1,9}))?", re.IGNORECASE)
_NUMBERS = re.compile(r"\d{1,9}(?:[\s,]+\d{1,9})*")
_WORD = re.compile(r"[^\W\d]{3}|[^\x00-\x7f]{2}")
# Since `#` is also a cell, it starts a comment only where it stands apart and a word follows.
# Each branch opens with its symbol, so that the search can skip along a row of cells.
# A word that starts with `#` and is followed by a separator and a cell is a bad cell of a row.
_COMMENT = re.compile(
    r"(?:/(?<!\S/)/|#(?<!\S#)(?=\s*[^\W\d]{2}|\s+[^\s.*#]+\s+[^\W\d]{2})"
    r"(?![^\s,;]+[\t,;] ?(?:#|[01.*](?:[\s,;]|$)))).*"
)
_CLEAN_ROW = re.compile(r"[01.*#]++|[01.*#](?: [01.*#])++|[01]([\t,;])[01](?:\1[01])*+")
_SEPARATORS_TO_SPACES = str.maketrans(SEPARATORS, " " * len(SEPARATORS))
_BLANK = re.compile(r'[\s,;"]*')
_NESTED_ROW = re.compile(r"(?m)^[ \t]*(\w+\s*=\s*)?\[[\s\[]*+[01.*#][\s,\]01.*#]")
_INNER_LIST = re.compile(r"\[([^\[\]]*)\]")


class _Line(NamedTuple):
    number: int
    text: str


def read_path_grid(text: str, is_one_grid: bool = False) -> Grid:
    r"""Return the grid in `text`, or raise `InputError`.

    A blank line between rows may start a second grid, so it is an error unless `is_one_grid`.

    >>> read_path_grid("2\n.*\n..")
    Grid(width=2, height=2, blocked=frozenset({(1, 0)}))
    """
    is_nested = bool(_NESTED_ROW.search(text))
    all_lines = [
        _Line(number, _normalize_line(line, number, is_nested))
        for number, line in enumerate(dedent(text).split("\n"), 1)
    ]
    lines = [line for line in all_lines if line.text]
    titles = list(takewhile(lambda line: _is_title(line.text), lines))
    lines = lines[len(titles) :]
    if not lines:
        raise InputError("there is no grid of '.' with '*' or '#', or of 0 with 1")
    if _is_cell_list(lines):
        return _parse_cell_list(lines)
    size_line, lines = _split_size(lines)
    grid = _parse_matrix(_split_nested_rows(lines) if is_nested else lines)
    if size_line:
        if not _is_matching_size(size_line.text, grid.width, grid.height):
            raise InputError(
                f"the size line does not fit the {grid.width}x{grid.height} grid below",
                size_line.number,
            )
        return grid
    for title in titles:
        _check_title(title, grid.width, "01" if _BINARY_ROW.match(lines[0].text) else ".*#")
    if not is_one_grid:
        _check_rows_are_consecutive(text, lines)
    return grid


def _check_rows_are_consecutive(text: str, rows: list[_Line]) -> None:
    blank_numbers = {
        number for number, line in enumerate(text.split("\n"), 1) if _BLANK.fullmatch(line)
    }
    for above, below in pairwise(rows):
        if blank_numbers.intersection(range(above.number, below.number)):
            raise InputError(
                "a blank line separates this row from those above; give one grid, with no gap",
                below.number,
            )


def _normalize_line(line: str, number: int, is_nested: bool) -> str:
    """Remove the line's comment, and separate the cells of a delimited row with spaces."""
    if not is_nested and _CLEAN_ROW.fullmatch(line):  # Large grids skip the general path.
        return line.translate(_SEPARATORS_TO_SPACES)
    check_spreadsheet_errors(line, number)
    line = _COMMENT.sub("", line)
    if CODE_FENCE.fullmatch(line) or (_BLANK.fullmatch(line) and not is_nested):
        return ""
    return line.strip() if is_nested or _WORD.search(line) else _join_cells(line, number)


def _join_cells(line: str, number: int) -> str:
    """Join a row's cells with spaces. An empty cell is an error, except at the end of the row."""
    # A comma may be a decimal mark in a row that has another separator.
    separator = min(SEPARATORS, key=lambda symbol: (symbol not in line.strip(), symbol == ","))
    if separator not in line.strip():
        return line.strip().strip('"')
    cells = split_cells(line.rstrip(SEPARATORS + " "), separator)
    if "" in cells:
        raise InputError(
            f"cell {cells.index('') + 1} of this row is empty; "
            "write 0 or '.' for an open cell, and 1 or '#' for a blocked one",
            number,
        )
    if separator != "\t":
        for cell in cells:
            if len(cell) > 1 and (_SYMBOL_ROW.fullmatch(cell) or " " in cell):
                raise InputError(
                    f"{format_value(cell)} is not one cell; write each row on a line of its own",
                    number,
                )
    return " ".join(cell if len(cell) == 1 else _FLOAT_BIT.sub(r"\1", cell) for cell in cells)


def _is_title(text: str) -> bool:
    return bool(_WORD.search(text)) and not re.match(r"(\w+\s*=\s*)?\[\s*([\[01]|$)", text)


def _check_title(title: _Line, width: int, symbols: str) -> None:
    """Raise `InputError` if `title` may be a row with other symbols, or with words beside it."""
    has_row_width = len("".join(title.text.split())) == width
    min_symbol_count = max(width - 2, 2 if width > 1 else 1)
    if has_row_width or sum(map(title.text.count, symbols)) >= min_symbol_count:
        raise _make_row_error(title)


def _parse_row(text: str) -> str | None:
    """Return one character for each cell of the row `text`, or None if it is not a row."""
    is_row = _SYMBOL_ROW.fullmatch(text) or _BINARY_ROW.fullmatch(text)
    return "".join(text.split()) if is_row else None


def _is_matching_size(size: str, width: int, height: int) -> bool:
    sides = [int(side) for side in re.findall(r"\d+", size)]
    return sorted([sides[0], sides[-1]]) == sorted([width, height])


def _split_size(lines: list[_Line]) -> tuple[_Line | None, list[_Line]]:
    """Return the size line, if any, and the other lines. `1 0` may be a row of a 0/1 matrix."""
    first, *rest = lines
    if not rest or not _SIZE.fullmatch(first.text):
        return None, lines
    cells, next_cells = _parse_row(first.text), _parse_row(rest[0].text)
    if cells and next_cells and next_cells.isdigit():
        is_size = _is_matching_size(first.text, len(next_cells), len(rest))
        if is_size and len(cells) == len(next_cells):
            raise InputError("this may be a size or a row; draw with '.' and '*'", first.number)
        if not is_size:
            return None, lines
    return first, rest


def _split_nested_rows(lines: list[_Line]) -> list[_Line]:
    """Return the rows of `[[0, 1], [0, 0]]`, with any line breaks, or of one list on each line."""
    text = "\n".join(line.text for line in lines)
    structure = "".join(_INNER_LIST.sub("@", text).split())
    if "@" in text or not re.fullmatch(r"(\w+=)?\[(@,?)+\];?|(@,?)+", structure):
        raise InputError("this is not one whole list of rows, as [[0, 1], [0, 0]]", lines[0].number)
    rows, line_index, offset = [], 0, 0
    for match in _INNER_LIST.finditer(text):
        line_index += text.count("\n", offset, match.start())
        offset, number = match.start(), lines[line_index].number
        rows.append(_Line(number, _join_cells(match[1].replace("\n", " "), number)))
    return rows


def _parse_matrix(lines: list[_Line]) -> Grid:
    rows: list[str] = []
    for line in lines:
        if not (cells := _parse_row(line.text)):
            raise _make_row_error(line)
        if rows and cells.isdigit() != rows[0].isdigit():
            raise InputError("only one of this row and the first is of 0 and 1", line.number)
        rows.append(cells)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != width:
            raise InputError(
                f"this row has {pluralize(len(row), 'cell')}, and others have {width}", line.number
            )
    blocked_by_row = (_iter_blocked_cells(row, y) for y, row in enumerate(rows))
    return Grid.of(width, len(rows), chain.from_iterable(blocked_by_row))


def _iter_blocked_cells(row: str, y: int) -> Iterator[Point]:
    """Yield the blocked cells of `row`, without running Python code for each cell."""
    # Each blocked cell ends a run of open cells, so the runs' lengths add up to its column.
    runs = row.replace("#", "*").replace("1", "*").replace("*", "* ").split(" ")[:-1]
    columns = accumulate(map(len, runs), initial=-1)
    next(columns)
    return zip(columns, repeat(y))


def _make_row_error(line: _Line) -> InputError:
    invalid_characters = re.sub(
        r"[01\s,;]" if _BINARY_ROW.match(line.text) else r"[.*#\s]", "", line.text
    )
    return InputError(
        f"{format_value(invalid_characters[:1] or line.text)} is not a cell; use '.' for open and "
        "'*' or '#' for blocked, or else 0 and 1, and start a comment with '# '",
        line.number,
    )


def _parse_numbers(line: _Line) -> list[int]:
    has_only_numbers = _NUMBERS.fullmatch(line.text)
    return [int(number) for number in re.findall(r"\d+", line.text)] if has_only_numbers else []


def _is_cell_list(lines: list[_Line]) -> bool:
    """Return whether the first line is `H W N`, and not the first row of a matrix."""
    header = _parse_numbers(lines[0])
    if header == [1, 1, 0] and len(lines) == 1:
        raise InputError("this may be 'H W N' or a row; draw with '.' and '*'", lines[0].number)
    return len(header) == 3 and max(header) > 1


def _parse_cell_list(lines: list[_Line]) -> Grid:
    """Parse the contest format: `H W N`, then N lines of `row column`, counted from 1."""
    height, width, count = _parse_numbers(lines[0])
    blocked = []
    for line in lines[1:]:
        cell = _parse_numbers(line)
        if len(cell) != 2 or not (1 <= cell[0] <= height and 1 <= cell[1] <= width):
            raise InputError(
                f"after 'H W N', {format_value(line.text)} must be a row from 1 to {height} "
                f"and a column from 1 to {width}",
                line.number,
            )
        blocked.append((cell[1] - 1, cell[0] - 1))
    if len(blocked) != count:
        raise InputError(
            f"'H W N' announces {pluralize(count, 'blocked cell')}, "
            f"and the list has {len(blocked):,}",
            lines[0].number,
        )
    return Grid.of(width, height, blocked)
