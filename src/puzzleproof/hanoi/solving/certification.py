"""Create the three types of Hanoi certificate: a bounded run, a potential and a closed set."""

from puzzleproof.certificates.evidence import Certificate, Refutation, serialize_refutation
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.core.results import MAX_LISTED_MOVES
from puzzleproof.hanoi.distances import DistanceTable
from puzzleproof.hanoi.encodings.cnf import RunEncoder
from puzzleproof.hanoi.encodings.potential import PotentialEncoder
from puzzleproof.hanoi.formats.plan_text import write_plan
from puzzleproof.hanoi.game import Game, format_pegs
from puzzleproof.hanoi.instance import HanoiInstance
from puzzleproof.hanoi.plans import find_closed_set
from puzzleproof.hanoi.solving.bmc import ModelChecker, find_initial_plan
from puzzleproof.hanoi.solving.outline import build_outline_refutation
from puzzleproof.solvers.refutation import build_refutation
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.certificates.file_format import serialize_certificate

MAX_POTENTIAL_DISCS = 500
# Beyond these limits a bounded certificate is rarely smaller than a potential, or is slow to find.
_MAX_BOUNDED_STEPS, _MAX_BOUNDED_COST, _MAX_CLOSED_SET_DISCS = 40, 250_000, 8


def create_certificate(
    instance: HanoiInstance, settings: Settings, deadline: Deadline
) -> tuple[Certificate, str] | None:
    """Return a certificate and the name of its method, or None for `ladder` and `induction`.

    The method `auto` selects the smaller certificate.
    """
    if instance.method in ("ladder", "induction"):
        return None
    is_auto = instance.method == "auto"
    candidates = []
    if instance.method == "potential" or (is_auto and can_use_potential(instance)):
        candidates.append((create_potential_certificate(instance, deadline), "potential"))
    if not candidates or (is_auto and _is_bounded_certificate_small(instance.game)):
        candidates.append(_create_bounded_candidate(instance, deadline))
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda candidate: len(serialize_certificate(candidate[0], {})))


def _is_bounded_certificate_small(game: Game) -> bool:
    if (optimum := DistanceTable(game).compute_optimum()) is None:
        return game.discs <= _MAX_CLOSED_SET_DISCS
    return optimum <= _MAX_BOUNDED_STEPS and optimum * game.discs**2 <= _MAX_BOUNDED_COST


def _create_bounded_candidate(
    instance: HanoiInstance, deadline: Deadline
) -> tuple[Certificate, str]:
    try:
        certificate = create_bounded_certificate(instance, deadline)
    except InputError as error:
        raise InputError(
            f"no certificate was written: {error}; a potential covers the optimum "
            f"for up to {MAX_POTENTIAL_DISCS} discs on three pegs"
        ) from None
    return certificate, "search" if certificate.sections else "bmc"


def create_bounded_certificate(instance: HanoiInstance, deadline: Deadline) -> Certificate:
    """Return a plan with the refutation of every shorter run, or a closed set if no plan exists."""
    game = instance.game
    initial_plan = find_initial_plan(game, deadline)
    if initial_plan is None and (certificate := create_closed_set_certificate(instance, deadline)):
        return certificate
    checker = ModelChecker(game, "cnf", None, deadline)
    plan = checker.find_shortest_plan(initial_plan)
    second_plan = checker.find_second_plan(plan) if instance.only_plan else None
    refutation = Refutation()
    if plan:
        encoder = RunEncoder(game)
        if instance.only_plan and second_plan is None:
            formula = encoder.encode_runs(len(plan))
            formula.clauses.append(encoder.build_blocking_clause(plan))
        else:
            formula = encoder.encode_runs(len(plan) - 1)
        refutation = build_refutation(formula, deadline)
    plans = [plan] if second_plan is None else [plan, second_plan]
    return Certificate(instance, list(map(write_plan, plans)), refutation)


def create_closed_set_certificate(
    instance: HanoiInstance, deadline: Deadline
) -> Certificate | None:
    """Return all reachable states, or None if they include the goal or are too many to list."""
    if states := find_closed_set(instance.game, deadline):
        return Certificate(instance, sections={"states": list(map(format_pegs, states))})
    return None


def can_use_potential(instance: HanoiInstance) -> bool:
    """Return whether a potential can prove or refute the claim of `instance`."""
    game = instance.game
    return game.pegs == 3 and 0 < game.discs <= MAX_POTENTIAL_DISCS and not instance.only_plan


def create_potential_certificate(instance: HanoiInstance, deadline: Deadline) -> Certificate:
    """Return the distance to the goal as a circuit, the proofs of its bounds, and a short plan."""
    if not can_use_potential(instance):
        raise InputError(
            f"a potential covers 1 to {MAX_POTENTIAL_DISCS} discs on three pegs, "
            "and cannot show that a plan is the only one"
        )
    distances = DistanceTable(instance.game)
    encoder, optimum = PotentialEncoder(distances), distances.compute_optimum()
    lower_bound = build_outline_refutation(encoder.iter_lower_bound_outline(), deadline)
    proofs = serialize_refutation("lower", lower_bound)
    if optimum is not None:
        upper_bound = build_outline_refutation(encoder.iter_upper_bound_outline(optimum), deadline)
        proofs |= serialize_refutation("upper", upper_bound)
    sections = {"gates": encoder.format_gates(), "comparisons": [*encoder.comparisons], **proofs}
    if optimum is not None and optimum <= MAX_LISTED_MOVES:
        sections["plan"] = write_plan(distances.build_plan() or ()).splitlines()
    return Certificate(instance, sections=sections)
