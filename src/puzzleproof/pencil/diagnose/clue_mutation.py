"""Make a draft unique by moving or renumbering clues, in a genre that has a `Rewriting`.

An edit may create new solutions, so a failed search proves nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clues import get_nonblank_clues
from puzzleproof.pencil.authoring.symmetry import get_cell_images
from puzzleproof.pencil.constraint_model import build_constraint_model, find_first_violation
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.model.clues import BLANK_CLUE
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.sat.cnf import build_blocking_clause
from puzzleproof.solvers.cut_search import LazyCutSolver

_MAX_TARGETS = 8
_MAX_ENUMERATED_SOLUTIONS = 12
_MUTANTS_SOLVED_PER_EDIT = 4
_BASE_EDIT_LIMIT = 4
_CELLS_PER_EXTRA_EDIT = 20


@dataclass(frozen=True)
class ClueMutationSearch:
    """A local search over clue edits, which never changes `locked_positions`.

    A target is the solution to make unique, and has all `intended_literals`. A mutant is a puzzle
    that is one edit away from another.
    """

    deadline: Deadline
    locked_positions: Collection[int] = ()
    symmetry: str | None = None
    intended_literals: Sequence[int] = ()

    def iter_unique_puzzles(self, draft: Puzzle) -> Iterator[Puzzle]:
        """Yield the unique mutants of `draft`, or if none is found, results of several edits."""
        start_points = [(draft, target) for target in self._find_targets(draft, _MAX_TARGETS)]
        for iter_solvable_drafts in (self._iter_renumbered_drafts, self._iter_shifted_drafts):
            if not start_points:
                start_points = list(islice(iter_solvable_drafts(draft), _MAX_TARGETS))
        has_fix = False
        for puzzle, target in start_points:
            for mutant in self._iter_unique_mutants(puzzle, target):
                has_fix = True
                yield mutant
        if not has_fix:
            for puzzle, target in start_points:
                if unique_puzzle := self.make_unique(puzzle, target):
                    yield unique_puzzle

    def make_unique(self, puzzle: Puzzle, target: str) -> Puzzle | None:
        """Edit `puzzle` until `target` is its only solution. Return None if that fails.

        Each edit is chosen greedily, to leave the fewest alternative solutions.
        """
        visited, alternatives = {puzzle}, self._find_alternatives(puzzle, target)
        for _ in range(_BASE_EDIT_LIMIT + puzzle.size // _CELLS_PER_EXTRA_EDIT):
            if not alternatives:
                break
            mutants = self._iter_mutants(puzzle, target, alternatives[0])
            ranked_mutants = sorted(
                (mutant for mutant in mutants if mutant not in visited),
                key=lambda mutant: sum(_is_solution(mutant, answer) for answer in alternatives),
            )
            if not ranked_mutants:
                break
            alternatives_by_mutant = {
                mutant: self._find_alternatives(mutant, target)
                for mutant in ranked_mutants[:_MUTANTS_SOLVED_PER_EDIT]
            }
            puzzle, alternatives = min(
                alternatives_by_mutant.items(), key=lambda item: len(item[1])
            )
            visited.add(puzzle)
        return None if alternatives else puzzle

    def _iter_unique_mutants(self, puzzle: Puzzle, target: str) -> Iterator[Puzzle]:
        """Yield `puzzle` if `target` is its only solution, or else each mutant with only that."""
        if not (alternatives := self._find_alternatives(puzzle, target)):
            yield puzzle
            return
        for mutant in self._iter_mutants(puzzle, target, alternatives[0]):
            if any(_is_solution(mutant, answer) for answer in alternatives):
                continue
            if find_solutions(mutant, 2, self.deadline) == [target]:
                yield mutant

    def _find_alternatives(self, puzzle: Puzzle, target: str) -> list[str]:
        solutions = find_solutions(puzzle, _MAX_ENUMERATED_SOLUTIONS, self.deadline)
        return [solution for solution in solutions if solution != target]

    def _iter_mutants(self, puzzle: Puzzle, target: str, alternative: str) -> Iterator[Puzzle]:
        """Yield the mutants of `puzzle` that `target` solves and `alternative` does not."""
        layout, rewriting = puzzle.variable_layout, puzzle.genre.rewriting
        if not rewriting:
            return
        assignment, visited = layout.parse_assignment(target), set[Puzzle]()
        differing_literals = assignment - layout.parse_assignment(alternative)
        cells = {*layout.get_literal_cells(literal) for literal in differing_literals}
        for cell in sorted(cells.union(*map(puzzle.get_neighbours, cells))):
            for edit in rewriting.changes(puzzle, layout, assignment, cell):
                self.deadline.check_expiry()
                if any(position in self.locked_positions for position in edit):
                    continue
                mutant = puzzle.with_clues(edit)
                if mutant not in visited and self._is_symmetric(mutant):
                    visited.add(mutant)
                    if not _is_solution(mutant, alternative) and _is_solution(mutant, target):
                        yield mutant

    def _is_symmetric(self, puzzle: Puzzle) -> bool:
        positions, size = set(puzzle.clue_cells), (puzzle.width, puzzle.height)
        return not self.symmetry or all(
            positions.issuperset(get_cell_images(self.symmetry, *size, position))
            for position in positions
        )

    def _find_targets(self, puzzle: Puzzle, limit: int) -> list[str]:
        constraint_model, targets = build_constraint_model(puzzle), list[str]()
        with LazyCutSolver(PuzzleCnfEncoder(constraint_model), self.deadline) as solver:
            while len(targets) < limit:
                if (model := solver.find_model(self.intended_literals)) is None:
                    break
                targets.append(puzzle.variable_layout.format_answer(model))
                solver.formula.clauses.append(build_blocking_clause(constraint_model, model))
        return targets

    def _iter_renumbered_drafts(self, draft: Puzzle) -> Iterator[tuple[Puzzle, str]]:
        """Yield `draft` with one clue's value changed so that it has a target, and that target."""
        layout, rewriting = draft.variable_layout, draft.genre.rewriting
        if not rewriting or not self._is_symmetric(draft):
            return
        for position in get_nonblank_clues(draft):
            if position in self.locked_positions:
                continue
            blanked = draft.with_clues({position: BLANK_CLUE})
            for target in self._find_targets(blanked, 1):
                edits = rewriting.changes(
                    blanked, layout, layout.parse_assignment(target), position
                )
                for mutant in (blanked.with_clues(edit) for edit in edits if [*edit] == [position]):
                    if _is_solution(mutant, target):
                        yield mutant, target
                        break

    def _iter_shifted_drafts(self, draft: Puzzle) -> Iterator[tuple[Puzzle, str]]:
        """Yield `draft` with one clue moved by a cell so that it has a target, and that target."""
        for position, clue in get_nonblank_clues(draft).items():
            if position in self.locked_positions:
                continue
            for neighbour in draft.get_neighbours(position):
                if neighbour in draft.clue_cells or neighbour in self.locked_positions:
                    continue
                mutant = draft.with_clues({position: None, neighbour: clue})
                if self._is_symmetric(mutant):
                    yield from ((mutant, target) for target in self._find_targets(mutant, 1))


def _is_solution(puzzle: Puzzle, answer: str) -> bool:
    return not find_first_violation(puzzle, answer)
