"""Eliminate the candidates that a given digit excludes, which shortens most counts.

Lemma: if a count allows at most one true literal, and a unit clause makes one of its literals
true, then all its other literals are false. A false literal can be dropped from any count.
"""

from itertools import filterfalse

from puzzleproof.constraints.types import Clauses, Count
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.sat.formula import Formula

# A longer count needs a counter, which the checker accepts only over all the literals of a count.
_MAX_REDUCED_LITERALS = 16


def simplify_counts(
    formula: Formula, counts: list[Count], constraint_model: ConstraintModel
) -> list[Count]:
    """Add a unit clause for each eliminated literal, and return the `counts` still to encode."""
    given_literals = {
        clause[0]
        for constraint in constraint_model.constraints
        if isinstance(constraint, Clauses)
        for clause in constraint.clauses
        if len(clause) == 1
    }
    false_literals: set[int] = set()
    remaining_counts = []
    for count in counts:
        if count.least <= 1 and count.most == 1:
            true_literals = given_literals.intersection(count.literals)
            if len(true_literals) == 1:
                false_literals.update(filterfalse(true_literals.__contains__, count.literals))
                continue
        remaining_counts.append(count)
    formula.clauses += [(-literal,) for literal in false_literals]
    return [_drop_false_literals(count, false_literals) for count in remaining_counts]


def _drop_false_literals(count: Count, false_literals: set[int]) -> Count:
    candidates = tuple(filterfalse(false_literals.__contains__, count.literals))
    if count.most == 1 and len(candidates) <= _MAX_REDUCED_LITERALS:
        return Count(candidates, count.least, 1)
    return count
