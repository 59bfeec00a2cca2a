"""Encode the path recurrence in standard SMT-LIB. `n_2_1` is the number of paths to cell 2,1.

>>> print(encode_recurrence(Grid.of(2, 1)))
(declare-const n_0_0 Int)
(declare-const n_1_0 Int)
(assert (= n_0_0 1))
(assert (= n_1_0 (+ n_0_0 0)))
"""

from puzzleproof.paths.grid import Grid, Point

LOGIC = "QF_LIA"


def get_count_constant(point: Point) -> str:
    """Return the name of the integer that counts the paths to `point`, such as `n_2_1`."""
    return f"n_{point[0]}_{point[1]}"


def get_blocked_constant(point: Point) -> str:
    """Return the name of the Boolean that is true if `point` is blocked, such as `b_2_1`."""
    return f"b_{point[0]}_{point[1]}"


def encode_recurrence(grid: Grid) -> str:
    """Return a script that defines the count constant of each cell of `grid`."""
    lines = _declare_counts(grid)
    for point in grid.iter_points():
        count = "0" if point in grid.blocked else _format_open_cell_count(point)
        lines.append(f"(assert (= {get_count_constant(point)} {count}))")
    return "\n".join(lines)


def encode_count_query(grid: Grid, count: int) -> str:
    """Return the assertion that the number of paths is not `count`, for a proof to refute."""
    return f"(assert (distinct {get_count_constant(grid.end)} {count}))"


def encode_symbolic_recurrence(grid: Grid) -> str:
    """Return the recurrence with a free Boolean for each cell, which is true if it is blocked."""
    lines = _declare_counts(grid)
    lines += [f"(declare-const {get_blocked_constant(point)} Bool)" for point in grid.iter_points()]
    for point in grid.iter_points():
        count = f"(ite {get_blocked_constant(point)} 0 {_format_open_cell_count(point)})"
        lines.append(f"(assert (= {get_count_constant(point)} {count}))")
    return "\n".join(lines)


def _declare_counts(grid: Grid) -> list[str]:
    return [f"(declare-const {get_count_constant(point)} Int)" for point in grid.iter_points()]


def _format_open_cell_count(point: Point) -> str:
    """Return 1 for the start, and otherwise the sum of the counts to the left and above."""
    x, y = point
    operands = [get_count_constant(cell) for cell in ((x - 1, y), (x, y - 1)) if min(cell) >= 0]
    if not operands:
        return "1"
    if len(operands) == 1:
        operands.append("0")  # In standard SMT-LIB, `+` needs two operands.
    return f"(+ {' '.join(operands)})"
