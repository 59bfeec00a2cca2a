"""Complete encodings of connectivity, which need no lazy cuts.

The constraint is first reduced to parent arcs, such that it holds exactly when the arcs can be
chosen with no cycle. Acyclicity is then encoded with ranks or with vertex elimination.
"""

from collections import defaultdict
from heapq import heappop, heappush
from itertools import combinations, product

from puzzleproof.constraints.graph import from_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Connected
from puzzleproof.core.errors import InputError
from puzzleproof.sat.formula import Formula

MAX_ELIMINATION_NODES = 4_000

type ArcVariables = dict[tuple[int, int], int]
"""Maps `(child, parent)` to the variable that is true if that arc is chosen."""


def encode_parent_arcs(formula: Formula, connected: Connected) -> ArcVariables:
    """Require each active node that is not a root to have an active parent, and return the arcs.

    With `connected.to_rim` the roots are the boundary nodes, and otherwise the first active node
    is the only root. If the arcs are acyclic, then following parents leads every node to a root.
    """
    literal_by_node, graph = connected.literal_by_node, connected.graph
    arcs: ArcVariables = {}
    no_earlier_active = formula.variable()
    formula.clauses.append((no_earlier_active,))
    for node, literal in literal_by_node.items():
        is_boundary_root = connected.to_rim and graph.boundary >> node & 1
        if is_boundary_root:
            continue
        arc_by_parent = {
            parent: formula.variable()
            for parent in graph.neighbours[node]
            if parent in literal_by_node
        }
        arcs.update({(node, parent): arc for parent, arc in arc_by_parent.items()})
        formula.clauses += [
            (-arc, literal_by_node[parent]) for parent, arc in arc_by_parent.items()
        ]
        if connected.to_rim:
            formula.clauses.append((-literal, *arc_by_parent.values()))
        else:
            no_active_so_far = formula.variable()
            formula.clauses += (
                (-literal, no_earlier_active, *arc_by_parent.values()),
                (-no_active_so_far, no_earlier_active),
                (-no_active_so_far, -literal),
            )
            no_earlier_active = no_active_so_far
    return arcs


def encode_diagonal_parent_arcs(formula: Formula, layout: VariableLayout) -> ArcVariables:
    """Orient the graph of `pencil.lemmas.diagonals`, and return the arcs that could form a cycle.

    Of two diagonally adjacent shaded cells, one is the parent of the other. A cell has at most one
    parent, and a boundary cell has none, so only arcs between interior cells are returned.
    """
    width, cell_count = layout.width, layout.position_count
    all_cells = (1 << cell_count) - 1
    arcs: ArcVariables = {}
    for cell in from_bitset(all_cells ^ layout.cell_graph.boundary):
        cell_arcs = formula.allocate_variables(4)
        parents = (cell - width - 1, cell - width + 1, cell + width - 1, cell + width + 1)
        arcs.update({(cell, parent): arc for parent, arc in zip(parents, cell_arcs, strict=True)})
        formula.clauses += [(-first, -second) for first, second in combinations(cell_arcs, 2)]
    # Variable `cell + 1` is true if `cell` is shaded.
    for (cell, parent), arc in arcs.items():
        formula.clauses += [(-arc, cell + 1), (-arc, parent + 1)]
    for cell in range(cell_count - width):
        for lower_cell in (cell + width - 1, cell + width + 1):
            if lower_cell // width == cell // width + 1:
                orientations = ((cell, lower_cell), (lower_cell, cell))
                pair_arcs = [arcs[pair] for pair in orientations if pair in arcs]
                formula.clauses.append((-cell - 1, -lower_cell - 1, *pair_arcs))
    return {(cell, parent): arc for (cell, parent), arc in arcs.items() if (parent, cell) in arcs}


def encode_with_ranks(formula: Formula, arcs: ArcVariables) -> None:
    """Make `arcs` acyclic: each node has a binary rank, and a child's exceeds its parent's."""
    bit_count = len({*pair for pair in arcs}).bit_length()
    rank_bits: dict[int, range] = defaultdict(lambda: formula.allocate_variables(bit_count))
    for (child, parent), arc in arcs.items():
        # `greater` requires the child's rank to be the greater on the bits not yet compared.
        greater = arc
        for child_bit, parent_bit in zip(rank_bits[child], rank_bits[parent], strict=True):
            suffix_greater = formula.variable()
            formula.clauses += [
                (-greater, child_bit, -parent_bit),
                (-greater, child_bit, suffix_greater),
                (-greater, -parent_bit, suffix_greater),
            ]
            greater = suffix_greater
        formula.clauses.append((-greater,))


def encode_with_elimination(formula: Formula, arcs: ArcVariables) -> None:
    """Make `arcs` acyclic by vertex elimination (Rankooh and Rintanen, 2022).

    Nodes are eliminated in order of minimum degree. Each path through an eliminated node implies
    a shortcut arc, so every cycle shrinks to one of length two, which is forbidden.
    """
    node_count = len({child for child, _ in arcs})
    if node_count > MAX_ELIMINATION_NODES:
        raise InputError(
            f"elimination is limited to {MAX_ELIMINATION_NODES:,} cells, "
            f"and this graph has {node_count:,}; use ranks"
        )
    reaches: ArcVariables = defaultdict(formula.variable)
    adjacency: dict[int, set[int]] = defaultdict(set)
    for (child, parent), arc in arcs.items():
        formula.clauses.append((-arc, reaches[child, parent]))
        adjacency[child].add(parent)
        adjacency[parent].add(child)
    heap = sorted((len(neighbours), node) for node, neighbours in adjacency.items())
    while heap:
        degree, node = heappop(heap)
        is_stale = node not in adjacency or degree != len(adjacency[node])
        if is_stale:
            continue
        neighbours = adjacency.pop(node)
        for source, target in product(sorted(neighbours), repeat=2):
            shortcut = [reaches[source, target]] if source != target else []
            formula.clauses.append((-reaches[source, node], -reaches[node, target], *shortcut))
        for neighbour in neighbours:
            adjacency[neighbour] = (adjacency[neighbour] | neighbours) - {neighbour, node}
            heappush(heap, (len(adjacency[neighbour]), neighbour))
