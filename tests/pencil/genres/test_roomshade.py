"""Roomshade's rules, violations and canonical form, compared with naive oracles."""

from itertools import product

import oracles
import pytest
from hypothesis import given

from puzzleproof import InputError, Puzzle, violations
from puzzleproof.constraints.graph import to_bitset
from puzzleproof.pencil.explain.diagonals import get_diagonal_grid
from puzzleproof.pencil.transforms import compute_canonical_form
from puzzleproof.suite.strategies import boards


@given(boards(max_cells=9))
def test_exactly_the_solutions_have_no_violation(puzzle):
    shadings = map("".join, product("#.", repeat=puzzle.size))
    accepted = [shading for shading in shadings if not any(violations(puzzle, shading))]
    assert accepted == oracles.enumerate_solutions(puzzle)


@pytest.mark.parametrize(
    ("labels", "clues", "shading", "rule", "cells"),
    [
        ("aaaaaa", {0: 1}, "......", "count", (0, 1, 2, 3, 4, 5)),
        ("aaaaaa", {}, "#..#..", "adjacency", (0, 3)),
        ("aaaaaa", {}, "..#.#.", "connectivity", (5,)),
        ("abaaaa", {}, "......", "span", (0, 1, 2)),
    ],
)
def test_a_violation_names_its_rule_and_cells(labels, clues, shading, rule, cells):
    actual = violations(Puzzle.from_labels(3, labels, clues), shading)
    assert [(violation.rule, violation.cells) for violation in actual] == [(rule, cells)]


def test_two_different_clues_in_a_room_are_rejected():
    with pytest.raises(InputError, match="r1c1 and r1c2"):
        Puzzle.from_labels(2, "aa", {0: 1, 1: 0})


@pytest.mark.parametrize("size", [(1, 5), (2, 2), (2, 6), (4, 4), (5, 3)])
def test_white_cells_are_connected_exactly_when_shaded_cells_make_no_loop(size):
    diagonal_grid = get_diagonal_grid(*size)
    for shading in oracles.list_nonadjacent_shadings(*size):
        expected = oracles.is_connected(*size, shading)
        shaded = to_bitset(cell for cell, symbol in enumerate(shading) if symbol == "#")
        assert (not diagonal_grid.find_loops(shaded)) == expected


@given(boards(), boards())
def test_the_canonical_form_is_shared_by_symmetric_puzzles_only(puzzle, other_puzzle):
    images = [puzzle]
    for transform in [oracles.mirror_puzzle, oracles.transpose_puzzle] * 4:
        images.append(transform(images[-1]))
    assert {compute_canonical_form(image) for image in images} == {compute_canonical_form(puzzle)}
    assert (compute_canonical_form(other_puzzle) == compute_canonical_form(puzzle)) == (
        other_puzzle in images
    )
