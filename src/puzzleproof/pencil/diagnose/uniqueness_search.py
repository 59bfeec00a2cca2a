"""Find a target, which is a solution that added clues make unique, and minimize those clues."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from random import Random
from typing import NamedTuple

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.layout import SHADING, WHITE
from puzzleproof.constraints.types import Assignment, Clause, Clauses
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clue_selectors import ClueSelectorSolver
from puzzleproof.pencil.authoring.clues import ClueSet, derive_clues, get_clue_cells
from puzzleproof.pencil.authoring.selectors import extract_mus
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.diagnose.indistinguishable import find_swap_support
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.model.clues import Clue
from puzzleproof.pencil.puzzle import Puzzle


@dataclass(frozen=True)
class ClueAdditionTask:
    """A request to add clues to `puzzle` until it has one solution, with `intended_literals`.

    The positions in each of `groups` get clues together or not at all. All `required_positions`
    must get clues.
    """

    puzzle: Puzzle
    groups: tuple[Cells, ...]
    required_positions: Cells = ()
    intended_literals: tuple[int, ...] = ()

    @cached_property
    def clue_positions(self) -> list[int]:
        """All positions that may get a clue."""
        return [*self.required_positions, *chain(*self.groups)]

    @property
    def is_exact(self) -> bool:
        """Whether a solution satisfies only the clue derived from it, as lower bounds assume."""
        reading = self.puzzle.genre.reading
        return bool(reading and not reading.has_choice and not self.puzzle.dropped)

    @property
    def target_clauses(self) -> Clauses:
        """The clauses that a target must satisfy."""
        clauses: list[Clause] = [(literal,) for literal in self.intended_literals]
        if self.puzzle.genre.marks == SHADING:
            # puzz.link rejects an answer with no shaded cell.
            clauses.append(self.puzzle.variable_layout.shaded)
        return Clauses(clauses)

    def get_possible_clues(self, position: int) -> Sequence[Clue]:
        """Return every clue that some solution could satisfy at `position`."""
        puzzle, genre = self.puzzle, self.puzzle.genre
        if not genre.clues:
            return ()
        if genre.has_room_clues:
            max_value = len(get_clue_cells(puzzle, position))
        elif genre.marks.digits:
            max_value = puzzle.width
        else:
            max_value = puzzle.width + puzzle.height + 2
        return genre.clues.enumerate_clues(max_value)


def has_unshaded_solution(puzzle: Puzzle) -> bool:
    """Return whether `puzzle` has a solution with no shaded cell, which cannot be a target.

    If so, a lower bound on added clues holds only for fixes that leave a cell shaded. Otherwise it
    is unconditional, since an added clue never creates a solution.
    """
    return puzzle.genre.marks == SHADING and not find_first_violation(puzzle, WHITE * puzzle.size)


class UniqueCandidate(NamedTuple):
    """Clues to add, and the answer literals of the solution that they should make unique."""

    clues: ClueSet
    literals: frozenset[int]


def get_selectors_by_position(
    solver: ClueSelectorSolver, choices: dict[int, Sequence[Clue]]
) -> dict[int, dict[Clue, int]]:
    """Return the selector in `solver` of each clue in `choices`, by position and then by clue."""
    selectors_by_position: dict[int, dict[Clue, int]] = {position: {} for position in choices}
    # One call encodes at most one clue for each position.
    for batch in zip_longest(*choices.values()):
        pairs = zip(choices, batch, strict=True)
        clues = {position: clue for position, clue in pairs if clue is not None}
        selectors = solver.get_clue_selectors(clues)
        for (position, clue), selector in zip(clues.items(), selectors, strict=True):
            selectors_by_position[position][clue] = selector
    return selectors_by_position


class UniquenessSearch(ClueSelectorSolver):
    """A counterexample-guided search for a target of `task`.

    `seen_solutions` is the insertion-ordered set of the counterexamples found so far.
    """

    def __init__(self, task: ClueAdditionTask, deadline: Deadline) -> None:
        super().__init__(task.puzzle, deadline)
        self.task = task
        self.seen_solutions: dict[frozenset[int], None] = {}
        self._target_selector = self.add_selector(task.target_clauses)
        self._soft_assumptions: list[int] = []
        self._rng = Random(0)
        choices = {
            position: task.get_possible_clues(position) for position in task.required_positions
        }
        for selectors in get_selectors_by_position(self, choices).values():
            self._add_target_clause(selectors.values())

    def find_unique_candidate(self) -> UniqueCandidate | None:
        """Return a target that all its derived clues make unique, or None if there is none."""
        groups = (self.task.required_positions, *self.task.groups)
        while (model := self._find_next_target()) is not None:
            literals = frozenset(self.get_answer_literals(model))
            derived_clues = derive_clues(self.puzzle, literals, self.task.clue_positions)
            clues = {
                position: derived_clues[position]
                for group in groups
                if all(position in derived_clues for position in group)
                for position in group
            }
            candidate = UniqueCandidate(clues, literals)
            if (alternative := self.find_alternative_solution(candidate)) is None:
                return candidate
            self._reject_candidate(candidate, alternative)
        return None

    def find_targets(self, limit: int) -> list[frozenset[int]]:
        """Return up to `limit` solutions that `task` allows, even if no clues make them unique."""
        targets = list[frozenset[int]]()
        while len(targets) < limit:
            if (model := self.find_model([self._target_selector])) is None:
                break
            targets.append(frozenset(self.get_answer_literals(model)))
            self.block_target(targets[-1])
        return targets

    def add_soft_assumptions(self, literals: Iterable[int]) -> None:
        """Make `find_unique_candidate` satisfy `literals` where it can."""
        self._soft_assumptions += literals

    def block_target(self, literals: Iterable[int]) -> None:
        """Exclude every target that has all of `literals`."""
        self._add_target_clause(-literal for literal in sorted(literals))

    def find_alternative_solution(self, candidate: UniqueCandidate) -> frozenset[int] | None:
        """Return another solution with the clues of `candidate`, preferably similar, or None."""
        selectors = self.get_clue_selectors(candidate.clues)
        blocking_selector = self.add_blocking_selector(sorted(candidate.literals))
        alternative = self._find_nearby_solution(
            candidate.literals, [*selectors, blocking_selector]
        )
        self.formula.clauses.append([-blocking_selector])
        return alternative

    def minimize_clues(
        self, candidate: UniqueCandidate, removal_order: Sequence[Cells]
    ) -> UniqueCandidate:
        """Return `candidate` without its redundant groups of clues, tested in `removal_order`."""
        clues, literals = candidate
        required_positions = self.task.required_positions
        groups = [group for group in removal_order if group[0] in clues]
        selectors = dict(zip(clues, self.get_clue_selectors(clues), strict=True))
        group_selectors = [[selectors[position] for position in group] for group in groups]
        hard_assumptions = [
            selectors[position] for position in required_positions if position in clues
        ]
        hard_assumptions.append(self.add_blocking_selector(sorted(literals)))

        def find_core(group_indices: list[int]) -> list[int] | None:
            assumptions = hard_assumptions + [*group_selectors[index] for index in group_indices]
            if self._find_nearby_solution(literals, assumptions) is not None:
                return None
            core = set(self.get_core(assumptions))
            return [index for index in group_indices if not core.isdisjoint(group_selectors[index])]

        necessary_groups = (groups[index] for index in extract_mus(range(len(groups)), find_core))
        positions = sorted(chain(required_positions, *necessary_groups))
        minimal_clues = {position: clues[position] for position in positions if position in clues}
        return UniqueCandidate(minimal_clues, literals)

    def _find_next_target(self) -> Assignment | None:
        """Return a target, dropping conflicting soft assumptions one at a time in random order."""
        self._rng.shuffle(self._soft_assumptions)
        return self.find_with_soft_assumptions(self._soft_assumptions, [self._target_selector])

    def _find_nearby_solution(
        self, phases: Assignment, assumptions: list[int]
    ) -> frozenset[int] | None:
        self.set_phases(list(phases))
        if (model := self.find_model(assumptions)) is None:
            return None
        solution = frozenset(self.get_answer_literals(model))
        self.seen_solutions[solution] = None
        return solution

    def _add_target_clause(self, clause: Iterable[int]) -> None:
        self.formula.clauses.append([*clause, -self._target_selector])

    def _request_more_shading(self, candidate: UniqueCandidate, cell: int) -> None:
        """Add a soft assumption of more shading in the room nearest to `cell` that gets a clue."""
        puzzle = self.puzzle
        free_cells = to_bitset([*get_clue_cells(puzzle, position) for position in candidate.clues])
        all_cells = (1 << puzzle.size) - 1
        layers = self.layout.cell_graph.iter_bfs_layers(1 << cell, all_cells)
        nearest_cells = next(layer & free_cells for layer in layers if layer & free_cells)
        room = get_clue_cells(puzzle, self._rng.choice(from_bitset(nearest_cells)))
        self._soft_assumptions.append(self.get_more_shading_selector(room, candidate.literals))

    def _reject_candidate(self, candidate: UniqueCandidate, alternative: frozenset[int]) -> None:
        """Block the target of `candidate`, whose clues `alternative` also satisfies."""
        constraint_model, target = self.encoder.constraint_model, candidate.literals
        has_room_clues = self.puzzle.genre.has_room_clues
        differing_literals = sorted(target - alternative)
        # As a heuristic, literals that could be swapped in one solution can be swapped in others.
        self._soft_assumptions += (
            self.add_blocking_selector(differing_literals),
            self.add_blocking_selector(sorted(alternative - target)),
        )
        if has_room_clues and candidate.clues:
            cell = self.layout.get_literal_cells(self._rng.choice(differing_literals))[0]
            self._request_more_shading(candidate, cell)
        if has_room_clues and constraint_model.variables.count == self.layout.variable_count:
            # The swap preserves every room's count, so only the permanent constraints matter.
            self.block_target(find_swap_support(constraint_model.constraints, target, alternative))
            self.block_target(find_swap_support(constraint_model.constraints, alternative, target))
        else:
            self.block_target(target)
