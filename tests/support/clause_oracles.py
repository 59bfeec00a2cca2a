"""Enumerate the assignments and clauses of a few variables, and evaluate constraints naively."""

from itertools import combinations, product

from puzzleproof import Clauses, Count, Table


def _iter_polarities(variables):
    """Yield every set that has one literal of each of `variables`."""
    return map(frozenset, product(*[(variable, -variable) for variable in variables]))


def enumerate_assignments(variable_count):
    """Return each assignment, as the set of its true literals."""
    return list(_iter_polarities(range(1, variable_count + 1)))


def iter_all_clauses(variable_count, max_length=None):
    for length in range((max_length or variable_count) + 1):
        for variables in combinations(range(1, variable_count + 1), length):
            yield from _iter_polarities(variables)


def count_justified_clauses(is_justified, clauses, solutions):
    """Return how many `clauses` are justified, and assert that those hold in all `solutions`."""
    justified = list(filter(is_justified, clauses))
    assert not [sorted(clause) for clause in justified if any(map(clause.isdisjoint, solutions))]
    return len(justified)


def is_constraint_satisfied(constraint, assignment):
    if isinstance(constraint, Clauses):
        return all(
            any(literal in assignment for literal in clause) for clause in constraint.clauses
        )
    values = [literal in assignment for literal in constraint.literals]
    if isinstance(constraint, Count):
        return constraint.least <= sum(values) <= constraint.most
    if isinstance(constraint, Table):
        return sum(value * 2**index for index, value in enumerate(values)) in constraint.rows
    graph, nodes = constraint.graph, constraint.nodes or range(len(values))
    active = {node for node, value in zip(nodes, values, strict=True) if value}
    active_boundary = {node for node in active if (graph.boundary >> node) & 1}
    reached = active_boundary if constraint.to_rim else set(sorted(active)[:1])
    for _ in active:
        reached.update(*[edge for edge in graph.edges if reached & {*edge} and active >= {*edge}])
    return reached == active


def enumerate_models(constraints, variable_count):
    return [
        assignment
        for assignment in enumerate_assignments(variable_count)
        if all(is_constraint_satisfied(constraint, assignment) for constraint in constraints)
    ]
