"""Export a grid as DIMACS or SMT-LIB, for other tools to read."""

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.paths.counting import count_paths
from puzzleproof.paths.encodings import cnf as paths_cnf, smt as paths_smt
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.sat.export import format_dimacs_file, format_smtlib_file
from puzzleproof.sat.options import Encoding

MAX_GRID_CELLS = 10_000


def export_formula(
    instance: PathsInstance, to: str, query: bool, encoding: Encoding, deadline: Deadline
) -> str:
    """Return a CNF whose models are the paths, or the recurrence in SMT-LIB.

    With `query`, the recurrence also asserts that the count differs from the computed one.
    """
    grid = instance.grid
    if instance.symbolic or grid.width * grid.height > MAX_GRID_CELLS:
        raise InputError(f"only a concrete grid of up to {MAX_GRID_CELLS:,} cells exports")
    count = count_paths(grid, None, deadline)
    title = f"Paths of a {grid.width}x{grid.height} grid with {len(grid.blocked)} blocked"
    if to == "smt2":
        scripts = [paths_smt.encode_recurrence(grid)]
        if query:
            scripts.append(paths_smt.encode_count_query(grid, count))
        comment = f"{title}\n; n_2_1 is the number of paths to column 2, row 1"
        return format_smtlib_file(paths_smt.LOGIC, not query, comment, *scripts)
    if query:
        raise InputError(
            "a path count has a query in smt2 only; give the DIMACS to a model counter"
        )
    comments = [title, f"models {count}"]
    comments += [
        f"var {variable} the path visits {x},{y}"
        for variable, (x, y) in enumerate(grid.iter_points(), 1)
    ]
    return format_dimacs_file(paths_cnf.encode_paths(grid), count > 0, comments)
