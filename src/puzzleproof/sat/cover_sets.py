"""Find the nodes of a `Connected` constraint that the other constraints force to be active.

A *cover set* is a set of nodes of which at least one is active in every solution. If one side of
a cut contains a cover set, the cut needs no literal for that side, and is much stronger.
"""

from collections.abc import Sequence

from puzzleproof.constraints.types import Clauses, Connected, Constraint, Count, Literals, Table
from puzzleproof.core.caches import cache_by_size
from puzzleproof.sat.active_nodes import get_graph_size

_ALL_FALSE_ROW = 0


def find_cover_sets(connected: Connected, constraints: Sequence[Constraint]) -> list[Literals]:
    """Return each cover set that one of `constraints` states, as the literals of its nodes."""
    has_only_node_literals = _get_node_literals(connected).issuperset
    cover_sets: list[Literals] = []
    for constraint in constraints:
        if isinstance(constraint, Clauses):
            # A long list of clauses is usually shared by all boards of one size, so it is cached.
            if len(constraint.clauses) > len(connected.literals):
                cover_sets += _select_cover_clauses(connected, constraint)
            else:
                cover_sets += filter(has_only_node_literals, constraint.clauses)
            continue
        if isinstance(constraint, Count):
            requires_true_literal = constraint.least > 0
        elif isinstance(constraint, Table):
            requires_true_literal = _ALL_FALSE_ROW not in constraint.rows
        else:
            continue
        if requires_true_literal and has_only_node_literals(constraint.literals):
            cover_sets.append(constraint.literals)
    return cover_sets


@cache_by_size(get_graph_size)
def _get_node_literals(connected: Connected) -> frozenset[int]:
    return frozenset(connected.literals)


@cache_by_size(lambda connected, constraint: get_graph_size(connected) + len(constraint.clauses))
def _select_cover_clauses(connected: Connected, constraint: Clauses) -> list[Literals]:
    return list(filter(_get_node_literals(connected).issuperset, constraint.clauses))
