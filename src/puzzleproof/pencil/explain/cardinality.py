"""Propagators for a single count, table or disjunction of shapes.

Each returns a deduction, a contradiction (a deduction with no literals), or None.
"""

from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

from puzzleproof.constraints.graph import to_bitset
from puzzleproof.constraints.types import Count, Table
from puzzleproof.pencil.explain.deductions import Deduction, Premise, Technique
from puzzleproof.pencil.explain.diagonals import to_shading_literals
from puzzleproof.pencil.explain.state import PropagationState

_ALL_ROWS = -1
"""The bitset with every bit set."""


def propagate_count(
    premise: Premise, count: Count, techniques: tuple[Technique, Technique], state: PropagationState
) -> Deduction | None:
    """Assign the remaining literals of `count` when one of its bounds is tight.

    `techniques` name the deductions from the upper bound and from the lower bound.
    """
    is_true, literals = state.is_true, count.literals
    true_literals = [literal for literal in literals if is_true[literal]]
    unassigned = [literal for literal in literals if not is_true[literal] and not is_true[-literal]]
    upper_slack = count.most - len(true_literals)
    lower_slack = len(true_literals) + len(unassigned) - count.least
    if upper_slack < 0 or (not upper_slack and unassigned):
        implied = [] if upper_slack else [-literal for literal in unassigned]
        return Deduction(techniques[0], implied, true_literals, (premise,))
    if lower_slack < 0 or (not lower_slack and unassigned):
        facts = [-literal for literal in literals if is_true[-literal]]
        return Deduction(techniques[1], [] if lower_slack else unassigned, facts, (premise,))
    return None


def propagate_order_encoded_count(
    premise: Premise, count: Count, state: PropagationState
) -> Deduction | None:
    """Tighten the bounds of one order-encoded term of `count`, given the bounds of the others."""
    is_true, terms = state.is_true, count.ladders
    lower_bounds = [sum(map(is_true.__getitem__, term)) for term in terms]
    upper_bounds = [len(term) - sum([is_true[-literal] for literal in term]) for term in terms]
    upper_slack, lower_slack = count.most - sum(lower_bounds), sum(upper_bounds) - count.least

    def get_lower_bound_facts(skipped_index: int | None = None) -> list[int]:
        return [
            terms[index][bound - 1]
            for index, bound in enumerate(lower_bounds)
            if bound and index != skipped_index
        ]

    def get_upper_bound_facts(skipped_index: int | None = None) -> list[int]:
        return [
            -terms[index][bound]
            for index, bound in enumerate(upper_bounds)
            if bound < len(terms[index]) and index != skipped_index
        ]

    if upper_slack < 0:
        return Deduction("rule", [], get_lower_bound_facts(), (premise,))
    if lower_slack < 0:
        return Deduction("rule", [], get_upper_bound_facts(), (premise,))
    for index, term in enumerate(terms):
        lower_bound, upper_bound = lower_bounds[index], upper_bounds[index]
        if upper_bound - lower_slack > lower_bound:
            implied = term[upper_bound - lower_slack - 1]
            return Deduction("rule", [implied], get_upper_bound_facts(index), (premise,))
        if lower_bound + upper_slack < upper_bound:
            implied = -term[lower_bound + upper_slack]
            return Deduction("rule", [implied], get_lower_bound_facts(index), (premise,))
    return None


def propagate_table(
    premises: tuple[Premise, ...], table: Table, state: PropagationState
) -> Deduction | None:
    """Deduce the literals on which all rows of `table` that are consistent with `state` agree."""
    is_true, consistent_rows = state.is_true, _ALL_ROWS
    columns = _get_column_bitsets(table.rows, len(table.literals))
    facts, unassigned = [], []
    for literal, (true_rows, false_rows) in zip(table.literals, columns, strict=True):
        if is_true[literal]:
            facts.append((literal, true_rows))
            consistent_rows &= true_rows
        elif is_true[-literal]:
            facts.append((-literal, false_rows))
            consistent_rows &= false_rows
        else:
            unassigned.append((literal, true_rows, false_rows))
    implied = []
    if consistent_rows:
        implied = [
            literal if consistent_rows & true_rows else -literal
            for literal, true_rows, false_rows in unassigned
            if not (consistent_rows & true_rows and consistent_rows & false_rows)
        ]
        if not implied:
            return None
    for fact in list(facts):  # Drop each fact that excludes no further row.
        other_rows = [other[1] for other in facts if other is not fact]
        if reduce(and_, other_rows, _ALL_ROWS) == consistent_rows:
            facts.remove(fact)
    return Deduction("cases", implied, [literal for literal, _ in facts], premises)


@lru_cache(maxsize=1024)
def _get_column_bitsets(rows: frozenset[int], column_count: int) -> list[tuple[int, int]]:
    """Return for each column the bitsets of the `rows` in which it is true and false."""
    all_rows = (1 << len(rows)) - 1
    columns = [
        to_bitset(index for index, row in enumerate(rows) if (row >> column) & 1)
        for column in range(column_count)
    ]
    return [(true_rows, all_rows ^ true_rows) for true_rows in columns]


def propagate_shapes(
    premises: tuple[Premise, ...],
    literals_by_shape: Mapping[int, frozenset[int]],
    state: PropagationState,
) -> Deduction | None:
    """Deduce the literals common to all shapes that are still possible, one of which must hold."""
    is_true = state.is_true
    possible = [literals for shape, literals in literals_by_shape.items() if not is_true[-shape]]
    common = frozenset.intersection(*possible) if possible else frozenset[int]()
    implied = sorted((literal for literal in common if not is_true[literal]), key=abs)
    if not implied:
        return None
    conflicting_facts = [-literal for literal in implied if is_true[-literal]][:1]
    required = {-conflicting_facts[0]} if conflicting_facts else set(implied)
    facts = [-shape for shape, literals in literals_by_shape.items() if not required <= literals]
    if conflicting_facts:
        return Deduction("cases", [], facts + conflicting_facts, premises)
    return Deduction("cases", implied, facts, premises)


class CoverConstraint(NamedTuple):
    """At most `upper_bound` of `cells` have one colour, and each of `groups` needs a cell of it.

    The colour is shaded if `is_shaded`, and otherwise white. Sets of cells are bitsets.
    """

    premise: Premise
    cells: int
    upper_bound: int
    is_shaded: bool
    groups: dict[int, Premise]


def propagate_cover(cover: CoverConstraint, state: PropagationState) -> Deduction | None:
    """Give the opposite colour to the cells outside groups that together exhaust the count.

    Groups that share no unassigned cell each need a different cell. If there are as many such
    groups as the count still allows cells, no cell outside them can have the colour.
    """
    premise, cells, upper_bound, is_shaded, groups = cover
    coloured, opposite = state.true_bitset, state.false_bitset
    if not is_shaded:
        coloured, opposite = opposite, coloured
    remaining_count = upper_bound - (cells & coloured).bit_count()
    unassigned = cells & ~(coloured | opposite)
    uncovered_groups = [group for group in groups if not group & ~(opposite | unassigned)]
    if not uncovered_groups or len(uncovered_groups) < remaining_count:
        return None
    group_premises, reserved, cited_opposite = [], 0, 0
    for group in sorted(uncovered_groups, key=lambda group: (group & unassigned).bit_count()):
        if not group & reserved:
            group_premises.append(groups[group])
            reserved |= group & unassigned
            cited_opposite |= group & opposite
    group_count, unreserved = len(group_premises), unassigned & ~reserved
    if group_count < remaining_count or (group_count == remaining_count and not unreserved):
        return None
    polarity = 1 if is_shaded else -1
    implied = to_shading_literals(0, unreserved) if group_count == remaining_count else []
    facts = to_shading_literals(cells & coloured, cited_opposite)
    return Deduction(
        "shared-out",
        [polarity * literal for literal in implied],
        [polarity * literal for literal in facts],
        (premise, *group_premises),
        reported_count=group_count,
    )
