"""Select an engine or a SAT solver by name. Under the engine `both`, CNF and SMT must agree."""

from collections.abc import Callable, Hashable
from typing import Literal, get_args

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.sat.options import parse_solver_command
lazy from puzzleproof.sat.formula import Formula
lazy from puzzleproof.solvers.external import ExternalSatSolver
lazy from puzzleproof.solvers.sat import SatSolver

Engine = Literal["cnf", "smt", "both"]
ENGINES: tuple[Engine, ...] = get_args(Engine)


def cross_check_engines[T](
    engine: Engine, run_engine: Callable[[Engine], T], summarise: Callable[[T], Hashable]
) -> T:
    """Return `run_engine(engine)`.

    For `both`, run the two engines, and return the CNF result if `summarise` gives equal values.
    An exception from either engine propagates, because one result alone is not a proof.
    """
    if engine != "both":
        return run_engine(engine)
    cnf_result, smt_result = run_engine("cnf"), run_engine("smt")
    cnf_summary, smt_summary = summarise(cnf_result), summarise(smt_result)
    if cnf_summary != smt_summary:
        raise SelfCheckError(
            f"the engines disagree: CNF says {cnf_summary}, SMT says {smt_summary}"
        )
    return cnf_result


def create_sat_solver(formula: Formula, solver_name: str, deadline: Deadline) -> SatSolver:
    """Return the PySAT solver `solver_name`, or an external solver for `exec:COMMAND`."""
    if parse_solver_command(solver_name):
        return ExternalSatSolver(formula, solver_name, deadline)
    return SatSolver(formula, solver_name, deadline)
