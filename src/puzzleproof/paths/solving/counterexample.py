"""Check a user's counting formula on one size of grid, with every cell's blocked flag symbolic."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import z3

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError, SelfCheckError
from puzzleproof.paths.counting import count_paths
from puzzleproof.paths.encodings import smt as paths_smt
from puzzleproof.paths.grid import Grid, Point
from puzzleproof.solvers.kernel import collect_subterms
from puzzleproof.solvers.smt import (
    Term,
    create_term_solver,
    get_integer_value,
    get_true_constants,
    is_satisfiable,
    lock_global_context,
)

MAX_CELLS = 2_500

# A declaration of these kinds is, or can contain, a symbol that the formula does not define.
_FREE_SYMBOL_KINDS = {
    z3.Z3_OP_UNINTERPRETED,
    z3.Z3_OP_RECURSIVE,
    z3.Z3_OP_ARRAY_MAP,
    z3.Z3_OP_AS_ARRAY,
}

type CountFormula = Callable[[Mapping[Point, Term]], Term]
"""Maps each cell's "blocked" flag, a Z3 Boolean, to the number of paths as a Z3 integer."""


@dataclass(frozen=True)
class Counterexample:
    """A grid on which a formula is wrong, with the true_constants count and the formula's."""

    grid: Grid
    count: int
    formula_gives: int


def _build_formula_term(formula: CountFormula, flags: Mapping[Point, Term]) -> Term:
    """Return `formula` as a term that depends only on `flags`, or raise `InputError`.

    `formula` receives fresh constants, so that a constant of its own cannot pass for a flag.
    """
    fresh_flags = {point: z3.FreshBool("blocked") for point in flags}
    value = formula(dict(fresh_flags))
    value = z3.IntVal(value) if type(value) is int else value
    if not z3.is_int(value):
        raise InputError(f"the formula must return a Z3 integer term, not a {type(value).__name__}")
    allowed_ids = {flag.get_id() for flag in fresh_flags.values()}
    for subterm in filter(z3.is_app, collect_subterms(value)):
        if subterm.decl().kind() in _FREE_SYMBOL_KINDS and subterm.get_id() not in allowed_ids:
            raise InputError(
                f"the formula uses {subterm.decl().name()!r}; it may depend on its flags alone"
            )
    return z3.substitute(value, *((fresh_flags[point], flags[point]) for point in flags))


def find_counterexample(
    width: int, height: int, formula: CountFormula, timeout: float = DEFAULT_TIMEOUT
) -> Counterexample | None:
    """Return a grid on which `formula` is wrong, or None if Z3 proves that this size has none.

    Raise `UndecidedError` if `timeout` expires.
    """
    grid, deadline = Grid(width, height), Deadline(timeout)
    if width * height > MAX_CELLS:
        raise InputError(f"a symbolic grid is limited to {MAX_CELLS:,} cells, not {width}x{height}")
    with lock_global_context(deadline):
        return _search_counterexample(grid, formula, deadline)


def _search_counterexample(
    grid: Grid, formula: CountFormula, deadline: Deadline
) -> Counterexample | None:
    flags = {point: z3.Bool(paths_smt.get_blocked_constant(point)) for point in grid.iter_points()}
    value = _build_formula_term(formula, flags)
    solver = create_term_solver(paths_smt.encode_symbolic_recurrence(grid))
    formula_count = z3.Int("formula_gives")
    count = z3.Int(paths_smt.get_count_constant(grid.end))
    solver.add(formula_count == value)
    if not is_satisfiable(solver, deadline):
        raise InputError("the formula has no value on any grid")
    solver.add(formula_count != count)
    if not is_satisfiable(solver, deadline):
        return None
    true_constants = get_true_constants(solver)
    blocked = (point for point, flag in flags.items() if str(flag) in true_constants)
    grid = Grid.of(grid.width, grid.height, blocked)
    counterexample = Counterexample(
        grid, count_paths(grid), get_integer_value(solver, str(formula_count))
    )
    if counterexample.count == counterexample.formula_gives:
        raise SelfCheckError("the table does not confirm Z3's counterexample")
    return counterexample
