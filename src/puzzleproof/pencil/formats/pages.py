"""Read the puzzle links of a Markdown or HTML page, ignoring its prose and other links."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from html import unescape

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.core.text import format_value
from puzzleproof.io.claims import find_claim, is_claim_name, is_claim_value
from puzzleproof.io.entries import Entry, make_error_entry
from puzzleproof.io.page_tables import PageRow, find_html_tables, find_markdown_tables
from puzzleproof.pencil.formats.link_lists import iter_row_entries
from puzzleproof.pencil.formats.link_tables import TableHeader, parse_header
from puzzleproof.pencil.formats.links import read_link

_URL = re.compile(
    r"(?:\[(?P<label>[^][]{0,200})\]\(|(?P<opening>[\"'<`=_]))?"
    r"(?P<link>(?:https?://|//|(?<![\w./-])[\w./-]{1,200}\?)"
    r"(?:%22[^\s<>\"|]{0,2000}?%22|[^\s<>\"'`()\[\]|{}\u2018-\u201d\u3000-\u303f])+)",
    re.IGNORECASE,
)
_PUZZLE_URL = re.compile(
    # On a puzzle site, a truncated link matches too. Elsewhere, the genre needs its size.
    r"[^?]*(puzz\.link|pzv\.jp|pzpr|pzplus)[^?]*\?(\w+=[^&]*&)*[\w.-]+(/|%2f)."
    r"|([^?]*/)?p(\.html)?\?[a-z][\w-]*/([\w:]+/)?\d+/\d+/"
    r"|[^?]*\?(heyawa\w+|pzprv3[.\d]*)(/|%2f)"
    r"|[^?#]*penpa[^?#]*[?#](.*&)?p=",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(#\d{1,6}|#x[0-9a-fA-F]{1,5}|[a-z]{2,8});")
_REFERENCE = re.compile(r"\[([^][\n]{1,200})\](?:\[([^][\n]{0,200})\])?(?![(:])")
_REFERENCE_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^][\n]{1,200})\]:[ \t]*<?([^\s<>]+)")
_MARKDOWN_ESCAPE = re.compile(r"\\([_*.+&#-])")


def is_puzzle_link_on_page(url: str) -> bool:
    """Return whether `url` is a puzzle link.

    This is stricter than `is_puzzle_link`, since a page has many other links.

    >>> is_puzzle_link_on_page("https://puzz.link/p?akari/3/3/"), is_puzzle_link_on_page("https://a.example/?p=12")
    (True, False)
    """
    return bool(_PUZZLE_URL.match(url))


def iter_page_entries(text: str, path: str, stem: str, genre: str | None = None) -> Iterator[Entry]:
    """Yield an entry for each distinct puzzle link, at its first line. Tables may state claims."""
    lines, seen_links = text.split("\n"), set[str]()
    tables = find_html_tables(text, is_puzzle_link_on_page)
    if not path.lower().endswith((".html", ".htm")):
        tables += find_markdown_tables(_inline_references(_unescape_text(text)).split("\n"))
    tables_by_line = defaultdict(list)
    for table in tables:
        if rows := _get_claim_rows(table):
            tables_by_line[rows[0].line].append(rows)
    for line_number, line in enumerate(lines, 1):
        for rows in tables_by_line.pop(line_number, ()):
            seen_links.update(*map(_get_row_links, rows))
            yield from _iter_table_entries(rows, path, stem, genre)
        link_count = 0
        for link, label in _iter_puzzle_links(line):
            if link in seen_links:
                continue
            seen_links.add(link)
            link_count += 1
            suffix = f".{link_count}" if link_count > 1 else ""
            name = label if label else f"{stem}:{line_number}{suffix}"
            source, parse = SourceLocation(path, line_number), partial(read_link, link, genre)
            yield Entry(name, source, parse, has_explicit_name=bool(label))


def _inline_references(text: str) -> str:
    """Rewrite each Markdown reference `[label][id]` as `[label](LINK)`."""
    links = {name.lower(): link for name, link in _REFERENCE_DEFINITION.findall(text)}

    def inline_reference(match: re.Match[str]) -> str:
        link = links.get((match[2] or match[1]).lower())
        return f"[{match[1]}]({link})" if link else match[0]

    return _REFERENCE.sub(inline_reference, text) if links else text


def _get_row_links(row: PageRow) -> list[str]:
    return [link for cell in row.cells for link, _ in _iter_puzzle_links(cell)]


def _get_claim_rows(table: list[PageRow]) -> list[PageRow]:
    """Return the rows to read as a table, or none if its links can be read like those of prose."""
    has_links = any(map(_get_row_links, table))
    is_headerless = bool(_get_row_links(table[0]))
    is_claim = find_claim if is_headerless else is_claim_value
    for index, row in enumerate(table):
        try:
            header = parse_header(row.cells, "|")
        except InputError:  # A claim column is unreadable. `_iter_table_entries` reports it.
            return table[index:] if has_links else []
        if header and not {"expect", "answer"}.isdisjoint(header.column_names):
            return table[index:]
        if (
            header
            and "name" in header.column_names
            and _is_complete_table(table[index + 1 :], header)
        ):
            return table[index:]
        if has_links and any(is_claim_name(cell) or is_claim(cell) for cell in row.cells):
            return table
    return []


def _is_complete_table(rows: list[PageRow], header: TableHeader) -> bool:
    """Return whether each row has a puzzle link and a cell for each column."""
    return all(len(row.cells) == len(header.column_names) and _get_row_links(row) for row in rows)


def _iter_table_entries(
    rows: list[PageRow], path: str, stem: str, genre: str | None
) -> Iterator[Entry]:
    header: TableHeader | None = None
    notes: tuple[str, ...] = ()
    for row in rows:
        name, source = f"{stem}:{row.line}", SourceLocation(path, row.line)
        try:
            if not _get_row_links(row) and (new_header := parse_header(row.cells, "|")):
                header, notes = new_header, new_header.notes
            elif row.has_merged_cells and (len(row.cells) > 1 or _get_row_links(row)):
                raise InputError("the row has merged cells, so its claim cannot be read")
            elif header is None:
                _check_headerless_row(row)
            elif any(row.cells) and not _is_subheading(row):
                yield from iter_row_entries(header.parse_row(row.cells), name, source, notes, genre)
                notes = ()
        except InputError as error:
            yield make_error_entry(name, source, error)


def _is_subheading(row: PageRow) -> bool:
    return row.has_merged_cells and len(row.cells) == 1 and not find_claim(row.cells[0])


def _check_headerless_row(row: PageRow) -> None:
    """Refuse a row with a puzzle in a table that states claims and has no usable header."""
    if links := _get_row_links(row):
        raise InputError(
            f"the table of {format_value(links[0])} states claims; "
            "give it a header with the columns 'url' and 'expect'"
        )


def _unescape_entity(entity: str) -> str:
    return unescape(entity).replace("\n", " ")  # A line break would shift the line numbers.


def _unescape_text(text: str) -> str:
    return _MARKDOWN_ESCAPE.sub(r"\1", _ENTITY.sub(lambda match: _unescape_entity(match[0]), text))


def _iter_puzzle_links(line: str) -> Iterator[tuple[str, str]]:
    """Yield each puzzle link in `line` with its Markdown label, unless the label is a URL."""
    for match in _URL.finditer(_unescape_text(line)):
        link, label, opening = match["link"], match["label"], match["opening"]
        if label is None and opening in (None, "_"):  # In prose, punctuation may follow the link.
            link = link.rstrip(".,;:!?*~" + (opening or ""))
        if is_puzzle_link_on_page(link):
            yield link, "" if not label or "/" in label else label.strip(" *_`")
