"""Path grids that are too large to write out."""

from random import Random

from puzzleproof import Grid


def make_random_grid(width, height, blocked_count):
    """Return a grid with `blocked_count` blocked cells, other than the start and the goal."""
    cells = Random(blocked_count).sample(range(1, width * height - 1), blocked_count)
    return Grid.of(width, height, (divmod(cell, height) for cell in cells))
