"""Encode a small, exact count of shaded cells from the list of its valid patterns.

A *pattern* is a set of as many cells as the clue, of which no two are adjacent.

Lemma: a shading is a pattern exactly when it is a subset of some pattern and a superset of some
pattern, because all patterns have the same size. So there is a negative clause for each minimal
set that no pattern contains, and a positive clause for each minimal set that intersects every
pattern. Unit propagation on these clauses finds most of what a player deduces within a room.

Sets of cells and families of sets are bitsets, as in `sat.tables`.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from operator import neg

from puzzleproof.constraints.graph import from_bitset, to_bitset
from puzzleproof.constraints.layout import VariableLayout
from puzzleproof.constraints.types import Clause, Count
from puzzleproof.pencil.rules.shading import forbid_adjacent_shaded
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import PATTERN_CARDINALITIES, Encoding
from puzzleproof.sat.tables import (
    ClauseTemplate,
    get_full_family,
    get_membership_bitsets,
    make_clause_template,
)

REQUIRED_RULES = frozenset({forbid_adjacent_shaded})
MAX_CELLS = 12
_MAX_CELLS_WITH_NATIVE_CARDINALITY = 6


def encode_small_counts(
    formula: Formula, counts: list[Count], layout: VariableLayout, encoding: Encoding
) -> list[Count]:
    """Encode those `counts` that are small, exact counts of shaded cells, and return the others."""
    if encoding.cardinality not in PATTERN_CARDINALITIES:
        return counts
    max_cells = _MAX_CELLS_WITH_NATIVE_CARDINALITY if encoding.has_native_cardinality else MAX_CELLS
    remaining_counts = []
    for count in counts:
        literals, lower_bound, upper_bound, _, _ = count
        is_small_and_exact = lower_bound == upper_bound > 0 and 0 < len(literals) <= max_cells
        # The variables 1 to `len(layout.shaded)` are those that shade a cell.
        if is_small_and_exact and min(literals) > 0 and max(literals) <= len(layout.shaded):
            formula.clauses += build_pattern_clauses(count, layout.width)
        else:
            remaining_counts.append(count)
    return remaining_counts


def build_pattern_clauses(count: Count, width: int) -> list[Clause]:
    """Return the clauses of the lemma for `count`, on a board with `width` columns.

    >>> build_pattern_clauses(Count((1, 2, 3), 2, 2), width=3)
    [[1], [3], [-2]]
    """
    shaded, origin = count.literals, count.literals[0]
    # Offsets make the cache key independent of the room's position. Consecutive offsets are
    # adjacent cells, unless the first is at the end of a row.
    offsets = tuple([variable - origin for variable in shaded])
    row_end_offsets = tuple(
        [
            variable - origin
            for variable in shaded
            if not variable % width and variable + 1 in shaded
        ]
    )
    literals = [*shaded, *map(neg, shaded)]
    templates = _build_shape_templates(offsets, row_end_offsets, width, count.most)
    return [template(literals) for template in templates]


@lru_cache(maxsize=8192)
def _build_shape_templates(
    offsets: tuple[int, ...], row_end_offsets: tuple[int, ...], width: int, clue: int
) -> list[ClauseTemplate]:
    """Reduce a shape to its adjacent pairs, so that equal graphs share their templates."""
    bit_by_offset = {offset: 1 << index for index, offset in enumerate(offsets)}
    horizontal_pairs = [(offset, offset + 1) for offset in offsets if offset not in row_end_offsets]
    vertical_pairs = [(offset, offset + width) for offset in offsets]
    adjacent_pairs = frozenset(
        bit_by_offset[offset] | bit_by_offset[neighbour]
        for offset, neighbour in horizontal_pairs + vertical_pairs
        if neighbour in bit_by_offset
    )
    return _build_graph_templates(len(offsets), adjacent_pairs, clue)


@lru_cache(maxsize=4096)
def _build_graph_templates(
    cell_count: int, adjacent_pairs: frozenset[int], clue: int
) -> list[ClauseTemplate]:
    cell_bits = [1 << index for index in range(cell_count)]
    # `combinations` allocates memory in proportion to its second argument, so that is capped.
    subsets = map(sum, combinations(cell_bits, min(clue, cell_count + 1)))
    patterns = [
        subset for subset in subsets if not any(subset & pair == pair for pair in adjacent_pairs)
    ]
    if not patterns:
        # The first cell is both shaded and white, which is a contradiction.
        return [make_clause_template([0]), make_clause_template([cell_count])]
    all_cells = (1 << cell_count) - 1
    # A set intersects every pattern exactly when the complement of no pattern contains it.
    complements = [all_cells ^ pattern for pattern in patterns]
    positive_clauses = _find_minimal_uncontained_sets(complements, cell_count)
    negative_clauses = [
        subset << cell_count  # The negated literals follow the positive ones.
        for subset in _find_minimal_uncontained_sets(patterns, cell_count)
        if subset not in adjacent_pairs  # The adjacency rule has that clause already.
    ]
    return [
        make_clause_template(from_bitset(clause)) for clause in positive_clauses + negative_clauses
    ]


def _find_minimal_uncontained_sets(sets: Iterable[int], element_count: int) -> list[int]:
    """Return the minimal sets of `element_count` elements that are a subset of none of `sets`."""
    memberships = get_membership_bitsets(element_count)
    # Shifting a family by `1 << index` removes element `index` from its sets, or adds it.
    contained = to_bitset(sets)
    for index, sets_with_element in enumerate(memberships):
        contained |= (contained & sets_with_element) >> (1 << index)
    minimal = get_full_family(element_count) ^ contained
    for index, sets_with_element in enumerate(memberships):
        contained_without_element = contained << (1 << index)
        minimal &= ~sets_with_element | contained_without_element
    return from_bitset(minimal)
