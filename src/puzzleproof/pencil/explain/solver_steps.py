"""When no technique applies, prove one literal with the solver and cite its unsatisfiable core."""

from collections.abc import Generator
from itertools import islice

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.pencil.explain.deductions import Deduction, Premise
from puzzleproof.pencil.explain.engine import DeductionEngine
from puzzleproof.pencil.explain.implication_graph import is_explicit
from puzzleproof.pencil.explain.step_verifier import StepVerifier

_MAX_CANDIDATE_LITERALS = 4


def iter_all_steps(engine: DeductionEngine, deadline: Deadline) -> Generator[Deduction]:
    """Yield the steps of `engine`, with a solver step whenever it finds no other.

    The solvers are private to this call, so that verifying the steps does not change them.
    """
    with StepVerifier(engine.constraint_model, deadline) as verifier:
        while True:
            yield from engine.iter_steps()
            literals = list(islice(engine.iter_nearest_unassigned(), _MAX_CANDIDATE_LITERALS))
            if not literals:
                return
            steps = (_build_solver_step(engine, verifier, literal) for literal in literals)
            shortest_step = min(steps, key=lambda step: len(step.facts) + len(step.premises))
            engine.state.assign(shortest_step.literals, shortest_step)


def _build_solver_step(engine: DeductionEngine, verifier: StepVerifier, literal: int) -> Deduction:
    # A rule with no anchored constraint is cited whole, so that the solver can use its lemmas.
    whole_rules = frozenset(
        rule
        for rule, constraints in engine.constraint_model.constraints_by_rule
        if all(constraint.at is None for constraint in constraints)
    )
    solver = verifier.get_solver(whole_rules)
    premises = [
        Premise(origin)
        for origin in engine.propagators.origins
        if origin.rule and origin.rule not in whole_rules
    ]
    selectors = solver.get_premise_selectors(premises)
    facts = [fact for fact in engine.state.trail if is_explicit(engine.state, fact)]
    assumptions = [-literal, *facts, *selectors]
    if solver.find_model(assumptions) is not None:
        raise SelfCheckError(f"literal {literal} should be forced, but a solution negates it")
    core = set(solver.get_core(assumptions))
    core_facts = [fact for fact in facts if fact in core]
    core_premises = tuple(
        premise for premise, selector in zip(premises, selectors, strict=True) if selector in core
    )
    return Deduction("solver", [literal], core_facts, core_premises, whole_rules)
