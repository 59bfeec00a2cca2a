"""Propagate by enumerating the patterns of a room or line whose shaded cells exclude each other.

A pattern is one valid choice of shaded cells. Sets of cells are bitsets.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial, reduce
from operator import or_
from typing import NamedTuple

from puzzleproof.constraints.graph import Graph, from_bitset
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.explain.deductions import Deduction, Premise, Technique
from puzzleproof.pencil.explain.diagonals import DiagonalGrid, to_shading_literals
from puzzleproof.pencil.explain.state import PropagationState
from puzzleproof.pencil.lemmas import slack
from puzzleproof.pencil.model.genre import Rule

# These limits approximate what a person could enumerate by hand.
_MAX_PATTERNS = 60
_MAX_JOINT_PATTERNS = 300
_MAX_SEARCH_LEAVES = 1_500

_MAX_CACHED_ENUMERATIONS = 2_048
_MAX_CACHED_DEDUCTIONS = 200

type _Patterns = list[tuple[int, int]]
"""For each pattern, its shaded cells and the cells that they exclude."""


class ExactCount(NamedTuple):
    """A premise that exactly `shaded_count` of `cells` are shaded."""

    premise: Premise
    cells: int
    shaded_count: int


class CardinalityScope(NamedTuple):
    """One or two disjoint `counts`, and the nearby `spans`, each of which needs a shaded cell.

    By `rules`, no two neighbours in `exclusion_graph` are both shaded. If `diagonal_grid` is given,
    `rules` also forbid a closed diagonal chain.
    """

    counts: tuple[ExactCount, ...]
    spans: dict[int, Premise]
    exclusion_graph: Graph
    rules: frozenset[Rule]
    diagonal_grid: DiagonalGrid | None = None


class PatternPropagator:
    """The propagator of `scope`. It caches its results, since trials repeat the same states."""

    def __init__(self, scope: CardinalityScope, technique: Technique) -> None:
        self._scope, self._technique = scope, technique
        self.cells = sum(count.cells for count in scope.counts)
        self.cells_and_spans = reduce(or_, scope.spans, self.cells)
        self._relevant_cells = self.cells_and_spans | scope.exclusion_graph.get_neighbours(
            self.cells
        )
        self._cache: dict[tuple[int, int, int], Deduction | None] = {}

    def __call__(self, state: PropagationState) -> Deduction | None:
        """Deduce the literals that all patterns consistent with `state` share."""
        shaded, white, grid = state.true_bitset, state.false_bitset, self._scope.diagonal_grid
        if not (unassigned := self.cells & ~(shaded | white)):
            return None
        chains = 0
        if grid and (seeds := grid.get_neighbours(unassigned) & shaded):
            chains = grid.find_reachable(seeds, shaded)
        key = shaded & self._relevant_cells, white & self._relevant_cells, chains
        if key not in self._cache:
            if len(self._cache) > _MAX_CACHED_DEDUCTIONS:
                self._cache.clear()
            self._cache[key] = _intersect_patterns(self._scope, self._technique, *key)
        return self._cache[key]


def _intersect_patterns(
    scope: CardinalityScope, technique: Technique, shaded: int, white: int, chains: int
) -> Deduction | None:
    """Return what the valid patterns of `scope` share, or a contradiction if none is valid.

    `chains` are the diagonal chains of shaded cells that touch the scope's unassigned cells.
    """
    assigned, cells, patterns = shaded | white, 0, [(0, 0)]
    for _, count_cells, shaded_count in scope.counts:
        cells |= count_cells
        if not (free_cells := count_cells & ~assigned):
            return None
        missing_count = shaded_count - (count_cells & shaded).bit_count()
        extensions = _get_pattern_enumerator(scope.exclusion_graph)(free_cells, missing_count)
        if extensions is None or len(patterns) * len(extensions) > _MAX_JOINT_PATTERNS:
            return None
        patterns = [
            (pattern | extension, excluded | newly_excluded)
            for pattern, excluded in patterns
            for extension, newly_excluded in extensions
            if not extension & excluded
        ]
    unassigned, cited_cells = cells & ~assigned, cells & assigned
    possibly_white = white | unassigned | scope.exclusion_graph.get_neighbours(unassigned)
    violable_spans = [span for span in scope.spans if not span & (shaded | ~possibly_white)]
    always_shaded, always_white, valid_count = unassigned, ~assigned, 0
    cited_spans: dict[Premise, None] = {}
    for pattern, excluded in patterns:
        implied_white = (unassigned ^ pattern) | excluded
        not_white = ~(white | implied_white)
        for span in violable_spans:
            if not span & not_white:
                cited_spans[scope.spans[span]] = None
                cited_cells |= span & white
                break
        else:
            if scope.diagonal_grid and (loop := scope.diagonal_grid.find_loops(chains | pattern)):
                cited_cells |= loop & chains
                continue
            always_shaded &= pattern
            always_white &= implied_white
            valid_count += 1
            if not always_shaded and not always_white:
                return None
    implied = to_shading_literals(always_shaded, always_white) if valid_count else []
    premises = (*[count.premise for count in scope.counts], *cited_spans)
    facts = to_shading_literals(cited_cells & ~white, cited_cells & white)
    return Deduction(technique, implied, facts, premises, scope.rules, reported_count=valid_count)


def propagate_zigzag(
    scope: CardinalityScope, grid: DiagonalGrid, state: PropagationState
) -> Deduction | None:
    """Unshade cells around a room that has exactly two patterns, each a single diagonal chain.

    A cell is white if one pattern excludes it, and shading it closes a loop with the other.
    """
    shaded, assigned = state.true_bitset & grid.all_cells, state.true_bitset | state.false_bitset
    ((premise, cells, shaded_count),) = scope.counts
    missing_count = shaded_count - (cells & shaded).bit_count()
    patterns = _get_pattern_enumerator(scope.exclusion_graph)(cells & ~assigned, missing_count)
    if patterns is None or len(patterns) != 2:
        return None
    for pattern, _ in patterns:
        lowest_cell = pattern & -pattern
        if pattern == lowest_cell or grid.find_reachable(lowest_cell, pattern) != pattern:
            return None
    (first_pattern, first_excluded), (second_pattern, second_excluded) = patterns
    implied_white, cited_cells = 0, cells & assigned
    for cell in from_bitset((first_excluded ^ second_excluded) & ~assigned & ~cells):
        cell_bit = 1 << cell
        hypothesis = cell_bit | (second_pattern if first_excluded & cell_bit else first_pattern)
        if loop := grid.find_loops(grid.find_reachable(hypothesis, shaded | hypothesis)):
            implied_white |= cell_bit
            cited_cells |= loop & shaded
    if not implied_white:
        return None
    facts = to_shading_literals(cited_cells & shaded, cited_cells & ~shaded)
    return Deduction(
        "zigzag", to_shading_literals(0, implied_white), facts, (premise,), scope.rules
    )


@cache_by_size(lambda exclusion_graph: exclusion_graph.node_count + _MAX_CACHED_ENUMERATIONS)
def _get_pattern_enumerator(exclusion_graph: Graph) -> Callable[[int, int], _Patterns | None]:
    """Return `_enumerate_patterns` for `exclusion_graph`, with a cache that is evicted with it."""
    return lru_cache(_MAX_CACHED_ENUMERATIONS)(partial(_enumerate_patterns, exclusion_graph))


def _enumerate_patterns(exclusion_graph: Graph, cells: int, shaded_count: int) -> _Patterns | None:
    """Return the patterns that shade `shaded_count` of `cells`, or None if there are too many."""
    patterns = []
    for leaf_index, pattern in enumerate(_iter_search_leaves(exclusion_graph, cells, shaded_count)):
        if pattern is not None:
            patterns.append((pattern, exclusion_graph.get_neighbours(pattern)))
        if len(patterns) > _MAX_PATTERNS or leaf_index > _MAX_SEARCH_LEAVES:
            return None
    return patterns


def _iter_search_leaves(
    exclusion_graph: Graph, cells: int, shaded_count: int
) -> Iterator[int | None]:
    """Yield each pattern, and None for each dead end, so that the caller can bound the search."""
    stack = [(cells, shaded_count, 0)]
    while stack:
        available, missing_count, pattern = stack.pop()
        if not missing_count:
            yield pattern
        elif available.bit_count() < missing_count:
            yield None
        else:
            lowest_cell = available & -available
            excluded = lowest_cell | exclusion_graph.get_neighbours(lowest_cell)
            stack.append((available ^ lowest_cell, missing_count, pattern))
            stack.append((available & ~excluded, missing_count - 1, pattern | lowest_cell))


def propagate_corner_count(
    room_premises: tuple[Premise, ...],
    terms: list[int],
    max_white_terms: int,
    state: PropagationState,
) -> Deduction | None:
    """Apply the slack lemma, by which at most `max_white_terms` of `terms` are entirely white.

    Once that many are, every other term needs a shaded cell. `lemmas.slack` has the proof.
    """
    white_term_count = cited_white = forced_cells = supporting_white = 0
    for term in terms:
        non_white = term & ~state.false_bitset
        if not non_white:
            white_term_count += 1
            cited_white |= term
        elif not non_white & state.true_bitset and non_white.bit_count() == 1:
            forced_cells |= non_white
            supporting_white |= term ^ non_white
    if white_term_count > max_white_terms:
        implied = []
    elif white_term_count == max_white_terms and forced_cells:
        implied = to_shading_literals(forced_cells)
        cited_white |= supporting_white
    else:
        return None
    return Deduction(
        "corner-count",
        implied,
        to_shading_literals(0, cited_white),
        room_premises,
        slack.REQUIRED_RULES,
        reported_count=max_white_terms,
    )
