"""Read a label grid: a size line, rows of clues, rows of room labels, and an optional solution."""

import re
from itertools import pairwise

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import DEFAULT_KIND
from puzzleproof.core.text import format_value
from puzzleproof.io.claims import is_claim_name
from puzzleproof.pencil.formats.grids import MAX_SIZE_DIGITS, RowReader, describe_split_labels
from puzzleproof.pencil.formats.labelled.solutions import read_solution
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import find_genre, genre_named

GENRE_OPTION_HINT = "for a genre other than Heyawake, give --genre"


def infer_genre_from_title(title: str, genre_name: str | None) -> str | None:
    """Return the name of the genre that `title` equals, or else `genre_name`.

    If `genre_name` is None and `title` only mentions a genre, raise `InputError` and do not guess.
    """
    if title_genre := find_genre(title):
        return title_genre.name
    if genre_name is not None:
        return genre_name
    words = re.findall(r"[^\W\d_]+", title[:200])
    for candidate in (*words, *map("".join, pairwise(words))):
        genre = find_genre(candidate)
        if genre and genre.name != DEFAULT_KIND and candidate.lower() not in genre.other_names:
            raise InputError(f"the title mentions {genre.title}; specify the genre with --genre")
    return None


def read_label_grid(
    text: str, first_line_number: int = 1, genre_name: str | None = None
) -> PuzzleInstance:
    r"""Return the instance in the label grid `text`.

    A genre without rooms has no label rows, and a genre without clues may omit the clue rows.

    >>> read_label_grid("1 3 \n - - 1 \n a a b").puzzle.clues
    (None, 1)
    """
    reader = RowReader(text.split("\n"), first_line_number)
    genre = genre_named(genre_name or DEFAULT_KIND)
    hint = "" if genre_name else f"; {GENRE_OPTION_HINT}"
    size_tokens = reader.read_tokens("the size line")
    if (
        len(size_tokens) != (3 if genre.parameter else 2)
        or not size_tokens[-1].isdecimal()
        or len(size_tokens[-1]) > MAX_SIZE_DIGITS
    ):
        suffix = f", then of {genre.parameter}" if genre.parameter else hint
        raise reader.make_error(f"the first line must be the number of rows and of columns{suffix}")
    width, height = reader.parse_size(*size_tokens[:2])
    parameter = int(size_tokens[2]) if genre.parameter else None

    # The block may be followed by a solution, which has a size line and `height` rows.
    has_single_block = len(reader) in (height, 2 * height + 1)
    if genre.has_rooms and genre.clues and len(reader) == height:
        raise reader.make_error(f"the text ends before the last row of the rooms{hint}")
    has_only_labels = genre.has_rooms and not genre.clues and has_single_block
    clues = {} if has_only_labels else reader.read_clues(width, height, genre)
    if genre.has_rooms:
        if reader.peek_tokens() == size_tokens and len(size_tokens) != width:
            raise reader.make_error(f"the solution starts before the rooms{hint}")
        labels = reader.read_room_labels(width, height)
        puzzle = Puzzle.from_labels(width, labels, clues, genre.name, parameter)
        notes = describe_split_labels(puzzle, labels)
    else:
        puzzle = Puzzle.from_clues(genre.name, width, height, clues, parameter)
        notes = ()

    answer = None
    if reader.peek_tokens() in (size_tokens, size_tokens[:2]):
        reader.read_tokens("the solution")
        answer = read_solution(reader, puzzle)
    reader.check_exhausted("the grid (a solution starts with the same size line)")
    return PuzzleInstance(puzzle, answer=answer, notes=notes)


def read_collection_item(item: object, genre_name: str | None = None) -> PuzzleInstance:
    """Return the instance in `item`, which is one value of a JSON collection's `data`."""
    if not isinstance(item, dict) or not isinstance(item.get("problem"), str):
        raise InputError("the item has no 'problem' text")
    for key in item.keys() - {"solution"}:
        if is_claim_name(key):
            raise InputError(
                f"the key {format_value(key)} would not be read; an answer goes under 'solution'"
            )
    solution = item.get("solution") or ""
    if not isinstance(solution, str):
        raise InputError(f"the item's 'solution' is not text: {format_value(solution)}")
    try:
        return read_label_grid(f"{item['problem']}\n{solution}", genre_name=genre_name)
    except InputError as error:
        location = f" (line {error.line} of the item's text)" if error.line else ""
        raise InputError(f"{error}{location}") from None
