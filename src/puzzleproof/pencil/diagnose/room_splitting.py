"""Split rooms until room numbers can distinguish one solution from all the others."""

from collections.abc import Collection, Iterator

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clues import (
    derive_clues,
    get_free_clue_positions,
    get_nonblank_clues,
    replace_clues,
)
from puzzleproof.pencil.authoring.symmetry import get_shape_images
from puzzleproof.pencil.claims import find_differing_positions
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions


def split_rooms(
    draft: Puzzle,
    target: str,
    locked_positions: Collection[int],
    symmetry: str | None,
    deadline: Deadline,
) -> Puzzle | None:
    """Return `draft` with added walls, such that numbering its rooms leaves only `target`.

    Return None if no split helps. A room at one of `locked_positions` is neither split nor
    numbered, and a room with a clue is split last.
    """
    assignment = draft.variable_layout.parse_assignment(target)

    def number_rooms(puzzle: Puzzle) -> Puzzle:
        free_positions = get_free_clue_positions(puzzle)
        positions = (position for position in free_positions if position not in locked_positions)
        return replace_clues(puzzle, derive_clues(puzzle, assignment, positions))

    while True:
        solutions = find_solutions(number_rooms(draft), 2, deadline)
        alternative = next((solution for solution in solutions if solution != target), None)
        if alternative is None:
            return draft
        room_indices = {
            draft.room_of[cell] for cell in find_differing_positions(target, alternative)
        }
        for split_draft in _iter_splits(draft, room_indices, locked_positions, symmetry):
            puzzle = number_rooms(split_draft)
            if find_first_violation(puzzle, alternative) and not find_first_violation(
                puzzle, target
            ):
                draft = split_draft
                break
        else:
            return None


def _iter_splits(
    puzzle: Puzzle, room_indices: set[int], locked_positions: Collection[int], symmetry: str | None
) -> Iterator[Puzzle]:
    """Yield `puzzle` with each straight wall across one of the rooms, and that wall's images."""
    width, height, clues = puzzle.width, puzzle.height, get_nonblank_clues(puzzle)
    rooms = (puzzle.rooms[index] for index in room_indices)
    for room in sorted(rooms, key=lambda room: (room[0] in clues, room)):
        for axis, stride in ((0, width), (1, 1)):
            for coordinate in sorted({divmod(cell, width)[axis] for cell in room})[:-1]:
                cell_pairs = [
                    *get_shape_images(symmetry, width, height, (cell, cell + stride))
                    for cell in room
                    if divmod(cell, width)[axis] == coordinate and cell + stride in room
                ]
                split_positions = {puzzle.rooms[puzzle.room_of[cell]][0] for cell, _ in cell_pairs}
                if split_positions.isdisjoint(locked_positions):
                    yield _add_walls(puzzle, cell_pairs, split_positions)


def _add_walls(puzzle: Puzzle, cell_pairs: list[Cells], split_positions: set[int]) -> Puzzle:
    """Return `puzzle` with a wall in each of `cell_pairs` and no clue at `split_positions`."""
    wall_right, wall_below = bytearray(puzzle.wall_right), bytearray(puzzle.wall_below)
    for first, second in cell_pairs:
        walls = wall_below if second == first + puzzle.width else wall_right
        walls[first] = 1
    clues = {
        position: clue
        for position, clue in puzzle.clue_cells.items()
        if position not in split_positions
    }
    base_puzzle = Puzzle.from_walls(
        puzzle.width, bytes(wall_right), bytes(wall_below), clues, puzzle.kind, puzzle.parameter
    )
    return base_puzzle.variant(puzzle.added, puzzle.dropped, puzzle.given)
