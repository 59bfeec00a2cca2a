"""Enforce connectivity with lazy cuts, which are added when a model violates them.

A *separator* is a set of nodes that every path between two sides of the graph must cross. If the
active nodes are connected, then the separator has an active node, or one side has none. A cut is
a clause that follows from this. Every set of nodes in this module is a bitset.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol, override

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.system import ConstraintSystem
from puzzleproof.constraints.types import Clause, Clauses, Connected, Count, Literals
from puzzleproof.core.caches import cache_by_size
from puzzleproof.sat.active_nodes import Model, get_graph_size, make_bitset_reader
from puzzleproof.sat.cover_sets import find_cover_sets


class CutGenerator(Protocol):
    """Produces clauses that one `Connected` constraint implies, as a search needs them.

    A cut may also rely on the other constraints that always hold. To add a generator, subclass
    this protocol and return an instance from the encoder's `_create_cut_generator`.
    """

    def get_initial_cuts(self) -> list[Clause]:
        """Return the cuts that are worth adding before the first model."""

    def find_cuts(self, model: Model) -> list[Clause]:
        """Return cuts that `model` falsifies. The list is empty exactly if it is connected."""


class SeparatorCutGenerator(CutGenerator):
    """Generates cuts for any `Connected` constraint.

    Lemma: if two nodes on opposite sides of a separator are active, so is a node of the separator,
    because a path of active nodes joins the two. With `to_rim`, the boundary takes the role of the
    second node. The inactive neighbours of a component form a separator that the model violates.
    """

    def __init__(self, connected: Connected, constraint_model: ConstraintSystem) -> None:
        self._connected = connected
        self._graph = connected.graph
        self._constraint_model = constraint_model
        self._read_active_nodes = make_bitset_reader(connected)
        self._always_active = connected.node_bitset

    @override
    def get_initial_cuts(self) -> list[Clause]:
        """Forbid isolated nodes, if they must reach the boundary or two nodes must be active."""
        first_cover_set = set(next(iter(self._cover_sets), ()))
        has_disjoint_cover_sets = any(map(first_cover_set.isdisjoint, self._cover_sets))
        if self._connected.to_rim or has_disjoint_cover_sets:
            return _build_isolated_node_cuts(self._connected)
        return []

    @override
    def find_cuts(self, model: Model) -> list[Clause]:
        """Return cuts around each component that is disconnected in `model`."""
        graph = self._graph
        active = self._read_active_nodes(model)
        self._always_active &= active
        if self._connected.to_rim:
            unreached = active ^ graph.find_reachable(graph.boundary, active)
            return [
                *self._build_boundary_cuts(component)
                for component in graph.find_components(unreached)
            ]
        components = graph.find_components(active)
        if len(components) < 2:
            return []
        # A smaller component seldom splits its exterior, so only the largest is tested for that.
        largest = max(components, key=int.bit_count)
        return [
            *self._iter_component_cuts(component, active, split_exterior=component is largest)
            for component in components
        ]

    def _build_boundary_cuts(self, component: int) -> list[Clause]:
        """Return, for each node of `component`, the cut that separates it from the boundary."""
        connected, graph = self._connected, self._graph
        frontier = graph.get_neighbours(component) & connected.node_bitset & ~component
        exterior = connected.node_bitset & ~(frontier | component)
        separator = frontier & (graph.get_neighbours(exterior) | graph.boundary)
        separator_literals = connected.get_literals(separator)
        return [(*separator_literals, -literal) for literal in connected.get_literals(component)]

    def _iter_component_cuts(
        self, component: int, active: int, split_exterior: bool
    ) -> Iterator[Clause]:
        connected = self._connected
        for far_side, separator in _iter_separators(component, active, connected, split_exterior):
            separator_literals = connected.get_literals(separator)
            near_side = connected.node_bitset & ~(far_side | separator)
            near_guards = self._select_guards(component, opposite_side=far_side)
            far_guard = self._select_guards(far_side & active, opposite_side=near_side)[-1]
            for near_guard in near_guards:
                yield (*separator_literals, *near_guard, *far_guard)

    def _select_guards(self, active: int, opposite_side: int) -> list[Literals]:
        """Return alternative guards for the side of a cut that has the nodes `active`.

        A guard is false in the model, and true whenever its side has no active node. If a cover set
        is disjoint from `opposite_side`, then the guard's side or the separator always has an
        active node, so the guard is empty.
        """
        if not all(map(opposite_side.__and__, self._cover_bitsets)):
            return [()]
        # A node that every model has made active is likely to be active in the solution too.
        candidates = active & self._always_active
        if not candidates:
            candidates = active
        lowest_bit = candidates & -candidates
        first_and_last = {lowest_bit.bit_length() - 1, candidates.bit_length() - 1}
        return [(-self._connected.literal_by_node[node],) for node in first_and_last]

    @cached_property
    def _cover_sets(self) -> list[Literals]:
        # For an anchored constraint, the checker considers only constraints with the same anchor.
        anchor = self._connected.at
        if anchor is None:
            constraints = self._constraint_model.constraints
        else:
            constraints = self._constraint_model.constraints_by_anchor.get(anchor, [])
        return find_cover_sets(self._connected, constraints)

    @cached_property
    def _cover_bitsets(self) -> list[int]:
        get_node_bit = _map_literals_to_node_bits(self._connected).__getitem__
        return [sum(map(get_node_bit, set(cover_set))) for cover_set in self._cover_sets]


class RootedCutGenerator(CutGenerator):
    """Generates cuts for a region that must contain its anchor cell, the root.

    Lemma: if a region has at most k nodes, each is joined to the root by a path of at most k - 1
    steps inside the region. So if a node is active, every separator between it and the root has
    an active node that lies on a path of at most that length.
    """

    def __init__(self, connected: Connected, constraint_model: ConstraintSystem) -> None:
        assert connected.at is not None, "`is_applicable` requires an anchor"
        self._connected = connected
        self._graph = connected.graph
        self._read_active_nodes = make_bitset_reader(connected)
        self._root_bit = 1 << connected.at
        upper_bounds = [
            constraint.most
            for constraint in constraint_model.constraints_by_anchor[connected.at]
            if isinstance(constraint, Count) and constraint.literals == connected.literals
        ]
        self._max_region_size = min([*upper_bounds, len(connected.literals)])
        self._short_path_cache: dict[int, int] = {}

    @staticmethod
    def is_applicable(connected: Connected, constraint_model: ConstraintSystem) -> bool:
        """Return whether a unit clause makes the anchor cell of `connected` active."""
        if connected.at is None or connected.to_rim:
            return False
        unit_clause = (connected.literal_by_node.get(connected.at),)
        return any(
            isinstance(constraint, Clauses) and unit_clause in constraint.clauses
            for constraint in constraint_model.constraints_by_anchor.get(connected.at, ())
        )

    @override
    def get_initial_cuts(self) -> list[Clause]:
        """Require each active node but the root to have an active neighbour near enough to it."""
        literal_by_node, neighbours = self._connected.literal_by_node, self._graph.neighbours
        inner_nodes = self._nodes_within_distance[-2] if self._max_region_size > 1 else 0
        get_inner_literal = {node: literal_by_node[node] for node in from_bitset(inner_nodes)}.get
        return [
            (-literal, *filter(None, map(get_inner_literal, neighbours[node])))
            for node, literal in literal_by_node.items()
            if node != self._connected.at
        ]

    @override
    def find_cuts(self, model: Model) -> list[Clause]:
        """Return cuts for each active node that `model` does not connect to the root."""
        connected, graph = self._connected, self._graph
        active = self._read_active_nodes(model)
        root_component = graph.find_reachable(self._root_bit, active)
        if root_component == active:
            return []
        separations = [
            (far_side & active, separator)
            for far_side, separator in _iter_separators(root_component, active, connected)
        ]
        for component in graph.find_components(active ^ root_component):
            separations += [
                (component, separator)
                for _, separator in _iter_separators(component, self._root_bit, connected)
            ]
        return [
            (
                *connected.get_literals(separator & self._find_short_path_nodes(node)),
                -connected.literal_by_node[node],
            )
            for separated_nodes, separator in separations
            for node in from_bitset(separated_nodes)
        ]

    def _find_short_path_nodes(self, node: int) -> int:
        """Return the nodes on a path from `node` to the root that is short enough for a region."""
        if node not in self._short_path_cache:
            layers = self._graph.iter_bfs_layers(1 << node, self._connected.node_bitset)
            # Each step away from `node` leaves one step fewer to reach the root.
            in_range = map(int.__and__, layers, reversed(self._nodes_within_distance), strict=False)
            self._short_path_cache[node] = sum(in_range)
        return self._short_path_cache[node]

    @cached_property
    def _nodes_within_distance(self) -> list[int]:
        """The nodes within 0, 1, ... `_max_region_size - 1` steps of the root."""
        balls = [self._root_bit]
        for _ in range(self._max_region_size - 1):
            neighbours = self._graph.get_neighbours(balls[-1]) & self._connected.node_bitset
            balls.append(balls[-1] | neighbours)
        return balls


def _iter_separators(
    component: int, targets: int, connected: Connected, split_exterior: bool = True
) -> Iterator[tuple[int, int]]:
    """Yield `(far_side, separator)` for each part of the exterior that has one of `targets`.

    The frontier is the set of neighbours of `component`, and the exterior is every other node
    outside it. `separator` is the part of the frontier that is adjacent to `far_side`. Without
    `split_exterior`, the whole exterior is one part.
    """
    graph = connected.graph
    frontier = graph.get_neighbours(component) & connected.node_bitset & ~component
    exterior = connected.node_bitset & ~(component | frontier)
    while targets := targets & exterior:
        lowest_target = targets & -targets
        far_side = graph.find_reachable(lowest_target, exterior) if split_exterior else exterior
        exterior ^= far_side
        yield far_side, frontier & graph.get_neighbours(far_side)


@cache_by_size(get_graph_size)
def _map_literals_to_node_bits(connected: Connected) -> dict[int, int]:
    return {literal: 1 << node for node, literal in connected.literal_by_node.items()}


@cache_by_size(get_graph_size)
def _build_isolated_node_cuts(connected: Connected) -> list[Clause]:
    """Return clauses that give each active node an active neighbour.

    With `connected.to_rim`, the nodes on the boundary are exempt.
    """
    literal_by_node, graph = connected.literal_by_node, connected.graph
    exempt_nodes = graph.boundary if connected.to_rim else 0
    return [
        (-literal, *filter(None, map(literal_by_node.get, graph.neighbours[node])))
        for node, literal in literal_by_node.items()
        if not exempt_nodes >> node & 1
    ]
