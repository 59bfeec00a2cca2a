"""Reject duplicate keys, of which a dictionary would silently keep only the last."""

from collections.abc import Callable
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value


def reject_duplicate_keys(
    pairs: list[tuple[str, Any]], make_error: Callable[[str], InputError] = InputError
) -> dict[str, Any]:
    """Return `dict(pairs)`, or raise `make_error(message)`. This is an `object_pairs_hook`."""
    record = dict(pairs)
    if len(record) < len(pairs):
        seen_keys: set[str] = set()
        for key, _ in pairs:
            if key in seen_keys:
                raise make_error(f"the key {format_value(key)} appears twice")
            seen_keys.add(key)
    return record


def lowercase_keys(record: dict[str, Any]) -> dict[str, Any]:
    """Return `record` with its keys in lower case, or raise `InputError` if two become equal."""
    return reject_duplicate_keys(
        [(key.lower(), value) for key, value in record.items()], _make_letter_case_error
    )


def _make_letter_case_error(message: str) -> InputError:
    return InputError(f"{message}, in different letter case")
