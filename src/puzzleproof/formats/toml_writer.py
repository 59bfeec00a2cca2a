"""Write instances as a TOML instance file."""

import json
from collections.abc import Mapping, Sequence

import tomli_w

from puzzleproof.core.instances import Instance
from puzzleproof.core.text import escape_unprintable
from puzzleproof.formats.instances import serialize_instance
from puzzleproof.formats.toml_reader import VERSION


def write_toml(instances: Sequence[Instance]) -> str:
    """Return one file that holds all `instances`. Several are written as an array of tables."""
    is_array = len(instances) != 1
    tables = (_format_table(instance, is_array) for instance in instances)
    return f"version = {VERSION}\n" + "".join(tables)


def _format_table(instance: Instance, is_in_array: bool) -> str:
    keys = serialize_instance(instance)
    header: dict[str, object] = {key: keys.pop(key) for key in ("kind", "name") if key in keys}
    header |= instance.metadata.as_dict()
    meta = _remove_nulls(header.pop("meta", None))
    text = "\n[[instance]]\n" if is_in_array else ""
    text += "".join(f"# {escape_unprintable(note)}\n" for note in instance.notes)
    text += tomli_w.dumps(header)
    text += "".join(_format_key(key, value) for key, value in keys.items())
    if meta:
        table = {"instance": {"meta": meta}} if is_in_array else {"meta": meta}
        text += "\n" + tomli_w.dumps(table)
    return text


def _remove_nulls(value: object) -> object:
    """Drop the nulls of a record's `meta`, since TOML has none. In a list, "" keeps the indices."""
    if isinstance(value, Mapping):
        return {key: _remove_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return ["" if item is None else _remove_nulls(item) for item in value]
    return value


def _format_key(key: str, value: object) -> str:
    if isinstance(value, list):  # A JSON list is valid TOML, and `tomli_w` would use many lines.
        return f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
    return tomli_w.dumps({key: value}, multiline_strings=True)
