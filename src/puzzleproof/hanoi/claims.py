"""Compare a proved optimum with the claim. The provers and the checker share this module."""

from collections.abc import Sequence

from puzzleproof.core.errors import SelfCheckError
from puzzleproof.core.results import MAX_LISTED_MOVES, Result, Status, make_result
from puzzleproof.core.text import pluralize
from puzzleproof.hanoi.game import Move, find_plan_violation
from puzzleproof.hanoi.instance import HanoiInstance


def evaluate_claim(
    instance: HanoiInstance,
    optimum: int,
    plan: Sequence[Move] | None,
    method: str,
    second_plan: Sequence[Move] | None = None,
) -> Result:
    """Return the result for `instance`, given its proved `optimum` and any optimal `plan`.

    `second_plan` is another optimal plan. For `only_plan`, None means that no other one exists.
    """
    claim, given_plan = instance.claim, instance.plan
    violations = []
    if instance.unreachable:
        violations.append("the goal can be reached")
    if given_plan is not None:
        if violation := find_plan_violation(instance.game, given_plan):
            violations.append(violation)
        elif len(given_plan) < optimum:
            raise SelfCheckError("the given plan is legal and shorter than the proved optimum")
        elif len(given_plan) > optimum:
            violations.append(
                f"the plan is legal, but its {len(given_plan):,} moves are more than needed"
            )
    if claim is not None and claim < optimum:
        violations.append(f"no plan of {pluralize(claim, 'move')} exists")
    if claim is not None and claim > optimum:
        violations.append(f"a plan shorter than {pluralize(claim, 'move')} exists")
    if second_plan is not None:
        move_pairs = enumerate(zip(plan or (), second_plan, strict=True), 1)
        first_difference = next(number for number, (move, other) in move_pairs if move != other)
        violations.append(f"a second optimal plan differs at move {first_difference}")
    message = f"the optimum is {pluralize(optimum, 'move')}"
    if instance.only_plan and second_plan is None:
        message += ", by one plan only"
    return make_result(
        instance,
        "refuted" if violations else "proved",
        "; ".join([*violations, message]),
        method=method,
        moves=optimum,
        plan=tuple(plan) if plan is not None and optimum <= MAX_LISTED_MOVES else None,
    )


def evaluate_unreachable_goal(instance: HanoiInstance, method: str) -> Result:
    """Return the result for `instance`, given a proof that no plan exists."""
    if instance.plan is not None and not find_plan_violation(instance.game, instance.plan):
        raise SelfCheckError("the given plan reaches a goal that was proved unreachable")
    status: Status = "proved" if instance.unreachable else "refuted"
    message = "the goal cannot be reached"
    return make_result(instance, status, message, method=method, verdict="unreachable")
