"""Check premises that follow from a `Connected` constraint.

A clause holds in every solution if assuming that all its literals are false gives a contradiction.
Under that assumption:

- A node is *inactive* if its literal is in the clause. Every other node that has a literal is
  *available*, so all the active nodes are available.
- A *required set* is a set of nodes that must contain an active node. A node whose negated literal
  is in the clause forms one by itself. So do the nodes of a constraint that needs at least one true
  literal, if each of its literals belongs to a node or is in the clause.

Each of these three lemmas then gives a contradiction.

1. Separation. The available nodes have a connected component C such that one required set has no
   node in C, and one has no available node outside C. Then there is an active node outside C and an
   active node inside C. No path of available nodes leaves C, so the active nodes are not connected.
2. Distance. A count allows at most k active nodes, a node v is active, and some required set has no
   node that v reaches in at most k - 1 steps through available nodes. A path of active nodes from v
   to that set would have more than k nodes, so the active nodes are not connected.
3. Boundary. With `to_rim`, this replaces the other two. Some required set has no node that the
   boundary reaches through available nodes. Then its active node is not connected to the boundary.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from puzzleproof.certificates.lrat import Clause
from puzzleproof.constraints.types import Clauses, Connected, Constraint, Count, Literals, Table

_UNCONDITIONAL = 0
"""The key of the required sets that hold for every clause. It is not a literal."""


class ConnectivityChecker:
    """Apply the lemmas of this module to each `Connected` constraint among `constraints`.

    >>> from puzzleproof.constraints.graph import Graph
    >>> checker = ConnectivityChecker([Connected(Graph(3, [(0, 1), (1, 2)]), (1, 2, 3))])
    >>> checker.implies_clause(Clause({-1, 2, -3})), checker.implies_clause(Clause({-1, 2}))
    (True, False)
    """

    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self._constraints = constraints
        self._connected = [item for item in constraints if isinstance(item, Connected)]
        self._connected_by_variable: dict[int, list[Connected]] = defaultdict(list)
        self._region_checkers: dict[Connected, _RegionChecker] = {}
        for connected in self._connected:
            for literal in connected.literals:
                self._connected_by_variable[abs(literal)].append(connected)

    def implies_clause(self, clause: Clause) -> bool:
        """Return whether a `Connected` constraint fails when every literal of `clause` is false."""
        candidates = {
            connected: None
            for literal in clause
            for connected in self._connected_by_variable.get(abs(literal), ())
        }
        for connected in candidates or self._connected:
            if connected not in self._region_checkers:
                self._region_checkers[connected] = _RegionChecker(connected, self._constraints)
            if self._region_checkers[connected].implies_clause(clause):
                return True
        return False


class _RegionChecker:
    """The lemmas for one `Connected` constraint. Each set of nodes is a bitset."""

    def __init__(self, connected: Connected, constraints: Sequence[Constraint]) -> None:
        self._connected = connected
        self._bit_by_literal = {
            literal: 1 << node for node, literal in connected.literal_by_node.items()
        }
        # A region with an anchor belongs to one clue, so only that clue's constraints are useful.
        relevant = [item for item in constraints if connected.at in (None, item.at)]
        size_bounds = [
            constraint.most
            for constraint in relevant
            if isinstance(constraint, Count) and constraint.literals == connected.literals
        ]
        self._max_size = min(size_bounds, default=None)
        # A set is required if its key is a literal of the clause, or is `_UNCONDITIONAL`. A
        # constraint that would need two such literals is ignored, which only accepts fewer clauses.
        self._required_sets: dict[int, list[int]] = defaultdict(list)
        for literals in _iter_at_least_one_sets(relevant):
            if literals and literals[-1] in self._bit_by_literal:
                conditions = set(literals).difference(self._bit_by_literal)
                if len(conditions) < 2:
                    condition = min(conditions, default=_UNCONDITIONAL)
                    self._required_sets[condition].append(self._get_nodes(set(literals)))

    def _get_nodes(self, distinct_literals: Iterable[int]) -> int:
        """Return the bitset of the nodes whose literal is among `distinct_literals`."""
        return sum(filter(None, map(self._bit_by_literal.get, distinct_literals)))

    def implies_clause(self, clause: Clause) -> bool:
        """Return whether one of the three lemmas applies to `clause`."""
        graph, bit_by_literal = self._connected.graph, self._bit_by_literal
        available = self._connected.node_bitset & ~self._get_nodes(clause)
        active_bits = [bit_by_literal[-literal] for literal in clause if -literal in bit_by_literal]
        required_sets = active_bits + [
            *self._required_sets.get(condition, ()) for condition in (*clause, _UNCONDITIONAL)
        ]
        if self._connected.to_rim:  # Lemma 3.
            return _has_disjoint_set(required_sets, graph.find_reachable(graph.boundary, available))
        if self._max_size is not None:  # Lemma 2.
            for active_bit in active_bits:
                # The first k layers are disjoint, and hold the nodes at distances 0 to k - 1.
                layers = islice(
                    graph.iter_bfs_layers(active_bit, available), max(self._max_size, 0)
                )
                if _has_disjoint_set(required_sets, sum(layers)):
                    return True
        return any(  # Lemma 1.
            _has_disjoint_set(required_sets, component)
            and _has_disjoint_set(required_sets, available ^ component)
            for component in graph.find_components(available)
        )


def _has_disjoint_set(bitsets: list[int], nodes: int) -> bool:
    """Return whether one of `bitsets` has no node in common with the bitset `nodes`."""
    return not all(map(nodes.__and__, bitsets))


def _iter_at_least_one_sets(constraints: Sequence[Constraint]) -> Iterator[Literals]:
    """Yield the lists of literals in which `constraints` require at least one true literal."""
    all_false_row = 0
    for constraint in constraints:
        if isinstance(constraint, Clauses):
            yield from constraint.clauses
        elif (isinstance(constraint, Count) and constraint.least > 0) or (
            isinstance(constraint, Table) and all_false_row not in constraint.rows
        ):
            yield constraint.literals
