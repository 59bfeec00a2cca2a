"""Encode a `Table` as its prime implicates, on which unit propagation finds every forced literal.

An assignment to n literals, like any subset of them, is an n-bit integer. A *family* of such
integers is a bitset of 2^n bits, in which bit s is set if s is a member.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter, neg

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.types import Clause, Table
from puzzleproof.core.errors import InputError

MAX_LITERALS = 12

type ClauseTemplate = Callable[[list[int]], Clause]
"""Selects a clause from a list of literals that is followed by their negations."""


def encode_table(table: Table) -> list[Clause]:
    """Return the minimal clauses that `table` implies.

    >>> encode_table(Table((1, 2), frozenset({0b00, 0b11})))
    [(2, -1), (1, -2)]
    """
    literal_count = len(table.literals)
    if literal_count > MAX_LITERALS:
        raise InputError(
            f"a table may have at most {MAX_LITERALS} literals, but one has {literal_count}"
        )
    literals = [*table.literals, *map(neg, table.literals)]
    return [template(literals) for template in _build_templates(literal_count, table.rows)]


def make_clause_template(indices: Sequence[int]) -> ClauseTemplate:
    """Return the template that selects the literals at `indices`."""
    if len(indices) > 1:
        return itemgetter(*indices)
    # For fewer than two indices, only a slice makes `itemgetter` return a sequence.
    return itemgetter(slice(indices[0], indices[0] + 1) if indices else slice(0))


def get_full_family(element_count: int) -> int:
    """Return the family of all subsets of `element_count` elements."""
    subset_count = 1 << element_count
    return (1 << subset_count) - 1


@cache
def get_membership_bitsets(element_count: int) -> list[int]:
    """Return, for each of `element_count` elements, the family of the subsets that contain it.

    >>> [f"{family:04b}" for family in get_membership_bitsets(2)]
    ['1010', '1100']
    """
    all_subsets = get_full_family(element_count)
    families = []
    for index in range(element_count):
        element_bit = 1 << index
        # The quotient has alternating runs of `element_bit` ones and as many zeros.
        subsets_without_element = all_subsets // ((1 << element_bit) + 1)
        families.append(subsets_without_element << element_bit)
    return families


def _project_rows(literal_count: int, rows: frozenset[int]) -> list[int]:
    """Return, for each subset of the literals, the assignments that agree on it with some row."""
    true_at = get_membership_bitsets(literal_count)
    all_literals = (1 << literal_count) - 1
    projections = [0] * all_literals + [to_bitset(rows)]
    for subset in reversed(range(all_literals)):
        # Take the projection on one more literal, and allow both values of that literal.
        free_bit = ~subset & (subset + 1)  # The lowest bit that `subset` lacks.
        family = projections[subset | free_bit]
        with_literal_false = (family | family >> free_bit) & ~true_at[free_bit.bit_length() - 1]
        projections[subset] = with_literal_false | with_literal_false << free_bit
    return projections


@lru_cache(maxsize=1024)
def _build_templates(literal_count: int, rows: frozenset[int]) -> list[ClauseTemplate]:
    """Return a clause template against each minimal partial assignment that no row extends."""
    true_at = get_membership_bitsets(literal_count)
    all_assignments = get_full_family(literal_count)
    projections = _project_rows(literal_count, rows)
    templates = []
    for subset, allowed in enumerate(projections):
        forbidden = all_assignments & ~allowed
        if not forbidden:
            continue
        for index in range(literal_count):
            literal_bit = 1 << index
            if subset & literal_bit:
                forbidden &= projections[subset ^ literal_bit]  # Each proper part is allowed.
            else:
                forbidden &= ~true_at[index]  # One representative: the other literals are false.
        for true_literals in from_bitset(forbidden):
            false_literals = subset ^ true_literals
            negation_indices = true_literals << literal_count
            templates.append(make_clause_template(from_bitset(false_literals | negation_indices)))
    return templates
