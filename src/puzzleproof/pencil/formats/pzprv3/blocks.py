"""Read and write the blocks of clues and of marks in a pzprv3 file."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import batched

from puzzleproof.constraints.layout import DOWN, RIGHT, VariableLayout
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.pencil.formats.grids import RowReader, parse_clue_token
from puzzleproof.pencil.formats.link_clues import CIRCLES, DIRECTIONS
from puzzleproof.pencil.formats.marks import get_printed_literals
from puzzleproof.pencil.model.clues import BLANK_CLUE, Arrow, Clue
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle

_EMPTY_TOKEN = "."
_SHADED_TOKEN = "#"
# The tokens for a shaded cell and a white cell.
_SHADING_TOKENS = (_SHADED_TOKEN, "+")
_CIRCLE_TOKENS = ("2", "1")
_BLANK_ARROW_TOKEN = "0,-"
# 0 is undecided, and -1 is a cross. The token 2 is a line that also has an auxiliary mark.
_POLARITY_BY_LINE_TOKEN = frozendict({"1": 1, "2": 1, "0": 0, "-1": -1})
_PENCIL_MARKS = re.compile(r"[-+=%c.]?(\[[\d,]*\])?")


def read_clue_block(
    reader: RowReader, genre: Genre, width: int, height: int
) -> tuple[dict[int, Clue], set[int]]:
    """Return the clues by cell, and the literals of any marks that share their block."""
    mark_tokens = _SHADING_TOKENS if genre.marks_among_clues else ()
    values = reader.read_sparse_block(
        width,
        height,
        "the clues",
        _EMPTY_TOKEN,
        lambda token: token if token in mark_tokens else _parse_clue(genre, token),
    )
    clues, literals = {}, set()
    for cell, value in values.items():
        if value in mark_tokens:
            shaded_variable = cell + 1
            literals.add(shaded_variable if value == _SHADED_TOKEN else -shaded_variable)
        else:
            clues[cell] = value
    return clues, literals


def _parse_clue(genre: Genre, token: str) -> Clue:
    """Parse a clue `token`, in which '-' stands for `?`."""
    clue_kind = genre.clues.kind if genre.clues else None
    if clue_kind == "circles":
        if token not in _CIRCLE_TOKENS:
            raise InputError(
                f"the clue {format_value(token)} is not 1 or 2, for a white or black circle"
            )
        return str(CIRCLES[int(token)])
    if clue_kind == "arrows" and token != _SHADED_TOKEN:
        if token == _BLANK_ARROW_TOKEN:
            return BLANK_CLUE
        match = re.fullmatch(r"([1-4]),(-|\d{1,9})", token)
        direction = DIRECTIONS[int(match[1])] if match else None
        if not match or direction is None:
            raise InputError(
                f"the clue {format_value(token)} is not a direction from 1 to 4 and a number"
            )
        return Arrow(direction, BLANK_CLUE if match[2] == "-" else int(match[2]))
    return parse_clue_token(genre, re.sub(r"-(?!\d)", "?", token))


def _format_clue(clue: Clue) -> str:
    if isinstance(clue, Arrow):
        return f"{DIRECTIONS.index(clue.way)},{_format_clue(clue.number)}"
    if isinstance(clue, tuple):
        return ",".join(map(_format_clue, clue))
    if isinstance(clue, str):
        return str(CIRCLES.index(clue))
    return "-" if clue == BLANK_CLUE else str(clue)


def _get_literal_by_token(layout: VariableLayout, cell: int) -> dict[str, int]:
    """Return the literal for each mark token that `cell` may have."""
    if layout.digits:
        return {str(digit): literal for digit, literal in enumerate(layout.digits[cell], 1)}
    tokens = _CIRCLE_TOKENS if layout.marks.shading == "circle" else _SHADING_TOKENS
    return dict(zip(tokens, (layout.shaded[cell], layout.white[cell]), strict=True))


def _list_line_rows(layout: VariableLayout) -> list[list[int]]:
    """Return the line variables in the file's rows.

    Lines on or across the vertical sides of cells come first, then those of the horizontal sides.
    """
    directions = (DOWN, RIGHT) if layout.is_on_corners else (RIGHT, DOWN)
    row_starts = range(0, layout.position_count, layout.column_count)
    rows = [
        [
            lines[direction]
            for lines in layout.lines_at[start : start + layout.column_count]
            if lines[direction]
        ]
        for direction in directions
        for start in row_starts
        if direction == RIGHT or start != row_starts[-1]
    ]
    if layout.marks.lines != "borders":
        return rows
    # The file omits the borders on the board's boundary.
    vertical_rows, horizontal_rows = rows[: layout.height], rows[layout.height :]
    return [row[1:-1] for row in vertical_rows] + horizontal_rows[1:-1]


def _validate_mark_token(layout: VariableLayout, token: str) -> str:
    """Return `token` if it is a mark, or a pencil mark in a block of numeric tokens."""
    valid_tokens = _get_literal_by_token(layout, 0)
    is_numeric_block = "1" in valid_tokens
    if token not in valid_tokens and not (is_numeric_block and _PENCIL_MARKS.fullmatch(token)):
        raise InputError(
            f"{format_value(token)} in the answer is not one of {' '.join(valid_tokens)} ."
        )
    return token


def read_mark_blocks(reader: RowReader, puzzle: Puzzle, has_colour_block: bool) -> set[int]:
    """Return the literals in the blocks after the clues. Trailing blocks may be missing."""
    layout, size = puzzle.variable_layout, (puzzle.width, puzzle.height)
    literals = set()
    if reader and (layout.shaded or layout.digits) and not puzzle.genre.marks_among_clues:
        validate_token = partial(_validate_mark_token, layout)
        tokens = reader.read_sparse_block(*size, "the answer", _EMPTY_TOKEN, validate_token)
        for cell, token in tokens.items():
            if literal := _get_literal_by_token(layout, cell).get(token):
                literals.add(literal)
    if reader and has_colour_block:
        reader.read_block(*size, "the cells' colours")
    if not layout.lines:
        # The remaining rows are auxiliary lines or ticked-off clues, not part of the answer.
        annotation_tokens = {"-1", "0", "1"}
        if puzzle.genre.marks_among_clues:
            annotation_tokens |= {"-", "."}
        while reader and set(reader.peek_tokens()) <= annotation_tokens:
            reader.read_tokens("the cross marks")
    elif reader:
        literals |= _read_line_blocks(reader, layout)
    return literals


def _read_line_blocks(reader: RowReader, layout: VariableLayout) -> set[int]:
    literals = set()
    for lines in filter(None, _list_line_rows(layout)):
        for line, token in zip(lines, reader.read_row(len(lines), "the lines"), strict=True):
            if token not in _POLARITY_BY_LINE_TOKEN:
                raise reader.make_error(f"{format_value(token)} in the lines is not one of 1 0 -1")
            if polarity := _POLARITY_BY_LINE_TOKEN[token]:
                literals.add(polarity * line)
    return literals


def _format_cell_mark(layout: VariableLayout, cell: int, literals: set[int]) -> str:
    for token, literal in _get_literal_by_token(layout, cell).items():
        if literal in literals:
            return token
    return _EMPTY_TOKEN


def iter_block_lines(puzzle: Puzzle, literals: set[int]) -> Iterator[str]:
    """Yield the text lines that `read_clue_block` and `read_mark_blocks` read back."""
    layout, genre = puzzle.variable_layout, puzzle.genre
    literals = literals - get_printed_literals(puzzle)
    blocks = []
    if layout.shaded or layout.digits:
        blocks.append([_format_cell_mark(layout, cell, literals) for cell in range(puzzle.size)])
    if genre.clues:
        if not genre.marks_among_clues:
            blocks.insert(0, [_EMPTY_TOKEN] * puzzle.size)
        for cell, clue in puzzle.clue_cells.items():
            if genre.marks_among_clues and layout.shaded[cell] in literals:
                description = layout.describe_literal(layout.shaded[cell])
                raise InputError(f"a pzprv3 file cannot hold that {description}; use toml")
            is_blank_arrow = genre.clues.kind == "arrows" and clue == BLANK_CLUE
            blocks[0][cell] = _BLANK_ARROW_TOKEN if is_blank_arrow else _format_clue(clue)
    if layout.marks.lines == "corners":
        blocks.append(["0"] * puzzle.size)  # The cells' colours.
    for block in blocks:
        yield from map(" ".join, batched(block, puzzle.width, strict=True))
    if layout.lines:
        for lines in _list_line_rows(layout):
            yield " ".join(str((line in literals) - (-line in literals)) for line in lines)
