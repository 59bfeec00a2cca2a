"""Read the body of a puzz.link link: genre, flags, size, walls in base 32, and clues."""

from collections.abc import Sequence
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.pencil.formats.grids import MAX_SIZE_DIGITS
from puzzleproof.pencil.formats.link_clues import (
    BASE_36,
    decode_clues,
    make_character_error,
)
from puzzleproof.pencil.formats.link_writer import WALLS_PER_DIGIT, check_portable_clues
from puzzleproof.pencil.model.board import (
    add_boundary_walls,
    check_board_size,
    compute_walls_from_labels,
    find_rooms,
    make_boundary_walls,
)
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import genre_named

# Each base-32 digit holds five walls, with the most significant bit first.
_WALLS_BY_DIGIT = frozendict(
    (digit, bytes(map(int, f"{value:05b}"))) for value, digit in enumerate(BASE_36[:32])
)
# `c` once distinguished the editor's two link formats. With LITS's `d`, the body has a room label
# for each cell instead of walls.
_LEGACY_FORMAT_FLAG, _LABELS_FLAG = "c", "d"


def get_link_genre(name: str) -> Genre:
    """Return the genre that a link or a pzprv3 file calls `name`."""
    name = name.lower().removesuffix("_edit").removesuffix("_play")
    genre = genre_named(name)
    if name not in genre.link_names:
        raise InputError(
            f"puzz.link calls this genre '{genre.link_names[0]}', not {format_value(name)}"
        )
    return genre


def make_variant_error(mark: str) -> InputError:
    """Return the error for a `mark`, such as `v:`, that declares non-standard rules."""
    return InputError(
        f"the variant mark {format_value(mark)} says that the author changed the rules"
    )


def parse_rule_flags(genre: Genre, flags: str) -> tuple[str, ...]:
    """Return the names of the rules that `flags` add. Refuse an unknown flag, which may add one."""
    for flag in flags:
        if meaning := genre.refused_flags.get(flag):
            raise InputError(f"the flag '{flag}' adds a rule that is not supported: {meaning}")
        if flag not in genre.flags:
            raise InputError(
                f"the flag {format_value(flag)} may change {genre.title}'s rules, "
                "and is not supported"
            )
    return tuple(rule.name for flag in flags if (rule := genre.flags[flag]))


def read_link_body(body: str) -> Puzzle:
    """Return the puzzle in `body`, which is `genre[/flags]/width/height[/parameter]/data`.

    >>> read_link_body("heyawake/6/4/99dc0fgsg100g01").clues
    (None, 1, 0, 0, None, 0, 1)
    """
    genre_name, *segments = body.rstrip('/"').split("/")
    genre = get_link_genre(genre_name)
    for segment in segments[:2]:
        if segment.lower().startswith("v:"):
            raise make_variant_error(segment)
    flags = segments.pop(0) if segments and not segments[0].isdecimal() else ""
    numbers = segments[: 3 if genre.parameter else 2]
    if len(numbers) < 2 or not all(
        number.isdecimal() and len(number) <= MAX_SIZE_DIGITS for number in numbers
    ):
        expected = f"size or number of {genre.parameter}" if genre.parameter else "size"
        raise InputError(f"the link has no {expected}; it may be cut off")
    width, height = int(numbers[0]), int(numbers[1])
    parameter = int(numbers[2]) if len(numbers) > 2 else 0
    check_board_size(width, height)
    if _LEGACY_FORMAT_FLAG not in genre.flags:
        flags = flags.replace(_LEGACY_FORMAT_FLAG, "")
    added_rules = parse_rule_flags(genre, flags)

    text = "/".join(segments[len(numbers) :])
    if not genre.has_rooms:
        walls = make_boundary_walls(width, height)
    elif _LABELS_FLAG in flags and genre.flags[_LABELS_FLAG] is None:
        labels, text = _split_wall_text(text, width * height)
        walls = compute_walls_from_labels(width, labels)
    else:
        walls, text = _decode_walls(text, width, height)

    room_entries: Sequence[Any] = ()
    cell_entries: Sequence[Any] = ()
    if genre.clues and genre.has_room_clues:
        room_count = len(find_rooms(width, *walls).rooms)
        room_entries = decode_clues(text, genre.clues.spelling, room_count, "room")
    elif genre.clues:
        cell_entries = decode_clues(text, genre.clues.spelling, width * height, "cell")
    elif text:
        raise InputError(f"the link has unexpected text after its walls: {format_value(text)}")
    cell_clues = [(cell, clue) for cell, clue in enumerate(cell_entries) if clue is not None]
    puzzle = Puzzle(
        width,
        height,
        *walls,
        tuple(room_entries),
        tuple(cell_clues),
        parameter or None,
        genre.name,
        added_rules,
    )
    check_portable_clues(puzzle)
    return puzzle


def _decode_walls(text: str, width: int, height: int) -> tuple[tuple[bytes, bytes], str]:
    """Return the walls right of and below the cells, and the rest of `text`."""
    interior_walls = []
    for wall_count in (height * (width - 1), (height - 1) * width):
        digit_count = (wall_count + WALLS_PER_DIGIT - 1) // WALLS_PER_DIGIT
        digits, text = _split_wall_text(text, digit_count)
        try:
            padded_walls = b"".join([_WALLS_BY_DIGIT[digit] for digit in digits])
        except KeyError as error:
            raise make_character_error(error.args[0], "walls") from None
        interior_walls.append(padded_walls[:wall_count])
    return add_boundary_walls(width, *interior_walls), text


def _split_wall_text(text: str, length: int) -> tuple[str, str]:
    """Return the first `length` characters of `text`, and the rest."""
    if len(text) < length:
        raise InputError("the link is cut off: it ends among its walls")
    return text[:length], text[length:]
