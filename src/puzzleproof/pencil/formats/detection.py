"""Detect which pencil-puzzle format a text has, and list the entries in it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.io.entries import Entry
from puzzleproof.io.files import get_sniff_end
from puzzleproof.io.json_keys import reject_duplicate_keys
from puzzleproof.pencil.formats.labelled.grid import (
    infer_genre_from_title,
    read_collection_item,
    read_label_grid,
)
from puzzleproof.pencil.formats.labelled.sections import FIRST_SECTION, read_sections
from puzzleproof.pencil.formats.link_lists import (
    check_title,
    is_comment,
    iter_list_entries,
    make_title_notes,
)
from puzzleproof.pencil.formats.links import extract_links
from puzzleproof.pencil.formats.pzprv3 import HEADER
from puzzleproof.pencil.formats.pzprv3.file import read_pzprv3
from puzzleproof.pencil.registry import genre_named

_SIZE_LINE = re.compile(r"(?m)^[ \t]*\d+([ \t]+\d+){1,2}[ \t]*$")
_GENRE_DECLARATION = re.compile(r"(?im)^[ \t]*(pzprv3|puzzle[ \t])")
_GRID_ROW = re.compile(r"\S{1,3}(\s+\S{1,3})*")
# Unsupported genres whose files look like Heyawake's.
_RELATED_GENRE = re.compile("akichi|oneroom", re.IGNORECASE)


def iter_puzzle_entries(text: str, path: str, stem: str, genre: str | None) -> Iterator[Entry]:
    """Read `text` as a pzprv3 file, a label grid, sections, or else a list of links."""
    sniff_end = get_sniff_end(text)
    readers: tuple[tuple[re.Pattern[str], Callable[..., Instance]], ...] = (
        (HEADER, read_pzprv3),
        (_SIZE_LINE, read_label_grid),
        (FIRST_SECTION, read_sections),
    )
    reader_by_offset = {
        match.start(): read_instance
        for header_pattern, read_instance in readers
        if (match := header_pattern.search(text, 0, sniff_end))
    }
    if not reader_by_offset:
        return iter_list_entries(text, path, stem, genre)
    offset = min(reader_by_offset)
    leading_lines = (line.strip() for line in text[:offset].split("\n"))
    titles = [line for line in leading_lines if line and not is_comment(line)]
    if sum(bool(_GRID_ROW.fullmatch(title)) for title in titles) > 1:
        raise InputError("rows of another grid precede the puzzle; save one puzzle per file")
    if any(extract_links(title)[0] for title in titles):
        return iter_list_entries(text, path, stem, genre)
    for title in titles:
        check_title(title)
        if not _GENRE_DECLARATION.search(text, offset, sniff_end):
            genre = infer_genre_from_title(title, genre)
    line_number = text.count("\n", 0, offset) + 1
    read_instance = reader_by_offset[offset]
    parse = partial(read_instance, text[offset:], line_number)
    if read_instance is not read_pzprv3:  # A pzprv3 file always names its genre.
        parse = partial(parse, genre_name=genre)
    return iter([Entry(stem, SourceLocation(path, line_number), parse, make_title_notes(titles))])


def _make_unique_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return reject_duplicate_keys(
        pairs, lambda message: InputError(f"{message}, which would hide a puzzle")
    )


def iter_collection_entries(text: str, path: str, genre: str | None) -> Iterator[Entry]:
    """Yield an entry for each item of a JSON collection's `data`."""
    try:
        collection = json.loads(text, object_pairs_hook=_make_unique_dict)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"this is not valid JSON: {error}", getattr(error, "lineno", None)
        ) from None
    if isinstance(collection, dict) and "premises" in collection:
        raise InputError("this is a certificate; give it to 'puzzleproof check'")
    if not isinstance(collection, dict) or not isinstance(collection.get("data"), dict):
        raise InputError("a JSON collection needs a 'data' object with one item per puzzle")
    # In a published collection, which has counts, the name is the genre. Elsewhere it is a title.
    title = str(collection.get("name", ""))
    is_genre_name = "count" in collection and title != "" and "heyawa" not in title.lower()
    if is_genre_name or _RELATED_GENRE.search(title):
        genre = genre_named(title).name
    elif title:
        genre = infer_genre_from_title(title, genre)
    for name, line_number in _iter_item_lines(text, collection["data"]):
        parse = partial(read_collection_item, collection["data"][name], genre)
        yield Entry(name, SourceLocation(path, line_number), parse)


def _iter_item_lines(text: str, names: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Yield each of `names` with the line number of its key in the JSON `text`.

    `json` reports no positions, so the keys are searched for in order. A name that is not found
    gets the line number of the previous one.
    """
    key_ends = (match.start() for match in re.finditer(r'"\s*:\s*\{', text))
    next(key_ends, None)  # Skip the key `data` itself.
    offset, line_number = 0, 1
    for name in names:
        encoded_names = (json.dumps(name)[:-1], json.dumps(name, ensure_ascii=False)[:-1])
        for key_end in key_ends:
            if text.endswith(encoded_names, 0, key_end):
                line_number += text.count("\n", offset, key_end)
                offset = key_end
                break
        yield name, line_number
