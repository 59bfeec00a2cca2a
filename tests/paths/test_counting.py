from itertools import compress, product
from math import comb
from random import Random

import oracles
import pytest
from hypothesis import given, strategies as st

from puzzleproof import Grid, InputError, count_paths
from puzzleproof.core.deadline import Deadline
from puzzleproof.paths.checker.recount import recount_by_last_blocked_cell, recount_by_rows
from puzzleproof.paths.counting import METHODS
from puzzleproof.paths.grid import build_count_table, has_path, iter_paths, iter_subset_terms
from puzzleproof.suite.strategies import grids

MODULI = [1, 2, 3, 4, 7, 12, 360, 2**31 - 1, 2**31, 10**9 + 7, 2**62 - 1, 2**62, 6**40]
EVERY_METHOD = [*METHODS.values(), recount_by_rows, recount_by_last_blocked_cell]


def test_example_grid_has_the_documented_table_terms_and_paths():
    grid = Grid.of(5, 4, [(2, 1), (3, 2), (2, 1)])
    assert build_count_table(grid) == [
        [1, 1, 1, 1, 1],
        [1, 2, 0, 1, 2],
        [1, 3, 3, 0, 2],
        [1, 4, 7, 7, 9],
    ]
    assert [term for _, term in iter_subset_terms(grid)] == [35, -18, -20, 12]
    assert [count_paths(Grid.of(5, 4, [cell])) for cell in ((2, 1), (3, 2))] == [17, 15]
    assert sorted(iter_paths(grid)) == sorted(oracles.enumerate_paths(grid))
    assert {"RRRRDDD", "DDDRRRR", "DDRDRRR"} < set(iter_paths(grid))


def test_all_5050_small_grids_agree_with_enumeration():
    grid_count = 0
    for width, height in product(range(1, 5), range(1, 4)):
        for flags in product((0, 1), repeat=width * height):
            grid = Grid.of(width, height, compress(Grid(width, height).iter_points(), flags))
            expected = len(oracles.enumerate_paths(grid))
            assert [method(grid, None, Deadline()) for method in METHODS.values()] == [expected] * 2
            assert recount_by_rows(grid, None, Deadline()) == expected
            assert recount_by_last_blocked_cell(grid, 12, Deadline()) == expected % 12
            assert build_count_table(grid)[-1][-1] == expected
            assert has_path(grid) == (expected > 0)
            grid_count += 1
    assert grid_count == 5050


@given(grids(max_side=7), st.sampled_from(MODULI))
def test_every_method_agrees_for_any_modulus(grid, modulus):
    paths = oracles.enumerate_paths(grid)
    assert sorted(iter_paths(grid)) == sorted(paths)
    assert sum(term for _, term in iter_subset_terms(grid)) == len(paths)
    assert has_path(grid) == bool(paths)
    assert {method(grid, modulus, Deadline()) for method in EVERY_METHOD} == {len(paths) % modulus}


@pytest.mark.parametrize("modulus", MODULI)
def test_remainder_is_correct_for_a_count_above_128_bits(modulus):
    rng = Random(modulus)
    grid = Grid.of(130, 90, [(rng.randrange(1, 129), rng.randrange(90)) for _ in range(40)])
    exact_count = METHODS["table"](grid, None, Deadline())
    assert exact_count > 2**128
    assert {method(grid, modulus, Deadline()) for method in EVERY_METHOD} == {exact_count % modulus}


def test_large_sparse_grid_has_an_exact_count():
    blocked_path_count = comb(30, 10) * comb(5968, 2989)
    assert count_paths(Grid.of(3000, 3000, [(20, 10)])) == comb(5998, 2999) - blocked_path_count


def test_oversized_grids_and_invalid_cells_are_rejected():
    with pytest.raises(InputError, match="4,1 would fit"):
        Grid.of(5, 4, [(1, 4)])
    with pytest.raises(InputError, match="from 1"):
        Grid(0, 4)
    with pytest.raises(InputError, match="a modulus would help"):
        count_paths(Grid.of(100_000, 100_000, [(n, n + 1) for n in range(3000)]))
    with pytest.raises(InputError, match="digits"):
        count_paths(Grid(1_000_000, 1_000_000))
