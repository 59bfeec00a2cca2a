"""Locate the JSON objects in JSON Lines or in an array, and parse them one at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.nesting import MAX_DEPTH, check_depth
from puzzleproof.core.text import format_value
from puzzleproof.io.files import check_encoding
from puzzleproof.io.json_keys import lowercase_keys, reject_duplicate_keys

LINK_KEYS = ("url", "puzzle_url", "puzzlink_url")
DESCRIPTIVE_KEYS = ("width", "height", "board", "rules")
"""The keys that describe a puzzle to consumers that do not parse its link."""

_WHITESPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()
_STRICT_DECODER = json.JSONDecoder(object_pairs_hook=reject_duplicate_keys)


def iter_record_texts(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the first line number and the text of each record. Only JSON Lines are streamed.

    The `lines` have no line terminators.
    """
    nonblank_lines = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    first = next(nonblank_lines, None)
    if first is None:
        return
    line_number, line = first
    if line.lstrip().startswith("[") or line.strip() == "{":
        # The skipped blank lines are restored, so that line numbers stay correct.
        pieces, previous_number = ["\n" * (line_number - 1), line], line_number
        for line_number, line in nonblank_lines:
            pieces += "\n" * (line_number - previous_number), line
            previous_number = line_number
        yield from _iter_multiline_records("".join(pieces))
        return
    yield first
    yield from nonblank_lines


def _iter_multiline_records(text: str) -> Iterator[tuple[int, str]]:
    """Yield the items of an array, or consecutive objects that each span several lines."""
    index = _skip_whitespace(text, 0)
    terminator = ""  # The end of the text.
    if text.startswith("[", index):
        index, terminator = _skip_whitespace(text, index + 1), "]"
    line_number, previous_index = 1, 0
    while text[index : index + 1] != terminator:
        line_number += text.count("\n", previous_index, index)
        previous_index = index
        try:
            end = _DECODER.raw_decode(text, index)[1]
        except (ValueError, RecursionError) as error:
            message = f"{_describe_json_error(error)}; the rest is not read"
            raise InputError(message, line_number) from None
        yield line_number, text[index:end]
        index = _skip_whitespace(text, end)
        if text.startswith(",", index):
            index = _skip_whitespace(text, index + 1)
    if text[index + 1 :].strip():
        raise InputError("there is text after the array", 1 + text.count("\n", 0, index))


def _skip_whitespace(text: str, index: int) -> int:
    match = _WHITESPACE.match(text, index)
    return match.end() if match else index


def _describe_json_error(error: ValueError | RecursionError) -> str:
    reason = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large"
    return f"this is not valid JSON: {reason}"


def parse_record(text: str) -> dict[str, Any]:
    """Parse one JSON object, and return it with its keys in lower case."""
    check_encoding(text)
    try:
        record = _STRICT_DECODER.decode(text)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(_describe_json_error(error)) from None
    if not isinstance(record, dict):
        raise InputError(f"a record must be a JSON object, not {format_value(record)}")
    if text.count("{") + text.count("[") > MAX_DEPTH:
        check_depth(record, "the record")
    return lowercase_keys(record)


def get_record_name(record: dict[str, Any]) -> str:
    """Return the `name` of `record`, or else its `id`. An integer is converted to a string."""
    name = record.get("name")
    name = record.get("id") if name is None else name
    if name is not None and type(name) not in (str, int):
        raise InputError(f"a name must be text or a whole number, not {format_value(name)}")
    return "" if name is None else str(name).strip()
