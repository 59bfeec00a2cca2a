"""Propagators for connectivity constraints and for single loops.

Sets of nodes are bitsets, and `nodes & -nodes` is the lowest node of a set. A node is active if its
literal is true, and possible unless its literal is false.
"""

from collections.abc import Iterator

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Count
from puzzleproof.pencil.explain.deductions import (
    ConstraintOrigin,
    Deduction,
    Premise,
    get_connected_constraint,
)
from puzzleproof.pencil.explain.state import PropagationState
from puzzleproof.pencil.model.genre import Rule


class ConnectivityPropagator:
    """The propagators of the `Connected` constraint of `origin`."""

    def __init__(self, origin: ConstraintOrigin, layout: VariableLayout) -> None:
        self.origin, self._connected = origin, get_connected_constraint(origin)
        self._graph, literals = self._connected.graph, tuple(self._connected.literals)
        self.watched_literals = [*literals, *[-literal for literal in literals]]
        is_block = literals in (layout.shaded, layout.white, tuple(layout.lines))
        is_contiguous = is_block and literals and not self._connected.nodes
        self._first_contiguous_literal = literals[0] if is_contiguous else 0

    def get_active_and_possible(self, state: PropagationState) -> tuple[int, int]:
        """Return the bitsets of the active nodes and of the possible nodes in `state`."""
        all_nodes, is_true = self._connected.node_bitset, state.is_true
        if first_literal := self._first_contiguous_literal:
            # The variables are consecutive, so one shift reads them all.
            active, inactive = state.true_bitset, state.false_bitset
            if first_literal < 0:
                active, inactive = inactive, active
            offset = abs(first_literal) - 1
            return (active >> offset) & all_nodes, (~inactive >> offset) & all_nodes
        pairs = self._connected.literal_by_node.items()
        possible = [(node, literal) for node, literal in pairs if not is_true[-literal]]
        return (
            sum([1 << node for node, literal in possible if is_true[literal]]),
            sum([1 << node for node, _ in possible]),
        )

    def propagate_components(self, state: PropagationState) -> Deduction | None:
        """Deactivate nodes that cannot reach the others, or activate a component's only exit."""
        graph, connected = self._graph, self._connected
        active, possible = self.get_active_and_possible(state)
        if not active and not connected.to_rim:
            return None
        lowest_active = active & -active
        roots = graph.boundary if connected.to_rim else lowest_active
        reachable = graph.find_reachable(roots, possible)
        if unreachable := possible & ~reachable:
            seeds = unreachable & active if unreachable & active else unreachable
            separated = graph.find_reachable(seeds & -seeds, possible)
            if separated & active:
                return self._deduce_from_both_sides(self._choose_side(separated, reachable), active)
            implied = [-literal for literal in connected.get_literals(separated)]
            return self._build_deduction(implied, separated, 0 if connected.to_rim else roots)
        for component in graph.find_components(active):
            exits = graph.get_neighbours(component) & possible & ~component
            if exits.bit_count() == 1 and self._is_incomplete(component, active):
                return self._deduce_from_both_sides(component, active, exits)
        return None

    def propagate_articulation_points(self, state: PropagationState) -> Deduction | None:
        """Activate an unassigned node that lies on every path from an active node to the roots."""
        graph = self._graph
        active, possible = self.get_active_and_possible(state)
        if not active:
            return None
        roots = graph.boundary & possible if self._connected.to_rim else active & -active
        for node in _iter_articulation_points(
            graph.neighbours, from_bitset(roots), possible, active
        ):
            other_nodes = possible ^ (1 << node)
            reachable = graph.find_reachable(roots, other_nodes)
            if unreachable := active & ~reachable:
                separated = graph.find_reachable(unreachable & -unreachable, other_nodes)
                side = self._choose_side(separated, reachable)
                return self._deduce_from_both_sides(side, active, 1 << node)
        return None

    def propagate_distance_bound(
        self, size_premise: Premise, size: Count, state: PropagationState
    ) -> Deduction | None:
        """Deactivate the nodes that the region cannot reach within the upper bound of `size`."""
        graph, connected = self._graph, self._connected
        active, possible = self.get_active_and_possible(state)
        if not active:
            return None
        anchor = 1 << (connected.at or 0)
        reachable = graph.find_reachable(anchor if anchor & active else active & -active, active)
        for _ in range(size.most - active.bit_count()):
            reachable |= graph.get_neighbours(reachable) & possible
            if active & ~reachable:  # Active nodes are already counted, so they cost no step.
                reachable = graph.find_reachable(reachable, reachable | active)
        if not (unreachable := possible & ~reachable):
            return None
        separator = graph.get_neighbours(reachable) & connected.node_bitset & ~possible
        facts = connected.get_literals(active)
        facts += [-literal for literal in connected.get_literals(separator)]
        implied = []
        if not unreachable & active:
            implied = [-literal for literal in connected.get_literals(unreachable)]
        return Deduction("out-of-reach", implied, facts, (size_premise, Premise(self.origin)))

    def _is_incomplete(self, component: int, active: int) -> bool:
        """Return whether `component` still has to reach the boundary or another active node."""
        if self._connected.to_rim:
            return not component & self._graph.boundary
        return component != active

    def _choose_side(self, separated: int, reachable: int) -> int:
        """Return the side of a separation to cite: the smaller, where either one is a proof."""
        return separated if self._connected.to_rim else min(separated, reachable, key=int.bit_count)

    def _deduce_from_both_sides(self, side: int, active: int, only_exit: int = 0) -> Deduction:
        """Activate `only_exit` of `side`, or report a contradiction if `side` has no exit.

        The deduction cites one active node inside `side`, and one outside it unless the constraint
        is about the boundary.
        """
        inside = active & side
        outside = 0 if self._connected.to_rim else active & ~side
        witnesses = (inside & -inside) | (outside & -outside)
        implied = self._connected.get_literals(only_exit)
        return self._build_deduction(implied, side, witnesses, only_exit)

    def _build_deduction(
        self, implied: list[int], side: int, witnesses: int, only_exit: int = 0
    ) -> Deduction:
        """Return a deduction that cites the active `witnesses` and the inactive nodes by `side`."""
        connected = self._connected
        separator = self._graph.get_neighbours(side) & connected.node_bitset & ~side & ~only_exit
        facts = connected.get_literals(witnesses)
        facts += [-literal for literal in connected.get_literals(separator)]
        premises, separated_sets = (Premise(self.origin),), ((self.origin, side),)
        return Deduction("connected", implied, facts, premises, separated_sets=separated_sets)


def _iter_articulation_points(
    neighbours: list[list[int]], roots: list[int], possible: int, active: int
) -> Iterator[int]:
    """Yield the unassigned nodes that separate an active node from all `roots`.

    This is Hopcroft and Tarjan's depth-first search, from a virtual node adjacent to the roots.
    """
    possible_nodes, root_nodes, virtual_root = set(from_bitset(possible)), set(roots), -1
    depth, lowpoint = {virtual_root: 0}, {virtual_root: 0}
    active_subtrees = set(from_bitset(active))
    stack = [(virtual_root, iter(roots))]
    while stack:
        node, remaining_neighbours = stack[-1]
        for neighbour in remaining_neighbours:
            if neighbour in depth:
                lowpoint[node] = min(lowpoint[node], depth[neighbour])
            elif neighbour in possible_nodes:
                depth[neighbour] = len(stack)
                lowpoint[neighbour] = 0 if neighbour in root_nodes else len(stack)
                stack.append((neighbour, iter(neighbours[neighbour])))
                break
        else:
            stack.pop()
            if len(stack) > 1:
                parent = stack[-1][0]
                lowpoint[parent] = min(lowpoint[parent], lowpoint[node])
                if node in active_subtrees:
                    active_subtrees.add(parent)
                    if lowpoint[node] >= depth[parent] and not (active >> parent) & 1:
                        yield parent


class LoopPropagator:
    """A propagator that forbids closing a path into a loop while a line is drawn outside it.

    By `degree_rule` lines never end or branch, so a closed path is a whole component.
    """

    def __init__(
        self, connectivity: ConnectivityPropagator, layout: VariableLayout, degree_rule: Rule
    ) -> None:
        self._connectivity, self._rules = connectivity, frozenset({degree_rule})
        self._first_line = layout.lines.start
        self._endpoints = {line: layout.get_line_endpoints(line) for line in layout.lines}
        self._line_by_endpoints = {endpoints: line for line, endpoints in self._endpoints.items()}
        # For each position, its lines with their other endpoints.
        self._incident_lines = [
            [(line, sum(self._endpoints[line]) - position) for line in lines if line]
            for position, lines in enumerate(layout.lines_at)
        ]

    def propagate_loop_closure(self, state: PropagationState) -> Deduction | None:
        """Check each path that the current trial has extended, the most recent first."""
        visited: set[int] = set()
        for line in reversed(state.trail[state.trial_start :]):
            if line not in self._endpoints or line in visited:
                continue
            path, (start, end) = [line], self._endpoints[line]
            start = self._extend_path(state, path, start)
            if start == end:
                return self._connectivity.propagate_components(state)
            end = self._extend_path(state, path, end)
            visited.update(path)
            closing_line = self._line_by_endpoints.get((min(start, end), max(start, end)))
            if not closing_line or not state.is_unassigned(closing_line):
                continue
            loop = to_bitset(variable - self._first_line for variable in [*path, closing_line])
            active, _ = self._connectivity.get_active_and_possible(state)
            if outside := active & ~loop:
                outside_line = self._first_line + outside.bit_length() - 1
                origin = self._connectivity.origin
                return Deduction(
                    "small-loop",
                    [-closing_line],
                    [*path, outside_line],
                    (Premise(origin),),
                    self._rules,
                    separated_sets=((origin, loop),),
                )
        return None

    def _extend_path(self, state: PropagationState, path: list[int], position: int) -> int:
        """Append the lines that continue `path[0]` past `position`, and return their endpoint."""
        is_true, previous_line = state.is_true, path[0]
        while True:
            for line, next_position in self._incident_lines[position]:
                if is_true[line] and line != previous_line and line != path[0]:
                    path.append(line)
                    previous_line, position = line, next_position
                    break
            else:
                return position
