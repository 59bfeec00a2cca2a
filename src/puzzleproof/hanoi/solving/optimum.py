"""Prove a Hanoi claim by the method that its instance names, or by the fastest applicable one."""

from dataclasses import replace

from puzzleproof.certificates.evidence import Certificate
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError, UndecidedError
from puzzleproof.core.results import MAX_LISTED_MOVES, Result, make_result
from puzzleproof.core.text import pluralize
from puzzleproof.hanoi.checker.certificate import check_certificate
from puzzleproof.hanoi.claims import evaluate_claim
from puzzleproof.hanoi.distances import DistanceTable
from puzzleproof.hanoi.game import find_plan_violation
from puzzleproof.hanoi.instance import HanoiInstance, HanoiMethod
from puzzleproof.hanoi.plans import compute_three_peg_optimum
from puzzleproof.hanoi.solving.bmc import ModelChecker, Plan, find_initial_plan, validate_plan
from puzzleproof.hanoi.solving.certification import (
    can_use_potential,
    create_closed_set_certificate,
    create_potential_certificate,
)
from puzzleproof.solvers.engines import Engine, cross_check_engines
from puzzleproof.solvers.induction import Z3_TRUST_NOTE
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.hanoi.solving import ladder, theorem

MAX_AUTO_BMC_DISCS = 7
# With restricted moves, even a few discs give runs that are too long for the solver.
MAX_AUTO_BMC_STEPS = 300


def prove_claim(instance: HanoiInstance, settings: Settings, deadline: Deadline) -> Result:
    """Prove the optimum, or that the goal is unreachable, and compare it with the claim."""
    method = _select_method(instance) if instance.method == "auto" else instance.method
    if method == "potential":
        certificate = create_potential_certificate(instance, deadline)
        return _check_generated_certificate(instance, certificate, method)
    if method == "bmc":
        return prove_by_bmc(instance, settings.engine, settings.encoding.solver, deadline)
    return _prove_by_lemmas(instance, method, settings.engine, deadline)


def _select_method(instance: HanoiInstance) -> HanoiMethod:
    game = instance.game
    has_few_discs = game.discs <= MAX_AUTO_BMC_DISCS
    if game.is_three_peg_classic:
        return "bmc" if has_few_discs or instance.only_plan else "induction"
    if not can_use_potential(instance):
        return "bmc"
    if has_few_discs and (DistanceTable(game).compute_optimum() or 0) <= MAX_AUTO_BMC_STEPS:
        return "bmc"
    return "potential"


def _check_generated_certificate(
    instance: HanoiInstance, certificate: Certificate, method: str
) -> Result:
    try:
        return replace(check_certificate(instance, certificate), method=method)
    except InputError as error:
        raise SelfCheckError(f"the generated proof fails its check: {error}") from None


def prove_by_bmc(
    instance: HanoiInstance, engine: Engine, solver: str | None, deadline: Deadline
) -> Result:
    """Prove the optimum by bounded model checking, and compare it with the claim."""
    initial_plan = find_initial_plan(instance.game, deadline)
    if initial_plan is None and (certificate := create_closed_set_certificate(instance, deadline)):
        return _check_generated_certificate(instance, certificate, "search")

    def find_plans(single_engine: Engine) -> tuple[Plan, Plan | None]:
        checker = ModelChecker(instance.game, single_engine, solver, deadline)
        plan = checker.find_shortest_plan(initial_plan)
        return plan, checker.find_second_plan(plan) if instance.only_plan else None

    def summarize_plans(plans: tuple[Plan, Plan | None]) -> tuple[int, bool]:
        # The engines may find different plans, but must agree on their length and number.
        return len(plans[0]), plans[1] is None

    try:
        plan, second_plan = cross_check_engines(engine, find_plans, summarize_plans)
    except UndecidedError:
        if violation := _find_violation_by_replay(instance, initial_plan):
            message = f"{violation}; the optimum is undecided"
            return make_result(instance, "refuted", message, method="replay")
        raise
    return evaluate_claim(instance, len(plan), plan, f"bmc ({engine})", second_plan)


def _find_violation_by_replay(instance: HanoiInstance, legal_plan: Plan | None) -> str | None:
    """Return a reason why the claim is false that does not need the optimum, or None."""
    given_plan = instance.plan
    if given_plan is not None and (violation := find_plan_violation(instance.game, given_plan)):
        return violation
    claimed_length = max(instance.claim or 0, len(given_plan or ()))
    if legal_plan is not None and len(legal_plan) < claimed_length:
        return f"a shorter plan exists, of {pluralize(len(legal_plan), 'move')}"
    return None


def _prove_by_lemmas(
    instance: HanoiInstance, method: HanoiMethod, engine: Engine, deadline: Deadline
) -> Result:
    """Prove the optimum by `method`, which is `ladder` or `induction`."""
    game, is_ladder = instance.game, method == "ladder"
    if instance.only_plan:
        raise InputError(f"the {method} method cannot prove that a plan is the only one; use bmc")
    if not game.is_three_peg_classic or (is_ladder and game.discs and not game.is_tower_transfer):
        scope = "a whole tower" if is_ladder else "any start and goal"
        raise InputError(f"the {method} method covers {scope} on three pegs with classic moves")
    if is_ladder:
        optimum = cross_check_engines(
            engine,
            lambda single_engine: ladder.prove_lower_bound(game.discs, single_engine, deadline),
            int,
        )
        note = "this rests on the solver and the ladder's argument, and has no certificate"
    else:
        theorem.prove_theorem(deadline)
        optimum, note = compute_three_peg_optimum(game.start, game.goal), Z3_TRUST_NOTE
    plan = None
    if is_ladder or optimum <= MAX_LISTED_MOVES:  # The ladder needs a plan for the upper bound.
        plan = validate_plan(game, DistanceTable(game).build_plan() or ())
        if len(plan) != optimum:
            raise SelfCheckError(
                f"the generated plan has {len(plan)} moves, and the proved bound is {optimum}"
            )
    result = evaluate_claim(instance, optimum, plan, method)
    return replace(result, notes=(*result.notes, note))
