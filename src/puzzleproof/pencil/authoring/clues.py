"""Read, add and remove the clues of a puzzle of any genre.

A clue's position is the index of its cell, or of the first cell of its room.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from puzzleproof.constraints.types import Assignment
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import BLANK_CLUE, Clue
from puzzleproof.pencil.puzzle import Puzzle

type ClueSet = Mapping[int, Clue]
"""A mapping from clue positions to clues."""


class PlacedClue(NamedTuple):
    """A clue, with its cell or the cells of its room."""

    cells: Cells
    clue: Clue


def get_applicable_reading(puzzle: Puzzle) -> Reading | None:
    """Return the genre's `Reading`, or None if it has none or an added rule also uses the clues."""
    genre = puzzle.genre
    if not genre.clues:
        return None
    added_rules = (rule for rule in puzzle.rules if rule.name in puzzle.added)
    return None if any(genre.clues.kind in rule.needs for rule in added_rules) else genre.reading


def can_suggest_fixes(puzzle: Puzzle) -> bool:
    """Return whether a `Reading` or a `Rewriting` can fit the clues of `puzzle` to a solution."""
    return bool(get_applicable_reading(puzzle) or puzzle.genre.rewriting)


def get_nonblank_clues(puzzle: Puzzle) -> dict[int, Clue]:
    """Return the clues of `puzzle` other than `BLANK_CLUE`, by position."""
    return {position: clue for position, clue in puzzle.clue_cells.items() if clue != BLANK_CLUE}


def get_clue_position(puzzle: Puzzle, cell: int) -> int:
    """Return the position under which a clue written in `cell` is stored."""
    return get_clue_cells(puzzle, cell)[0]


def get_clue_cells(puzzle: Puzzle, position: int) -> Cells:
    """Return the room of a clue at `position` if clues belong to rooms, and otherwise its cell."""
    return puzzle.rooms[puzzle.room_of[position]] if puzzle.genre.has_room_clues else (position,)


def get_placed_clues(puzzle: Puzzle, positions: Iterable[int]) -> tuple[PlacedClue, ...]:
    """Return the clues of `puzzle` at `positions`, in row-major order."""
    return tuple(
        PlacedClue(get_clue_cells(puzzle, position), puzzle.clue_cells[position])
        for position in sorted(positions)
    )


def get_free_clue_positions(puzzle: Puzzle) -> list[int]:
    """Return the positions at which a clue can be added to `puzzle`."""
    genre, clues = puzzle.genre, get_nonblank_clues(puzzle)
    positions: Iterable[int] = range(puzzle.size)
    if genre.has_room_clues:
        positions = (room[0] for room in puzzle.rooms)
    elif genre.reading and genre.reading.on_blanks:
        positions = puzzle.clue_cells
    return [position for position in positions if position not in clues]


def derive_clues(
    puzzle: Puzzle, assignment: Assignment, positions: Iterable[int]
) -> dict[int, Clue]:
    """Return a clue that `assignment` satisfies for each of `positions` that can have one."""
    reading, layout = puzzle.genre.reading, puzzle.variable_layout
    if not reading:
        return {}
    return {
        position: clue
        for position in positions
        if (clue := reading.clue_at(puzzle, layout, assignment, position)) is not None
    }


def replace_clues(puzzle: Puzzle, clues: Mapping[int, Clue | None]) -> Puzzle:
    """Return a copy of `puzzle` with `clues` at their positions. None removes a clue."""
    if puzzle.genre.has_room_clues:
        clues = {puzzle.room_of[position]: clue for position, clue in clues.items()}
    return puzzle.with_clues(clues)


def remove_clues(puzzle: Puzzle, positions: Iterable[int]) -> Puzzle:
    """Return a copy of `puzzle` without the clues at `positions`.

    A clue that is also a block or a circle becomes `BLANK_CLUE`, so the block or circle remains.
    """
    reading = puzzle.genre.reading
    replacement = BLANK_CLUE if reading and reading.on_blanks else None
    return replace_clues(puzzle, dict.fromkeys(positions, replacement))


def add_derived_clues(puzzle: Puzzle, solution: str) -> Puzzle:
    """Return a copy of `puzzle` with a clue derived from `solution` at every free position."""
    assignment = puzzle.variable_layout.parse_assignment(solution)
    return replace_clues(puzzle, derive_clues(puzzle, assignment, get_free_clue_positions(puzzle)))
