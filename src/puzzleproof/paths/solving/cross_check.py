"""Count the paths of a small grid by every available method, including the solvers."""

from itertools import islice

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.paths.counting import METHODS, get_method_name
from puzzleproof.paths.encodings import cnf as paths_cnf, smt as paths_smt
from puzzleproof.paths.grid import Grid, iter_paths, iter_subset_terms
from puzzleproof.solvers.engines import create_sat_solver
lazy from puzzleproof.solvers import smt

DEFAULT_SOLVER = "minisat22"
MAX_ENUMERATED_PATHS = 2_000
MAX_SUBSET_CELLS = 10


def count_by_every_method(grid: Grid, deadline: Deadline) -> dict[str, int]:
    """Return the exact count that each method gives, by the name of the method."""
    formula_count = METHODS["inclusion-exclusion"](grid, None, deadline)
    counts = {
        "Z3": count_by_z3(grid, deadline),
        "table": METHODS["table"](grid, None, deadline),
        get_method_name("inclusion-exclusion", grid): formula_count,
    }
    if 0 < len(grid.blocked) <= MAX_SUBSET_CELLS:
        counts["sum over subsets"] = sum(term for _, term in iter_subset_terms(grid))
    if formula_count <= MAX_ENUMERATED_PATHS:
        counts["enumeration"] = len(list(islice(iter_paths(grid), formula_count + 1)))
        counts["CNF models"] = count_cnf_models(grid, deadline)
    return counts


def count_by_z3(grid: Grid, deadline: Deadline) -> int:
    """Return the value of the recurrence at the end cell, after proving that it is unique."""
    solver = smt.create_text_solver(paths_smt.encode_recurrence(grid), deadline)
    if smt.is_satisfiable(solver, deadline):
        count = smt.get_integer_value(solver, paths_smt.get_count_constant(grid.end))
        solver.from_string(paths_smt.encode_count_query(grid, count))
        if not smt.is_satisfiable(solver, deadline):
            smt.report_z3_statistics(solver)
            return count
    raise SelfCheckError("the recurrence does not determine exactly one count")


def count_cnf_models(grid: Grid, deadline: Deadline, solver_name: str | None = None) -> int:
    """Return the number of models of the path CNF, by blocking each until none remains."""
    formula, count = paths_cnf.encode_paths(grid), 0
    with create_sat_solver(formula, solver_name or DEFAULT_SOLVER, deadline) as solver:
        while solver.solve():
            bits = enumerate(solver.get_model_bits(formula.variables), 1)
            formula.clauses.append([-variable for variable, bit in bits if bit == "1"])
            count += 1
    return count
