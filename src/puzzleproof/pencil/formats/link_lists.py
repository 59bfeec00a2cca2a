"""Read a list of links, which has one link per line or is a table with a `url` column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.core.text import format_list, format_value
from puzzleproof.io.claims import find_claim
from puzzleproof.io.delimited import (
    TableReader,
    check_spreadsheet_errors,
    split_cells,
    split_lines,
)
from puzzleproof.io.entries import Entry, make_error_entry
from puzzleproof.pencil.answers import read_answer
from puzzleproof.pencil.formats.link_tables import (
    LinkRow,
    TableHeader,
    detect_header,
    parse_headerless_row,
)
from puzzleproof.pencil.formats.links import extract_links, is_puzzle_link, read_link
from puzzleproof.pencil.instance import PuzzleInstance

MAX_LINE_LENGTH = 4_000_000
MAX_TITLE_LINES = 20

# "#1" is a puzzle's number, not a comment.
_COMMENT = re.compile(r"[ \t]*(#(?!\d)|//)")
_HASHTAG = re.compile(r"[ \t]*#[\w-]+(?![\w-]*(:/|[./?]))")
_SKIP_COMMENT = re.compile(r"[ \t]*(#|//)[ \t]*skip\b", re.IGNORECASE)
_SHORTCUT_SETTING = re.compile(r"\[[\w{}. -]+\]$|(?!URL=)\w+=", re.IGNORECASE)
_TABLE_SEPARATOR_LINE = re.compile(r'(?:[\s|:;,=`-]|"[\s=-]*")*+$')


def is_comment(line: str) -> bool:
    """Return whether `line` is a comment that can be ignored.

    '#hard LINK' is a tagged puzzle. '# LINK' may be either, so it raises `InputError`.
    """
    if not _COMMENT.match(line):
        return False
    check_spreadsheet_errors(line)
    if _SKIP_COMMENT.match(line) or not any(map(is_puzzle_link, extract_links(line)[0])):
        return True
    if _HASHTAG.match(line):
        return False
    raise InputError(
        "the comment holds a puzzle link; to leave it unchecked, start the line with '# skip'"
    )


def check_title(title: str) -> None:
    """Refuse a `title` that looks like a claim about the puzzle's solutions."""
    if claim := find_claim(title):
        raise InputError(
            f"{format_value(claim)} in the title looks like a claim; "
            "put it under 'expect' in a table or an instance file, or start the line with '#'"
        )


def make_title_notes(titles: list[str]) -> tuple[str, ...]:
    """Return a note that lists `titles`, so that no line is ignored silently."""
    note = f"read as a title, not as a puzzle: {format_list(map(format_value, titles), 3)}"
    return (note,) if titles else ()


def iter_list_entries(text: str, path: str, stem: str, genre: str | None = None) -> Iterator[Entry]:
    """Yield an entry for each link in `text`.

    A line without a link is a title if it precedes the first link, and an error otherwise.
    """
    header: TableHeader | None = None
    titles: list[str] = []
    has_entries = False
    reader = TableReader(_iter_list_lines(text))
    for line_number, line in reader:
        if _TABLE_SEPARATOR_LINE.match(line):
            continue
        name, source = f"{stem}:{line_number}", SourceLocation(path, line_number)
        try:
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(f"the line is past the limit of {MAX_LINE_LENGTH:,} characters")
            links, label = extract_links(line)
            if not links and (new_header := detect_header(line)):
                header = new_header
                continue
            if not (header and _is_table_row(header, line, links)) and is_comment(line):
                continue
            if not links and not has_entries and not header:
                check_title(line)
                titles.append(line.strip())
                if len(titles) > MAX_TITLE_LINES:
                    return
                continue
            if header:
                row = header.parse_row(reader.read_cells(line, header.separator))
            else:
                row = parse_headerless_row(line, links, label)
        except InputError as error:
            has_entries = True
            yield make_error_entry(name, source, error)
            continue
        notes: tuple[str, ...] = ()
        if not has_entries:
            notes = make_title_notes(titles) + (header.notes if header else ())
        has_entries = True
        yield from iter_row_entries(row, name, source, notes, genre)


def iter_row_entries(
    row: LinkRow,
    default_name: str,
    source: SourceLocation,
    notes: tuple[str, ...],
    genre: str | None,
) -> Iterator[Entry]:
    """Yield an entry for each link of `row`. The first of them gets the `notes`."""
    for link in row.links:
        parse = partial(_read_row_instance, link, row, genre)
        yield Entry(row.name or default_name, source, parse, notes, bool(row.name))
        notes = ()


def _is_table_row(header: TableHeader, line: str, links: list[str]) -> bool:
    """Return whether `line` is a row even if it starts with '#', as a puzzle's name may."""
    if header.separator not in line:
        return False
    if links:
        return True
    cells = split_cells(line, header.separator)
    if len(cells) != len(header.column_names) or not _HASHTAG.match(line):
        return False
    return " " not in cells[header.column_names.index("url")]


def _iter_list_lines(text: str) -> Iterator[str]:
    """Yield each line of `text`. In an internet shortcut file, only the link is kept."""
    if "[internetshortcut]" not in text[:500].lower():
        return split_lines(text)
    return (
        "" if _SHORTCUT_SETTING.match(line.strip()) else re.sub(r"(?i)^\s*URL=", "", line)
        for line in split_lines(text)
    )


def _read_row_instance(link: str, row: LinkRow, genre: str | None) -> PuzzleInstance:
    """Return the instance in `link`, with the claims and metadata of `row`."""
    instance = read_link(link, genre)
    overrides: dict[str, Any] = {"expect": row.expect} if row.expect else {}
    if row.answer:
        overrides["answer"] = read_answer(instance.puzzle, row.answer)
        if instance.answer not in (None, overrides["answer"]):
            raise InputError("the row's answer differs from the one in its link")
    if metadata := dict[str, Any](row.metadata):
        overrides["metadata"] = replace(instance.metadata, **metadata)
    return replace(instance, **overrides) if overrides else instance
