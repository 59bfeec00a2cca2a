"""Convert a puzzle instance to and from the keys of TOML files and certificates."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, count
from operator import ne
from string import ascii_lowercase

from puzzleproof.constraints.layout import UNKNOWN, VariableLayout, format_cell_name
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import DEFAULT_KIND
from puzzleproof.core.text import format_value
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.pencil.answers import read_answer
from puzzleproof.pencil.formats.grids import (
    RowReader,
    describe_split_labels,
    format_clue_tokens,
    format_grid_lines,
)
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.board import compute_walls_from_labels, make_boundary_walls
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import genre_named

_VARIANT_KEYS = ("add_rules", "drop_rules", "given")
_CLAIM_KEYS = ("expect", "answer", "marks", "known")


def get_allowed_keys(kind: str) -> tuple[str, ...]:
    """Return the keys, other than `kind` and `name`, that an instance of this genre may have."""
    genre = genre_named(kind)
    board_keys = ["rooms", "inner_walls"] if genre.has_rooms else ["width"]
    if _has_clues_key(genre):
        board_keys.append("clues")
    if genre.parameter:
        board_keys.append(genre.parameter)
    return (*board_keys, *_VARIANT_KEYS, *_CLAIM_KEYS)


def _has_clues_key(genre: Genre) -> bool:
    """Return whether `clues` is a key. Without rooms it always is, because it gives the size."""
    return genre.clues is not None or not genre.has_rooms


def read_instance(record: InstanceRecord, name: str) -> PuzzleInstance:
    """Return the instance that `record` describes, with the name `name`."""
    genre = genre_named(record.get_keyword("kind", DEFAULT_KIND))
    if genre.has_rooms:
        width, labels = record.require_value("rooms", _read_block(record, "rooms", _read_labels))
        height, walls = len(labels) // width, _read_walls(record, width, labels)
    else:
        width, height = _read_size(record)
        labels, walls = [], make_boundary_walls(width, height)
    clues = _read_block(record, "clues", lambda reader: reader.read_clues(width, height, genre))
    parameter = None
    if genre.parameter:
        parameter = record.require_value(genre.parameter, record.get_integer(genre.parameter))
    puzzle = Puzzle.from_walls(width, *walls, clues or {}, genre.name, parameter)
    if not record.values.keys().isdisjoint(_VARIANT_KEYS):
        puzzle = _apply_variant_keys(record, puzzle)
    return PuzzleInstance(
        puzzle,
        record.get_keyword("expect", "unique"),
        _read_answer_key(record, puzzle, "answer", "the answer"),
        _read_answer_key(record, puzzle, "marks", "the marks", UNKNOWN),
        _read_known_literals(record, puzzle.variable_layout),
        name=name,
        notes=describe_split_labels(puzzle, labels) if labels else (),
    )


def _read_answer_key(
    record: InstanceRecord, puzzle: Puzzle, key: str, description: str, extra_symbols: str = ""
) -> str | None:
    if (value := record.values.get(key)) is None:
        return None
    return read_answer(puzzle, value, description, extra_symbols, record.find_text_line(key))


def _apply_variant_keys(record: InstanceRecord, puzzle: Puzzle) -> Puzzle:
    """Apply the variant keys one at a time, so that an error has the line of its key."""
    given = _read_answer_key(record, puzzle, "given", "the given marks", UNKNOWN)
    changes = {
        "drop_rules": partial(Puzzle.variant, drop=_read_rule_names(record, "drop_rules")),
        "add_rules": partial(Puzzle.variant, add=_read_rule_names(record, "add_rules")),
        "given": partial(Puzzle.variant, given=given),
    }
    for key, apply_change in changes.items():
        try:
            puzzle = apply_change(puzzle)
        except InputError as error:
            raise InputError(str(error), record.find_key_line(key)) from None
    return puzzle


def _read_known_literals(record: InstanceRecord, layout: VariableLayout) -> tuple[int, ...]:
    """Parse `known`, which lists variable names such as `r1c1_r1c2`, after `not` if negated."""
    entries = record.get_value("known", list, [])
    if not entries:
        return ()
    variables = range(1, layout.variable_count + 1)
    variable_by_name = {layout.format_variable_name(variable): variable for variable in variables}
    literals = set()
    for entry in entries:
        normalized_entry = " ".join(str(entry).lower().replace("-", "_").split())
        negation, _, name = normalized_entry.rpartition(" ")
        if negation not in ("", "not") or name not in variable_by_name:
            raise InputError(
                f"{format_value(entry)} is not a mark of this board, "
                f"such as 'not {layout.format_variable_name(1)}'",
                record.find_key_line("known"),
            )
        literals.add(-variable_by_name[name] if negation else variable_by_name[name])
    return tuple(sorted(literals, key=abs))


def _read_rule_names(record: InstanceRecord, key: str) -> list[str]:
    names = record.get_value(key, list, [])
    return [re.sub(r"[\s_]+", "-", str(name).strip().lower()) for name in names]


def _read_size(record: InstanceRecord) -> tuple[int, int]:
    """Return the width and height of the `clues` block.

    A board that is one cell wide needs the key `width`, or its row "12" would be two cells.
    """
    text = record.require_value("clues", record.get_value("clues", str))
    reader = RowReader(text.split("\n"), record.find_text_line("clues"))
    width = record.get_integer("width")
    return reader.infer_size() if width is None else reader.parse_size(str(len(reader)), str(width))


def _read_labels(reader: RowReader) -> tuple[int, list[str]]:
    """Return the board's width and the room label of each cell."""
    width, height = reader.infer_size()
    return width, reader.read_block(width, height, "the rooms")


def _read_walls(record: InstanceRecord, width: int, labels: list[str]) -> tuple[bytes, bytes]:
    """Return the walls between different `labels`, together with those in `inner_walls`."""
    right, below = map(bytearray, compute_walls_from_labels(width, labels))
    for entry in record.get_value("inner_walls", list, []):
        wall = _parse_inner_wall(str(entry), width, len(labels) // width)
        if wall is None:
            raise InputError(
                f"the inner wall {format_value(entry)} must name two neighbouring cells, "
                "as 'r1c1-r1c2'",
                record.find_key_line("inner_walls"),
            )
        cell, is_right_wall = wall
        walls = right if is_right_wall else below
        walls[cell] = 1
    return bytes(right), bytes(below)


def _parse_inner_wall(text: str, width: int, height: int) -> tuple[int, bool] | None:
    """Return the first cell of a wall such as "r1c1-r1c2", and whether the wall is on its right.

    Return None unless `text` names two adjacent cells of the board.
    """
    match = re.fullmatch(r"r(\d{1,9})c(\d{1,9})\W+r(\d{1,9})c(\d{1,9})", text.lower())
    if not match:
        return None
    coordinates = [int(number) - 1 for number in match.groups()]
    (row, column), (next_row, next_column) = sorted([coordinates[:2], coordinates[2:]])
    is_on_board = min(coordinates) >= 0 and next_row < height and next_column < width
    is_adjacent = (next_row - row, next_column - column) in ((0, 1), (1, 0))
    return (row * width + column, row == next_row) if is_on_board and is_adjacent else None


def _read_block[T](record: InstanceRecord, key: str, read: Callable[[RowReader], T]) -> T | None:
    """Parse the text of `key` with `read`, which must consume all of it. Return None if absent."""
    text = record.get_value(key, str)
    if text is None:
        return None
    reader = RowReader(text.split("\n"), record.find_text_line(key))
    value = read(reader)
    reader.check_exhausted(f"the last row of '{key}'")
    return value


def serialize_instance(instance: PuzzleInstance) -> dict[str, object]:
    """Return the keys that `read_instance` reads back as `instance`. An absent key is None."""
    puzzle, genre, width = instance.puzzle, instance.puzzle.genre, instance.puzzle.width
    values: dict[str, object] = {"expect": instance.expect}
    if genre.parameter:
        values[genre.parameter] = puzzle.parameter
    values["add_rules"] = list(puzzle.added) or None
    values["drop_rules"] = list(puzzle.dropped) or None
    if genre.has_rooms:
        room_labels = [_format_room_label(index, width) for index in range(len(puzzle.rooms))]
        cell_labels = [room_labels[room_index] for room_index in puzzle.room_of]
        values["rooms"] = _join_lines(format_grid_lines(cell_labels, width))
        values["inner_walls"] = list(_iter_inner_walls(puzzle)) or None
    elif width == 1:
        values["width"] = width
    if _has_clues_key(genre):
        values["clues"] = _join_lines(format_grid_lines(format_clue_tokens(puzzle, "?"), width))
    answers = {"given": puzzle.given, "answer": instance.answer, "marks": instance.marks}
    for key, answer in answers.items():
        values[key] = _join_lines(puzzle.rows(answer)) if answer else None
    known = [_format_known_literal(puzzle.variable_layout, literal) for literal in instance.known]
    values["known"] = known or None
    return values


def _join_lines(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def _format_known_literal(layout: VariableLayout, literal: int) -> str:
    name = layout.format_variable_name(abs(literal))
    return f"not {name}" if literal < 0 else name


def _format_room_label(room_index: int, width: int) -> str:
    """Return the label at `room_index` in the sequence a, b, ..., z, aa, ab, ..."""
    letter = ascii_lowercase[room_index % 26]
    # On a board one cell wide, a longer label would be parsed as a row of several cells.
    if room_index < 26 or width == 1:
        return letter
    return _format_room_label(room_index // 26 - 1, width) + letter


def _iter_inner_walls(puzzle: Puzzle) -> Iterator[str]:
    """Yield the name of each wall between two cells of one room, which labels cannot express."""
    width = puzzle.width
    outline_right, outline_below = compute_walls_from_labels(width, puzzle.room_of)
    for step, walls, outline in (
        (1, puzzle.wall_right, outline_right),
        (width, puzzle.wall_below, outline_below),
    ):
        if walls != outline:
            for cell in compress(count(), map(ne, walls, outline, strict=False)):
                yield f"{format_cell_name(cell, width)}-{format_cell_name(cell + step, width)}"
