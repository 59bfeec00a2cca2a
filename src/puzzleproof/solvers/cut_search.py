"""Solve a formula incrementally, adding cuts whenever a model violates connectivity."""

from collections.abc import Iterator, Sequence
from typing import IO

from puzzleproof.constraints.system import ConstraintSystem
from puzzleproof.core.deadline import Deadline
from puzzleproof.sat.cnf import CnfEncoder, build_blocking_clause
from puzzleproof.solvers.sat import SatSolver

DEFAULT_SOLVER = "minicard"

# The encoding is strengthened only after these limits, so most puzzles never pay for counters and
# slack lemmas. Those cost more on a larger board, so its conflict limit is higher.
_INITIAL_CONFLICTS_PER_CELL = 2
_MIN_BUDGETED_CELLS = 100
_MAX_INITIAL_ROUNDS = 80
# A native at-most constraint yields learned clauses of its own length, which could exhaust memory.
_MAX_INITIAL_LEARNED_LITERALS = 50_000_000


class LazyCutSolver[System: ConstraintSystem](SatSolver):
    """Answers any number of queries about the constraints of `encoder`, with one SAT solver."""

    def __init__(
        self, encoder: CnfEncoder[System], deadline: Deadline, proof_file: IO[bytes] | None = None
    ) -> None:
        solver_name = encoder.encoding.solver or DEFAULT_SOLVER
        super().__init__(encoder.formula, solver_name, deadline, proof_file)
        self.encoder = encoder
        self.is_strengthened = False
        layout = encoder.constraint_model.variables.sheet
        max_bound_length = max([len(literals) for literals, _ in self.formula.at_most], default=1)
        self._conflicts_before_strengthening = min(
            _INITIAL_CONFLICTS_PER_CELL * max(layout.width * layout.height, _MIN_BUDGETED_CELLS),
            _MAX_INITIAL_LEARNED_LITERALS // max_bound_length,
        )

    def find_model(self, assumptions: Sequence[int] = ()) -> set[int] | None:
        """Return the true literals of a solution under `assumptions`, or None if there is none."""
        round_count = 0
        while True:
            round_count += 1
            if self.is_strengthened:
                is_sat: bool | None = self.solve(assumptions)
            else:
                is_sat = self.solve_limited(self._conflicts_before_strengthening, assumptions)
            if is_sat is False:
                return None
            if is_sat:
                model = self.get_model()
                cuts = self.encoder.find_cuts(model)
                if not cuts:
                    return set(model)
                self.formula.clauses += cuts
            if not self.is_strengthened and (is_sat is None or round_count > _MAX_INITIAL_ROUNDS):
                self.is_strengthened = True
                if self.encoder.strengthen_encoding():
                    # Native constraints left in the solver would propagate before the counters.
                    self.restart()

    def iter_models(self) -> Iterator[set[int]]:
        """Yield each solution and then block it. At the end, the formula is unsatisfiable."""
        constraint_model = self.encoder.constraint_model
        while (assignment := self.find_model()) is not None:
            yield assignment
            self.formula.clauses.append(build_blocking_clause(constraint_model, assignment))
