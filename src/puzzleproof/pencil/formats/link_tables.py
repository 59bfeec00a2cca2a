"""Parse the header and rows of a table of links."""

import re
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value
from puzzleproof.io.claims import find_claim, is_claim_name, is_claim_value
from puzzleproof.io.delimited import SEPARATORS, check_spreadsheet_errors, split_cells
from puzzleproof.pencil.formats.links import extract_links, is_puzzle_link

_SEPARATORS = SEPARATORS + "|"
# The columns that are read. An alias applies only if the header lacks the standard name.
_COLUMN_ALIASES = frozendict(
    {
        "name": re.compile(r"title|puzzle[ _-]?name"),
        "url": re.compile(r"link|puzz[\w.]*?[ _-]?(url|link)"),
        "expect": re.compile(r"(expected[ _-]?)?verdict|expected([ _-]?result)?|expectation|claim"),
        "answer": re.compile(r"solution"),
    }
)
_MARKDOWN_EMPHASIS = "*_`"
# In these columns, a claim is detected anywhere in a cell's text, not only as its whole value.
_POSSIBLE_CLAIM_COLUMNS = ("", "result", "outcome", "status")
_METADATA_COLUMNS = ("title", "author", "date", "source")
_COUNT_OR_BOOLEAN = re.compile(r"\d+\+?|true|false|yes|no", re.IGNORECASE)
_COMMENT_HINT = "start a comment with '# '"
_HEADER_HINT = "use a table with a header such as 'name,url,expect'"


class LinkRow(NamedTuple):
    """The fields of one table row, as text that is not yet validated."""

    links: list[str]
    name: str = ""
    expect: str = ""
    answer: str = ""
    metadata: tuple[tuple[str, str], ...] = ()


class TableHeader(NamedTuple):
    """The cell separator and the column names of a table."""

    separator: str
    column_names: list[str]

    @property
    def notes(self) -> tuple[str, ...]:
        """A note on the columns that are not read, since one of them might hold a claim."""
        known_names = ("", *_COLUMN_ALIASES, *_METADATA_COLUMNS)
        unread_names = format_list(
            format_value(name) for name in self.column_names if name not in known_names
        )
        return (
            (f"columns not read: {unread_names}; a claim goes under 'expect'",)
            if unread_names
            else ()
        )

    def parse_row(self, cells: list[str]) -> LinkRow:
        """Parse the `cells` of a row, and refuse a link or claim in a column that is not read."""
        if any(cells[len(self.column_names) :]):
            raise InputError(
                f"the row has {len(cells)} columns, and the header {len(self.column_names)}"
            )
        row = dict(zip(self.column_names, cells, strict=False))
        url = row.get("url", "")
        links, extra_text = extract_links(url)
        if not links:
            check_spreadsheet_errors(url)
            raise InputError(
                f"no link in {format_value(self.separator.join(cells))}; {_COMMENT_HINT}"
            )
        if extra_text and "](" not in url:
            raise InputError(
                f"the url column also holds {format_value(extra_text)}; check the separators"
            )
        for name, cell in zip(self.column_names, cells, strict=False):
            if (
                name != "url"
                and _can_contain_link(cell)
                and set(filter(is_puzzle_link, extract_links(cell)[0])) - set(links)
            ):
                raise InputError(
                    f"the row has a puzzle link outside its url column, under {format_value(name)}"
                )
            is_unread = name not in _COLUMN_ALIASES and name not in _METADATA_COLUMNS
            has_claim = find_claim if name in _POSSIBLE_CLAIM_COLUMNS else is_claim_value
            if is_unread and not row.get("expect") and has_claim(cell):
                raise InputError(
                    f"{format_value(cell)} in the column {format_value(name)} would not be read; "
                    "a claim goes under 'expect'"
                )
        metadata = tuple([(name, row[name]) for name in _METADATA_COLUMNS if row.get(name)])
        expect = row.get("expect", "").strip(_MARKDOWN_EMPHASIS).lower()
        return LinkRow(
            [*dict.fromkeys(links)], row.get("name", ""), expect, row.get("answer", ""), metadata
        )


def parse_headerless_row(line: str, links: list[str], label: str) -> LinkRow:
    """Parse a `line` under no header. `label` names the puzzle, unless it may be a claim."""
    if not links:
        raise InputError(f"no link in {format_value(line.strip())}; {_COMMENT_HINT}")
    if not label:
        return LinkRow(links)
    text_without_links = line
    for link in links:
        text_without_links = text_without_links.replace(link, "\t")
    if claim := find_claim(text_without_links):
        raise InputError(f"{format_value(claim)} looks like a claim; {_HEADER_HINT}")
    for separator in _SEPARATORS:
        cells = [
            cell for cell in split_cells(line, separator) if cell.lower() not in ("", "unique")
        ]
        other_cells = [cell for cell in cells if not extract_links(cell)[0]]
        has_link_column = not set(links).isdisjoint(cells)
        if has_link_column and (len(other_cells) > 1 or _COUNT_OR_BOOLEAN.fullmatch(cells[-1])):
            raise InputError(f"these columns have no header, and may hold a claim; {_HEADER_HINT}")
    return LinkRow(links, label)


def detect_header(line: str) -> TableHeader | None:
    """Return the header in `line`, or None. Refuse a header whose claims would not be read."""
    line = line.lower()
    is_comment = line.lstrip().startswith("#")
    for separator in _SEPARATORS:
        cells = split_cells(line, separator)
        if (len(cells) > 1 or not is_comment) and (header := parse_header(cells, separator)):
            return header
    words = set(re.split(r"[\s,;|]+", line))
    rows = [split_cells(line, separator) for separator in _SEPARATORS if separator in line]
    has_claim_column = any(is_claim_name(cell) for cells in rows for cell in cells)
    has_header_words = "expect" in words and not words.isdisjoint({"url", "link"})
    if not is_comment and (has_claim_column or has_header_words):
        raise InputError("a table needs a 'url' column, and tabs or commas between its columns")
    return None


def parse_header(cells: list[str], separator: str) -> TableHeader | None:
    """Return the header with these cells, or None if none of them names the url column."""
    names = _resolve_column_aliases(
        [cell.lstrip("# ").strip(_MARKDOWN_EMPHASIS).lower() for cell in cells]
    )
    if "url" not in names:
        return None
    for column in _COLUMN_ALIASES:
        if names.count(column) > 1:
            raise InputError(f"the header names a column twice: {format_value(column)}")
    for name in names:
        if name not in _COLUMN_ALIASES and is_claim_name(name):
            raise InputError(
                f"the column {format_value(name)} would not be read; "
                "a claim goes under 'expect', and a solution under 'answer'"
            )
    return TableHeader(separator, names)


def _can_contain_link(cell: str) -> bool:
    """Rule out most cells cheaply, before the regular expressions for links are applied."""
    return "/" in cell or "=" in cell or "%" in cell


def _resolve_column_aliases(cells: list[str]) -> list[str]:
    names = list(cells)
    for column, alias_pattern in _COLUMN_ALIASES.items():
        for index, name in enumerate(names):
            if column not in names and alias_pattern.fullmatch(name):
                names[index] = column
    return names
