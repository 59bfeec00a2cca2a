"""Deductions, their techniques, and the premises that they depend on."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from puzzleproof.constraints.types import Clause, Clauses, Connected, Constraint, Literals
from puzzleproof.pencil.model.genre import Rule

Technique = Literal[
    "rule",
    "adjacency",
    "room-full",
    "room-needs-all",
    "span",
    "cases",
    "shared-out",
    "room-patterns",
    "connected",
    "out-of-reach",
    "small-loop",
    "chequer",
    "rim",
    "chain",
    "room-connectivity",
    "zigzag",
    "two-lines",
    "together",
    "neighbouring-rooms",
    "corner-count",
    "what-if",
    "solver",
]
_TECHNIQUES_BY_TIER: tuple[tuple[Technique, ...], ...] = (
    ("rule", "adjacency", "room-full", "room-needs-all", "span"),
    ("cases", "shared-out", "room-patterns"),
    ("connected", "out-of-reach", "small-loop", "chequer", "rim", "chain", "room-connectivity"),
    ("zigzag", "two-lines", "together", "neighbouring-rooms"),
    ("corner-count",),
    ("what-if",),
    ("solver",),
)
TIERS = frozendict(
    (technique, tier)
    for tier, techniques in enumerate(_TECHNIQUES_BY_TIER, 1)
    for technique in techniques
)


@dataclass(eq=False, slots=True)
class ConstraintOrigin:
    """A constraint and the rule that states it.

    If `rule` is None, the constraint holds in every answer, or is a lemma of `required_rules`.
    """

    rule: Rule | None
    constraint: Constraint
    technique: Technique = "rule"
    required_rules: frozenset[Rule] = frozenset()


class Premise(NamedTuple):
    """One instance of a rule: the constraint of `origin`, or only its `clause`."""

    origin: ConstraintOrigin
    clause: Clause | None = None

    @property
    def constraint(self) -> Constraint:
        """The constraint of `origin`, reduced to `clause` if that is given."""
        constraint = self.origin.constraint
        return constraint if self.clause is None else Clauses([self.clause], constraint.at)


class Deduction(NamedTuple):
    """A claim that the true literals `facts`, the `premises` and whole `rules` imply `literals`.

    If `literals` is empty, the deduction is a contradiction. `separated_sets` are the bitsets of
    nodes that a connectivity argument separates from the rest. `trial` is a proof by contradiction:
    its substeps start from the negation of the only literal, and the last is a contradiction.
    `reported_count` is the count that the deduction's sentence gives, or for a trial the number of
    successful trials that it was chosen from.
    """

    technique: Technique
    literals: Literals
    facts: Literals
    premises: tuple[Premise, ...] = ()
    rules: frozenset[Rule] = frozenset()
    separated_sets: tuple[tuple[ConstraintOrigin, int], ...] = ()
    reported_count: int = 0
    trial: tuple[Deduction, ...] = ()

    @property
    def is_stated(self) -> bool:
        """Whether the rules state `literals` directly, as unit clauses."""
        clauses = (clause or () for origin, clause in self.premises if origin.rule)
        return not self.facts and all(len(clause) == 1 for clause in clauses)

    @property
    def trial_length(self) -> int:
        """The number of substeps at all depths, except those by adjacency, which are trivial."""
        return sum(step.trial_length + (step.technique != "adjacency") for step in self.trial)


def get_connected_constraint(origin: ConstraintOrigin) -> Connected:
    """Return the constraint of `origin`, or raise `TypeError` if it is not a `Connected`."""
    if not isinstance(origin.constraint, Connected):
        raise TypeError(f"origin.constraint is a {type(origin.constraint).__name__}, not Connected")
    return origin.constraint
