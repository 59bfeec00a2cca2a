"""An incremental solver whose optional constraints are enabled by selector literals."""

import math
from collections.abc import Callable, Iterable, Sequence

from puzzleproof.constraints.types import Clause, Clauses, Constraint
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError, UndecidedError
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.model.genre import Rule
from puzzleproof.solvers.cut_search import LazyCutSolver


class BudgetExceededError(UndecidedError):
    """A search exceeded its work budget. Unlike a timeout, this is deterministic."""


class SelectorSolver(LazyCutSolver[ConstraintModel]):
    """A solver that omits each constraint that `is_optional` accepts, until `add_selector` gets it.

    The other constraints always hold, and only they are used for lemmas and cuts.
    """

    def __init__(
        self,
        constraint_model: ConstraintModel,
        deadline: Deadline,
        is_optional: Callable[[Rule, Constraint], bool] = lambda rule, constraint: False,
    ) -> None:
        permanent_constraints = constraint_model.filter_constraints(
            lambda rule, constraint: not is_optional(rule, constraint)
        )
        super().__init__(PuzzleCnfEncoder(permanent_constraints), deadline)
        self._call_count = 0
        self._call_limit = self._conflict_limit = math.inf

    def set_budget(self, max_calls: float = math.inf, max_conflicts: float = math.inf) -> None:
        """Allow `max_calls` more solver calls, each with at most `max_conflicts` conflicts."""
        self._call_limit, self._conflict_limit = self._call_count + max_calls, max_conflicts

    def solve_limited(self, max_conflicts: float, assumptions: Sequence[int] = ()) -> bool | None:
        """Solve as the base class does, but raise `BudgetExceededError` past the budget."""
        self._call_count += 1
        if self._call_count > self._call_limit:
            raise BudgetExceededError(f"the search exceeded {self._call_limit:g} solver calls")
        outcome = super().solve_limited(min(max_conflicts, self._conflict_limit), assumptions)
        if outcome is None and max_conflicts >= self._conflict_limit:
            raise BudgetExceededError(f"a solver call exceeded {self._conflict_limit:g} conflicts")
        return outcome

    def add_selector(self, *constraints: Constraint) -> int:
        """Return a new variable that implies `constraints`, which use existing variables."""
        return self.encoder.add_guarded_constraints(*constraints)

    def add_clause_selector(self, clause: Clause) -> int:
        """Return a new variable that implies `clause`."""
        return self.add_selector(Clauses([clause]))

    def find_minimal_core(self, selectors: Sequence[int]) -> list[int]:
        """Return a minimal unsatisfiable subset of `selectors`, dropping earlier ones first."""

        def find_core(assumptions: list[int]) -> Iterable[int] | None:
            return None if self.find_model(assumptions) else self.get_core(assumptions)

        return extract_mus(selectors, find_core)


def extract_mus(
    selectors: Sequence[int], find_core: Callable[[list[int]], Iterable[int] | None]
) -> list[int]:
    """Return a minimal unsatisfiable subset (MUS) of `selectors`, by deletion in their order.

    `find_core` returns an unsatisfiable core of its argument, or None if that is satisfiable.
    """
    if (initial_core := find_core(list(selectors))) is None:
        raise SelfCheckError(f"cannot extract a core: {len(selectors)} selectors are satisfiable")
    necessary: list[int] = []
    untested = list(filter(set(initial_core).__contains__, selectors))
    while untested:
        selector = untested.pop(0)
        if (core := find_core(necessary + untested)) is None:
            necessary.append(selector)
        else:
            untested = list(filter(set(core).__contains__, untested))
    return necessary
