"""Render the derivation of a path count as text."""

from collections.abc import Iterator
from itertools import islice

from puzzleproof.core.results import Result
from puzzleproof.core.text import format_digits
from puzzleproof.paths.grid import Grid, Point, build_count_table, iter_paths, iter_subset_terms
from puzzleproof.paths.instance import PathsInstance

MAX_TABLE_SIDE, MAX_SUBSET_CELLS, MAX_LISTED_PATHS = 20, 4, 10
BLOCKED, UNREACHABLE = "#", "-"


def render_result_text(instance: PathsInstance, result: Result, every_state: bool) -> str:
    """Return the table of counts, the terms of inclusion-exclusion, and the first paths.

    For a large grid, return only the digits of the count.
    """
    grid = instance.grid
    if result.count is None:
        return ""
    if max(grid.width, grid.height) > MAX_TABLE_SIDE:
        return format_digits(result.count)
    return "\n".join([*_iter_table_lines(grid), *_iter_term_lines(grid), *_iter_path_lines(grid)])


def format_count_table(grid: Grid) -> list[list[str]]:
    """Return, row by row, each cell's number of paths, or `BLOCKED` or `UNREACHABLE`."""

    def format_cell(point: Point, count: int) -> str:
        if point in grid.blocked:
            return BLOCKED
        return str(count) if count else UNREACHABLE

    return [
        [format_cell((x, y), count) for x, count in enumerate(row)]
        for y, row in enumerate(build_count_table(grid))
    ]


def _iter_table_lines(grid: Grid) -> Iterator[str]:
    rows = format_count_table(grid)
    cell_width = max(len(cell) for row in rows for cell in row)
    yield f"Paths to each cell ({BLOCKED} is blocked, {UNREACHABLE} is open but unreachable):"
    for row in rows:
        yield "  " + " ".join(cell.rjust(cell_width) for cell in row)


def _iter_term_lines(grid: Grid) -> Iterator[str]:
    if not 0 < len(grid.blocked) <= MAX_SUBSET_CELLS:
        return
    terms = {subset: term for subset, term in iter_subset_terms(grid) if term}
    expression = " ".join(f"{'-' if term < 0 else '+'} {abs(term)}" for term in terms.values())
    yield f"Inclusion-exclusion: {expression.removeprefix('+ ')} = {sum(terms.values())}"
    term_width = len(str(terms[()]))  # The empty subset has the largest term.
    for subset, term in terms.items():
        cells = " and ".join(f"{x},{y}" for x, y in subset)
        description = f"through {cells}" if subset else "with nothing blocked"
        yield f"  {abs(term):>{term_width}} {description}"


def _iter_path_lines(grid: Grid) -> Iterator[str]:
    paths = list(islice(iter_paths(grid), MAX_LISTED_PATHS + 1))
    if len(paths) > MAX_LISTED_PATHS:
        yield f"Paths (shortened to the first {MAX_LISTED_PATHS}):"
    elif paths:
        yield "Paths:"
    for path in paths[:MAX_LISTED_PATHS]:
        yield f"  {path or '(no moves)'}"
