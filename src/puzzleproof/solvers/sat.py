"""The only module that calls PySAT's solvers.

It calls the compiled extension directly. That saves a Python call for every clause, and lets Python
handle Ctrl-C between slices of the search. PySAT's own handler leaves the signal blocked.
"""

import math
from collections.abc import Sequence
from itertools import repeat
from typing import IO, Any, Self

import pysolvers

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.sat.formula import Formula
from puzzleproof.solvers.statistics import report_statistics

_FUNCTION_PREFIX_BY_SOLVER = frozendict(glucose4="glucose41", gluecard4="gluecard41")
_CADICAL_RESULTS = frozendict({1: True, -1: False, 0: None})
_CADICAL_PROOF_OPTIONS = frozendict(lrat=1, binary=0, phase=0)
_MIN_SLICE_CONFLICTS = 500
_MAX_SLICE_CONFLICTS = 10_000
_SLICE_CLAUSE_WORK = 400_000_000
"""The target for the conflicts of one slice multiplied by the number of clauses."""
_SLICE_AT_MOST_WORK = 1_000_000_000
"""Analysing one conflict on a native at-most constraint can take time quadratic in its length."""
_CLAUSE_BATCH_SIZE = 100_000


class SatSolver:
    """An incremental solver. Each `solve` first loads what has been added to `formula`.

    With `proof_file`, the solver must be a CaDiCaL, and it writes an LRAT proof to that file.
    """

    def __init__(
        self,
        formula: Formula,
        solver_name: str,
        deadline: Deadline,
        proof_file: IO[bytes] | None = None,
    ) -> None:
        self.formula = formula
        self.deadline = deadline
        self._function_prefix = _FUNCTION_PREFIX_BY_SOLVER.get(solver_name, solver_name)
        self._is_cadical = solver_name.startswith("cadical")
        self._native_add_clause = self._get_native_function("add_cl")
        self._native_set_budget = self._get_native_function("cbudget")
        self._native_solve = self._get_native_function("solve_lim")
        self._native_get_model = self._get_native_function("model")
        self._create_handle()
        self._proof_file = proof_file
        if proof_file is not None:
            for option, value in _CADICAL_PROOF_OPTIONS.items():
                self._get_native_function("set")(self._handle, option, value)
            self._proof_stream = self._get_native_function("tracepr")(self._handle, proof_file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        constraint_count = self._loaded_clause_count + self._loaded_bound_count
        report_statistics(self.formula.variables, constraint_count)
        self._delete_handle()

    def restart(self) -> None:
        """Discard the solver's state, so that the next `solve` loads all of `formula` again."""
        self._delete_handle()
        self._create_handle()

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        """Return whether `formula` is satisfiable under `assumptions`.

        A timeout raises `UndecidedError`, so False always means unsatisfiable.
        """
        return bool(self.solve_limited(math.inf, assumptions))

    def solve_limited(self, max_conflicts: float, assumptions: Sequence[int] = ()) -> bool | None:
        """Solve as `solve` does, but return None after about `max_conflicts` conflicts."""
        self._load_new_constraints()
        # Slices are measured in conflicts and not in seconds, so that a search is deterministic.
        clause_limit = _SLICE_CLAUSE_WORK // (self._loaded_clause_count + 1)
        at_most_limit = max(_SLICE_AT_MOST_WORK // self._max_at_most_length**2, 1)
        slice_size = min(
            max(clause_limit, _MIN_SLICE_CONFLICTS), _MAX_SLICE_CONFLICTS, at_most_limit
        )
        remaining_conflicts = max_conflicts
        while remaining_conflicts > 0:
            self.deadline.check_expiry()
            self._native_set_budget(self._handle, int(min(remaining_conflicts, slice_size)))
            if self._is_cadical:
                is_sat = _CADICAL_RESULTS[self._native_solve(self._handle, assumptions, 0)]
            else:
                is_sat = self._native_solve(self._handle, assumptions, 0, 0)
            if is_sat is not None:
                return is_sat
            remaining_conflicts -= slice_size
        return None

    def get_model_bits(self, variable_count: int) -> str:
        """Return the values of the first `variable_count` variables as a string of 0 and 1."""
        model = self.get_model()[:variable_count]
        return "".join(["1" if literal > 0 else "0" for literal in model])

    def get_model(self) -> list[int]:
        """Return the true literal of each variable, in order. One in no clause is false."""
        model: list[int] = self._native_get_model(self._handle) or []
        # The solver omits the variables after the last one that it has seen.
        model += range(-len(model) - 1, -self.formula.variables - 1, -1)
        return model

    def get_core(self, assumptions: Sequence[int]) -> list[int]:
        """Return a subset of `assumptions` that sufficed for the last refutation."""
        arguments = [assumptions] if self._is_cadical else []
        return self._get_native_function("core")(self._handle, *arguments) or []

    def set_phases(self, literals: Sequence[int]) -> None:
        """Make the solver try the polarities of `literals` first."""
        self._load_new_constraints()
        self._get_native_function("setphases")(self._handle, literals)

    def _get_native_function(self, name: str) -> Any:
        return getattr(pysolvers, f"{self._function_prefix}_{name}")

    def _create_handle(self) -> None:
        self._handle = self._get_native_function("new")()
        if self._function_prefix == "cadical300":
            # Factoring adds variables, and the solver aborts if a later clause uses their numbers.
            self._get_native_function("set")(self._handle, "factor", 0)
        self._loaded_clause_count = self._loaded_bound_count = 0
        self._max_at_most_length = 1

    def _delete_handle(self) -> None:
        # The attribute is cleared first, so that no error or interrupt can cause a double free.
        handle, self._handle = self._handle, None
        if handle is None:
            return
        report_statistics(conflicts=self._get_native_function("acc_stats")(handle)["conflicts"])
        if self._proof_file is not None:
            # Buffered output would otherwise be written to whichever file reuses the descriptor.
            pysolvers.flushpr(self._proof_stream)
        arguments = [self._proof_file] if self._is_cadical else []
        self._get_native_function("del")(handle, *arguments)

    def _load_new_constraints(self) -> None:
        formula, handle = self.formula, self._handle
        if handle is None:
            raise SelfCheckError("the solver was used after it was closed")
        add_clause, clauses = self._native_add_clause, formula.clauses
        next_index = self._loaded_clause_count
        if self._loaded_bound_count < len(formula.at_most):
            # Leading unit clauses shorten the bounds, whose consequences shorten the other clauses.
            while next_index < len(clauses) and len(clauses[next_index]) == 1:
                add_clause(handle, clauses[next_index])
                next_index += 1
            add_bound = self._get_native_function("add_am")
            for literals, upper_bound in formula.at_most[self._loaded_bound_count :]:
                add_bound(handle, literals, upper_bound)
                self._max_at_most_length = max(self._max_at_most_length, len(literals))
        for start in range(next_index, len(clauses), _CLAUSE_BATCH_SIZE):
            self.deadline.check_expiry()
            # `map` runs this loop in C.
            list(map(add_clause, repeat(handle), clauses[start : start + _CLAUSE_BATCH_SIZE]))
        self._loaded_clause_count, self._loaded_bound_count = len(clauses), len(formula.at_most)
