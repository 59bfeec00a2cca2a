"""The answer variables of a board, and the conversion between their values and text.

An answer has one symbol for each *position*, in reading order. The positions are the cells, or the
cell corners if lines run along the sides of cells. Variables are numbered from 1, in three blocks:

1. For each cell, "this cell is shaded".
2. For each row of positions, the horizontal lines in that row and then the vertical lines below it.
3. For each cell, one variable for each digit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, combinations, count, product
from operator import neg
from typing import Literal, get_args
from weakref import proxy

from puzzleproof.constraints.graph import Graph, get_cell_graph
from puzzleproof.constraints.types import Assignment, Clauses, Constraint, Count
from puzzleproof.core.caches import cache_by_size
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice

SHADED, WHITE, UNKNOWN = "#", ".", "?"
DIGIT_SYMBOLS = "123456789abcdefghijklmnop"
UP, RIGHT, DOWN, LEFT = range(4)
LINE_SYMBOLS = frozendict(zip(".╴╷┐╶─┌┬╵┘│┤└┴├┼", product((False, True), repeat=4), strict=True))
"""For each symbol, whether it has a line up, right, down and left."""

_SYMBOL_BY_LINES = {lines: symbol for symbol, lines in LINE_SYMBOLS.items()}
_BOOLEANS_TO_SHADING = bytes.maketrans(b"\0\1", (WHITE + SHADED).encode())
_SIDE_NAMES = ("above", "right of", "below", "left of")


def format_cell_name(cell: int, width: int) -> str:
    """Return a name such as `r1c2`, with the row and the column counted from 1."""
    return f"r{cell // width + 1}c{cell % width + 1}"


ShadingStyle = Literal["shade", "lamp", "star", "circle"]
LinePlacement = Literal["centres", "corners", "borders"]


@dataclass(frozen=True)
class Marks:
    """The answer type of a genre. `words` describe a cell with the mark `#`, and one without it."""

    shading: ShadingStyle | None = None
    lines: LinePlacement | None = None
    digits: bool = False
    words: tuple[str, str] = ("shaded", "white")

    def __post_init__(self) -> None:
        """Allow digits alone, shading, lines, or shading with lines through cell centres."""
        if self.shading is not None:
            check_choice("shading", self.shading, get_args(ShadingStyle))
        if self.lines is not None:
            check_choice("lines", self.lines, get_args(LinePlacement))
        has_shading_or_lines = bool(self.shading or self.lines)
        has_shading_and_side_lines = self.shading and self.lines not in (None, "centres")
        if has_shading_or_lines == self.digits or has_shading_and_side_lines:
            raise InputError(
                "these marks cannot be written as one character per position: "
                f"shading={self.shading!r}, lines={self.lines!r}, digits={self.digits!r}"
            )


SHADING = Marks("shade")
LAMPS = Marks("lamp", words=("a lamp", "not a lamp"))
STARS = Marks("star", words=("a star", "not a star"))
CIRCLES = Marks("circle", words=("black", "white"))
DIGITS = Marks(digits=True)
LINES_THROUGH_CELLS = Marks(lines="centres")
LINES_AND_SHADING = Marks("shade", "centres", words=("shaded", "not shaded"))
LINES_ALONG_SIDES = Marks(lines="corners")
BORDERS = Marks(lines="borders")


class VariableLayout:
    """The answer variables for one board size. `get_variable_layout` returns a cached one.

    `lines_at[position]` holds the variables of the lines up, right, down and left, or 0 for none.

    >>> layout = get_variable_layout(LINES_ALONG_SIDES, 1, 1)
    >>> layout.format_answer({1, 2, 3, 4}), layout.describe_literal(-1)
    ('┌┐└┘', 'there is no line above r1c1')
    """

    def __init__(self, marks: Marks, width: int, height: int) -> None:
        self.marks, self.width, self.height = marks, width, height
        self.is_on_corners = marks.lines in ("corners", "borders")
        self.column_count = width + 1 if self.is_on_corners else width
        self.row_count = height + 1 if self.is_on_corners else height
        self.position_count = self.column_count * self.row_count
        cell_count = width * height

        self.shaded = tuple(range(1, cell_count + 1)) if marks.shading else ()
        self.white = tuple(-variable for variable in self.shaded)

        first_line = len(self.shaded) + 1
        line_count = 0
        if marks.lines:
            line_count = 2 * self.position_count - self.column_count - self.row_count
        self.lines = range(first_line, first_line + line_count)
        positions = range(self.position_count)
        self.lines_at = list(map(self._compute_lines_at, positions)) if marks.lines else []

        digit_variable_count = cell_count * width if marks.digits else 0
        first_digits = range(self.lines.stop, self.lines.stop + digit_variable_count, width)
        self.digits = [tuple(range(first, first + width)) for first in first_digits]
        self.variable_count = first_digits.stop - 1

        # A reference cycle would keep an evicted layout alive until a full garbage collection.
        weak_self = proxy(self)
        self._get_symbol_literals = cache(
            lambda position, symbol: tuple(weak_self.iter_symbol_literals(position, symbol))
        )

    def _compute_lines_at(self, position: int) -> tuple[int, int, int, int]:
        column_count = self.column_count
        row, column = divmod(position, column_count)
        lines_per_row = 2 * column_count - 1
        right = self.lines.start + row * lines_per_row + column
        return (
            right - column_count if row else 0,
            right if column < column_count - 1 else 0,
            right + column_count - 1 if row < self.row_count - 1 else 0,
            right - 1 if column else 0,
        )

    def get_line_endpoints(self, line: int) -> tuple[int, int]:
        """Return the two positions that the line variable `line` joins."""
        column_count = self.column_count
        horizontal_count = column_count - 1
        row, index = divmod(line - self.lines.start, horizontal_count + column_count)
        if index < horizontal_count:
            left = row * column_count + index
            return left, left + 1
        top = row * column_count + index - horizontal_count
        return top, top + column_count

    @cached_property
    def sides(self) -> list[tuple[int, int, int, int]]:
        """For lines along cell sides, the lines above, right of, below and left of each cell."""
        lines_at, column_count = self.lines_at, self.column_count
        top_left_corners = (cell + cell // self.width for cell in range(self.width * self.height))
        return [
            (
                lines_at[corner][RIGHT],
                lines_at[corner + 1][DOWN],
                lines_at[corner + column_count][RIGHT],
                lines_at[corner][DOWN],
            )
            for corner in top_left_corners
        ]

    @cached_property
    def cell_graph(self) -> Graph:
        """The graph of the cells, with an edge for each shared side."""
        return get_cell_graph(self.width, self.height)

    @cached_property
    def line_graph(self) -> Graph:
        """The graph of the lines in order, with an edge for each two that share an endpoint."""
        first_line = self.lines.start
        incident_nodes = ([line - first_line for line in lines if line] for lines in self.lines_at)
        return Graph(len(self.lines), (*combinations(nodes, 2) for nodes in incident_nodes))

    @cached_property
    def constraints(self) -> list[Constraint]:
        """The constraints of every answer: one digit in a cell, and no line on a shaded cell."""
        constraints: list[Constraint] = [Count(digits, 1, 1) for digits in self.digits]
        if self.shaded and self.lines:
            pairs = zip(self.white, self.lines_at, strict=True)
            clauses = [(white, -line) for white, lines in pairs for line in lines if line]
            constraints.append(Clauses(clauses))
        return constraints

    @cached_property
    def symbols(self) -> str:
        """The symbols that an answer may contain."""
        if self.marks.digits:
            return DIGIT_SYMBOLS[: self.width]
        unshaded_symbols = "".join(LINE_SYMBOLS) if self.marks.lines else WHITE
        return SHADED + unshaded_symbols if self.shaded else unshaded_symbols

    def format_answer(self, assignment: Assignment) -> str:
        """Return the text of the answer that `assignment` represents."""
        is_true = assignment.__contains__
        if self.marks.digits:
            one_hot_rows = (bytes(map(is_true, digits)) for digits in self.digits)
            return "".join([DIGIT_SYMBOLS[row.index(1)] for row in one_hot_rows])
        shading = bytes(map(is_true, self.shaded)).translate(_BOOLEANS_TO_SHADING).decode()
        if not self.marks.lines:
            return shading
        # Transposing twice evaluates a whole direction in one call to `map`.
        values_by_direction = (map(is_true, lines) for lines in zip(*self.lines_at, strict=True))
        lines = "".join(map(_SYMBOL_BY_LINES.__getitem__, zip(*values_by_direction, strict=True)))
        return "".join(map(_overlay_shading, shading, lines, strict=False)) if shading else lines

    def parse_literals(self, text: str) -> list[int]:
        """Return the literals that the symbols of `text` make true. A `?` gives none."""
        return list(chain.from_iterable(map(self._get_symbol_literals, count(), text)))

    def iter_symbol_literals(self, position: int, symbol: str) -> Iterator[int]:
        """Yield the literals that `symbol` makes true. A line that leaves the board has none."""
        if symbol == UNKNOWN:
            return
        if self.shaded:
            yield self.shaded[position] if symbol == SHADED else self.white[position]
        if self.marks.lines:
            drawn_flags = LINE_SYMBOLS.get(symbol, LINE_SYMBOLS[WHITE])
            lines = zip(self.lines_at[position], drawn_flags, strict=True)
            yield from (line if is_drawn else -line for line, is_drawn in lines if line)
        if self.digits:
            digits = zip(self.digits[position], DIGIT_SYMBOLS, strict=False)
            yield from (variable if digit == symbol else -variable for variable, digit in digits)

    def parse_assignment(self, answer: str) -> set[int]:
        """Return the true literals of a complete `answer`. Both endpoints must draw a true line."""
        if not self.marks.lines and not self.digits:
            return {
                variable if symbol == SHADED else -variable
                for variable, symbol in enumerate(answer, 1)
            }
        literals = set(self.parse_literals(answer))
        undrawn_lines = set(map(neg, literals)).intersection(self.lines)
        return literals - undrawn_lines

    def get_literal_cells(self, literal: int) -> tuple[int, ...]:
        """Return the cells that `literal` refers to. For a side, these are the cells beside it."""
        variable = abs(literal)
        if variable < self.lines.start:
            return (variable - 1,)
        if variable not in self.lines:
            return ((variable - self.lines.stop) // self.width,)
        start, end = self.get_line_endpoints(variable)
        if not self.is_on_corners:
            return start, end
        y, x = divmod(start, self.column_count)
        is_horizontal = end == start + 1
        return tuple(
            row * self.width + column
            for row, column in ((y - 1, x) if is_horizontal else (y, x - 1), (y, x))
            if 0 <= row < self.height and 0 <= column < self.width
        )

    def get_position_cells(self, position: int) -> tuple[int, ...]:
        """Return the cell at `position`, or the cells around it if it is a corner."""
        if not self.is_on_corners:
            return (position,)
        y, x = divmod(position, self.column_count)
        rows = range(max(y - 1, 0), min(y + 1, self.height))
        columns = range(max(x - 1, 0), min(x + 1, self.width))
        return tuple(row * self.width + column for row in rows for column in columns)

    def format_variable_name(self, variable: int) -> str:
        """Return an identifier: `r1c2`, `r1c2_is_5`, or `r1c1_r1c2` for a line."""
        if variable in self.lines:
            endpoints = self.get_line_endpoints(variable)
            return "_".join(format_cell_name(end, self.column_count) for end in endpoints)
        name = format_cell_name(self.get_literal_cells(variable)[0], self.width)
        return f"{name}_is_{self._get_digit(variable)}" if self.digits else name

    def describe_literal(self, literal: int) -> str:
        """Return `literal` as a statement, such as "r1c2 is shaded"."""
        variable, cells = abs(literal), self.get_literal_cells(literal)
        names = [format_cell_name(cell, self.width) for cell in cells]
        if variable < self.lines.start:
            marked, unmarked = self.marks.words
            return f"{names[0]} is {unmarked if literal < 0 else marked}"
        if variable not in self.lines:
            return f"{names[0]} {'is not' if literal < 0 else 'is'} {self._get_digit(variable)}"
        noun = "border" if self.marks == BORDERS else "line"
        prefix = f"there is {'no' if literal < 0 else 'a'} {noun}"
        if len(names) == 2:
            return f"{prefix} between {names[0]} and {names[1]}"
        return f"{prefix} {_SIDE_NAMES[self.sides[cells[0]].index(variable)]} {names[0]}"

    def _get_digit(self, variable: int) -> int:
        return (variable - self.lines.stop) % self.width + 1


def _overlay_shading(shading_symbol: str, line_symbol: str) -> str:
    return SHADED if shading_symbol == SHADED else line_symbol


def get_layout_size(layout: VariableLayout, *_: object) -> int:
    """Return the size of a cache entry whose first argument is `layout`, for `cache_by_size`."""
    return layout.position_count


get_variable_layout = cache_by_size(lambda _, width, height: width * height)(VariableLayout)
