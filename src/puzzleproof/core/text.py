"""Format numbers, lists and users' text for messages."""

import re
from collections.abc import Iterable
lazy from decimal import Decimal

from puzzleproof.core.errors import InputError

MAX_DIGITS = 200_000
_WIDE_SPACES = "\u00a0\u3000"
_SUSPECT_CHARACTER = re.compile(r"(?<=#)#(?=\[)|[^\t\n -~]")


def format_digits(number: int) -> str:
    """Return `str(number)`, without the interpreter's limit of 4,300 digits."""
    return format(Decimal(number), "f")


def parse_whole_number(text: str, parameter_name: str) -> int:
    """Parse a non-negative integer, with optional commas or underscores between thousands.

    >>> parse_whole_number("1,000", "the claim")
    1000
    """
    if len(text) > MAX_DIGITS or not re.fullmatch(r"[0-9]+|[0-9]{1,3}([,_][0-9]{3})+", text):
        raise InputError(
            f"{parameter_name} must be a whole number of 0 or more, not {format_value(text)}"
        )
    return int(Decimal(text.replace(",", "")))


def format_integer(number: int) -> str:
    """Return `number` with thousands separators, or abbreviated if it has over 40 digits.

    >>> format_integer(2**64 - 1), format_integer(10**50)
    ('18,446,744,073,709,551,615', '1000000000...0000000000 (51 digits)')
    """
    if abs(number) < 10**40:
        return f"{number:,}"
    text = format_digits(number)
    return f"{text[:10]}...{text[-10:]} ({len(text):,} digits)"


def pluralize(number: int, noun: str) -> str:
    """Return `number` followed by `noun`, as in "1 move" and "1,023 moves"."""
    return f"{format_integer(number)} {noun}{'' if number == 1 else 's'}"


def format_list(items: Iterable[str], limit: int = 12) -> str:
    """Return `items` as an English list. Two or more items past `limit` become a count.

    >>> format_list("abc"), format_list("abcde", limit=2)
    ('a, b and c', 'a, b and 3 more')
    """
    phrases = list(items)
    if len(phrases) > limit + 1:
        phrases[limit:] = [f"{len(phrases) - limit} more"]
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def format_value(value: object) -> str:
    """Return `repr(value)`, truncated to fit a one-line message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def escape_unprintable(text: str) -> str:
    r"""Return `text` on one line, with no character that a terminal or XML parser would act on.

    It also breaks up `##[`, which GitHub Actions would obey anywhere in a line.

    >>> print(escape_unprintable("a\nb\x1b ##[error]"))
    a\nb\x1b ## [error]
    """
    text = text.replace("##[", "## [")
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() or character in _WIDE_SPACES else repr(character)[1:-1]
        for character in text
    )


def escape_log_line(text: str) -> str:
    """Apply `escape_unprintable`, and break up a leading `::`, which GitHub Actions would obey.

    >>> escape_log_line(" ::error::a")
    ' : :error::a'
    """
    text = escape_unprintable(text)
    return text.replace("::", ": :", 1) if text.lstrip().startswith("::") else text


def escape_document(text: str) -> str:
    r"""Escape the unprintable characters of JSON or TOML `text`, keeping its parsed value.

    Such characters can occur only in a string, where both formats read `\u` escapes, or in a
    comment. `text` must have no TOML literal string.

    >>> print(escape_document('name = "\x9b ##[error]"'))
    name = "\u009b #\u0023[error]"
    """
    return _SUSPECT_CHARACTER.sub(_escape_character, text)


def _escape_character(match: re.Match[str]) -> str:
    character = match[0]
    is_safe = character != "#" and escape_unprintable(character) == character
    # JSON has no escape of more than four digits, and no terminal acts on such a character.
    return character if is_safe or ord(character) > 0xFFFF else f"\\u{ord(character):04x}"
