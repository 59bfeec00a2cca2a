"""Combine a clue about a few lines with the rules on those lines into one table constraint."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.types import Clauses, Count, Literals, Table
from puzzleproof.pencil.explain.deductions import ConstraintOrigin, Premise

_MAX_TABLE_VARIABLES = 12


def iter_local_tables(
    origins: Sequence[ConstraintOrigin], line_variables: range
) -> Iterator[tuple[tuple[Premise, ...], Table]]:
    """Yield for each clue over `line_variables` its nearby premises and their satisfying rows."""
    if not line_variables:
        return
    premises_by_anchor: dict[int, list[Premise]] = defaultdict(list)
    unanchored_by_variable: dict[int, list[Premise]] = defaultdict(list)
    for origin in origins:
        for premise in _list_premises(origin):
            variables = _get_variables(premise)
            if len(variables) > _MAX_TABLE_VARIABLES:
                continue
            if not all(map(line_variables.__contains__, variables)):
                continue
            if origin.constraint.at is not None:
                premises_by_anchor[origin.constraint.at].append(premise)
            else:
                for variable in variables:
                    unanchored_by_variable[variable].append(premise)
    for clue_premises in premises_by_anchor.values():
        clue_variables = {*_get_variables(premise) for premise in clue_premises}
        overlapping = [*unanchored_by_variable[variable] for variable in sorted(clue_variables)]
        nearby = list(dict.fromkeys(overlapping))
        variables = clue_variables.union(*map(_get_variables, nearby))
        if len(variables) > _MAX_TABLE_VARIABLES:
            nearby = [premise for premise in nearby if _get_variables(premise) <= clue_variables]
            variables = clue_variables
        if nearby and len(clue_variables) > 1 and len(variables) <= _MAX_TABLE_VARIABLES:
            premises = (*clue_premises, *nearby)
            yield premises, _build_table(premises, sorted(variables))


def _list_premises(origin: ConstraintOrigin) -> list[Premise]:
    if isinstance(origin.constraint, Clauses):
        return [Premise(origin, tuple(clause)) for clause in origin.constraint.clauses]
    return [Premise(origin)] if isinstance(origin.constraint, Count) else []


def _get_variables(premise: Premise) -> set[int]:
    constraint = premise.origin.constraint
    literals = constraint.literals if isinstance(constraint, Count) else premise.clause or ()
    return set(map(abs, literals))


def _build_table(premises: Sequence[Premise], variables: list[int]) -> Table:
    """Return the table of the assignments to `variables` that satisfy `premises`."""
    # Variables are renumbered from 1, so that clues of the same form share a cache entry.
    renumbering = {
        polarity * variable: polarity * number
        for number, variable in enumerate(variables, 1)
        for polarity in (1, -1)
    }
    counts = []
    for origin, clause in premises:
        if isinstance(count := origin.constraint, Count):
            literals, lower_bound, upper_bound = count.literals, count.least, count.most
        else:
            literals = clause or ()
            lower_bound, upper_bound = 1, len(literals)
        counts.append((tuple(map(renumbering.__getitem__, literals)), lower_bound, upper_bound))
    return Table(variables, _enumerate_rows(len(variables), frozenset(counts)))


@lru_cache(maxsize=1024)
def _enumerate_rows(
    variable_count: int, counts: frozenset[tuple[Literals, int, int]]
) -> frozenset[int]:
    """Return the rows that satisfy `counts`, each given as its literals and its two bounds.

    A set of rows is a bitset with one bit for each row, so one operation tests them all.
    """
    row_count = 1 << variable_count
    valid_rows = all_rows = (1 << row_count) - 1
    for literals, lower_bound, upper_bound in counts:
        rows_by_true_count = [all_rows]
        for literal in literals:
            # Variable v alternates between false and true in blocks of 2**(v - 1) rows. The
            # division produces exactly the bits of its false blocks.
            block_length = 1 << (abs(literal) - 1)
            false_rows = all_rows // ((1 << block_length) + 1)
            true_rows = all_rows ^ false_rows
            if literal < 0:
                true_rows, false_rows = false_rows, true_rows
            pairs = zip([*rows_by_true_count, 0], [0, *rows_by_true_count], strict=True)
            rows_by_true_count = [
                (same_count & false_rows) | (one_fewer & true_rows)
                for same_count, one_fewer in pairs
            ]
        valid_rows &= sum(rows_by_true_count[max(lower_bound, 0) : upper_bound + 1])
    return frozenset(from_bitset(valid_rows))
