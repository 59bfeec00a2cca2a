"""Read a TOML instance file. An unknown key is an error, so that no claim is silently dropped."""

import re
import tomllib
from collections.abc import Iterator
from functools import partial

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.nesting import check_depth
from puzzleproof.core.text import format_value
from puzzleproof.formats.instances import read_instance_with_metadata
from puzzleproof.io.entries import Entry, make_error_entry
from puzzleproof.io.instance_record import InstanceRecord, check_keys

VERSION = 1


def iter_toml_entries(text: str, path: str, stem: str, genre: str | None = None) -> Iterator[Entry]:
    """Yield the file's single instance, or each `[[instance]]`. `genre` is the default `kind`."""
    try:
        root_record = InstanceRecord(tomllib.loads(text), text)
    except (ValueError, RecursionError) as error:
        line_number = error.lineno if isinstance(error, tomllib.TOMLDecodeError) else None
        raise InputError(f"this is not valid TOML: {error}", line_number) from None
    version = root_record.values.pop("version", None)
    if version is None:
        raise InputError(f"an instance file needs the line 'version = {VERSION}'")
    if str(version) != str(VERSION):
        raise InputError(
            f"the file has version {format_value(version)}, "
            f"and this release reads version {VERSION}",
            root_record.find_key_line("version"),
        )
    if "instance" not in root_record.values:
        yield _make_entry(stem, SourceLocation(path, 1), root_record, genre)
        return
    check_keys(root_record, ("instance",))
    preamble, *sections = re.split(r"(?im)^(?=[ \t]*\[\[\s*instance\s*\]\])", text)
    line_number = 1 + preamble.count("\n")
    for index, values in enumerate(root_record.get_value("instance", list)):
        if not isinstance(values, dict):
            raise InputError(
                f"each instance must be a table, headed [[instance]], not {format_value(values)}"
            )
        section = sections[index] if index < len(sections) else ""
        record = InstanceRecord(values, section, line_number)
        yield _make_entry(f"{stem}:{line_number}", SourceLocation(path, line_number), record, genre)
        line_number += section.count("\n")


def _make_entry(
    name: str, source: SourceLocation, record: InstanceRecord, genre: str | None
) -> Entry:
    try:
        check_depth(record.values, "the instance")  # A deeper table cannot be sent to a worker.
    except InputError as error:
        return make_error_entry(name, source, error)
    return Entry(name, source, partial(_read_with_default_kind, genre, record))


def _read_with_default_kind(genre: str | None, record: InstanceRecord) -> Instance:
    if genre:
        record.values.setdefault("kind", genre)
    return read_instance_with_metadata(record)
