"""The four constraint types. A literal is a variable's number, which is negated to mean "not".

Each type has `find_violations`, which takes an assignment and returns the literals involved in each
violation. The field `at` is the constraint's anchor: its clue's cell, or its room's first cell.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

from puzzleproof.constraints.graph import CellGraph, Graph, from_bitset, to_bitset
from puzzleproof.core.errors import InputError

type Clause = Sequence[int]
type Literals = Sequence[int]
type Assignment = set[int] | frozenset[int]
"""The true literal of each variable."""

_BOOLEANS_TO_BINARY_DIGITS = bytes.maketrans(b"\0\1", b"01")


@dataclass(eq=False)
class Clauses:
    """Each clause has a true literal.

    >>> Clauses([(-1, -2), (1, 3)]).find_violations({1, 2, -3})
    [(-1, -2)]
    """

    clauses: Sequence[Clause]
    at: int | None = None

    def find_violations(self, assignment: Assignment) -> list[Literals]:
        """Return the clauses that `assignment` falsifies."""
        return list(filter(assignment.isdisjoint, self.clauses))

    @cached_property
    def clause_sets(self) -> frozenset[frozenset[int]]:
        """The clauses as sets. It is cached because boards of one size share many constraints."""
        return frozenset(map(frozenset, self.clauses))


class Count(NamedTuple):
    """From `least` to `most` of the literals are true. Create one with `exactly` or `between`.

    `ladders` may partition the literals into order-encoded groups, in which each literal implies
    the previous one.
    """

    literals: Literals
    least: int
    most: int
    at: int | None = None
    ladders: Sequence[Literals] = ()

    def count_true_literals(self, assignment: Assignment) -> int:
        """Return how many of the literals are true in `assignment`."""
        return len(assignment.intersection(self.literals))

    def find_violations(self, assignment: Assignment) -> list[Literals]:
        """Return all the literals as one violation, if too few or too many are true."""
        literals, lower_bound, upper_bound, _, _ = self
        true_count = len(assignment.intersection(literals))
        return [] if lower_bound <= true_count <= upper_bound else [literals]


def between(least: int, most: int, literals: Iterable[int], at: int | None = None) -> Count:
    """Require `least` to `most` of `literals` to be true. Their variables must be distinct."""
    return Count(require_distinct_variables(literals), least, most, at)


def exactly(number: int, literals: Iterable[int], at: int | None = None) -> Count:
    """Require exactly `number` of `literals` to be true. Their variables must be distinct.

    >>> exactly(1, [1, 2]).find_violations({1, 2})
    [(1, 2)]
    """
    return Count(require_distinct_variables(literals), number, number, at)


def require_distinct_variables(literals: Iterable[int]) -> tuple[int, ...]:
    """Return `literals` as a tuple, or raise `InputError` if two of them share a variable."""
    literals = tuple(literals)
    if len(set(map(abs, literals))) < len(literals):
        pairs = pairwise(sorted(map(abs, literals)))
        duplicate = next(first for first, second in pairs if first == second)
        raise InputError(f"variable {duplicate} appears twice in the literals of a constraint")
    return literals


class Table(NamedTuple):
    """The values of the literals match one of `rows`. Bit i of a row is the value of literal i.

    >>> Table((1, 2), frozenset({0b00, 0b11})).find_violations({1, -2})
    [(1, 2)]
    """

    literals: Literals
    rows: frozenset[int]
    at: int | None = None

    def find_violations(self, assignment: Assignment) -> list[Literals]:
        """Return all the literals as one violation, if their values match no row."""
        row = to_bitset(
            index for index, literal in enumerate(self.literals) if literal in assignment
        )
        return [] if row in self.rows else [self.literals]


@dataclass(eq=False)
class Connected:
    """A node is active if its literal is true. The active nodes form at most one region.

    With `to_rim`, each region must instead reach the graph's boundary. `nodes` are the nodes that
    have a literal, in ascending order. By default, literal i belongs to node i.
    """

    graph: Graph
    literals: Literals
    nodes: Sequence[int] | None = None
    to_rim: bool = False
    at: int | None = None

    @cached_property
    def literal_by_node(self) -> dict[int, int]:
        """The literal of each node that has one."""
        return dict(zip(self.nodes or range(len(self.literals)), self.literals, strict=True))

    @cached_property
    def node_bitset(self) -> int:
        """The bitset of the nodes that have a literal."""
        return to_bitset(self.nodes) if self.nodes else (1 << len(self.literals)) - 1

    def get_literals(self, bitset: int) -> list[int]:
        """Return the literals of the nodes in `bitset`."""
        return list(map(self.literal_by_node.__getitem__, from_bitset(bitset)))

    def select_nodes(self, values: Iterable[bool]) -> int:
        """Return the bitset of the nodes whose value is true. `values` has one for each literal."""
        if self.nodes:
            return to_bitset(compress(self.nodes, values))
        # The digits are reversed because node 0 is the least significant bit.
        binary_digits = bytes(values)[::-1].translate(_BOOLEANS_TO_BINARY_DIGITS)
        return int(binary_digits, 2) if binary_digits else 0

    def get_active_nodes(self, assignment: Assignment) -> int:
        """Return the bitset of the nodes whose literal is true in `assignment`."""
        return self.select_nodes(map(assignment.__contains__, self.literals))

    def find_violations(self, assignment: Assignment) -> list[Literals]:
        """Return the literals of each region that is cut off from the largest, or the boundary."""
        graph = self.graph
        has_fast_path = isinstance(graph, CellGraph) and not self.to_rim
        if has_fast_path and len(graph.find_components(self.get_active_nodes(assignment))) < 2:
            return []  # The code below gives the same result, but visits each node.
        active_nodes = compress(self.literal_by_node, map(assignment.__contains__, self.literals))
        regions = graph.find_sparse_components(active_nodes)
        if self.to_rim:
            regions = [region for region in regions if not to_bitset(region) & graph.boundary]
        elif len(regions) < 2:
            return []
        else:  # Among equally large regions, the one with the lowest node is not reported.
            regions.remove(max(regions, key=lambda region: (len(region), -min(region))))
        return [
            [self.literal_by_node[node] for node in region]
            for region in sorted(map(sorted, regions))
        ]


Constraint = Clauses | Count | Table | Connected
