"""Write a puzzle as a puzz.link link. `check` uses this to print what a certificate is about."""

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list
from puzzleproof.pencil.formats.grids import format_interior_walls
from puzzleproof.pencil.formats.link_clues import (
    BASE_36,
    encode_clues,
)
from puzzleproof.pencil.puzzle import Puzzle

URL_PREFIX = "https://puzz.link/p?"
WALLS_PER_DIGIT = 5


def format_rule_flags(puzzle: Puzzle, format_description: str) -> str:
    """Return the flags for the added rules of `puzzle`.

    If flags cannot express its variant, raise an `InputError` that names `format_description`.
    """
    flag_by_rule = {rule.name: flag for flag, rule in puzzle.genre.flags.items() if rule}
    lost_parts = [f"the added rule '{name}'" for name in puzzle.added if name not in flag_by_rule]
    lost_parts += [f"the dropping of '{name}'" for name in puzzle.dropped]
    if puzzle.given:
        lost_parts.append("given marks")
    if lost_parts:
        raise InputError(f"{format_description} cannot hold {format_list(lost_parts)}; use toml")
    return "".join(flag_by_rule[name] for name in puzzle.added)


def check_portable_clues(puzzle: Puzzle) -> None:
    """Refuse a clue of `puzzle` that has another meaning in a link or pzprv3 file on puzz.link."""
    genre = puzzle.genre
    if not genre.clues or not genre.nonportable_clues:
        return
    for cell, clue in puzzle.clue_cells.items():
        if meaning := genre.nonportable_clues.get(clue):
            raise InputError(
                f"the clue '{genre.clues.format_clue(clue)}' at {puzzle.format_cells([cell])} "
                "is not supported in a link or a pzprv3 file, "
                f"because puzz.link treats it as {meaning}"
            )


def _encode_walls(puzzle: Puzzle) -> str:
    return "".join(
        BASE_36[int(bits[start : start + WALLS_PER_DIGIT].ljust(WALLS_PER_DIGIT, "0"), 2)]
        for bits in format_interior_walls(puzzle)
        for start in range(0, len(bits), WALLS_PER_DIGIT)
    )


def write_link(puzzle: Puzzle) -> str:
    """Return the link of `puzzle`, or raise `InputError` for a variant that a link cannot hold."""
    check_portable_clues(puzzle)
    genre = puzzle.genre
    data = _encode_walls(puzzle) if genre.has_rooms else ""
    if genre.clues:
        entries = puzzle.clues or list(map(puzzle.clue_cells.get, range(puzzle.size)))
        data += encode_clues(entries, genre.clues.spelling)
    if data.endswith((".", "@")):
        data += "/"  # Otherwise the last clue could be dropped as a sentence's punctuation.
    flags = format_rule_flags(puzzle, "a link")
    segments = (genre.link_names[0], flags, puzzle.width, puzzle.height, puzzle.parameter)
    return f"{URL_PREFIX}{'/'.join(str(segment) for segment in segments if segment)}/{data}"
