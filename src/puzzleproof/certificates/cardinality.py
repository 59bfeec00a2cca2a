"""Check premises that follow from a single `Count` or `Table` constraint.

A clause holds in every solution if assuming that all its literals are false gives a contradiction.
A *row* is an assignment to the literals of one constraint, as an integer: bit i is set if literal i
is true.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import combinations, compress
from operator import neg

from puzzleproof.certificates.lrat import Clause
from puzzleproof.constraints.types import Constraint, Count, Table

MAX_ENUMERATED_LITERALS = 12


class CardinalityChecker:
    """The counts and tables among `constraints`. `rule_clauses` are the clauses of the rules.

    >>> checker = CardinalityChecker([Count((1, 2, 3), 1, 1)], set())
    >>> checker.implies_clause(Clause({-1, -2})), checker.implies_clause(Clause({1, 2}))
    (True, False)
    """

    def __init__(self, constraints: Iterable[Constraint], rule_clauses: Set[Clause]) -> None:
        self._rule_clauses = rule_clauses
        self._constraints = [item for item in constraints if isinstance(item, (Count, Table))]
        self._rows_by_count_id: dict[int, Iterable[int]] = {}
        self._constraints_by_variable: dict[int, list[Count | Table]] = defaultdict(list)
        for constraint in self._constraints:
            for variable in map(abs, constraint.literals):
                self._constraints_by_variable[variable].append(constraint)

    def find_counts(self, group: Set[int]) -> list[Count]:
        """Return the counts whose literals are exactly `group`."""
        return [
            constraint
            for constraint in self._constraints_by_variable.get(abs(min(group, default=0)), ())
            if isinstance(constraint, Count) and group == set(constraint.literals)
        ]

    def implies_clause(self, clause: Clause) -> bool:
        """Return whether a count or a table fails when every literal of `clause` is false.

        A count fails if more than `most` of its literals are assumed true, or if fewer than `least`
        are not assumed false. A table or a short count fails if none of its rows agrees with the
        assumption, because every solution matches one of those rows.
        """
        candidates: Sequence[Count | Table] = self._constraints
        if clause:
            candidates = self._constraints_by_variable.get(abs(min(clause)), ())
        assumed_true = set(map(neg, clause))
        for constraint in candidates:
            if isinstance(constraint, Count):
                literals = constraint.literals
                if (
                    len(assumed_true.intersection(literals)) > constraint.most
                    or len(literals) - len(clause.intersection(literals)) < constraint.least
                ):
                    return True
        return any(self._has_no_matching_row(constraint, assumed_true) for constraint in candidates)

    def implies_clause_with_givens(self, clause: Clause) -> bool:
        """Return whether `clause` follows from one count and the literals that givens exclude.

        A given is a unit clause of the rules. If its literal is in a count of at most one, the
        other literals of that count are excluded: they are false in every solution. So `clause`
        holds if it contains the negation of an excluded literal, or if a count has fewer than
        `least` literals that are neither excluded nor assumed false.
        """
        excluded = self._excluded_literals
        if not excluded.isdisjoint(map(neg, clause)):
            return True
        candidates: Sequence[Count | Table] = self._constraints
        if clause:
            candidates = self._constraints_by_variable.get(abs(min(clause)), ())
        return any(
            isinstance(constraint, Count)
            and len(set(constraint.literals) - excluded - clause) < constraint.least
            for constraint in candidates
        )

    @cached_property
    def _excluded_literals(self) -> set[int]:
        # The logic is in a plain method, because `make mutants` skips decorated functions.
        return self._find_excluded_literals()

    def _find_excluded_literals(self) -> set[int]:
        """Return the literals that share a count of at most one with a different, given literal."""
        givens = {*clause for clause in self._rule_clauses if len(clause) == 1}
        excluded: set[int] = set()
        for constraint in self._constraints:
            if isinstance(constraint, Count) and constraint.most == 1:
                counted_givens = givens.intersection(constraint.literals)
                if counted_givens:
                    excluded.update(set(constraint.literals) - {min(counted_givens)})
        return excluded

    def _has_no_matching_row(self, constraint: Count | Table, assumed_true: Set[int]) -> bool:
        """Return whether `constraint` has every assumed variable, and no row that agrees."""
        literals = constraint.literals
        if isinstance(constraint, Count) and len(literals) > MAX_ENUMERATED_LITERALS:
            return False
        bits, is_assumed = _get_bits(len(literals)), assumed_true.__contains__
        true_bits = sum(compress(bits, map(is_assumed, literals)))
        false_bits = sum(compress(bits, map(is_assumed, map(neg, literals))))
        assigned_bits = true_bits | false_bits
        if assigned_bits.bit_count() != len(assumed_true):
            return False
        # A row agrees with the assumption if `row & assigned_bits == true_bits`.
        return true_bits not in map(assigned_bits.__and__, self._get_rows(constraint))

    def _get_rows(self, constraint: Count | Table) -> Iterable[int]:
        """Return the rows of a table, or those of a count that no binary rule clause forbids."""
        if isinstance(constraint, Table):
            return constraint.rows
        if id(constraint) not in self._rows_by_count_id:
            literals = constraint.literals
            not_both_clauses = map(Clause, combinations(map(neg, literals), 2))
            forbidden_pair_flags = bytes(map(self._rule_clauses.__contains__, not_both_clauses))
            self._rows_by_count_id[id(constraint)] = _get_count_rows(
                len(literals), constraint.least, constraint.most, forbidden_pair_flags
            )
        return self._rows_by_count_id[id(constraint)]


@lru_cache(maxsize=64)
def _get_bits(bit_count: int) -> list[int]:
    return [1 << index for index in range(bit_count)]


def _enumerate_count_rows(
    literal_count: int, lower_bound: int, upper_bound: int, forbidden_pair_flags: bytes
) -> list[int]:
    """Return the rows with `lower_bound` to `upper_bound` true literals and no forbidden pair.

    `forbidden_pair_flags` has one byte for each pair of literals, in the order of `combinations`.
    It is 1 if the two cannot both be true.
    """
    bits = _get_bits(literal_count)
    forbidden_pairs = list(compress(map(sum, combinations(bits, 2)), forbidden_pair_flags))
    true_counts = range(max(lower_bound, 0), min(upper_bound, literal_count) + 1)
    rows = (*map(sum, combinations(bits, true_count)) for true_count in true_counts)
    return [row for row in rows if not any(row & pair == pair for pair in forbidden_pairs)]


# This is not written as a decorator, because `make mutants` skips decorated functions.
_get_count_rows = lru_cache(maxsize=4096)(_enumerate_count_rows)
