"""The only parser of a pencil puzzle's answer. It accepts the common layouts and symbols."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
lazy import json

from puzzleproof.constraints.layout import SHADED, WHITE, VariableLayout, get_layout_size
from puzzleproof.core.caches import cache_by_size
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value, pluralize
from puzzleproof.pencil.puzzle import Puzzle

type Answer = str | Sequence[Any]
"""Lines of text, rows joined by `/`, one string of all positions, or a list of rows or of lists."""

_SHADED_ALIASES = frozendict(
    shade="#x*■█⬛●b", lamp="#*●○ol@💡", star="#*●★☆⭐s", circle="#x*■⬛●⚫b"
)
"""For each value of `Marks.shading`, the tokens that always mean `SHADED`."""
_FALLBACK_SHADED_ALIASES = "x1"
"""The tokens that mean `SHADED` in an answer that has none of `_SHADED_ALIASES`."""
_WHITE_ALIASES = ".-+_0·□⬜x"
_EXTRA_WHITE_ALIASES = frozendict(shade="○w", circle="○⚪ow")
_LINE_ALIASES = frozendict(zip("━┃┏┓┗┛╭╮╰╯", "─│┌┐└┘┌┐└┘", strict=True))
_TOKEN_SEPARATOR = re.compile(r"[\s,]+")
_BYTE_ORDER_MARK, _EMOJI_SELECTOR = "\ufeff", "\ufe0f"


def read_answer(
    puzzle: Puzzle,
    answer: Answer,
    description: str = "the answer",
    extra_symbols: str = "",
    first_line: int | None = None,
) -> str:
    """Return `answer` as one symbol of the genre, or of `extra_symbols`, for each position.

    An `InputError` refers to `answer` as `description`. It has a line number if `first_line`, the
    line at which the text starts, is given.

    >>> puzzle = Puzzle.from_labels(2, "aabb", {})
    >>> [read_answer(puzzle, answer) for answer in ("x ./. .", ["#.", ".."], [[1, 0], [0, 0]])]
    ['#...', '#...', '#...']
    """
    layout = puzzle.variable_layout
    if (canonical_answer := _parse_canonical_answer(layout, answer)) is not None:
        return canonical_answer
    rows = _tokenize_rows(layout, answer, description, first_line)
    tokens = [*row for _, row in rows]
    symbol_by_token = _build_symbol_table(layout, extra_symbols, _has_shaded_alias(layout, tokens))
    symbols = list(map(symbol_by_token.get, tokens))
    for cell in _find_copied_clues(puzzle, tokens, symbol_by_token):
        symbols[cell] = WHITE
    if None in symbols:
        position = symbols.index(None)
        row, column = divmod(position, layout.column_count)
        line_number, _ = rows[row]
        raise InputError(
            f"{format_value(tokens[position])} in {description}, at row {row + 1} and column "
            f"{column + 1}, is not one of {' '.join(layout.symbols + extra_symbols)}",
            line_number,
        )
    return "".join(filter(None, symbols))


def _parse_canonical_answer(layout: VariableLayout, answer: Answer) -> str | None:
    """Return `answer` as one string if it has the form that puzzleproof writes, or else None.

    This is a fast path: tokenizing an answer takes as long as evaluating it.
    """
    if isinstance(answer, str):
        if len(answer) == layout.position_count and not answer.strip(layout.symbols):
            return answer
        answer = answer.replace("/", "\n").replace(" ", "").split()
    try:
        text = "".join(answer)
    except TypeError:
        return None
    has_shape = len(answer) == layout.row_count and set(map(len, answer)) == {layout.column_count}
    is_list = isinstance(answer, list | tuple)
    return text if is_list and has_shape and not text.strip(layout.symbols) else None


def _split_rows(
    answer: object, description: str, first_line: int | None
) -> list[tuple[int | None, object]]:
    """Return the line number and the value of each row, skipping blank lines and code fences."""
    if isinstance(answer, str) and answer.lstrip().startswith("["):
        try:
            answer = json.loads(answer.replace("'", '"'))
        except ValueError, RecursionError:
            raise InputError(
                f"{description} starts as a list, and is not one", first_line
            ) from None
    if isinstance(answer, str):
        return [
            (None if first_line is None else first_line + line_index, row)
            for line_index, line in enumerate(answer.removeprefix(_BYTE_ORDER_MARK).splitlines())
            for row in line.split("/")
            if row.strip() and not row.lstrip().startswith("```")
        ]
    if isinstance(answer, Sequence):
        return [(first_line, row) for row in answer]
    raise InputError(
        f"{description} must be text or a list of rows, not {format_value(answer)}", first_line
    )


def _tokenize_rows(
    layout: VariableLayout, answer: object, description: str, first_line: int | None
) -> list[tuple[int | None, list[str]]]:
    """Return the line number and the lowercase tokens of each row, in the shape of `layout`."""
    raw_rows = _split_rows(answer, description, first_line)
    if not raw_rows:
        raise InputError(f"{description} is empty", first_line)
    row_count, column_count = layout.row_count, layout.column_count
    row_length = column_count if len(raw_rows) > 1 else layout.position_count
    rows = [(line_number, _tokenize_row(row, row_length)) for line_number, row in raw_rows]
    tokens = [*row for _, row in rows]
    is_flat = len(tokens) == layout.position_count and len(rows) in (1, len(tokens))
    if is_flat:
        line_number, _ = rows[0]
        row_starts = range(0, len(tokens), column_count)
        rows = [(line_number, tokens[start : start + column_count]) for start in row_starts]
    if len(rows) != row_count:
        line_number, _ = rows[min(row_count, len(rows) - 1)]
        raise InputError(
            f"{description} has {pluralize(len(rows), 'row')}, not {row_count}", line_number
        )
    for row_number, (line_number, row) in enumerate(rows, 1):
        if len(row) != column_count:
            raise InputError(
                f"row {row_number} of {description} has {pluralize(len(row), 'item')}, "
                f"not {column_count}",
                line_number,
            )
    return rows


def _tokenize_row(row: object, expected_count: int) -> list[str]:
    """Return the tokens of `row`. Tokens of one character need no separator."""
    if isinstance(row, list | tuple):
        return list(map(_normalize_token, row))
    if not isinstance(row, str):
        return [_normalize_token(row)]
    tokens = _TOKEN_SEPARATOR.split(row.lower().replace(_EMOJI_SELECTOR, "").strip(" \t\r\n,|"))
    if len(tokens) == expected_count:
        return tokens
    characters = "".join(tokens)
    return list(characters) if len(characters) == expected_count or len(tokens) == 1 else tokens


def _normalize_token(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return "a list"  # No symbol matches this, so it appears in the error message.
    text = str(int(value) if isinstance(value, bool) else value)
    return text.strip().lower().replace(_EMOJI_SELECTOR, "") or WHITE


def _has_shaded_alias(layout: VariableLayout, tokens: list[str]) -> bool:
    """Return whether a token can only mean `SHADED`, unlike `1` or the `x` of a crossed cell."""
    shading = layout.marks.shading
    return shading is not None and not set(_SHADED_ALIASES.get(shading, "")).isdisjoint(tokens)


@cache_by_size(get_layout_size)
def _build_symbol_table(
    layout: VariableLayout, extra_symbols: str, has_shaded_alias: bool
) -> dict[str, str]:
    """Return the canonical symbol of each accepted token. A later entry overrides an earlier."""
    identity = {symbol: symbol for symbol in layout.symbols + extra_symbols}
    if layout.marks.digits:
        return identity | {str(number): symbol for number, symbol in enumerate(layout.symbols, 1)}
    symbol_by_token = dict.fromkeys(_WHITE_ALIASES, WHITE)
    if shading := layout.marks.shading:
        symbol_by_token |= dict.fromkeys(_EXTRA_WHITE_ALIASES.get(shading, ""), WHITE)
        symbol_by_token |= dict.fromkeys(_SHADED_ALIASES[shading], SHADED)
        if not has_shaded_alias:
            symbol_by_token |= dict.fromkeys(_FALLBACK_SHADED_ALIASES, SHADED)
    if layout.marks.lines:
        symbol_by_token |= _LINE_ALIASES
    return symbol_by_token | identity


def _find_copied_clues(
    puzzle: Puzzle, tokens: list[str], symbol_by_token: Mapping[str, str]
) -> list[int]:
    """Return the cells whose token repeats the board's number or black cell, and is no mark."""
    clue_type, layout = puzzle.genre.clues, puzzle.variable_layout
    if not clue_type or layout.is_on_corners or layout.marks.digits:
        return []
    copied_cells = [
        cell
        for cell, clue in puzzle.clue_cells.items()
        if tokens[cell] not in symbol_by_token
        and tokens[cell] == clue_type.format_clue(clue).lower()
    ]
    if clue_type.look == "block":
        # `#` also denotes a black cell. It is read as one if the marks have another token.
        other_tokens = set(tokens) - {SHADED}
        if SHADED in map(symbol_by_token.get, other_tokens):
            copied_cells += [cell for cell in puzzle.clue_cells if tokens[cell] == SHADED]
    return copied_cells
