"""How a genre derives clues from a solution. Fixing and generating puzzles need nothing else."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from random import Random

from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Assignment
from puzzleproof.pencil.model.board import Board
from puzzleproof.pencil.model.clues import BLANK_CLUE, Clue

type ClueEdit = Mapping[int, Clue | None]
"""The new clue of each cell that one edit changes, or None to remove the cell's clue."""


@dataclass(frozen=True)
class Reading:
    """Derives the clues of a genre in which clues can be added one at a time.

    `clue_at` returns the one clue that a solution allows at a cell, or None if it allows none.

    A `Reading` guarantees that a clue only adds constraints, each with `at` set to the clue's
    cell, whatever the other clues are. With `on_blanks`, that holds for the number alone: a number
    replaces a `?` clue, and removing it leaves a `?`. `has_choice` declares that the solution
    also allows other clues at the cell.

    A genre with a nonzero `share` can be generated. The generator tries to set that fraction of
    the answer variables to true, on a board where the fraction `blank_share` has `?` clues.
    If `is_thinned` is false, it keeps every clue that can be derived.
    """

    clue_at: Callable[[Board, VariableLayout, Assignment, int], Clue | None]
    on_blanks: bool = False
    has_choice: bool = False
    share: float = 0
    blank_share: float = 0
    is_thinned: bool = True


@dataclass(frozen=True)
class Rewriting:
    """Edits the clues of a genre in which a new clue would change what the others mean.

    `changes` returns candidate edits at a cell that may preserve a solution. Each is verified, so
    a `Rewriting` guarantees nothing.

    A genre with `numbers`, which replaces every `?` with a number for a solution, can be
    generated. `share` and `blank_share` then have the same meaning as in `Reading`.
    """

    changes: Callable[[Board, VariableLayout, Assignment, int], Iterable[ClueEdit]]
    numbers: Callable[[Board, VariableLayout, Assignment, Random], ClueEdit] | None = None
    share: float = 0.5
    blank_share: float = 1


def make_region_size_rewriting(
    find_region: Callable[[Board, VariableLayout, Assignment, int], list[int]],
    share: float,
    blank_share: float,
) -> Rewriting:
    """Return the `Rewriting` of a genre in which each region has one clue, which is its size.

    `find_region` returns the region that contains a cell. An edit either replaces a `?` with the
    region's size, or moves a number to another cell of its region.
    """

    def iter_edits(
        board: Board, layout: VariableLayout, assignment: Assignment, cell: int
    ) -> Iterator[ClueEdit]:
        region = find_region(board, layout, assignment, cell)
        for clue_cell in filter(board.clue_cells.__contains__, region):
            if board.clue_cells[clue_cell] == BLANK_CLUE:
                yield {clue_cell: len(region)}
                continue
            for target_cell in region:
                if target_cell != clue_cell:
                    yield {clue_cell: None, target_cell: len(region)}

    def derive_sizes(
        board: Board, layout: VariableLayout, assignment: Assignment, _: Random
    ) -> ClueEdit:
        return {
            cell: len(find_region(board, layout, assignment, cell)) for cell in board.clue_cells
        }

    return Rewriting(iter_edits, derive_sizes, share, blank_share)
