"""Validate a plugin's constraints, and normalize them to the form that other code assumes.

The encoders and the checker make the same assumptions. For a constraint that broke one, they would
agree on a wrong verdict.
"""

from collections.abc import Callable, Iterable
from itertools import chain, pairwise

from puzzleproof.constraints.types import (
    Clauses,
    Connected,
    Constraint,
    Count,
    Literals,
    Table,
    require_distinct_variables,
)
from puzzleproof.constraints.variables import Variables
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_value


def validate_constraints(
    build_constraints: Callable[[Variables], Iterable[object]], variables: Variables
) -> list[Constraint]:
    """Return the normalized result of `build_constraints(variables)`.

    Raise `InputError` for a malformed constraint or a malformed auxiliary variable.
    """
    first_auxiliary = variables.count + 1
    # Each is normalized as it is yielded, because a lazy one may read its rule's loop variable.
    constraints = [_normalize_constraint(item, variables) for item in build_constraints(variables)]
    for auxiliary in range(first_auxiliary, variables.count + 1):
        _check_literals(variables.conjuncts.get(auxiliary, ()), auxiliary - 1)
        if definition := variables.reachability_definitions.get(auxiliary):
            _check_literals(definition.active.literals, auxiliary - 1)
            _check_nodes(definition.region)
    return constraints


def _check_literals(literals: Iterable[int], max_variable: int) -> None:
    """Reject an undefined variable, which would be confused with one that the encoder adds."""
    for literal in literals:
        if type(literal) is not int or not 0 < abs(literal) <= max_variable:
            raise InputError(
                f"the variable of literal {format_value(literal)} does not exist; "
                f"the variables are 1 to {max_variable}"
            )


def _normalize_constraint(constraint: object, variables: Variables) -> Constraint:
    if not isinstance(constraint, Constraint):
        raise InputError(f"it yields {format_value(constraint)}, which is not a constraint")
    width, height = variables.sheet.width, variables.sheet.height
    if constraint.at is not None and constraint.at not in range(width * height):
        raise InputError(f"at={constraint.at!r} is not a cell of the {width}x{height} board")
    if isinstance(constraint, Clauses):
        # This is done in place: a generator can be read only once, and boards may share `Clauses`.
        constraint.clauses = list(map(tuple, constraint.clauses))
        _check_literals(chain.from_iterable(constraint.clauses), variables.count)
        return constraint
    literals = tuple(constraint.literals)
    _check_literals(literals, variables.count)
    require_distinct_variables(literals)
    if isinstance(constraint, Count):
        return _normalize_count(constraint, literals, variables)
    if isinstance(constraint, Table):
        return _normalize_table(constraint, literals)
    constraint.literals = literals
    _check_nodes(constraint)
    return constraint


def _normalize_count(count: Count, literals: Literals, variables: Variables) -> Count:
    """Clamp the bounds, which solvers store in 32 bits, and drop `ladders` that are not implied."""
    unattainable = len(literals) + 1
    lower_bound = max(-1, min(count.least, unattainable))
    upper_bound = max(-1, min(count.most, unattainable))
    if lower_bound % 1 or upper_bound % 1:
        raise InputError(
            f"the bounds of a count must be whole numbers, not least={format_value(count.least)} "
            f"and most={format_value(count.most)}"
        )
    if lower_bound > upper_bound:
        lower_bound = upper_bound = unattainable
    # Ladders only speed up an encoding, so dropping them does not change the meaning.
    ladders = list(filter(None, map(tuple, count.ladders)))
    are_ladders_valid = sorted(chain.from_iterable(ladders)) == sorted(literals) and all(
        previous in variables.conjuncts.get(literal, ())
        for ladder in ladders
        for previous, literal in pairwise(ladder)
    )
    return Count(
        literals, int(lower_bound), int(upper_bound), count.at, ladders if are_ladders_valid else ()
    )


def _normalize_table(table: Table, literals: Literals) -> Table:
    rows, row_limit = frozenset(table.rows), 1 << len(literals)
    for row in rows:
        if not isinstance(row, int) or not 0 <= row < row_limit:
            raise InputError(
                f"the table row {format_value(row)} must be an integer of {len(literals)} bits, "
                "one for each literal"
            )
    return Table(literals, rows, table.at)


def _check_nodes(connected: Connected) -> None:
    graph, literals = connected.graph, connected.literals
    graph_nodes = range(graph.node_count)
    nodes = list(connected.nodes or range(len(literals)))
    if not len(literals) == len(nodes) == len(set(nodes).intersection(graph_nodes)):
        raise InputError(
            f"each of the {len(literals)} literals of a region needs its own node among the "
            f"graph's {graph.node_count}, but nodes={format_value(nodes)}"
        )
    if unknown_nodes := set(chain.from_iterable(graph.edges)).difference(graph_nodes):
        raise InputError(
            f"an edge ends at node {format_value(unknown_nodes.pop())}, which is outside its graph "
            f"of {graph.node_count} nodes"
        )
