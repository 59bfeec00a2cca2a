"""Detect the format of a text from its content, and list the entries in it."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.io.delimited import split_lines
from puzzleproof.io.entries import Entry, make_error_entry
from puzzleproof.io.files import SNIFF_LENGTH, get_sniff_end
from puzzleproof.registry import get_default_problem
lazy from puzzleproof.formats.record_reader import iter_record_entries
lazy from puzzleproof.formats.toml_reader import iter_toml_entries

_JSON = re.compile(r'\s*(\{|\[\s*["{\]])|(.*\n){1,5}\{\s*"')
_COLLECTION = re.compile(r'(?s)\A\s*\{[^{]*"(data|instance)"\s*:\s*\{')
_RECORD = re.compile(r'(?i)"((puzzle_|puzzlink_)?url|kind|rooms|clues)"\s*:')
_TOML = re.compile(r"(?im)^[ \t]*((version|kind|rooms|discs)[ \t]*=|\[\[instance)")
_PATH_GRID = re.compile(r"(?m)^[ \t]*[.*#]*\.[.*#]+[ \t]*$")


def iter_detected_entries(
    text: str, path: str = "<text>", genre: str | None = None
) -> Iterator[Entry]:
    """Yield at least one entry. Unreadable input becomes an entry that fails to load."""
    stem, is_empty = PurePath(path).stem, True
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        for entry in _dispatch_by_format(text, path, stem, genre):
            is_empty = False
            yield entry
        if is_empty and _PATH_GRID.search(text, 0, SNIFF_LENGTH):
            raise InputError("this looks like a bare path grid; give it to 'puzzleproof paths'")
        if is_empty:
            raise InputError("no puzzle found" if text.strip() else "the input is empty")
    except InputError as error:
        yield make_error_entry(stem, SourceLocation(path, error.line), error)


def _dispatch_by_format(text: str, path: str, stem: str, genre: str | None) -> Iterator[Entry]:
    if _JSON.match(text):
        if _COLLECTION.search(text, 0, SNIFF_LENGTH) or not _RECORD.search(text):
            return get_default_problem().iter_collection_entries(text, path, genre)
        return iter_record_entries(split_lines(text), path, stem, genre)
    sniff_end = len(text) if path.lower().endswith(".toml") else get_sniff_end(text)
    if _TOML.search(text, 0, sniff_end):
        return iter_toml_entries(text, path, stem, genre)
    return get_default_problem().iter_text_entries(text, path, stem, genre)
