"""Generalize a pair of solutions that no room number distinguishes, so neither can be made unique.

The swap that turns one into the other depends only on literals near their difference: its support.
Every solution with those literals allows the same swap, so one clause excludes them all. This lets
a search among millions of solutions prove that no added clues make the puzzle unique.
"""

from collections.abc import Iterable

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.types import Assignment, Clauses, Connected, Constraint, Count


def find_swap_support(
    constraints: Iterable[Constraint], solution: Assignment, alternative: Assignment
) -> set[int]:
    """Return the literals of `solution` that its swap to `alternative` depends on.

    Any solution with these literals remains a solution, with the same value of every count, when
    the same variables are flipped. That holds because each constraint over a flipped variable keeps
    the literals that make it true after the swap. Both arguments must satisfy `constraints`, which
    must have no auxiliary variables.
    """
    flipped = set(solution - alternative)
    touched = {*flipped, *(-literal for literal in flipped)}
    support: list[int] = []
    for constraint in constraints:
        if isinstance(constraint, Clauses):
            for clause in constraint.clauses:
                if not flipped.isdisjoint(clause):
                    satisfying = [literal for literal in clause if literal in alternative]
                    if touched.isdisjoint(satisfying):
                        support += satisfying[:1]
        elif touched.isdisjoint(constraint.literals):
            continue
        elif isinstance(constraint, Connected) and not constraint.to_rim:
            nodes = _find_connectivity_support(constraint, solution, alternative)
            support += constraint.get_literals(nodes)
        elif not _has_same_count(constraint, solution, alternative):
            support += constraint.literals
    return flipped | {literal if literal in solution else -literal for literal in support}


def _has_same_count(constraint: Constraint, solution: Assignment, alternative: Assignment) -> bool:
    if not isinstance(constraint, Count):
        return False
    return constraint.count_true_literals(solution) == constraint.count_true_literals(alternative)


def _find_connectivity_support(
    connected: Connected, solution: Assignment, alternative: Assignment
) -> int:
    """Return the bitset of nodes that keep `connected` true when `solution` becomes `alternative`.

    These are the flipped nodes, their neighbours, and enough active nodes of `alternative` to
    connect the active ones among them. A path through a flipped node can be rerouted over those.
    """
    graph = connected.graph
    active_before = connected.get_active_nodes(solution)
    active_after = connected.get_active_nodes(alternative)
    flipped = active_before ^ active_after
    neighbourhood = (graph.get_neighbours(flipped) | flipped) & connected.node_bitset
    terminals = neighbourhood & active_after
    if not terminals & active_before:
        return connected.node_bitset
    lowest_terminal = terminals & -terminals

    def has_connected_terminals(nodes: int) -> bool:
        return not terminals & ~graph.find_reachable(lowest_terminal, nodes)

    connector = terminals
    while not has_connected_terminals(connector):
        connector |= graph.get_neighbours(connector) & active_after
    for node in from_bitset(connector & ~terminals):
        smaller_connector = connector ^ (1 << node)
        if has_connected_terminals(smaller_connector):
            connector = smaller_connector
    return neighbourhood | connector
