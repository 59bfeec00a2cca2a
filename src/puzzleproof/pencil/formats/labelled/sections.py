"""Read a janko.at file, with the sections `[setup]`, `[problem]`, `[areas]` and `[solution]`."""

import re
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import DEFAULT_KIND
from puzzleproof.core.text import format_value, parse_whole_number
from puzzleproof.io.claims import is_claim_name
from puzzleproof.pencil.formats.grids import RowReader, describe_split_labels
from puzzleproof.pencil.formats.labelled.grid import GENRE_OPTION_HINT
from puzzleproof.pencil.formats.labelled.janko_notation import (
    add_implied_rules,
    translate_clue_row,
    translate_genre_name,
)
from puzzleproof.pencil.formats.labelled.solutions import read_solution
from puzzleproof.pencil.formats.puzzlink import make_variant_error
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.board import compute_walls_from_labels
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import find_genre, genre_named

# Older files have no brackets, and their settings follow 'begin' or are at the top of the file.
FIRST_SECTION = re.compile(
    r"^[ \t]*(\[(begin|setup|problem|areas|solution)\][ \t]*$"
    r"|(begin|problem|(?-i:puzzle)[ \t]+[a-z]+)[ \t]*$"
    r"(?=\n[\s\S]*?^[ \t]*\[?(areas|problem|solution)\]?[ \t]*$))",
    re.IGNORECASE | re.MULTILINE,
)

_SECTION_NAMES = ("begin", "setup", "problem", "areas", "solution", "moves", "end")
_HEADING = re.compile(rf"\[(\w+)\]|({'|'.join(_SECTION_NAMES)})")
_RULE_SETTINGS = ("variant", "options", "rules", "diagonals")
_STANDARD_RULE_VALUES = ("", "standard", "false")


class _Setting(NamedTuple):
    key: str
    value: str
    line_number: int


class _Section(NamedTuple):
    lines: list[str]
    first_line_number: int


def read_sections(
    text: str, first_line_number: int = 1, genre_name: str | None = None
) -> PuzzleInstance:
    r"""Return the instance in `text`. Its `puzzle` setting takes precedence over `genre_name`.

    >>> read_sections("[problem] \n - 1 \n [areas] \n 1 2 \n [solution] \n - x").answer
    '.#'
    """
    sections = _split_sections(text, first_line_number)
    settings = _pop_settings(sections)
    genre_name = next((value for key, value, _ in settings if key == "puzzle"), genre_name)
    genre = genre_named(genre_name or DEFAULT_KIND)
    readers = {name: RowReader(*section) for name, section in sections.items()}
    if problem := sections.get("problem"):
        clue_rows = (translate_clue_row(row, genre) for row in problem.lines)
        readers["problem"] = RowReader(clue_rows, problem.first_line_number)
    required_names = _list_required_sections(genre, has_end_section="end" in sections)
    for name in required_names:
        if name not in readers:
            hint = "" if genre_name else f", or {GENRE_OPTION_HINT}"
            raise InputError(f"there is no [{name}] section; the file may be cut off{hint}")

    width, height = readers[required_names[-1]].infer_size()
    clues = readers["problem"].read_clues(width, height, genre) if "problem" in readers else {}
    labels = readers["areas"].read_room_labels(width, height) if "areas" in readers else []
    parameter = _read_parameter(settings, genre.parameter) if genre.parameter else None
    if genre.has_rooms:
        puzzle = Puzzle.from_labels(width, labels, clues, genre.name, parameter)
    else:
        puzzle = Puzzle.from_clues(genre.name, width, height, clues, parameter)
        if labels and compute_walls_from_labels(width, labels) != puzzle.drawn_walls:
            raise readers["areas"].make_error(f"{genre.title} does not have these [areas]")
    if problem:
        puzzle = add_implied_rules(puzzle, "".join(problem.lines), problem.first_line_number)
    for setting in settings:
        _check_setting(setting, puzzle)

    answer = read_solution(readers["solution"], puzzle) if "solution" in readers else None
    readers.pop("moves", None)  # It only records the order in which one player filled the board.
    for name, reader in readers.items():
        reader.check_exhausted(f"[{name}]")
    notes = describe_split_labels(puzzle, labels) if labels else ()
    return PuzzleInstance(puzzle, answer=answer, notes=notes)


def _list_required_sections(genre: Genre, has_end_section: bool) -> list[str]:
    """Return the sections that a file of `genre` must have. The last one gives the board size."""
    if not genre.has_rooms:
        return ["problem"]
    # Rooms without clues have no [problem]. Only [end] shows that it was not truncated away.
    if not genre.clues or has_end_section:
        return ["areas"]
    return ["problem", "areas"]


def _split_sections(text: str, first_line_number: int) -> dict[str, _Section]:
    """Return the sections of `text` by name. The lines above the first heading are named ""."""
    lines: list[str] = []
    sections = {"": _Section(lines, first_line_number)}
    for line_number, line in enumerate(text.split("\n"), first_line_number):
        heading = _HEADING.fullmatch(line.strip().lower())
        if not heading:
            lines.append(line)
            continue
        name = heading[1] or heading[2]
        if name not in _SECTION_NAMES:
            raise InputError(
                f"the section {format_value(name)} may hold an extra rule", line_number
            )
        if name in sections:
            raise InputError(f"a second [{name}] section; save one puzzle per file", line_number)
        lines = [""]  # This replaces the heading, at whose line an empty section is reported.
        sections[name] = _Section(lines, line_number)
    return sections


def _pop_settings(sections: dict[str, _Section]) -> list[_Setting]:
    """Remove the sections that hold settings from `sections`, and return the settings."""
    settings = []
    for name in ("", "begin", "setup"):
        if name not in sections:
            continue
        reader = RowReader(*sections.pop(name))
        while reader:
            key, *words = map(str.lower, reader.read_tokens("a setting"))
            value = translate_genre_name(" ".join(words)) if key == "puzzle" else " ".join(words)
            settings.append(_Setting(key, value, reader.line_number))
    return settings


def _read_parameter(settings: list[_Setting], name: str) -> int:
    values = {setting.value for setting in settings if setting.key in (name, "depth")}
    if len(values) != 1:
        raise InputError(f"[setup] needs one line with the number of {name}, such as '{name} 2'")
    return parse_whole_number(values.pop(), f"the number of {name}")


def _is_grid_row(tokens: list[str], width: int) -> bool:
    """Return whether a setting has `width` entries and no word, like a row under a bad heading."""
    entries = tokens if len(tokens) > 1 else tokens[0]
    return len(entries) == width and not re.search(r"[^\W\d_]{2}", " ".join(tokens))


def _check_setting(setting: _Setting, puzzle: Puzzle) -> None:
    """Refuse a `setting` that contradicts `puzzle`, changes its rules, or may be a claim."""
    key, value, line_number = setting
    width, height = puzzle.width, puzzle.height
    sides_by_key = {"size": {width, height}, "rows": {height}, "cols": {width}}
    numbers = set(re.findall(r"\d+", value))
    if _is_grid_row([key, *value.split()], width):
        raise InputError("a row of cells is outside [problem], [areas] and [solution]", line_number)
    if key == "diagonals" and not value:
        raise make_variant_error(key)
    if key == "puzzle" or (key in _RULE_SETTINGS and value not in _STANDARD_RULE_VALUES):
        if find_genre(value) is not puzzle.genre:
            raise make_variant_error(f"{key} {value}")
    elif key in sides_by_key and set(map(str, sides_by_key[key])) != numbers:
        raise InputError(
            f"the board has {height} rows and {width} columns, not {key} {format_value(value)}",
            line_number,
        )
    elif key.startswith("pattern") and puzzle.genre.boxes:
        right_walls, below_walls = puzzle.drawn_walls
        box_width = str(right_walls.index(1) + 1)
        box_height = str(below_walls.index(1) // width + 1)
        box_sides_by_key = {"patternx": {box_width}, "patterny": {box_height}}
        if numbers != box_sides_by_key.get(key, {box_width, box_height}):
            raise InputError(
                f"the boxes are {box_width} by {box_height} cells, not {key} {format_value(value)}",
                line_number,
            )
    elif is_claim_name(key):
        raise InputError(f"the setting {format_value(key)} would not be read", line_number)
