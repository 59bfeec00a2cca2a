"""Each recount gives the enumerated count. `make mutants` runs this file, so keep it fast."""

from math import comb

import oracles
import pytest

from puzzleproof import CertificateError, Grid, InputError, PathsInstance
from puzzleproof.certificates.evidence import Refutation
from puzzleproof.core.deadline import Deadline
from puzzleproof.paths.checker import recount
from puzzleproof.paths.checker.certificate import check_evidence, describe_claim
from puzzleproof.paths.checker.primes import generate_random_prime, is_prime

GRIDS = [
    Grid.of(1, 1),
    Grid.of(1, 3, [(0, 0)]),
    Grid.of(3, 2, [(2, 1)]),
    Grid.of(6, 5),
    Grid.of(3, 3, [(0, 1)]),
    Grid.of(5, 6, [(1, 1), (3, 1), (1, 4), (2, 3), (0, 5), (3, 4)]),
    Grid.of(2, 18, [(1, 0), (0, 16)]),
]


@pytest.mark.parametrize("method", [recount.recount_by_rows, recount.recount_by_last_blocked_cell])
def test_each_method_gives_the_enumerated_count(method):
    for grid in GRIDS:
        count = len(oracles.enumerate_paths(grid))
        for modulus in (1, 4, 9, 11, 100, 360, 10**9 + 7, 10 * 3**40):
            assert method(grid, modulus, Deadline()) == count % modulus


def try_check_count(grid, count, modulus=None):
    try:
        return check_evidence(PathsInstance(grid, None, modulus), [str(count)], Refutation())
    except CertificateError:
        return None


def test_only_the_true_count_or_remainder_is_accepted():
    grid = Grid.of(6, 5)
    assert [count for count in (0, 125, 126, 127) if try_check_count(grid, count)] == [126]
    assert [count for count in (1, 6, 26, 126) if try_check_count(grid, count, 100)] == [26]
    assert not try_check_count(grid, 126).notes


def test_large_count_is_compared_modulo_a_prime_with_a_note():
    grid, count = Grid.of(700, 3000), comb(3698, 699)
    assert "random" in try_check_count(grid, count).notes[0]
    assert not try_check_count(grid, count + 1)
    assert try_check_count(grid, count % 1009, 1009)


def test_congruent_count_outside_the_possible_range_is_rejected():
    modular_recount = recount.Recount(Grid.of(3, 3), lambda _: 6, prime=11)
    assert [count for count in range(-9, 40) if modular_recount.is_correct(count, Deadline())] == [
        6
    ]


@pytest.mark.parametrize(
    ("instance", "witnesses", "refutation"),
    [
        (PathsInstance(Grid.of(2, 2), symbolic=True), ["2"], Refutation()),
        (PathsInstance(Grid.of(2, 2)), ["2", "3"], Refutation()),
        (PathsInstance(Grid.of(2, 2)), ["2"], Refutation(["1 0"])),
    ],
)
def test_evidence_other_than_one_count_is_rejected(instance, witnesses, refutation):
    with pytest.raises(InputError):
        check_evidence(instance, witnesses, refutation)


def test_primality_test_is_exact_and_random_prime_has_80_bits():
    expected_primes = [n for n in range(2, 200) if all(n % d for d in range(2, n))]
    assert list(filter(is_prime, range(200))) == expected_primes
    # Each passes the test for the first few bases, and 43 * 211 * 337 is a Carmichael number.
    assert not any(map(is_prime, [43 * 47, 43 * 211 * 337, 3215031751, 318665857834031151167461]))
    for prime in (generate_random_prime() for _ in range(6)):
        assert (prime.bit_length(), pow(43, prime - 1, prime)) == (80, 1)


def test_the_claim_names_the_blocked_cells():
    claims = [describe_claim(PathsInstance(grid)) for grid in GRIDS[2:4]]
    assert [claim.partition("; ")[2] for claim in claims] == ["blocked: (2,1)", ""]
