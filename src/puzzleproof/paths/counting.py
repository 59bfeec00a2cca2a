"""Count the paths of a large grid, by a dynamic-programming table or by inclusion-exclusion."""

import math
from collections.abc import Callable
from itertools import accumulate, chain
from typing import Any, Literal

import numpy as np
lazy import gmpy2

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import MAX_DIGITS
from puzzleproof.paths.grid import Grid, check_modulus

type Method = Literal["table", "inclusion-exclusion"]
type Vector = Any
type BinomialFunction = Callable[[Vector, Vector], Vector]
"""Maps the numbers of right moves and of down moves to the numbers of paths."""

MAX_SECONDS = 60
_MAX_MATH_COMB_LENGTH = 2_000
# Below these moduli, the sum and the product of two remainders fit in an int64.
_MAX_INT64_SUM_MODULUS, _MAX_INT64_PRODUCT_MODULUS = 2**62, 2**31


def count_paths(grid: Grid, modulus: int | None = None, deadline: Deadline | None = None) -> int:
    """Return the number of paths, or its remainder, by the fastest method for `grid`.

    >>> count_paths(Grid.of(5, 4, [(2, 1), (3, 2)])), count_paths(Grid.of(5, 4), modulus=7)
    (9, 0)
    """
    return METHODS[select_method(grid, modulus)](grid, modulus, deadline or Deadline())


def select_method(grid: Grid, modulus: int | None) -> Method:
    """Return the fastest method, or raise `InputError` if its estimate exceeds `MAX_SECONDS`."""
    check_modulus(modulus)
    seconds, method = min(
        (seconds, method) for method, seconds in _estimate_seconds(grid, modulus).items()
    )
    if seconds > MAX_SECONDS:
        hint = "; a modulus would help" if modulus is None else ""
        raise InputError(
            f"the {grid.width}x{grid.height} grid is too large for the table, and its "
            f"{len(grid.blocked):,} blocked cells are too many for inclusion-exclusion{hint}"
        )
    return method


def _estimate_seconds(grid: Grid, modulus: int | None) -> dict[Method, float]:
    """Return a rough running time of each method."""
    width, height, blocked_count = grid.width, grid.height, len(grid.blocked)
    length = width + height
    count_bits = (math.lgamma(length) - math.lgamma(width) - math.lgamma(height)) / math.log(2)
    if modulus is None:
        if count_bits * math.log10(2) > MAX_DIGITS:
            raise InputError(f"the count is past the limit of {MAX_DIGITS:,} digits; use a modulus")
        addition_cost, term_cost = 3e-8 + count_bits * 2e-11, 1e-6 + count_bits * 3e-9
        setup_cost = 0.0
    else:
        bits = modulus.bit_length()
        addition_cost = 5e-9 if modulus < _MAX_INT64_SUM_MODULUS else 8e-8 + bits * 2e-10
        term_cost = 2e-8 if modulus < _MAX_INT64_PRODUCT_MODULUS else 3e-7 + bits**2 * 2e-12
        setup_cost = length * (3e-7 + term_cost)
    term_count = blocked_count**2 / 4 + blocked_count + 1
    return {
        "table": width * height * addition_cost + length * 4e-6,
        "inclusion-exclusion": setup_cost + blocked_count * 2e-5 + term_count * term_cost,
    }


def get_method_name(method: Method, grid: Grid) -> str:
    """Return the name for a result. With no blocked cell, inclusion-exclusion is the binomial."""
    return method if method == "table" or grid.blocked else "binomial"


def _count_by_table(grid: Grid, modulus: int | None, deadline: Deadline) -> int:
    """Fill the table one diagonal at a time. The diagonal of a cell is x + y."""
    coordinates = np.fromiter(chain.from_iterable(grid.blocked), np.int64, 2 * len(grid.blocked))
    xs, ys = coordinates[::2], coordinates[1::2]
    diagonals, diagonal_count = xs + ys, grid.width + grid.height - 1
    # Entry x + 1 of `counts` is the latest count in column x, and entry 0 stays 0.
    dtype = np.int64 if modulus and modulus < _MAX_INT64_SUM_MODULUS else object
    counts: Vector = np.zeros(grid.width + 1, dtype)
    counts[1] = 1
    blocked_entries = xs[np.argsort(diagonals)] + 1
    blocked_ends = np.cumsum(np.bincount(diagonals, minlength=diagonal_count)).tolist()
    blocked_start = 0
    for diagonal, blocked_end in enumerate(blocked_ends):
        deadline.check_expiry()
        first_x, last_x = max(0, diagonal - grid.height + 1), min(diagonal, grid.width - 1)
        sums = counts[first_x + 1 : last_x + 2] + counts[first_x : last_x + 1]
        counts[first_x + 1 : last_x + 2] = sums % modulus if modulus else sums
        counts[blocked_entries[blocked_start:blocked_end]] = 0
        blocked_start = blocked_end
    return int(counts[-1])


def _count_by_inclusion_exclusion(grid: Grid, modulus: int | None, deadline: Deadline) -> int:
    """Subtract from the binomial, for each blocked cell, the paths that visit it before others."""
    if grid.end in grid.blocked:
        return 0
    xs, ys = np.array([(0, 0), *sorted(grid.blocked), grid.end]).T.copy()
    max_length = grid.width + grid.height
    if modulus:
        dtype = np.int64 if modulus < _MAX_INT64_PRODUCT_MODULUS else object
        compute_binomials = _make_modular_binomials(max_length, modulus, dtype)
    else:
        dtype = object
        compute_binomials = _make_exact_binomials(max_length)
    # For each cell, the number of paths to it that visit no earlier blocked cell. The start holds
    # -1, so that subtracting its term adds the binomial.
    valid_counts: Vector = np.full(len(xs), -1, dtype)
    for index in range(1, len(xs)):
        deadline.check_expiry()
        earlier = np.flatnonzero(ys[:index] <= ys[index])
        binomials = compute_binomials(xs[index] - xs[earlier], ys[index] - ys[earlier])
        terms = valid_counts[earlier] * binomials
        valid_counts[index] = -(terms % modulus).sum() % modulus if modulus else -terms.sum()
    return int(valid_counts[-1])


def _make_exact_binomials(max_length: int) -> BinomialFunction:
    comb = gmpy2.comb if max_length > _MAX_MATH_COMB_LENGTH else math.comb

    def compute_binomials(right_moves: Vector, down_moves: Vector) -> Vector:
        lengths = right_moves + down_moves
        return np.fromiter(map(comb, lengths.tolist(), down_moves.tolist(), strict=False), object)

    return compute_binomials


def _make_modular_binomials(max_length: int, modulus: int, dtype: type) -> BinomialFunction:
    """Return a function for the binomials modulo `modulus`, for paths of up to `max_length` moves.

    A factorial that shares a prime with `modulus` has no inverse. So each such prime is divided
    out of the factorials, and its exponent is tracked separately.
    """
    factors, cofactor, shared_primes = np.maximum(np.arange(max_length + 1), 1), modulus, []
    for prime in range(2, max_length + 1):
        if cofactor % prime == 0:
            exponents, power = np.zeros(max_length + 1, np.int64), prime
            while power <= max_length:
                exponents[power::power] += 1
                factors[power::power] //= prime
                power *= prime
            while cofactor % prime == 0:
                cofactor //= prime
            powers = [pow(prime, exponent, modulus) for exponent in range(max_length.bit_length())]
            shared_primes.append((exponents.cumsum(), np.array(powers, dtype)))

    def accumulate_products(numbers: list[int]) -> Vector:
        return np.array(list(accumulate(numbers, lambda a, b: a * b % modulus)), dtype)

    factorials = accumulate_products(factors.tolist())
    last_inverse = pow(int(factorials[-1]), -1, modulus)
    inverses = accumulate_products([last_inverse, *factors[:0:-1].tolist()])[::-1]

    def compute_binomials(right_moves: Vector, down_moves: Vector) -> Vector:
        lengths = right_moves + down_moves
        values = factorials[lengths] * inverses[right_moves] % modulus
        values = values * inverses[down_moves] % modulus
        for exponents, prime_powers in shared_primes:
            binomial_exponents = exponents[lengths] - exponents[right_moves] - exponents[down_moves]
            values = values * prime_powers[binomial_exponents] % modulus
        return values

    return compute_binomials


METHODS: dict[Method, Callable[[Grid, int | None, Deadline], int]] = {
    "table": _count_by_table,
    "inclusion-exclusion": _count_by_inclusion_exclusion,
}
