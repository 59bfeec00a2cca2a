"""Find the tables of a Markdown or HTML page, as rows of cell text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import groupby

_MARKDOWN_CELL_SEPARATOR = re.compile(r"(?<!\\)\|")
_MARKDOWN_RULE = re.compile(r"[\s>|:-]*")


@dataclass
class PageRow:
    """A row that starts at `line`. With `has_merged_cells`, its cells may not match the columns."""

    line: int
    cells: list[str] = field(default_factory=list)
    has_merged_cells: bool = False


def find_markdown_tables(lines: list[str]) -> Iterator[list[PageRow]]:
    """Yield each run of lines that hold a `|`. Prose with that character may precede the header."""
    for has_bar, run in groupby(enumerate(lines, 1), lambda numbered: "|" in numbered[1]):
        if has_bar:
            rows = [
                PageRow(line_number, _split_markdown_row(line))
                for line_number, line in run
                if not _MARKDOWN_RULE.fullmatch(line)
            ]
            if rows:
                yield rows


def _split_markdown_row(line: str) -> list[str]:
    inner = line.lstrip("> \t").strip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in _MARKDOWN_CELL_SEPARATOR.split(inner)]


def find_html_tables(text: str, is_puzzle_link: Callable[[str], bool]) -> list[list[PageRow]]:
    """Return each `<table>`. An element that links to a puzzle adds `[](LINK)` to its cell."""
    if not re.search("<table", text, re.IGNORECASE):
        return []
    parser = _TableParser(is_puzzle_link)
    parser.feed(text)
    parser.close()
    for row in (row for table in parser.tables for row in table):
        row.cells = [cell.strip() for cell in row.cells]
    return [table for table in parser.tables if table]


class _TableParser(HTMLParser):
    """End tags of rows and cells are optional in HTML, so only start tags delimit them."""

    def __init__(self, is_puzzle_link: Callable[[str], bool]) -> None:
        super().__init__()
        self.tables: list[list[PageRow]] = []
        self._open_tables: list[list[PageRow]] = []
        self._is_puzzle_link = is_puzzle_link

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append([])
            self._open_tables.append(self.tables[-1])
        if not self._open_tables:
            return
        rows, attributes = self._open_tables[-1], dict(attrs)
        if tag == "tr" or (tag in ("td", "th") and not rows):
            rows.append(PageRow(self.getpos()[0]))
        if tag in ("td", "th"):
            rows[-1].cells.append("")
            spans = {attributes.get("colspan"), attributes.get("rowspan")}
            rows[-1].has_merged_cells |= not spans <= {None, "1"}
        elif tag in ("br", "p", "div"):
            self.handle_data("\n")
        elif self._is_puzzle_link(link := attributes.get("href") or attributes.get("src") or ""):
            self.handle_data(f" []({link}) ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self._open_tables:
            self._open_tables.pop()

    def handle_data(self, data: str) -> None:
        if self._open_tables and (rows := self._open_tables[-1]) and rows[-1].cells:
            rows[-1].cells[-1] += data
