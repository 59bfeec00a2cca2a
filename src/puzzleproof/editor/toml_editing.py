"""Edit the text of an instance file while preserving its comments and formatting."""

import re
from typing import Any

import tomli_w
import tomlkit

from puzzleproof.core.errors import InputError
from puzzleproof.editor.merging import get_key_values, parse_key_values
from puzzleproof.formats.toml_writer import write_toml
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.serialization import get_allowed_keys

# Strings are matched so that a `#` inside one is skipped. Group 1 is a comment.
_STRING_OR_COMMENT = re.compile(
    r"""(?s)"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)"""
)


def replace_instance(text: str, index: int, old: PuzzleInstance, new: PuzzleInstance) -> str:
    """Return `text` with the keys in which `new` differs from `old` rewritten.

    `old` is the instance at `index`, counted from 1.
    """
    old_values, new_values = get_key_values(old), get_key_values(new)
    document: Any = tomlkit.parse(text)
    array_key = _find_key(document, "instance")
    table = document[array_key][index - 1] if array_key else document
    source_keys = {key.lower(): key for key in table}
    managed_keys = source_keys.keys() & {*get_allowed_keys(old.kind), *old_values}
    for key in sorted(managed_keys - new_values.keys()):
        item = table[source_keys[key]]
        if not _is_equivalent(new_values | {key: item.unwrap()}, new_values):
            del table[source_keys[key]]
            _append_comments(table, [*_find_inner_comments(item), item.trivia.comment])
    for key, value in new_values.items():
        # An omitted key may be required now, as `clues` is after a change to a genre without rooms.
        other_values = {name: new_values[name] for name in new_values if name != key}
        is_missing = key not in source_keys and not _is_equivalent(other_values, new_values)
        if is_missing or value != old_values.get(key):
            line = tomli_w.dumps({key: value}, multiline_strings=True)
            source_key = source_keys.get(key, key)
            comments = _find_inner_comments(table.get(source_key))
            if isinstance(value, list):
                comment_lines = "".join(f"    {comment}\n" for comment in comments)
                line = line.replace("[\n", f"[\n{comment_lines}", 1)
            else:
                _append_comments(table, comments)
            table[source_key] = tomlkit.parse(line)[key]
    return tomlkit.dumps(document)


def _is_equivalent(values: dict[str, Any], canonical_values: dict[str, Any]) -> bool:
    """Return whether `values` are valid keys of the instance that has `canonical_values`."""
    try:
        return get_key_values(parse_key_values(values)) == canonical_values
    except InputError:
        return False


def _find_inner_comments(item: object) -> list[str]:
    """Return the comments between the brackets of `item`, if it is an array."""
    source = item.as_string() if isinstance(item, tomlkit.items.Array) else ""
    return [comment for comment in _STRING_OR_COMMENT.findall(source) if comment]


def _append_comments(table: tomlkit.items.Table, comments: list[str]) -> None:
    for comment in filter(None, comments):
        table.add(tomlkit.comment(comment.lstrip("# ")))


def append_instance(text: str, instance: PuzzleInstance) -> str:
    """Return `text` with `instance` appended. A top-level instance becomes an `[[instance]]`."""
    if not text.strip():
        return write_toml([instance])
    document = tomlkit.parse(text)
    if not _find_key(document, "instance") and len(document) > 1:
        text = _convert_to_array(document)
    array_text = _convert_to_array(tomlkit.parse(write_toml([instance])))
    _version_line, _, addition = array_text.partition("\n")
    return text.rstrip("\n") + "\n" + addition


def _find_key(document: tomlkit.TOMLDocument, name: str) -> str | None:
    return next((key for key in document if key.lower() == name), None)


def _convert_to_array(document: tomlkit.TOMLDocument) -> str:
    """Return the text of a one-instance `document`, with that instance under `[[instance]]`."""
    header, table = tomlkit.document(), tomlkit.table()
    is_in_table = False
    for key, item in document.body:
        is_version = key is not None and key.key.lower() == "version"
        is_in_table |= key is not None and not is_version
        if isinstance(item, tomlkit.items.Table):
            item.invalidate_display_name()
        (table if is_in_table and not is_version else header).append(key, item)
    array = tomlkit.aot()
    array.append(table)
    header.append("instance", array)
    return tomlkit.dumps(header)
