"""Read instances from JSON records. A record holds a link, or the keys of an instance file."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import DEFAULT_KIND, Instance, SourceLocation
from puzzleproof.core.text import format_list
from puzzleproof.formats.instances import read_instance_with_metadata
from puzzleproof.io.entries import Entry, make_error_entry
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.io.json_records import (
    DESCRIPTIVE_KEYS,
    LINK_KEYS,
    get_record_name,
    iter_record_texts,
    parse_record,
)
from puzzleproof.registry import get_default_problem, get_problem


def iter_record_entries(
    lines: Iterable[str], path: str, stem: str, genre: str | None = None
) -> Iterator[Entry]:
    """Yield at least one entry. An unreadable record becomes an entry that fails to load."""
    line_number = previous_line_number = 0
    try:
        for record_number, (line_number, text) in enumerate(iter_record_texts(lines), 1):
            name = f"{stem}:{line_number}"
            if line_number == previous_line_number:
                name += f".{record_number}"
            source, previous_line_number = SourceLocation(path, line_number), line_number
            try:
                record = parse_record(text)
                parse = partial(read_record, record, genre)
                yield Entry(get_record_name(record) or name, source, parse, has_explicit_name=True)
            except InputError as error:
                yield make_error_entry(name, source, error)
        if not line_number:
            raise InputError("the input holds no record")
    except InputError as error:
        yield make_error_entry(stem, SourceLocation(path, error.line), error)


def read_record(record: dict[str, Any], genre: str | None = None) -> Instance:
    """Return the instance that `record` states. A null value counts as an absent key."""
    keys = {key: value for key, value in record.items() if value is not None}
    try:
        if keys.keys().isdisjoint(LINK_KEYS):
            return _read_instance_keys(keys, genre)
        return get_default_problem().read_link_record(keys, genre)
    except InputError as error:
        raise InputError(str(error)) from None  # Drop its line, which is relative to a value.


def _read_instance_keys(keys: dict[str, Any], genre: str | None) -> Instance:
    if "kind" not in keys and keys.keys().isdisjoint(("rooms", "clues")):
        raise InputError(f"the record has no puzzle: none of {format_list((*LINK_KEYS, 'kind'))}")
    keys.setdefault("kind", genre or DEFAULT_KIND)
    kind = InstanceRecord(keys).get_keyword("kind", DEFAULT_KIND)
    allowed_keys = get_problem(kind).get_allowed_keys(kind)
    values = {
        key: value
        for key, value in keys.items()
        if key in allowed_keys or key not in DESCRIPTIVE_KEYS
    }
    values.pop("name", None)
    if extra_metadata := {key: values.pop(key) for key in ("id", "difficulty") if key in values}:
        values["meta"] = InstanceRecord(values).get_value("meta", dict, {}) | extra_metadata
    return read_instance_with_metadata(InstanceRecord(values))
