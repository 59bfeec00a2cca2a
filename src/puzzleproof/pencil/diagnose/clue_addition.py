"""Make a draft unique by adding clues: find a fix quickly, shorten it, then prove a lower bound."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.authoring.clues import ClueSet, get_clue_cells
from puzzleproof.pencil.authoring.selectors import BudgetExceededError
from puzzleproof.pencil.diagnose.backbone import (
    compute_backbone,
    get_unforced_cells,
    get_unforced_variables,
)
from puzzleproof.pencil.diagnose.hitting_sets import HittingSetSolver
from puzzleproof.pencil.diagnose.uniqueness_search import (
    ClueAdditionTask,
    UniqueCandidate,
    UniquenessSearch,
)
from puzzleproof.pencil.model.clues import Clue

# The budget of each stage at a `budget_scale` of 1.
_MAX_FIRST_FIX_CALLS = 1_500
_MAX_HITTING_SET_CALLS = 400
_MAX_SECONDARY_CALLS = 100
_MAX_CONFLICTS_PER_CALL = 1_000
_MAX_OTHER_TARGETS = 4
_MAX_CLUE_CHOICES = 3_000
# Budgets shrink in proportion for a board or a formula that is larger than these.
_REFERENCE_CELL_COUNT = 200
_REFERENCE_CLAUSE_COUNT = 15_000


class LowerBound(NamedTuple):
    """A proved minimum for the clues that a fix adds. It is infinite if no such fix exists."""

    clue_count: float


def iter_clue_additions(
    task: ClueAdditionTask, deadline: Deadline, max_fixes: int, budget_scale: float
) -> Iterator[ClueSet | LowerBound]:
    """Yield each clue set that makes the puzzle unique, and each lower bound, as it is found.

    The search looks for up to `max_fixes` sets of the smallest size. `budget_scale` multiplies
    the solver budgets, and may be infinite.
    """
    with UniquenessSearch(task, deadline) as search:
        search.set_budget(_MAX_FIRST_FIX_CALLS * budget_scale)
        try:
            candidate = search.find_unique_candidate()
        except BudgetExceededError:
            return
        if candidate is None:
            yield LowerBound(math.inf if task.is_exact else 0)
            return
        search.set_budget()
        first_fix = search.minimize_clues(candidate, task.groups)
        yield first_fix.clues
        if first_fix.clues:
            minimizer = _FixMinimizer(search, first_fix, budget_scale)
            yield from minimizer.iter_improvements(candidate, max_fixes)


class _FixMinimizer:
    """A search for fixes with fewer clues than `first_fix`, and for lower bounds."""

    def __init__(
        self, search: UniquenessSearch, first_fix: UniqueCandidate, budget_scale: float
    ) -> None:
        puzzle, layout = search.puzzle, search.layout
        self._search, self._task = search, search.task
        self._fixes = [first_fix.clues]
        self._rng = Random(0)
        # A board has few rooms, so the search for a single room clue needs no budget.
        self._has_single_clue_stage = (
            budget_scale >= 1 and puzzle.genre.has_room_clues and self._task.is_exact
        )
        self._budget_scale = budget_scale * min(1, _REFERENCE_CELL_COUNT / puzzle.size)
        solutions = list(map(layout.format_answer, [first_fix.literals, *search.seen_solutions]))
        backbone = compute_backbone(puzzle, search.deadline, solutions) or frozenset()
        self._unforced_variables = get_unforced_variables(layout, backbone)
        self._unforced_cells = set(get_unforced_cells(layout, backbone))

    @property
    def _best_size(self) -> int:
        return min(map(len, self._fixes))

    def iter_improvements(
        self, candidate: UniqueCandidate, max_fixes: int
    ) -> Iterator[ClueSet | LowerBound]:
        """Yield further fixes and lower bounds. `candidate` is the first fix with all its clues."""
        yield LowerBound(1)
        yield from self._iter_fixes_for_target(candidate)
        choices = {
            position: self._task.get_possible_clues(position)
            for position in self._get_informative_positions()
        }
        if self._has_single_clue_stage and self._best_size > 1:
            yield from self._iter_single_clue_fixes(choices)
        choice_count = sum(map(len, choices.values()))
        is_affordable = choice_count <= _MAX_CLUE_CHOICES or self._budget_scale == math.inf
        if self._task.is_exact and is_affordable:
            with suppress(BudgetExceededError):
                yield from self._iter_optimal_fixes(choices, max_fixes)
                return
        with suppress(BudgetExceededError):
            yield from self._iter_fixes_for_other_targets(candidate)

    def _get_informative_positions(self) -> list[int]:
        """Return the clue positions, except groups of rooms whose cells are all forced."""
        puzzle, groups = self._task.puzzle, list(self._task.groups)

        def has_unforced_cell(position: int) -> bool:
            return not self._unforced_cells.isdisjoint(get_clue_cells(puzzle, position))

        if puzzle.genre.has_room_clues:
            groups = [group for group in groups if any(map(has_unforced_cell, group))]
        return [*self._task.required_positions, *[*group for group in groups]]

    def _create_solver(
        self, choices: dict[int, Sequence[Clue]], max_calls: int
    ) -> HittingSetSolver:
        solver = HittingSetSolver(self._search, choices, self._unforced_variables, self._best_size)
        formula_scale = min(1, _REFERENCE_CLAUSE_COUNT / len(solver.formula.clauses))
        solver.set_budget(
            max_calls * formula_scale * self._budget_scale,
            _MAX_CONFLICTS_PER_CALL * max(self._budget_scale, 1),
        )
        return solver

    def _record_fix(self, candidate: UniqueCandidate) -> ClueSet:
        """Minimize the clues of `candidate` in a random order, then store and return them."""
        groups = self._rng.sample(self._task.groups, len(self._task.groups))
        clues = self._search.minimize_clues(candidate, groups).clues
        self._fixes.append(clues)
        return clues

    def _iter_single_clue_fixes(self, choices: dict[int, Sequence[Clue]]) -> Iterator[ClueSet]:
        with HittingSetSolver(self._search, choices, self._unforced_variables, 1) as solver:
            if fix := solver.find_fix(1):
                yield self._record_fix(fix)

    def _iter_fixes_for_target(self, candidate: UniqueCandidate) -> Iterator[ClueSet]:
        """Yield ever smaller subsets of the clues of `candidate` that keep its solution unique.

        If the task is not exact, this may make no progress before its budget ends.
        """
        if self._best_size == 1:
            return
        choices: dict[int, Sequence[Clue]] = {
            position: [clue] for position, clue in candidate.clues.items()
        }
        max_calls = _MAX_SECONDARY_CALLS * min(self._budget_scale, 1)
        with (
            self._create_solver(choices, _MAX_SECONDARY_CALLS) as solver,
            suppress(BudgetExceededError),
        ):
            solver.set_budget(max_calls, _MAX_CONFLICTS_PER_CALL)
            while self._best_size > 1:
                if not (fix := solver.find_fix(self._best_size - 1, [*candidate.literals])):
                    break
                yield self._record_fix(fix)

    def _iter_optimal_fixes(
        self, choices: dict[int, Sequence[Clue]], max_fixes: int
    ) -> Iterator[ClueSet | LowerBound]:
        """Raise the lower bound until a fix meets it, then find up to `max_fixes` of that size."""
        with self._create_solver(choices, _MAX_HITTING_SET_CALLS) as solver:
            for size in range(1, self._best_size):
                if fix := solver.find_fix(size):
                    yield self._record_fix(fix)
                    break
                yield LowerBound(size + 1)
            solver.set_budget(_MAX_SECONDARY_CALLS * self._budget_scale, _MAX_CONFLICTS_PER_CALL)
            for clues in self._fixes:
                solver.block_clue_set(clues)
            with suppress(BudgetExceededError):
                while [len(clues) for clues in self._fixes].count(self._best_size) < max_fixes:
                    if not (fix := solver.find_fix(self._best_size)):
                        break
                    solver.block_clue_set(fix.clues)
                    yield self._record_fix(fix)

    def _iter_fixes_for_other_targets(self, candidate: UniqueCandidate) -> Iterator[ClueSet]:
        """Yield fixes for a few random solutions other than that of `candidate`."""
        search, variables = self._search, self._unforced_variables
        for _ in range(math.ceil(_MAX_OTHER_TARGETS * min(self._budget_scale, 1))):
            search.block_target(candidate.literals)
            search.set_phases([self._rng.choice((variable, -variable)) for variable in variables])
            search.set_budget(_MAX_SECONDARY_CALLS)
            if (next_candidate := search.find_unique_candidate()) is None:
                return
            candidate = next_candidate
            search.set_budget()
            yield self._record_fix(candidate)
            yield from self._iter_fixes_for_target(candidate)
