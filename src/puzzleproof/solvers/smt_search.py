"""The SMT engine: enumerate solutions with Z3, adding connectivity cuts and blocking clauses."""

from collections.abc import Generator
from typing import Any

from puzzleproof.core.deadline import Deadline
from puzzleproof.sat.smtlib import SmtEncoder
from puzzleproof.solvers.smt import (
    create_text_solver,
    is_satisfiable,
    make_model_reader,
    report_z3_statistics,
)

_PHASE_CACHING = 2
"""The value of Z3's `phase_selection` that reuses the last polarity of each variable."""


def iter_smt_models(encoder: SmtEncoder[Any], deadline: Deadline) -> Generator[set[int]]:
    """Yield the true literals of each solution to the constraints of `encoder`."""
    solver = create_text_solver(encoder.encode_without_connectivity(), deadline)
    solver.set(relevancy=0, phase_selection=_PHASE_CACHING)
    read_model_bits = make_model_reader(solver, encoder.variable_names)
    try:
        while is_satisfiable(solver, deadline):
            assignment = {
                variable if bit == "1" else -variable
                for variable, bit in enumerate(read_model_bits(), 1)
            }
            if cuts := encoder.encode_violated_cuts(assignment):
                solver.from_string(cuts)
            else:
                yield assignment
                solver.from_string(encoder.encode_blocking_clause(assignment))
    finally:
        report_z3_statistics(solver)
