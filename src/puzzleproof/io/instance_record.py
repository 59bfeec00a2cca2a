"""An instance as keys and values, the form that TOML files, records and certificates share."""

import re
from typing import Any
lazy from difflib import get_close_matches

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, Metadata
from puzzleproof.core.text import format_digits, format_list, format_value, parse_whole_number
from puzzleproof.io.json_keys import lowercase_keys

_TYPE_NAMES: frozendict[type, str] = frozendict(
    {str: "text in quotes", list: "a list", bool: "true or false", dict: "a table"}
)
METADATA_KEYS = ("title", "author", "date", "source", "meta")


class InstanceRecord:
    """The keys of one instance. Its source `text`, which starts at `first_line`, locates errors."""

    def __init__(self, values: dict[str, Any], text: str = "", first_line: int = 1) -> None:
        self.values = lowercase_keys(values)
        self._text, self._first_line = text, first_line

    def find_key_line(self, key: str) -> int | None:
        """Return the number of the line that sets `key`, or None if it cannot be found."""
        match = re.search(rf"(?im)^[ \t]*{re.escape(key)}[ \t]*=", self._text)
        return self._first_line + self._text.count("\n", 0, match.start()) if match else None

    def find_text_line(self, key: str) -> int:
        """Return the number of the line on which the string value of `key` starts."""
        line_number = self.find_key_line(key) or 0
        # TOML drops a line break that directly follows the opening triple quotes.
        opening_quotes = rf"""(?im)^[ \t]*{re.escape(key)}[ \t]*=[ \t]*["']{{3}}$"""
        return line_number + 1 if re.search(opening_quotes, self._text) else line_number

    def get_value(self, key: str, expected_type: type, default: Any = None) -> Any:
        """Return the value of `key`, which must have exactly `expected_type`, or `default`."""
        value = self.values.get(key, default)
        if key in self.values and type(value) is not expected_type:
            raise InputError(
                f"'{key}' must be {_TYPE_NAMES[expected_type]}", self.find_key_line(key)
            )
        return value

    def get_keyword(self, key: str, default: str) -> Any:
        """Return the string value of `key`, stripped and in lower case."""
        return self.get_value(key, str, default).strip().lower()

    def get_integer(self, key: str) -> int | None:
        """Return the integer at `key`. It may be a string, since TOML integers have 64 bits."""
        value = self.values.get(key)
        if value is None or type(value) is int:
            return value
        try:
            return parse_whole_number(str(value), f"'{key}'")
        except InputError as error:
            raise InputError(str(error), self.find_key_line(key)) from None

    def require_value[T](self, key: str, value: T | None) -> T:
        """Return the `value` that was read for `key`, or raise `InputError` if it is None."""
        if value is None:
            raise InputError(f"the key '{key}' is missing")
        return value


def check_keys(record: InstanceRecord, allowed_keys: tuple[str, ...]) -> None:
    """Reject a key that is not in `allowed_keys`, so that no claim is silently dropped."""
    for key in record.values:
        if key not in allowed_keys:
            suggestions = get_close_matches(key, allowed_keys, 1)
            hint = (
                f"did you mean '{suggestions[0]}'?"
                if suggestions
                else f"the keys are {format_list(allowed_keys)}"
            )
            raise InputError(f"unknown key {format_value(key)}; {hint}", record.find_key_line(key))


def read_metadata(record: InstanceRecord) -> Metadata:
    """Return the metadata of `record`. The date may be a string, a year or a TOML date."""
    date = record.values.get("date")
    is_unquoted = type(date) is int or hasattr(date, "isoformat")
    return Metadata(
        title=record.get_value("title", str, ""),
        author=record.get_value("author", str, ""),
        date=str(date) if is_unquoted else record.get_value("date", str, ""),
        source=record.get_value("source", str, ""),
        meta=record.get_value("meta", dict, {}),
    )


def merge_claim_keys(instance: Instance, problem_keys: dict[str, object]) -> dict[str, object]:
    """Return `kind`, `name` and the `problem_keys`, without those whose value is None."""
    fields = {"kind": instance.kind, "name": instance.name or None, **problem_keys}
    return {key: value for key, value in fields.items() if value is not None}


def serialize_integer(number: int | None) -> int | str | None:
    """Return `number` in a form that `InstanceRecord.get_integer` reads back."""
    return number if number is None or number < 2**63 else format_digits(number)
