"""Read and write the pzprv3 and pzprv3.1 files of the puzz.link editor."""

import json
import re
from contextlib import suppress

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Metadata
from puzzleproof.core.text import format_value, parse_whole_number
from puzzleproof.pencil.formats.grids import (
    RowReader,
    describe_split_labels,
    format_grid_lines,
    format_interior_walls,
)
from puzzleproof.pencil.formats.link_writer import check_portable_clues, format_rule_flags
from puzzleproof.pencil.formats.marks import split_stored_literals
from puzzleproof.pencil.formats.puzzlink import (
    get_link_genre,
    make_variant_error,
    parse_rule_flags,
    read_link_body,
)
from puzzleproof.pencil.formats.pzprv3 import HEADER
from puzzleproof.pencil.formats.pzprv3.blocks import (
    iter_block_lines,
    read_clue_block,
    read_mark_blocks,
)
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.board import (
    add_boundary_walls,
    compute_walls_from_labels,
    make_boundary_walls,
)
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle

EDITOR_KEY_BY_META_KEY = frozendict(difficulty="hard", comment="comment")
"""The keys of `Metadata.meta` that a file can hold, with the editor's name for each."""

_TRIAL_ROW = re.compile(r"TrialData.*|[-+#.,=%c\d\[\]]+|[a-z]")
_STRING_OR_SLASH = re.compile(r'("(?:[^"\\]|\\.)*+"?)|/')
_WALL_BYTE_BY_TOKEN = frozendict({"0": "\0", "1": "\1"})


def read_pzprv3(text: str, first_line_number: int = 1) -> PuzzleInstance:
    """Return the instance in `text`, with the marks that were on the board when it was saved.

    >>> read_pzprv3("pzprv3.1/heyawake/1/2/1/. 1/+ #").marks
    '.#'
    """
    header_line_end = text.find("\n", text.lower().find("pzprv3"))
    if header_line_end >= 0 and HEADER.search(text, header_line_end + 1):
        raise InputError("the file holds more than one pzprv3 puzzle; save one puzzle per file")
    # The appendix may contain '/', which is a line break in the body.
    body, *appendix = re.split(r"(?m)(?:^|/)[ \t]*(?=info:|history:|https?:)", text, maxsplit=1)
    reader = RowReader(re.split("[/\n]", body), first_line_number)
    version = " ".join(reader.read_tokens("the header")).lower()
    if version.startswith("v:"):
        raise make_variant_error(version)
    if version not in ("pzprv3", "pzprv3.1"):
        raise reader.make_error(f"the header {format_value(version)} is not pzprv3 or pzprv3.1")
    is_version_3_0 = version == "pzprv3"
    genre = get_link_genre(" ".join(reader.read_tokens("the genre")))
    puzzle, labels, literals = _read_board(reader, genre, is_version_3_0)
    has_colour_block = genre.marks.lines == "corners" and not is_version_3_0
    literals |= read_mark_blocks(reader, puzzle, has_colour_block)
    _skip_trial_data(reader)
    reader.check_exhausted("the answer")

    notes = describe_split_labels(puzzle, labels) if labels else ()
    metadata = _read_appendix("".join(appendix).strip(), puzzle)
    if comment := metadata.meta.get("comment"):  # It is shown because it may state a rule.
        notes += (f"the file's comment: {comment}",)
    marks, known = split_stored_literals(puzzle, literals)
    return PuzzleInstance(puzzle, marks=marks, known=known, notes=notes, metadata=metadata)


def _read_board(
    reader: RowReader, genre: Genre, is_version_3_0: bool
) -> tuple[Puzzle, list[str], set[int]]:
    """Return the puzzle, its room labels if the file has them, and any marks among its clues."""
    height_text = " ".join(reader.read_tokens("the size"))
    # A board of digits is square, and its file has only one side length.
    width_text = height_text if genre.marks.digits else " ".join(reader.read_tokens("the size"))
    width, height = reader.parse_size(height_text, width_text)
    flags = ""
    while re.fullmatch("[a-z]", " ".join(reader.peek_tokens())):
        flags += reader.read_tokens("a flag")[0]
    added_rules = parse_rule_flags(genre, flags)
    parameter = None
    if genre.parameter:
        description = f"the number of {genre.parameter}"
        parameter = parse_whole_number(" ".join(reader.read_tokens(description)), description)

    labels = []
    if not genre.has_rooms:
        walls = make_boundary_walls(width, height)
    elif is_version_3_0 or genre.parameter:
        reader.read_tokens("the number of rooms")
        labels = reader.read_room_labels(width, height)
        walls = compute_walls_from_labels(width, labels)
    else:
        right = reader.read_symbols(width - 1, height, "the vertical walls", _WALL_BYTE_BY_TOKEN)
        below = reader.read_symbols(width, height - 1, "the horizontal walls", _WALL_BYTE_BY_TOKEN)
        walls = add_boundary_walls(width, right.encode(), below.encode())

    if genre.clues and not reader:
        raise reader.make_error("the file is cut off: it ends before its clues")
    clues, literals = read_clue_block(reader, genre, width, height) if genre.clues else ({}, set())
    puzzle = Puzzle.from_walls(width, *walls, clues, genre.name, parameter)
    check_portable_clues(puzzle)
    if added_rules:
        puzzle = puzzle.variant(added_rules)
    return puzzle, labels, literals


def _skip_trial_data(reader: RowReader) -> None:
    """Skip the earlier copies of the board that the editor saves in trial mode."""
    if "".join(reader.peek_tokens()).startswith("TrialData"):
        while reader and _TRIAL_ROW.fullmatch("".join(reader.peek_tokens())):
            reader.read_tokens("an earlier copy of the board")


def _read_appendix(text: str, puzzle: Puzzle) -> Metadata:
    """Return the metadata in the `text` after the board. Refuse text that may be another puzzle."""
    fields: dict[str, str] = {}
    while label := re.match(r"(info|history):\s*", text):
        # In a link, a '/' outside a string is a line break of the JSON too.
        json_text = _STRING_OR_SLASH.sub(lambda match: match[1] or "\n", text)
        try:
            record, end = json.JSONDecoder().raw_decode(json_text, label.end())
        except ValueError, RecursionError:
            raise InputError(f"the '{label[1]}:' part is not valid JSON") from None
        with suppress(AttributeError, LookupError, TypeError):
            fields |= {key: str(value) for key, value in record["metadata"].items() if value}
        text = text[end:].strip("/ \t\n")
    if text and not _is_own_link(text, puzzle):
        raise InputError(
            f"unexpected text after the puzzle: {format_value(text)}; save one puzzle per file"
        )
    meta = {
        meta_key: fields[editor_key]
        for meta_key, editor_key in EDITOR_KEY_BY_META_KEY.items()
        if editor_key in fields
    }
    return Metadata(author=fields.get("author", ""), source=fields.get("source", ""), meta=meta)


def _is_own_link(text: str, puzzle: Puzzle) -> bool:
    """Return whether `text` links to `puzzle` or has no query. Very old files end in such a URL."""
    match = re.fullmatch(r"https?:[^\s?]*(?:\?(\S*))?", text)
    return match is not None and (not match[1] or read_link_body(match[1]) == puzzle)


def _format_appendix(metadata: Metadata) -> list[str]:
    fields = {"author": metadata.author, "source": metadata.source}
    for meta_key, editor_key in EDITOR_KEY_BY_META_KEY.items():
        fields[editor_key] = str(metadata.meta.get(meta_key) or "")
    fields = {key: value for key, value in fields.items() if value}
    if not fields:
        return []
    return ["", f"info:{json.dumps({'metadata': fields}, ensure_ascii=False, indent=1)}"]


def _format_walls(puzzle: Puzzle) -> list[str]:
    right_walls, below_walls = format_interior_walls(puzzle)
    if puzzle.width == 1:  # Each row still has a line, which is blank.
        right_lines = [""] * puzzle.height
    else:
        right_lines = format_grid_lines(right_walls, puzzle.width - 1)
    return right_lines + format_grid_lines(below_walls, puzzle.width)


def _format_room_labels(puzzle: Puzzle) -> list[str]:
    walls_between_rooms = compute_walls_from_labels(puzzle.width, puzzle.room_of)
    if walls_between_rooms != (puzzle.wall_right, puzzle.wall_below):
        raise InputError(f"a pzprv3 file of {puzzle.genre.title} cannot hold a wall inside a room")
    labels = list(map(str, puzzle.room_of))
    return [str(len(puzzle.rooms)), *format_grid_lines(labels, puzzle.width)]


def _get_saved_literals(instance: PuzzleInstance) -> set[int]:
    """Return the literals of the answer of `instance` if it has one, or else of its marks."""
    if not instance.answer:
        return instance.marked_literals
    layout = instance.puzzle.variable_layout
    assignment = layout.parse_assignment(instance.answer)
    # A solved board shows its lines, without a cross on every edge that has no line.
    return {literal for literal in assignment if literal > 0 or not layout.lines}


def write_pzprv3(instance: PuzzleInstance) -> str:
    """Return the file for `instance`, or raise `InputError` for a variant that it cannot hold."""
    puzzle, genre = instance.puzzle, instance.puzzle.genre
    check_portable_clues(puzzle)
    has_wall_blocks = genre.has_rooms and not genre.parameter
    version = "pzprv3.1" if has_wall_blocks or genre.marks.lines == "corners" else "pzprv3"
    lines = [version, genre.link_names[0]]
    if not genre.marks.digits:
        lines.append(str(puzzle.height))
    lines.append(str(puzzle.width))
    lines += list(format_rule_flags(puzzle, "a pzprv3 file"))  # Each flag has its own line.
    if genre.parameter:
        lines.append(str(puzzle.parameter))
    if has_wall_blocks:
        lines += _format_walls(puzzle)
    elif genre.has_rooms:
        lines += _format_room_labels(puzzle)
    lines += iter_block_lines(puzzle, _get_saved_literals(instance))
    lines += _format_appendix(instance.metadata)
    return "\n".join(lines) + "\n"
