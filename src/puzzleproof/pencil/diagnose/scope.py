"""The restrictions on what a fix may change."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value
from puzzleproof.pencil.authoring.clues import (
    get_clue_cells,
    get_clue_position,
    get_free_clue_positions,
    get_nonblank_clues,
)
from puzzleproof.pencil.authoring.symmetry import check_symmetry, get_shape_images
from puzzleproof.pencil.diagnose.uniqueness_search import ClueAdditionTask
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle

_LOCK_ALL_CLUES = "clues"


@dataclass(frozen=True)
class FixScope:
    """The `lock`, `symmetry` and `walls` options of `diagnose`.

    `lock` names cells, such as `r1c2`, whose clue or lack of a clue is preserved; the name `clues`
    locks every existing clue. The clue positions must have `symmetry`, if it is given. Rooms may
    be split only if `walls` is set.
    """

    lock: Sequence[str] = ()
    symmetry: str | None = None
    walls: bool = False

    def get_locked_positions(self, puzzle: Puzzle) -> set[int]:
        """Return the locked clue positions. Raise `InputError` for an invalid lock or symmetry."""
        check_symmetry(self.symmetry, puzzle.width, puzzle.height)
        positions = set[int]()
        text = self.lock if isinstance(self.lock, str) else " ".join(self.lock)
        for name in text.lower().replace(",", " ").split():
            if name == _LOCK_ALL_CLUES:
                positions.update(get_nonblank_clues(puzzle))
            else:
                positions.add(get_clue_position(puzzle, _parse_locked_cell(puzzle, name)))
        return positions

    def build_task(
        self, puzzle: Puzzle, locked_positions: set[int], intended_literals: Sequence[int]
    ) -> ClueAdditionTask:
        """Return a task with the positions that may get a clue, and those that `symmetry` needs."""
        free_positions = set(get_free_clue_positions(puzzle)) - locked_positions
        clues = get_nonblank_clues(puzzle)
        required_positions = {*self._get_orbit(puzzle, position) for position in clues} - {*clues}
        if unavailable := required_positions - free_positions:
            cell_names = puzzle.format_cells(sorted(unavailable))
            raise InputError(
                f"the {self.symmetry} symmetry needs a clue at {cell_names}, where none can go"
            )
        orbits = {
            self._get_orbit(puzzle, position) for position in free_positions - required_positions
        }
        groups = sorted(filter(free_positions.issuperset, orbits))
        return ClueAdditionTask(
            puzzle, tuple(groups), tuple(sorted(required_positions)), tuple(intended_literals)
        )

    def _get_orbit(self, puzzle: Puzzle, position: int) -> Cells:
        """Return `position` and its images under `symmetry`, which all have a clue or all none."""
        cells = get_clue_cells(puzzle, position)
        images = get_shape_images(self.symmetry, puzzle.width, puzzle.height, cells)
        if any(get_clue_cells(puzzle, image[0]) != image for image in images):
            cell_name = puzzle.format_cells([position])
            raise InputError(
                f"the draft lacks the {self.symmetry} symmetry: see the room at {cell_name}"
            )
        return tuple(sorted({get_clue_position(puzzle, image[0]) for image in images}))


def _parse_locked_cell(puzzle: Puzzle, name: str) -> int:
    if match := re.fullmatch(r"r(\d{1,9})c(\d{1,9})", name):
        row, column = (int(number) - 1 for number in match.groups())
        if 0 <= row < puzzle.height and 0 <= column < puzzle.width:
            return row * puzzle.width + column
    raise InputError(
        f"a lock is '{_LOCK_ALL_CLUES}' or a cell from r1c1 to "
        f"{puzzle.format_cells([puzzle.size - 1])}, not {format_value(name)}"
    )
