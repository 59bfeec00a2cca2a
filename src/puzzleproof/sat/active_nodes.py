"""Read from a SAT model which nodes of a `Connected` constraint are active.

A search does this for every model, so the readers make no Python call for each node.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import eq, itemgetter, neg

from puzzleproof.constraints.types import Connected
from puzzleproof.core.caches import cache_by_size

type Model = Sequence[int]
"""The true literal of each variable. That of variable v is at index v - 1."""


def get_graph_size(connected: Connected) -> int:
    """Return the size of a cache entry for `connected`, which keeps its whole graph alive."""
    return connected.graph.node_count


@cache_by_size(get_graph_size)
def make_activity_reader(connected: Connected) -> Callable[[Model], Iterator[bool]]:
    """Return a function that yields, for each node of `connected`, whether it is active."""
    literals = connected.literals
    # `itemgetter` returns a tuple only for two or more indices. `map` ignores the two extra ones.
    get_node_values = itemgetter(*[abs(literal) - 1 for literal in literals], 0, 0)
    return lambda model: map(eq, literals, get_node_values(model), strict=False)


@cache_by_size(get_graph_size)
def make_bitset_reader(connected: Connected) -> Callable[[Model], int]:
    """Return a function that gives the bitset of the nodes of `connected` that are active."""
    literals = connected.literals
    if connected.nodes or len(literals) < 2:
        read_activity = make_activity_reader(connected)
        return lambda model: connected.select_nodes(read_activity(model))
    # The last node is the most significant digit.
    get_node_values = itemgetter(*[abs(literal) - 1 for literal in reversed(literals)])
    digit_by_literal = dict.fromkeys(map(neg, literals), "0") | dict.fromkeys(literals, "1")

    def read_bitset(model: Model) -> int:
        binary_digits = itemgetter(*get_node_values(model))(digit_by_literal)
        return int("".join(binary_digits), 2)

    return read_bitset
