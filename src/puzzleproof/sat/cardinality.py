"""Encode a `Count` as subset clauses, as native at-most constraints, or with a counter.

In the binomial encoding, at most k of n literals are true if every k + 1 of them include a false
one, and at least k are true if every n - k + 1 of them include a true one.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from math import comb
from operator import neg

lazy from pysat.card import CardEnc, EncType

from puzzleproof.constraints.types import Clause, Count, Literals
from puzzleproof.constraints.variables import Variables
from puzzleproof.sat import totalizer
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import PATTERN_CARDINALITIES, PYSAT_CARDINALITIES

# Above these numbers of binomial clauses for one bound, the alternative encoding is cheaper.
_MAX_CLAUSES_BEFORE_NATIVE = 3
_MAX_CLAUSES_BEFORE_COUNTER = 130
_MIN_LARGE_COUNT_LITERALS = 24


def is_large_count(count: Count) -> bool:
    """Return whether a solver learns better from a counter for `count` than from native bounds."""
    literal_count = len(count.literals)
    return (
        literal_count >= _MIN_LARGE_COUNT_LITERALS
        and min(count.most, literal_count - count.least) > 1
    )


@lru_cache(maxsize=4096)
def _is_binomial_cheap(subset_size: int, literal_count: int, max_clauses: int) -> bool:
    """Return whether to write a clause for each `subset_size` of `literal_count` literals."""
    if not 1 < subset_size < literal_count:
        return True  # There are only unit clauses, or there is at most one clause.
    return literal_count <= max_clauses and comb(literal_count, subset_size) <= max_clauses


def _build_subset_clauses(
    subset_size: int, literals: Literals, max_clauses: int
) -> Iterable[Clause] | None:
    """Return each `subset_size` of `literals` as a clause, or None if there are too many."""
    if _is_binomial_cheap(subset_size, len(literals), max_clauses):
        return combinations(literals, max(subset_size, 0))
    return None


@lru_cache(maxsize=4096)
def _select_native_bounds(
    literal_count: int, lower_bound: int, upper_bound: int
) -> tuple[bool, bool]:
    """Return whether the upper bound, and whether the lower bound, should be native."""
    is_upper_cheap, is_lower_cheap = (
        _is_binomial_cheap(subset_size, literal_count, _MAX_CLAUSES_BEFORE_NATIVE)
        for subset_size in (upper_bound + 1, literal_count - lower_bound + 1)
    )
    return not is_upper_cheap, not is_lower_cheap


def encode_native_cardinality(formula: Formula, counts: Iterable[Count]) -> None:
    """Add each bound of `counts` as binomial clauses if they are few, and otherwise natively."""
    clauses, at_most = formula.clauses, formula.at_most
    for literals, lower_bound, upper_bound, _, _ in counts:
        literal_count = len(literals)
        is_upper_native, is_lower_native = _select_native_bounds(
            literal_count, lower_bound, upper_bound
        )
        if is_upper_native:
            at_most.append((literals, upper_bound))
        elif upper_bound < literal_count:
            clauses += combinations(map(neg, literals), max(upper_bound + 1, 0))
        if is_lower_native:
            at_most.append((list(map(neg, literals)), literal_count - lower_bound))
        elif lower_bound > 0:
            clauses += combinations(literals, max(literal_count - lower_bound + 1, 0))


def encode_with_clauses(formula: Formula, count: Count, variables: Variables, method: str) -> None:
    """Add each bound of `count` as binomial clauses if they are few, and otherwise by `method`."""
    literals, literal_count = count.literals, len(count.literals)
    max_clauses = _MAX_CLAUSES_BEFORE_COUNTER if method in PATTERN_CARDINALITIES else 1
    upper_clauses = _build_subset_clauses(count.most + 1, list(map(neg, literals)), max_clauses)
    lower_clauses = _build_subset_clauses(literal_count - count.least + 1, literals, max_clauses)
    if upper_clauses is not None:
        formula.clauses += upper_clauses
    if lower_clauses is not None:
        formula.clauses += lower_clauses
    if upper_clauses is not None and lower_clauses is not None:
        return
    remaining_count = count._replace(
        least=count.least if lower_clauses is None else 0,
        most=count.most if upper_clauses is None else literal_count,
    )
    if method in PYSAT_CARDINALITIES:
        _encode_with_pysat(formula, remaining_count, method)
    else:
        encode_with_totalizer(formula, remaining_count, variables)


def _encode_with_pysat(formula: Formula, count: Count, method: str) -> None:
    encoding_type = getattr(EncType, method)
    for encode_bound, bound in ((CardEnc.atmost, count.most), (CardEnc.atleast, count.least)):
        cnf = encode_bound(
            list(count.literals), bound, top_id=formula.variables, encoding=encoding_type
        )
        formula.clauses += cnf.clauses
        formula.variables = max(formula.variables, cnf.nv)


def encode_with_totalizer(formula: Formula, count: Count, variables: Variables) -> None:
    """Add `count` as a totalizer whose tree follows the board positions of its literals."""
    width, groups = variables.sheet.width, count.ladders
    if len(groups) < 2:
        groups = [(literal,) for literal in count.literals]
    leaves = [
        (*divmod(variables.get_representative_cell(group[0]), width), tuple(group))
        for group in groups
    ]
    totalizer.encode_bounds(formula, leaves, count.least, count.most)
