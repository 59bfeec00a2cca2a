"""Prove an optimum L by bounded model checking: a plan has L moves, and no run has L - 1 steps."""

from collections.abc import Sequence
from operator import ne
from typing import NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.hanoi.distances import DistanceTable
from puzzleproof.hanoi.encodings import smt as hanoi_smt
from puzzleproof.hanoi.encodings.cnf import RunEncoder, check_formula_size
from puzzleproof.hanoi.game import Game, Move, State, find_plan_violation, replay
from puzzleproof.hanoi.plans import extract_moves, find_candidate_plan
from puzzleproof.solvers.engines import Engine, create_sat_solver
lazy from puzzleproof.solvers import smt

DEFAULT_SOLVER = "glucose4"

type Plan = Sequence[Move]


def find_initial_plan(game: Game, deadline: Deadline) -> Plan | None:
    """Return a legal plan if one is found quickly. An oversized game is refused first."""
    misplaced_disc_count = sum(map(ne, game.start, game.goal, strict=False))
    check_formula_size(game, misplaced_disc_count)
    if game.pegs == 3:
        distances = DistanceTable(game)
        check_formula_size(game, distances.compute_optimum() or 0)
        plan = distances.build_plan()
    else:
        plan = find_candidate_plan(game, deadline)
    return None if plan is None else validate_plan(game, plan)


def validate_plan(game: Game, plan: Plan) -> Plan:
    """Return a generated `plan`, or raise `SelfCheckError` if it does not solve `game`."""
    if violation := find_plan_violation(game, plan):
        raise SelfCheckError(f"the generated plan does not replay: {violation}")
    return plan


class ModelChecker(NamedTuple):
    """Queries a solver for plans of `game` with a bounded number of moves."""

    game: Game
    engine: Engine
    solver: str | None
    deadline: Deadline

    def find_shortest_plan(self, initial_plan: Plan | None) -> Plan:
        """Shorten `initial_plan`, or a plan that the solver finds, until no shorter one exists."""
        plan, step_count = initial_plan, 1
        while plan is None:
            plan = self.find_plan(step_count)
            step_count *= 2
        # An encoding that is too strict would refute everything, so it must admit the plan.
        if self.find_plan(len(plan), required_plan=plan) is None:
            raise SelfCheckError(f"the encoding rules out a legal plan of {len(plan)} moves")
        while plan and (shorter_plan := self.find_plan(len(plan) - 1)) is not None:
            plan = shorter_plan
        return plan

    def find_second_plan(self, plan: Plan) -> Plan | None:
        """Return another plan as long as the optimal `plan`, or None if there is none."""
        return self.find_plan(len(plan), blocked_plan=plan) if plan else None

    def find_plan(
        self, step_count: int, required_plan: Plan | None = None, blocked_plan: Plan | None = None
    ) -> Plan | None:
        """Return a plan of at most `step_count` moves, or None if there is none.

        It equals `required_plan` and differs from `blocked_plan`, where those are given.
        """
        check_formula_size(self.game, step_count)
        find_run = self._find_run_with_smt if self.engine == "smt" else self._find_run_with_cnf
        if (states := find_run(step_count, required_plan, blocked_plan)) is None:
            return None
        plan = extract_moves(states)
        if violation := find_plan_violation(self.game, plan):
            raise SelfCheckError(f"the solver's plan does not replay: {violation}")
        if len(plan) > step_count:
            raise SelfCheckError(f"the solver's plan has {len(plan)} moves in {step_count} steps")
        return plan

    def _find_run_with_cnf(
        self, step_count: int, required_plan: Plan | None, blocked_plan: Plan | None
    ) -> list[State] | None:
        encoder = RunEncoder(self.game)
        formula = encoder.encode_runs(step_count)
        if required_plan:
            formula.clauses += [(literal,) for literal in encoder.get_plan_literals(required_plan)]
        if blocked_plan:
            formula.clauses.append(encoder.build_blocking_clause(blocked_plan))
        with create_sat_solver(formula, self.solver or DEFAULT_SOLVER, self.deadline) as solver:
            if not solver.solve():
                return None
            return encoder.decode_states(solver.get_model_bits(formula.variables), step_count)

    def _find_run_with_smt(
        self, step_count: int, required_plan: Plan | None, blocked_plan: Plan | None
    ) -> list[State] | None:
        game, script = self.game, hanoi_smt.encode_runs(self.game, step_count)
        for plan, template in ((required_plan, "(assert {})"), (blocked_plan, "(assert (not {}))")):
            if plan:
                script += template.format(hanoi_smt.format_run([game.start, *replay(game, plan)]))
        solver = smt.create_text_solver(script, self.deadline, "QF_FD")
        has_run = smt.is_satisfiable(solver, self.deadline)
        smt.report_z3_statistics(solver)
        if not has_run:
            return None
        true_constants = smt.get_true_constants(solver)

        def find_peg(time: int, disc: int) -> int:
            return next(
                peg
                for peg in range(game.pegs)
                if hanoi_smt.get_peg_constant(time, disc, peg) in true_constants
            )

        return [
            tuple(find_peg(time, disc) for disc in range(game.discs))
            for time in range(step_count + 1)
        ]
