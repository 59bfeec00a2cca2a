"""Translate the genre names and clue characters that are particular to janko.at's files."""

import re

from puzzleproof.core.errors import InputError
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, BLANK_CLUE, WHITE_CIRCLE
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle

_GENRE_ALIASES = frozendict(
    {"sikaku": "shikaku", "nurimusaki": "nurimisaki", "heyawake,aye": "ayeheya"}
)
_UNKNOWN_RUN = str.maketrans("9", "?")
_PEARL_DIGITS = str.maketrans("12", WHITE_CIRCLE + BLACK_CIRCLE)


def translate_genre_name(name: str) -> str:
    """Return the registry's name for `name`, the lowercase value of a `puzzle` setting.

    Text after a comma names a variant with other rules, so only an exact match is translated.

    >>> translate_genre_name("heyawake, aye"), translate_genre_name("heyawake, aye2")
    ('ayeheya', 'heyawake, aye2')
    """
    return _GENRE_ALIASES.get(re.sub(r"\s", "", name), name)


def translate_clue_row(row: str, genre: Genre) -> str:
    """Return a `row` of `[problem]` in our notation, in which the replaced digits are invalid."""
    if "runs" in genre.features:
        return row.translate(_UNKNOWN_RUN)
    if genre.features >= {"circles", "lines through cells"}:
        return row.translate(_PEARL_DIGITS)
    return row


def add_implied_rules(puzzle: Puzzle, problem_text: str, line_number: int) -> Puzzle:
    """Return `puzzle` with the rules that the untranslated `problem_text` implies.

    A single `?` in Tapa may stand for 0, as in pzprjs. janko.at's single 9 may not.
    """
    if "9" not in problem_text or (BLANK_CLUE,) not in puzzle.clue_cells.values():
        return puzzle
    if "?" in problem_text:
        raise InputError(
            "[problem] has both 9 and '?' for an unknown run; use one of them", line_number
        )
    return puzzle.variant(add=["nonzero-runs"])
