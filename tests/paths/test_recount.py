import random
import subprocess
import sys
from math import comb

import pytest
from path_grids import make_random_grid

from puzzleproof import Grid, count_paths
from puzzleproof.core.deadline import Deadline
from puzzleproof.paths.checker import recount
from puzzleproof.paths.checker.primes import generate_random_prime, is_prime
from puzzleproof.paths.solving.array_recount import select_array_recount


def test_is_prime_matches_trial_division_and_rejects_strong_pseudoprimes():
    for number in range(3000):
        assert is_prime(number) == (number > 1 and all(number % d for d in range(2, number)))
    assert is_prime(2**61 - 1)
    # The first passes for the bases up to 7, and the second for those up to 37.
    assert not is_prime(151 * 751 * 28351)
    assert not is_prime(399_165_290_221 * 798_330_580_441)


def test_random_prime_is_independent_of_the_global_seed():
    state, primes = random.getstate(), set()
    for _ in range(5):
        random.seed(0)
        primes.add(generate_random_prime())
    random.setstate(state)
    assert len(primes) == 5
    assert all(prime.bit_length() == 80 and pow(43, prime, prime) == 43 for prime in primes)


def test_count_forged_for_one_prime_is_rejected_under_another():
    grid, count = Grid(3000, 3000), comb(5998, 2999)
    first, second = (recount.select_recount(grid, None) for _ in range(2))
    assert first.is_correct(count + first.prime, Deadline())
    assert not second.is_correct(count + first.prime, Deadline())
    assert not first.is_correct(count + (first.prime << 6000), Deadline())


@pytest.mark.parametrize("extra_cells", [(), [(0, 0)], [(899, 699)], [(0, 5), (899, 3), (7, 699)]])
@pytest.mark.parametrize("modulus", [1601, 1601 * 1607, 2**31 - 1])
def test_the_recount_on_arrays_agrees_with_the_table(extra_cells, modulus):
    grid = Grid(900, 700, make_random_grid(900, 700, 300).blocked.union(extra_cells))
    assert select_array_recount(grid, modulus).compute_count(Deadline()) == count_paths(
        grid, modulus
    )


@pytest.mark.parametrize("modulus", [None, 1, 1597, 10**9, 2**31 + 11])
def test_arrays_are_not_used_where_they_would_overflow_or_divide_by_zero(modulus):
    assert select_array_recount(make_random_grid(900, 700, 300), modulus) is None


def test_recount_modules_do_not_import_the_counting_module():
    script = "import sys, puzzleproof.paths.solving.array_recount; print(*sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "puzzleproof.paths.checker.recount" in process.stdout.split()
    assert "puzzleproof.paths.counting" not in process.stdout.split()
