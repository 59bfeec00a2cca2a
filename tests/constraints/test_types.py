"""Compare each constraint type and each graph operation with a naive implementation."""

import pytest
from clause_oracles import enumerate_assignments, is_constraint_satisfied

from puzzleproof import Clauses, Connected, Count, InputError, Table, between, exactly
from puzzleproof.constraints.graph import CellGraph, Graph, from_bitset, get_cell_graph, to_bitset

EDGES = [(0, 1), (3, 1), (2, 4), (4, 3)]


def test_a_constraint_has_violations_exactly_when_it_is_not_satisfied():
    graph = Graph(5, EDGES, boundary=[0, 2])
    for constraint in [
        Clauses([(1, -2), (3,)]),
        Clauses([()]),
        exactly(2, [1, -2, 3, 5]),
        between(1, 2, [1, 2, -4]),
        Count((), 1, 1),
        Table((1, -3, 4), frozenset({0b001, 0b111})),
        Connected(graph, (1, 2, -3, 4, 5)),
        Connected(graph, (1, 2, 3, 4, 5), to_rim=True),
        Connected(graph, (1, 2, 3), nodes=(1, 3, 4)),
    ]:
        for assignment in enumerate_assignments(5):
            has_violations = bool(constraint.find_violations(assignment))
            is_satisfied = is_constraint_satisfied(constraint, assignment)
            assert is_satisfied != has_violations, (constraint, assignment)


def test_every_region_but_the_first_largest_is_a_violation():
    connected = Connected(get_cell_graph(6, 1), (1, 2, 3, 4, 5, 6))
    assert connected.find_violations({1, 3, 4, 6}) == [[1], [6]]
    assert connected.find_violations({1, 3}) == [[3]]


def test_a_count_rejects_a_duplicate_variable():
    assert (exactly(1, [1, 2], 7).count_true_literals({1, 2}), between(0, 1, [1], 7).at) == (2, 7)
    with pytest.raises(InputError, match="twice"):
        exactly(1, [1, -1])


def test_the_active_nodes_are_those_whose_literal_is_true():
    graph = Graph(5, EDGES)
    for nodes, active in ((None, [0, 1]), ((1, 3, 4), [1, 3])):
        connected = Connected(graph, (1, -2, 3), nodes)
        assert from_bitset(connected.get_active_nodes({1, -2, -3})) == active
        assert connected.get_literals(connected.node_bitset) == [1, -2, 3]
    assert Connected(graph, ()).get_active_nodes(set()) == 0


def test_a_boundary_may_list_a_node_twice():
    assert from_bitset(Graph(4, [], boundary=[0, 1, 0, 2]).boundary) == [0, 1, 2]


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 3), (3, 1), (2, 3), (4, 3)])
def test_a_cell_graph_has_an_edge_for_each_shared_side(width, height):
    coordinates = [divmod(cell, width) for cell in range(width * height)]
    adjacency = [
        [cell for cell, (y, x) in enumerate(coordinates) if abs(y - row) + abs(x - column) == 1]
        for row, column in coordinates
    ]
    boundary = [cell for cell, neighbours in enumerate(adjacency) if len(neighbours) < 4]
    cell_graph = CellGraph(width, height)
    cell_count = cell_graph.node_count
    general_graph = Graph(cell_count, cell_graph.edges, boundary)
    assert list(map(sorted, cell_graph.neighbours)) == adjacency
    assert from_bitset(cell_graph.boundary) == boundary
    for graph in (cell_graph, general_graph):
        neighbour_bitsets = [graph.get_neighbours(1 << cell) for cell in range(cell_count)]
        assert list(map(from_bitset, neighbour_bitsets)) == adjacency
    stride = 1 if cell_count < 7 else 37
    for bitset in range(0, 1 << cell_count, stride):
        cells = from_bitset(bitset)
        assert cell_graph.get_neighbours(bitset) == to_bitset({*adjacency[cell] for cell in cells})
        components = sorted(cell_graph.find_components(bitset))
        assert sorted(general_graph.find_components(bitset)) == components
        assert sorted(map(to_bitset, cell_graph.find_sparse_components(cells))) == components
        assert sum(components) == bitset
        for component in components:
            assert not cell_graph.get_neighbours(component) & bitset & ~component
        first_cell_component = sum(component for component in components if component & 1)
        assert cell_graph.find_reachable(1, bitset) == first_cell_component
        assert general_graph.find_reachable(1, bitset) == first_cell_component


def test_bfs_layers_are_in_order_of_distance():
    layers = Graph(5, EDGES).iter_bfs_layers(0b10, 0b11011)
    assert list(map(from_bitset, layers)) == [[1], [0, 3], [4]]
