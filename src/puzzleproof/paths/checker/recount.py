"""Count a grid's paths again in plain Python, sharing no code with `counting.py`.

Both methods here count backward from the end, whereas those there count forward from the start.

A large exact count is compared modulo a random prime. A wrong count passes only if the prime
divides its difference from the true count. Both are at most 2^2,000,000, so that difference has
fewer than 26,000 prime factors of 80 bits. There are more than 10^22 such primes, so a wrong count
passes with a probability below 2^-58.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import LimitError
from puzzleproof.paths.checker.primes import PRIME_BITS, generate_random_prime
from puzzleproof.paths.grid import Grid

MAX_STEPS = 1_500_000_000
"""A step costs about as much as one addition of small integers."""

_MAX_EXACT_STEPS = 5_000_000
_ROWS_BETWEEN_REDUCTIONS = 16
_RANDOM_PRIME_NOTE = (
    f"the count was confirmed modulo a random {PRIME_BITS}-bit prime; "
    "a wrong one passes with a chance below 2^-58"
)


class Recount(NamedTuple):
    """A method that recounts `grid`. If `prime` is set, `compute_count` works modulo `prime`."""

    grid: Grid
    compute_count: Callable[[Deadline], int]
    prime: int | None = None

    @property
    def name(self) -> str:
        """The name of the method in a result."""
        return "recount modulo a random prime" if self.prime else "recount"

    @property
    def notes(self) -> list[str]:
        """The notes that a result must carry if this method confirmed its count."""
        return [_RANDOM_PRIME_NOTE] if self.prime else []

    def is_correct(self, count: int, deadline: Deadline) -> bool:
        """Return whether `count` is the number of paths, or the requested remainder."""
        if self.prime is None:
            return count == self.compute_count(deadline)
        # The error probability depends on this bound. It holds since each move has two choices.
        if not 0 <= count <= 2 ** _get_path_length(self.grid):
            return False
        return count % self.prime == self.compute_count(deadline)


def select_recount(grid: Grid, modulus: int | None) -> Recount:
    """Return the cheapest recount, or raise `LimitError` if every method exceeds `MAX_STEPS`.

    A remainder implies nothing modulo an unrelated prime, so it is recounted modulo `modulus`.

    >>> recount = select_recount(Grid.of(5, 4, [(2, 1), (3, 2)]), None)
    >>> recount.is_correct(9, Deadline()), recount.is_correct(10, Deadline())
    (True, False)
    """
    if modulus is None and _estimate_row_steps(grid, None) <= _MAX_EXACT_STEPS:
        return Recount(grid, partial(recount_by_rows, grid, None))
    modulus_bits = modulus.bit_length() if modulus else PRIME_BITS
    row_steps = _estimate_row_steps(grid, modulus_bits)
    formula_steps = _estimate_formula_steps(grid, modulus_bits, 0)
    if modulus and formula_steps < min(row_steps, MAX_STEPS):
        small_primes = find_small_prime_factors(modulus, _get_path_length(grid))
        formula_steps = _estimate_formula_steps(grid, modulus_bits, len(small_primes))
    if (steps := min(row_steps, formula_steps)) > MAX_STEPS:
        raise LimitError(
            f"confirming this count would take about {steps:,} steps, past the limit of "
            f"{MAX_STEPS:,}; count_paths gives it unconfirmed"
        )
    method = recount_by_rows if row_steps <= formula_steps else recount_by_last_blocked_cell
    if modulus:
        return Recount(grid, partial(method, grid, modulus))
    prime = generate_random_prime()
    return Recount(grid, partial(method, grid, prime), prime)


def _get_path_length(grid: Grid) -> int:
    return grid.width + grid.height - 2


def _estimate_row_steps(grid: Grid, modulus_bits: int | None) -> int:
    count_bits = _get_path_length(grid)
    if modulus_bits is not None:
        count_bits = min(modulus_bits, count_bits)
    addition_count = grid.width * grid.height + 10 * (len(grid.blocked) + grid.height)
    return addition_count * (1 + count_bits // 700)


def _estimate_formula_steps(grid: Grid, modulus_bits: int, small_prime_count: int) -> int:
    # In half of all pairs of random cells, a path leads from one cell to the other.
    product_count = 2 * _get_path_length(grid) + (len(grid.blocked) + 2) ** 2 // 4
    steps_per_product = 10 + modulus_bits // 10 + modulus_bits**2 // 10_000 + 5 * small_prime_count
    return product_count * steps_per_product


def recount_by_rows(grid: Grid, modulus: int | None, deadline: Deadline) -> int:
    """Return the count or its remainder, by counting the paths from each cell to the end.

    From a cell, a path goes right through open cells and then steps down. So if a row is stored
    from right to left, its counts are the prefix sums of the row below, restarted after each
    blocked cell, whose own count is 0.
    """
    blocked_indices_by_row = defaultdict(list)
    for x, y in grid.blocked:
        blocked_indices_by_row[y].append(grid.width - 1 - x)
    # A virtual row below the grid has one path, from the cell below the end.
    counts = [1] + [0] * (grid.width - 1)
    for y in reversed(range(grid.height)):
        deadline.check_expiry()
        counts_below, counts = counts, []
        for blocked_index in sorted(blocked_indices_by_row.get(y, ())):
            counts += accumulate(counts_below[len(counts) : blocked_index])
            counts.append(0)
        counts += accumulate(counts_below[len(counts) :])
        if modulus and y % _ROWS_BETWEEN_REDUCTIONS == 0:  # This includes the top row.
            counts = [count % modulus for count in counts]
    return counts[-1]


def recount_by_last_blocked_cell(grid: Grid, modulus: int, deadline: Deadline) -> int:
    """Return the count modulo `modulus`, by subtracting the paths that visit a blocked cell.

    Call a path from a cell to the end valid if it visits no blocked cell after its first cell. An
    invalid path has exactly one last blocked cell. It consists of any path to that cell, which a
    binomial counts, and a valid path from there. So the valid paths from a cell are all its paths,
    minus that product for each later blocked cell. The cells are processed in descending order, so
    every cell that a path can visit later is already counted.
    """
    if (0, 0) in grid.blocked:
        return 0
    count_all_paths = _make_binomial_function(_get_path_length(grid), modulus)
    end_x, end_y = grid.end
    later_cells: list[tuple[int, int, int]] = []  # Each has x, y and its number of valid paths.
    for x, y in [*sorted(grid.blocked, reverse=True), (0, 0)]:
        deadline.check_expiry()
        invalid_count = sum(
            count_all_paths(later_x - x, later_y - y) * valid_count
            for later_x, later_y, valid_count in later_cells
            if later_y >= y
        )
        valid_count = (count_all_paths(end_x - x, end_y - y) - invalid_count) % modulus
        later_cells.append((x, y, valid_count))
    return valid_count


def find_small_prime_factors(modulus: int, upper_bound: int) -> list[int]:
    """Return the primes up to `upper_bound` that divide `modulus`, by trial division."""
    primes = []
    for divisor in range(2, min(upper_bound, modulus) + 1):
        if modulus % divisor == 0:
            primes.append(divisor)
            while modulus % divisor == 0:
                modulus //= divisor
    return primes


def compute_prefix_products(factors: list[int], modulus: int) -> tuple[list[int], list[int]]:
    """Return the products of the first 0, 1, 2, ... `factors`, and their inverses modulo `modulus`.

    Each factor must be coprime to `modulus`. Multiplying the inverse of a product by its last
    factor gives the inverse of the product before it, so only one inversion is needed.
    """
    product = 1
    products = [product]
    for factor in factors:
        product = product * factor % modulus
        products.append(product)
    inverse = pow(product, -1, modulus)
    inverses = [inverse]
    for factor in reversed(factors):
        inverse = inverse * factor % modulus
        inverses.append(inverse)
    return products, inverses[::-1]


def _make_binomial_function(max_length: int, modulus: int) -> Callable[[int, int], int]:
    """Return a function congruent to (a + b)! / (a! b!), for a + b up to `max_length`.

    A prime factor of `modulus` has no inverse. So each n! is split into a part that is coprime to
    `modulus`, which can be inverted, and a power of each such prime, whose exponents subtract.
    """
    coprime_parts, factorial_exponents = list(range(max_length + 1)), []
    for prime in find_small_prime_factors(modulus, max_length):
        exponents = [0] * (max_length + 1)
        for multiple in range(prime, max_length + 1, prime):
            exponents[multiple] = exponents[multiple // prime] + 1
            coprime_parts[multiple] //= prime ** exponents[multiple]
        factorial_exponents.append((prime, array("l", accumulate(exponents))))
    products, inverses = compute_prefix_products(coprime_parts[1:], modulus)

    def compute_coprime_part(a: int, b: int) -> int:
        return products[a + b] * inverses[a] * inverses[b]

    def compute_binomial(a: int, b: int) -> int:
        prime_powers: list[int] = [
            prime ** (exponents[a + b] - exponents[a] - exponents[b])
            for prime, exponents in factorial_exponents
        ]
        return compute_coprime_part(a, b) * math.prod(prime_powers)

    return compute_binomial if factorial_exponents else compute_coprime_part
