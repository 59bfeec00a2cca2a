"""The clue types: their values, and their text syntax."""

import re
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal, NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice
from puzzleproof.core.text import format_value

MAX_CLUE = 1_000_000
BLANK_CLUE = -1
"""The `?` clue, which occupies its cell but has no number."""
BLACK_CIRCLE, WHITE_CIRCLE = "b", "w"
ARROW_SYMBOLS = "^>v<"

_ARROW_ALIASES = ("^↑un", ">→re", "v↓ds", "<←lw")
"""For each direction, the characters that are accepted as its arrow."""
_CIRCLE_ALIASES = frozendict(
    {BLACK_CIRCLE: ("b", "●", "#", "*", "x"), WHITE_CIRCLE: ("w", "○", "o")}
)
_BLANK_SYMBOLS = frozendict(block="#", ring="o")
"""The text of `BLANK_CLUE` for each value of `Clues.look` that does not use `?`."""
_DIRECTIONS = range(4)
_MAX_RUN_COUNT, _MAX_RUN_LENGTH = 4, 8


_NUMBER_SPELLINGS = ("number16", "4cell", "base36")
_SPELLINGS_BY_KIND = frozendict(
    {
        "room numbers": _NUMBER_SPELLINGS,
        "numbers": _NUMBER_SPELLINGS,
        "circles": ("circles",),
        "arrows": ("arrows",),
        "runs": ("tapa",),
    }
)


class Arrow(NamedTuple):
    """An arrow clue. `way` is its direction, counted clockwise from 0 for up."""

    way: int
    number: int


type Clue = int | str | Arrow | tuple[int, ...]
"""A number, a circle, an arrow, or the lengths of runs in ascending order."""


@dataclass(frozen=True)
class Clues:
    """The type of a genre's clues.

    `spelling` names their encoding in a puzz.link URL. `least` and `most` bound their numbers.
    `look` is the drawing style: `ring` for a number in a circle, `block` for one on a black cell.
    """

    kind: Literal["room numbers", "numbers", "circles", "arrows", "runs"]
    spelling: Literal["number16", "4cell", "base36", "circles", "arrows", "tapa"] = "number16"
    least: int = 0
    most: int = MAX_CLUE
    look: Literal["plain", "ring", "block"] = "plain"

    def __post_init__(self) -> None:
        check_choice("the kind of clue", self.kind, tuple(_SPELLINGS_BY_KIND))
        check_choice(f"the spelling of {self.kind}", self.spelling, _SPELLINGS_BY_KIND[self.kind])
        check_choice("look", self.look, ("plain", "ring", "block"))
        if not 0 <= self.least <= self.most <= MAX_CLUE:
            raise InputError(
                f"clues need 0 <= least <= most <= {MAX_CLUE:,}, "
                f"but least is {self.least} and most is {self.most}"
            )

    def is_valid_clue(self, clue: object) -> bool:
        """Return whether `clue` is a value of this type."""
        if self.kind == "circles":
            return clue in _CIRCLE_ALIASES
        if self.kind == "runs":
            return (
                type(clue) is tuple
                and 0 < len(clue) <= _MAX_RUN_COUNT
                and (clue == (0,) or all(self._is_valid_number(run) and run != 0 for run in clue))
            )
        if self.kind == "arrows" and clue != BLANK_CLUE:
            return (
                isinstance(clue, Arrow)
                and clue.way in _DIRECTIONS
                and self._is_valid_number(clue.number)
            )
        return self._is_valid_number(clue)

    def _is_valid_number(self, clue: object) -> bool:
        return type(clue) is int and (clue == BLANK_CLUE or self.least <= clue <= self.most)

    def enumerate_clues(self, max_number: int) -> list[Clue]:
        """Return every clue that has no `?` and no number above `max_number`.

        Run clues ignore `max_number`: they are those that fit in the eight cells around a cell.
        """
        numbers = range(self.least, min(max_number, self.most) + 1)
        if self.kind == "circles":
            return [BLACK_CIRCLE, WHITE_CIRCLE]
        if self.kind == "arrows":
            return [Arrow(direction, number) for direction in _DIRECTIONS for number in numbers]
        if self.kind != "runs":
            return list(numbers)
        separated_runs = (
            runs
            for run_count in range(1, _MAX_RUN_COUNT + 1)
            for runs in combinations_with_replacement(range(1, _MAX_RUN_LENGTH + 1), run_count)
            if sum(runs) + run_count <= _MAX_RUN_LENGTH  # A white cell follows each run.
        )
        return [(0,), *separated_runs, (_MAX_RUN_LENGTH,)]

    @property
    def description(self) -> str:
        """The valid clues, as a phrase for a message."""
        if self.kind == "circles":
            return "'b' for a black circle or 'w' for a white one"
        if self.kind == "arrows":
            return f"a number with one of {' '.join(ARROW_SYMBOLS)} after it, or '?'"
        if self.kind == "runs":
            return (
                f"0, or up to {_MAX_RUN_COUNT} run lengths from 1 to {self.most} or '?', as in '13'"
            )
        return f"a number from {self.least} to {self.most:,}, or '?'"

    def parse_clue(self, text: str) -> Clue:
        """Return the clue that `text` denotes, or raise `InputError` if it is not a valid one.

        >>> ARROWS.parse_clue("2v"), RUNS.parse_clue("3,1"), PEARLS.parse_clue("B")
        (Arrow(way=2, number=2), (1, 3), 'b')
        """
        clue = self._parse_unvalidated(text.lower())
        if clue is None or not self.is_valid_clue(clue):
            raise InputError(f"the clue {format_value(text)} is not {self.description}")
        return clue

    def _parse_unvalidated(self, text: str) -> Clue | None:
        if self.kind == "circles":
            return next((clue for clue, names in _CIRCLE_ALIASES.items() if text in names), None)
        if self.kind == "runs":
            return _parse_runs(text)
        if self.kind == "arrows" and len(text) > 1:
            return _parse_arrow(text)
        return BLANK_CLUE if text == self.format_clue(BLANK_CLUE) else _parse_number(text)

    def format_clue(self, clue: Clue) -> str:
        """Return the text that `parse_clue` converts back to `clue`."""
        if isinstance(clue, Arrow):
            return _format_number(clue.number) + ARROW_SYMBOLS[clue.way]
        if isinstance(clue, tuple):
            return "".join(map(_format_number, clue))
        if clue == BLANK_CLUE:
            return _BLANK_SYMBOLS.get(self.look, "?")
        return str(clue)


def _parse_runs(text: str) -> tuple[int, ...] | None:
    """Parse one run length from each character of `text` other than a comma."""
    runs = []
    for character in text.replace(",", ""):
        if (length := _parse_number(character)) is None:
            return None
        runs.append(length)
    return tuple(sorted(runs))


def _parse_arrow(text: str) -> Arrow | None:
    """Parse a number that has exactly one direction character before or after it."""
    for direction, aliases in enumerate(_ARROW_ALIASES):
        digits = text.strip(aliases)
        if len(digits) == len(text) - 1 and (number := _parse_number(digits)) is not None:
            return Arrow(direction, number)
    return None


def _parse_number(text: str) -> int | None:
    if text == "?":
        return BLANK_CLUE
    return int(text) if re.fullmatch(r"\d{1,9}", text) else None


def _format_number(number: int) -> str:
    return "?" if number == BLANK_CLUE else str(number)


ROOM_NUMBERS = Clues("room numbers")
NUMBERS = Clues("numbers", least=1)
PEARLS = Clues("circles", "circles")
ARROWS = Clues("arrows", "arrows")
RUNS = Clues("runs", "tapa", most=_MAX_RUN_LENGTH)
