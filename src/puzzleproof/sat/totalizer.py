"""Encode cardinality bounds in unary, with the totalizer of Bailleux and Boufkhad (2003).

The tree bisects the board and not the list of literals, so that each partial sum covers a compact
area. Learned clauses then state "this area has at most k", as a human solver would reason.
"""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.sat.formula import Formula

MAX_SIZE = 2_000_000
"""The limit on the number of literals multiplied by the bound."""

type Leaf = tuple[int, int, tuple[int, ...]]
"""A row, a column, and literals of which each implies the previous one. Most leaves have one."""

_get_row, _get_column = itemgetter(0), itemgetter(1)


class _Counter(NamedTuple):
    """`outputs[k]` is the literal that means "at least k of `inputs` are true"."""

    outputs: dict[int, int]
    inputs: tuple[int, ...]


def encode_bounds(
    formula: Formula, leaves: Sequence[Leaf], lower_bound: int, upper_bound: int
) -> None:
    """Require from `lower_bound` to `upper_bound` of the literals in `leaves` to be true."""
    literal_count = sum(len(literals) for _, _, literals in leaves)
    if lower_bound > literal_count or upper_bound < 0:
        # One clause is the bound and the other follows from the definition of the auxiliary
        # variable, so that the checker can justify both.
        inputs = tuple(*literals for _, _, literals in leaves)
        threshold = lower_bound if lower_bound > literal_count else 0
        auxiliary = formula.define_at_least(threshold, inputs)
        formula.clauses += [[auxiliary], [-auxiliary]]
        return
    has_lower_bound, has_upper_bound = lower_bound > 0, upper_bound < literal_count
    thresholds = []
    if has_lower_bound:
        thresholds.append(lower_bound)
    if has_upper_bound:
        thresholds.append(upper_bound + 1)
    if not thresholds:
        return
    max_sum = max(thresholds) - 1
    if literal_count * max_sum > MAX_SIZE:
        raise InputError(
            f"counting to {max_sum:,} among {literal_count:,} cells is past the limit: "
            f"the product of the two may be at most {MAX_SIZE:,}"
        )
    outputs = _build_counter(
        formula, leaves, min(thresholds), max(thresholds), has_upper_bound, has_lower_bound
    ).outputs
    formula.clauses += [
        [outputs[threshold] if threshold == lower_bound else -outputs[threshold]]
        for threshold in thresholds
    ]


def _build_counter(
    formula: Formula,
    leaves: Sequence[Leaf],
    min_output: int,
    max_output: int,
    has_upper_bound: bool,
    has_lower_bound: bool,
) -> _Counter:
    """Add a counter over `leaves`. Only the outputs `min_output` to `max_output` affect a bound."""
    if len(leaves) == 1:
        _, _, literals = leaves[0]
        return _Counter(dict(enumerate(literals, 1)), literals)
    halves = _bisect_leaves(leaves)
    input_counts = [sum(len(literals) for _, _, literals in half) for half in halves]
    left, right = (
        _build_counter(
            formula, half, min_output - sibling_size, max_output, has_upper_bound, has_lower_bound
        )
        for half, sibling_size in zip(halves, input_counts[::-1], strict=True)
    )
    inputs = left.inputs + right.inputs
    thresholds = range(max(min_output, 1), min(max_output, len(inputs)) + 1)
    outputs = dict(zip(thresholds, formula.define_counter_outputs(thresholds, inputs), strict=True))
    clauses = formula.clauses
    left_outputs, right_outputs = left.outputs.items(), right.outputs.items()
    if has_upper_bound:
        # At least i on the left and at least j on the right imply at least i + j in total.
        clauses += [
            (-child_output, outputs[i])
            for i, child_output in (*left_outputs, *right_outputs)
            if i in outputs
        ]
        clauses += [
            (-left_output, -right_output, output)
            for i, left_output in left_outputs
            for j, right_output in right_outputs
            if (output := outputs.get(i + j))
        ]
    if has_lower_bound:
        # Fewer than i on the left and fewer than j on the right imply fewer than i + j - 1.
        for child_outputs, sibling_size in (
            (left_outputs, len(right.inputs)),
            (right_outputs, len(left.inputs)),
        ):
            clauses += [
                (child_output, -outputs[i + sibling_size])
                for i, child_output in child_outputs
                if i + sibling_size in outputs
            ]
        clauses += [
            (left_output, right_output, -output)
            for i, left_output in left_outputs
            for j, right_output in right_outputs
            if (output := outputs.get(i + j - 1))
        ]
    return _Counter(outputs, inputs)


def _bisect_leaves(leaves: Sequence[Leaf]) -> tuple[list[Leaf], list[Leaf]]:
    """Split `leaves` at their median row, or at their median column if they span more columns."""
    rows, columns, _ = map(set, zip(*leaves, strict=True))
    if len(rows) >= len(columns):
        get_coordinate, coordinates = _get_row, rows
    else:
        get_coordinate, coordinates = _get_column, columns
    sorted_leaves = sorted(leaves, key=get_coordinate)
    median_coordinate = sorted(coordinates)[len(coordinates) // 2]
    split_index = bisect_left(sorted_leaves, median_coordinate, key=get_coordinate)
    if split_index == 0:  # All the leaves are at one position.
        split_index = len(leaves) // 2
    return sorted_leaves[:split_index], sorted_leaves[split_index:]
