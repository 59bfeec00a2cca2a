"""Check a Hanoi certificate, which holds one of three types of evidence.

- A plan of L moves, and a refutation of every shorter run. `runs.py` checks the premises.
- A potential function that bounds the optimum from both sides. `potential.py` checks it.
- A set of states that is closed under moves and excludes the goal. `closed_set.py` checks it.
"""

from collections.abc import Hashable

from puzzleproof.certificates.evidence import Certificate, Refutation, Sections
from puzzleproof.certificates.lrat import replay_refutation
from puzzleproof.certificates.validation import (
    METHOD,
    check_evidence_shape,
    require_empty_refutation,
    require_sections,
)
from puzzleproof.core.errors import CertificateError
from puzzleproof.core.results import Result
from puzzleproof.hanoi.checker.closed_set import check_closed_set
from puzzleproof.hanoi.checker.potential import check_potential
from puzzleproof.hanoi.checker.runs import RunPremiseChecker
from puzzleproof.hanoi.claims import evaluate_claim, evaluate_unreachable_goal
from puzzleproof.hanoi.formats.plan_text import read_witness
from puzzleproof.hanoi.game import find_plan_violation
from puzzleproof.hanoi.instance import HanoiInstance


def check_certificate(instance: HanoiInstance, certificate: Certificate) -> Result:
    """Return the result that `certificate` proves about `instance`, or raise `InputError`."""
    check_evidence_shape(certificate, accepts_sections=True)
    if certificate.sections:
        return _check_sections(instance, certificate.sections)
    return check_evidence(instance, certificate.witnesses, certificate.refutation)


def check_evidence(instance: HanoiInstance, witnesses: list[str], refutation: Refutation) -> Result:
    """Return the result that the plans in `witnesses` prove together with `refutation`.

    The first plan is replayed, so the optimum is at most its length L. A step of a run may be
    idle, so any shorter plan can be padded to a run of L - 1 steps. If `refutation` shows that no
    such run exists, the optimum is L.

    For `only_plan`, `refutation` shows instead that the plan is the only run of L steps. That
    also excludes a shorter plan, which could be padded to another such run. A second plan of L
    moves refutes `only_plan`, and `refutation` then covers L - 1 steps.
    """
    game, plans = instance.game, [read_witness(witness) for witness in witnesses]
    if not plans or (len(plans) == 2 and not instance.only_plan):
        raise CertificateError(f"it has the wrong number of plans for its claim: {len(plans)}")
    for plan in plans:
        if violation := find_plan_violation(game, plan):
            raise CertificateError(f"its plan is wrong: {violation}")
    plan = plans[0]
    second_plan = plans[1] if len(plans) == 2 else None
    if second_plan is not None and (second_plan == plan or len(second_plan) != len(plan)):
        raise CertificateError("its second plan is not another plan of the same length")
    if not plan:  # No other plan is as short as the empty one.
        require_empty_refutation(refutation)
    elif instance.only_plan and second_plan is None:
        replay_refutation(refutation, RunPremiseChecker(game, len(plan), plan).is_justified)
    else:
        replay_refutation(refutation, RunPremiseChecker(game, len(plan) - 1, ()).is_justified)
    return evaluate_claim(instance, len(plan), plan, METHOD, second_plan)


def _check_sections(instance: HanoiInstance, sections: Sections) -> Result:
    """Return the result that the closed set or the potential in `sections` proves."""
    game = instance.game
    if "states" in sections:
        require_sections(sections, ["states"])
        check_closed_set(game, sections["states"])
        return evaluate_unreachable_goal(instance, METHOD)
    if instance.only_plan:
        raise CertificateError("a potential cannot show that a plan is the only one")
    optimum = check_potential(game, {key: sections[key] for key in sections if key != "plan"})
    plan = None
    if "plan" in sections:  # The proof needs no plan, but the result shows it, so it is checked.
        plan = read_witness("".join(f"{line}\n" for line in sections["plan"]))
        if len(plan) != optimum or find_plan_violation(game, plan):
            raise CertificateError("its plan is not an optimal one")
    if optimum is None:
        return evaluate_unreachable_goal(instance, METHOD)
    return evaluate_claim(instance, optimum, plan, METHOD)


def get_subject(instance: HanoiInstance) -> Hashable:
    """Return the game, and whether the refutation must exclude a second plan."""
    return instance.game, instance.only_plan


def describe_claim(instance: HanoiInstance) -> str:
    """Return the text of the claim, which already names the game."""
    return instance.claim_text
