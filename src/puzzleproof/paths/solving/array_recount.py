"""Recount by last blocked cell on numpy arrays, for thousands of cells and a modulus below 2^31.

A remainder cannot be compared modulo a random prime, and in plain Python its recount would take far
longer than the count. Like `checker/recount.py`, this module shares no code with `counting.py`.
The certificate checker never uses it.
"""

from functools import partial

import numpy as np

from puzzleproof.core.deadline import Deadline
from puzzleproof.paths.checker.recount import (
    Recount,
    compute_prefix_products,
    find_small_prime_factors,
)
from puzzleproof.paths.grid import Grid

_MIN_BLOCKED_CELLS, _MAX_BLOCKED_CELLS = 300, 100_000
_MAX_MODULUS = 2**31  # Below this, the product of two remainders fits in 64 bits.


def select_array_recount(grid: Grid, modulus: int | None) -> Recount | None:
    """Return None if the plain recount is as fast, or if a factorial would have no inverse."""
    blocked_count = len(grid.blocked)
    is_faster = (
        _MIN_BLOCKED_CELLS <= blocked_count <= _MAX_BLOCKED_CELLS
        and blocked_count**2 < 8 * grid.width * grid.height
    )
    if not is_faster or modulus is None or not 1 < modulus < _MAX_MODULUS:
        return None
    if find_small_prime_factors(modulus, grid.width + grid.height):
        return None
    return Recount(grid, partial(_recount_by_last_blocked_cell, grid, modulus))


def _recount_by_last_blocked_cell(grid: Grid, modulus: int, deadline: Deadline) -> int:
    if (0, 0) in grid.blocked:
        return 0
    factors = list(range(1, grid.width + grid.height))
    factorials, inverses = (
        np.array(values, np.int64) for values in compute_prefix_products(factors, modulus)
    )
    cells = [(0, 0), *sorted(grid.blocked), grid.end]
    xs, ys = (np.array(coordinates, np.int64) for coordinates in zip(*cells, strict=True))
    # For each cell, the number of paths from it to the end that visit no later blocked cell. Once a
    # cell's count is final, each earlier cell subtracts the paths whose last blocked cell it is.
    # The end holds -1, so that its iteration adds all paths to each cell.
    valid_counts = np.zeros(len(cells), np.int64)
    valid_counts[-1] = -1
    for index in range(len(cells) - 1, 0, -1):
        deadline.check_expiry()
        earlier = np.nonzero(ys[:index] <= ys[index])[0]
        right_moves, down_moves = xs[index] - xs[earlier], ys[index] - ys[earlier]
        binomials = factorials[right_moves + down_moves] * inverses[right_moves] % modulus
        binomials = binomials * inverses[down_moves] % modulus
        valid_counts[earlier] = (valid_counts[earlier] - binomials * valid_counts[index]) % modulus
    return int(valid_counts[0])
