"""Render a grid's table of counts as SVG."""

from puzzleproof.core.errors import InputError
from puzzleproof.core.results import Result
from puzzleproof.io.svg import (
    CELL_SIZE,
    INK_COLOUR,
    PALE_COLOUR,
    draw_grid_lines,
    draw_path,
    draw_rectangle,
    draw_text,
    render_document,
)
from puzzleproof.paths.grid import Grid, Point, iter_paths
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.paths.render.result_text import (
    BLOCKED,
    MAX_TABLE_SIDE,
    UNREACHABLE,
    format_count_table,
)

_FILL_BY_SYMBOL = frozendict({BLOCKED: "#444", UNREACHABLE: "#e4e4e4"})


def render_instance_svg(instance: PathsInstance, with_answer: bool) -> str | None:
    """Return a picture of the table of counts."""
    return _render_table(instance.grid, instance.name or instance.claim_text)


def render_result_svg(instance: PathsInstance, result: Result, title: str) -> str | None:
    """Return the picture of `instance`, which does not depend on `result`."""
    return render_instance_svg(instance, with_answer=False)


def _render_table(grid: Grid, title: str) -> str:
    """Draw blocked cells dark, unreachable cells grey, and the cells of one path tinted."""
    if max(grid.width, grid.height) > MAX_TABLE_SIDE:
        raise InputError(
            f"a path table is drawn for sides of up to {MAX_TABLE_SIDE}, "
            f"not {grid.width}x{grid.height}"
        )
    rows, path_cells = format_count_table(grid), _find_first_path_cells(grid)
    cell_width = max(CELL_SIZE, 12 + 9 * max(len(text) for row in rows for text in row))
    width, height = grid.width * cell_width, grid.height * CELL_SIZE
    elements = []
    for x, y in grid.iter_points():
        text = rows[y][x]
        fill = _FILL_BY_SYMBOL.get(text, PALE_COLOUR if (x, y) in path_cells else "#fff")
        elements.append(draw_rectangle(x * cell_width, y * CELL_SIZE, cell_width, CELL_SIZE, fill))
        if text != BLOCKED:
            count = "0" if text == UNREACHABLE else text
            elements.append(draw_text((x + 0.5) * cell_width, (y + 0.5) * CELL_SIZE, count, 15))
    elements.append(draw_grid_lines(grid.width, grid.height, cell_width))
    elements.append(draw_path(f"M0 0H{width}V{height}H0Z", INK_COLOUR, 2))
    caption = "The number of paths to each cell. Dark cells are blocked."
    if path_cells:
        caption += " One path is tinted."
    return render_document(width, height, title, elements, caption=caption)


def _find_first_path_cells(grid: Grid) -> set[Point]:
    """Return the cells that the first path visits, or the empty set if there is no path."""
    if (moves := next(iter_paths(grid), None)) is None:
        return set()
    prefixes = (moves[:length] for length in range(len(moves) + 1))
    return {(prefix.count("R"), prefix.count("D")) for prefix in prefixes}
