"""The keys for each type of clue, and the effect of a key press on a clue."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.pencil.model.clues import (
    ARROW_SYMBOLS,
    BLACK_CIRCLE,
    BLANK_CLUE,
    WHITE_CIRCLE,
    Arrow,
    Clue,
    Clues,
)

_ERASE_KEY, _CYCLE_KEY = "Delete", " "
# The label and the accessible name of the key for a blank clue, by `Clues.look`.
_BLANK_KEY_TEXTS = frozendict(
    block=("■", "Block with no number"), ring=("○", "Circle with no number")
)


class KeypadKey(NamedTuple):
    """A keypad button: its `KeyboardEvent.key`, its visible label and its accessible name."""

    key: str
    label: str
    name: str


def get_keypad_keys(clues: Clues) -> list[KeypadKey]:
    """Return the keys with which `clues` are typed."""
    if clues.kind == "circles":
        keys = [
            KeypadKey(WHITE_CIRCLE, "○", "White circle"),
            KeypadKey(BLACK_CIRCLE, "●", "Black circle"),
        ]
    else:
        min_digit = 0 if clues.most > 9 else clues.least
        digits = map(str, range(min_digit, min(clues.most, 9) + 1))
        keys = [KeypadKey(digit, digit, digit) for digit in digits]
        label, name = _BLANK_KEY_TEXTS.get(clues.look, ("?", "Any number"))
        keys.append(KeypadKey(clues.format_clue(BLANK_CLUE), label, name))
    if clues.kind == "arrows":
        keys += map(KeypadKey, ARROW_SYMBOLS, "↑→↓←", ["Up", "Right", "Down", "Left"], strict=False)
    return [*keys, KeypadKey(_ERASE_KEY, "Erase", "Erase")]


def iter_clue_candidates(
    clues: Clues, old_clue: Clue | None, key: str, is_continuation: bool
) -> Iterator[Clue | None]:
    """Yield the clues that pressing `key` on `old_clue` can mean, most likely first.

    With `is_continuation`, a digit is appended to `old_clue` if the result is valid.

    >>> from puzzleproof.pencil.model.clues import NUMBERS
    >>> list(iter_clue_candidates(NUMBERS, 1, "2", is_continuation=True))
    [12, 2]
    """
    if key == _ERASE_KEY:
        yield None
    elif key == _CYCLE_KEY:
        cycle = _get_tap_cycle(clues)
        yield cycle[(cycle.index(old_clue) + 1) % len(cycle)] if old_clue in cycle else old_clue
    elif clues.kind == "arrows" and key in ARROW_SYMBOLS:
        number = old_clue.number if isinstance(old_clue, Arrow) else BLANK_CLUE
        yield Arrow(ARROW_SYMBOLS.index(key), number)
    else:
        prefix = "" if old_clue is None else clues.format_clue(old_clue).rstrip(ARROW_SYMBOLS)
        suffix = ""
        if isinstance(old_clue, Arrow):
            suffix = ARROW_SYMBOLS[old_clue.way]
        elif clues.kind == "arrows" and key.isdigit():
            suffix = ARROW_SYMBOLS[0]
        if is_continuation:
            with suppress(InputError):
                yield clues.parse_clue(prefix + key + suffix)
        yield clues.parse_clue(key + suffix)


def can_place_by_tap(clues: Clues) -> bool:
    """Return whether a tap places one of `clues`, without a key press."""
    return len(_get_tap_cycle(clues)) > 1


def _get_tap_cycle(clues: Clues) -> list[Clue | None]:
    """Return the contents that a cell cycles through on repeated taps."""
    if clues.kind == "circles":
        return [None, WHITE_CIRCLE, BLACK_CIRCLE]
    return [None] if clues.look == "plain" else [None, BLANK_CLUE]
