"""Encode the paths of a grid in CNF. A cell's variable is true if the path visits the cell.

>>> encode_paths(Grid.of(2, 1)).clauses
[(1,), (2,), (-1, 2), (-2, 1)]
"""

from puzzleproof.paths.grid import Grid
from puzzleproof.sat.formula import Formula


def encode_paths(grid: Grid) -> Formula:
    """Return a formula with one variable for each cell, and one model for each path."""
    formula = Formula()
    cell_variables = formula.allocate_variables(grid.width * grid.height)
    variables = dict(zip(grid.iter_points(), cell_variables, strict=True))
    formula.clauses += [(variables[0, 0],), (variables[grid.end],)]
    formula.clauses += [(-variables[point],) for point in sorted(grid.blocked)]
    for (x, y), variable in variables.items():
        successors = [variables[cell] for cell in ((x + 1, y), (x, y + 1)) if cell in variables]
        predecessors = [variables[cell] for cell in ((x - 1, y), (x, y - 1)) if cell in variables]
        for neighbours in (successors, predecessors):
            if neighbours:
                formula.clauses.append((-variable, *neighbours))
        if len(successors) == 2:
            formula.clauses.append((-variable, -successors[0], -successors[1]))
    return formula
