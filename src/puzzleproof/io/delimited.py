"""Split delimited text into cells, for tables of links, answer files, plans and grids."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Self

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.io.files import MAX_LINE_LENGTH

SEPARATORS = "\t,;"
CODE_FENCE = re.compile(r"\s*(```|~~~)[\w+-]*\s*")
# `#DIV/0!`, `#NAME?` and their translations end in a punctuation mark; `#N/A` does not.
_ERROR_VALUE = r"#(?<![^\s,;|\"]#)(?:[¡¿]?[^\W\d_a-z]{2,}(?:/0)?[!?]|N/[ABD]|NV)"
_SPREADSHEET_ERROR = re.compile(rf'{_ERROR_VALUE}(?![^\s,;|"])')

# The `csv` module has one limit for the whole process, which a plan of 15 discs exceeds by default.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))


def split_lines(text: str) -> Iterator[str]:
    """Yield the lines of `text` one at a time, so that a long text is never held twice."""
    return (match[0] for match in re.finditer(r"^.*", text, re.MULTILINE))


def split_cells(line: str, separator: str) -> list[str]:
    """Return the trimmed cells of one line. A quote that is not closed runs to the line's end.

    >>> split_cells('a; "b;c";; 12" pizza', ";")
    ['a', 'b;c', '', '12" pizza']
    """
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        return _parse_row([line], separator)
    except csv.Error as error:
        raise InputError(f"the row cannot be read: {error}") from None


def check_spreadsheet_errors(line: str, line_number: int | None = None) -> None:
    """Reject a line with a cell such as `#N/A`, which would otherwise look like a comment."""
    if match := _SPREADSHEET_ERROR.search(line):
        raise InputError(
            f"the cell {format_value(match[0])} is a spreadsheet's error value", line_number
        )


class TableReader:
    """An iterator over numbered lines, in which a row may continue over the following lines.

    >>> reader = TableReader(['a,"b', 'c"', "d,e"])
    >>> [(line_number, reader.read_cells(line, ",")) for line_number, line in reader]
    [(1, ['a', 'b\\nc']), (3, ['d', 'e'])]
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = enumerate(lines, 1)
        self._unread: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[int, str]:
        return self._unread.popleft() if self._unread else next(self._lines)

    def read_cells(self, line: str, separator: str) -> list[str]:
        """Return the cells of the row that starts with `line`, the line that was read last.

        If a quote is not closed, this raises `InputError` and leaves the following lines unread.
        """
        if '"' not in line:
            return split_cells(line, separator)
        continuation: list[tuple[int, str]] = []

        def iter_row_lines() -> Iterator[str]:
            yield line
            for line_number, text in self:
                continuation.append((line_number, text))
                yield text
            raise csv.Error

        try:
            cells = _parse_row(iter_row_lines(), separator)
            if continuation:
                # Only strict parsing tells a closing quote from the opening quote of a later row.
                _parse_row([line, *(text.rstrip() for _, text in continuation)], separator, True)
        except csv.Error:
            self._unread.extendleft(reversed(continuation))
            raise InputError("a quote that opens on this line is not closed") from None
        return cells


def _parse_row(lines: Iterable[str], separator: str, strict: bool = False) -> list[str]:
    rows = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=strict
    )
    return [cell.strip() for cell in next(rows)]
