"""Undirected graphs, and flood fills on them.

A set of nodes is usually a *bitset*: an integer in which bit n is set if node n is a member. A few
shifts then move a whole set along the edges of a grid.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from puzzleproof.core.caches import cache_by_size


def to_bitset(nodes: Iterable[int]) -> int:
    """Return the bitset of `nodes`, which must be distinct."""
    return sum(1 << node for node in nodes)


def from_bitset(bitset: int) -> list[int]:
    """Return the nodes of `bitset` in ascending order.

    >>> from_bitset(to_bitset([5, 0]))
    [0, 5]
    """
    nodes = []
    while bitset:
        highest_node = bitset.bit_length() - 1
        nodes.append(highest_node)
        bitset ^= 1 << highest_node
    return nodes[::-1]


class Graph:
    """An undirected graph on the nodes 0 to `node_count - 1`, some of which form its `boundary`.

    The *offset* of an edge is the difference between its nodes. One shift of a bitset follows all
    the edges of one offset, and a grid has only a few offsets.
    """

    def __init__(
        self, node_count: int, edges: Iterable[tuple[int, int]], boundary: Iterable[int] = ()
    ) -> None:
        self.node_count, self.boundary = node_count, to_bitset(set(boundary))
        self.edges = [(first, second) for first, second in edges if first != second]
        # Each bitset is built as binary digits, since setting a bit of an integer would copy it.
        digits_by_offset: dict[int, bytearray] = defaultdict(lambda: bytearray(b"0" * node_count))
        for first, second in self.edges:
            digits_by_offset[abs(first - second)][-1 - min(first, second)] = ord("1")
        # For each offset, this holds the bitset of the lower nodes of its edges.
        self._shifts = [(offset, int(digits, 2)) for offset, digits in digits_by_offset.items()]
        self._preferred_seeds = -1  # Every node.

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """The adjacency list of each node."""
        adjacency: list[list[int]] = [[] for _ in range(self.node_count)]
        for first, second in self.edges:
            adjacency[first].append(second)
            adjacency[second].append(first)
        return adjacency

    def get_neighbours(self, bitset: int) -> int:
        """Return the bitset of the nodes that are adjacent to a node of `bitset`."""
        adjacent = 0
        for offset, lower_nodes in self._shifts:
            adjacent |= ((bitset & lower_nodes) << offset) | ((bitset >> offset) & lower_nodes)
        return adjacent

    def iter_bfs_layers(self, seeds: int, within: int) -> Iterator[int]:
        """Yield the bitsets of the nodes at distance 0, 1, ... from `seeds`, inside `within`."""
        frontier, unvisited = seeds & within, within
        while frontier:
            yield frontier
            unvisited ^= frontier
            frontier = self.get_neighbours(frontier) & unvisited

    def find_reachable(self, seeds: int, within: int) -> int:
        """Return the bitset of the nodes that `seeds` reach without leaving `within`."""
        return sum(self.iter_bfs_layers(seeds, within))  # The sum of disjoint sets is their union.

    def find_components(self, bitset: int) -> list[int]:
        """Return the connected components of `bitset`, as bitsets.

        >>> list(map(from_bitset, get_cell_graph(3, 2).find_components(to_bitset([0, 2, 5]))))
        [[2, 5], [0]]
        """
        components = []
        while bitset:
            candidates = bitset & self._preferred_seeds
            if not candidates:
                candidates = bitset
            lowest_candidate = candidates & -candidates
            component = self.find_reachable(lowest_candidate, bitset)
            components.append(component)
            bitset ^= component
        return components

    def find_sparse_components(self, nodes: Iterable[int]) -> list[list[int]]:
        """Return the connected components of `nodes`, as lists, in no particular order.

        This takes linear time. `find_components` shifts a whole bitset for each layer, which takes
        quadratic time on a long path or on many small components.
        """
        unvisited, neighbours, components = set(nodes), self.neighbours, []
        while unvisited:
            component = [unvisited.pop()]
            for node in component:  # The list is also the queue of the search.
                for neighbour in neighbours[node]:
                    if neighbour in unvisited:
                        unvisited.remove(neighbour)
                        component.append(neighbour)
            components.append(component)
        return components


class CellGraph(Graph):
    """The cells of a board. Its two offsets are inlined, because flood fills dominate a search."""

    def __init__(self, width: int, height: int) -> None:
        self.node_count = cell_count = width * height
        self._width = width
        self._all_cells = all_cells = (1 << cell_count) - 1
        first_row = (1 << width) - 1
        first_column = all_cells // first_row  # Their product repeats `first_row` in every row.
        last_column = first_column << (width - 1)
        last_row = first_row << (cell_count - width)
        self._except_last_column = all_cells ^ last_column
        self.boundary = first_row | last_row | first_column | last_column
        horizontal_edges = list(pairwise(range(cell_count)))
        del horizontal_edges[width - 1 :: width]  # These would join a row's end to the next row.
        vertical_edges = list(zip(range(cell_count), range(width, cell_count), strict=False))
        self.edges = horizontal_edges + vertical_edges
        # A flood fill from the centre has half as many layers as one from a corner.
        centre = height // 2 * width + width // 2
        self._preferred_seeds = all_cells & (all_cells << centre)

    def get_neighbours(self, bitset: int) -> int:
        """Return the bitset of the cells that share a side with a cell of `bitset`."""
        return (
            (bitset & self._except_last_column) << 1  # Right.
            | (bitset >> 1) & self._except_last_column  # Left.
            | (bitset << self._width) & self._all_cells  # Down.
            | bitset >> self._width  # Up.
        )

    def find_reachable(self, seeds: int, within: int) -> int:
        """Run the loop of `iter_bfs_layers` with no Python call for each layer."""
        frontier, unvisited = seeds & within, within
        width, except_last_column = self._width, self._except_last_column
        while frontier:
            unvisited ^= frontier
            frontier = unvisited & (
                (frontier & except_last_column) << 1  # Right.
                | (frontier >> 1) & except_last_column  # Left.
                | frontier << width  # Down.
                | frontier >> width  # Up.
            )
        return within ^ unvisited


@cache_by_size(lambda width, height: width * height)
def get_cell_graph(width: int, height: int) -> Graph:
    """Return the graph of a board's cells in reading order, with an edge for each shared side."""
    return CellGraph(width, height)
