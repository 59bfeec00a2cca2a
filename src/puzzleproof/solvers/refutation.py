"""Obtain an LRAT refutation from CaDiCaL, and trim it to the steps that the empty clause needs.

None of this is trusted, because the checker replays the result. An LRAT line is a clause id, the
literals, 0, the ids of the antecedent clauses, and 0. A line with `d` deletes clauses.
"""

import os
from bisect import bisect
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from puzzleproof.certificates.evidence import AuxiliaryVariable, Refutation, join_integers
from puzzleproof.certificates.file_format import MAX_CERTIFICATE_BYTES
from puzzleproof.constraints.types import Clause
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError, UndecidedError
from puzzleproof.sat.formula import Formula
from puzzleproof.solvers.sat import SatSolver

PROOF_SOLVER = "cadical195"


def build_refutation(formula: Formula, deadline: Deadline) -> Refutation:
    """Return a trimmed proof that `formula` is unsatisfiable."""
    with TemporaryFile() as proof_file:
        with SatSolver(formula, PROOF_SOLVER, deadline, proof_file) as solver:
            if solver.solve():
                raise SelfCheckError("the formula to certify has a model")
        return trim_proof(proof_file, formula)


def trim_proof(proof_file: IO[bytes], formula: Formula) -> Refutation:
    """Trim the `proof_file` of a closed solver that refuted `formula` with no assumptions."""
    if not all(formula.clauses):  # The solver logs nothing if an input clause is empty.
        return Refutation(["1 0"], ["2 0 1 0"])
    step_by_id = _read_steps(proof_file)
    needed_ids = {_find_empty_clause_id(step_by_id)}
    reversed_steps = []
    for step_id in filter(needed_ids.__contains__, reversed(step_by_id)):
        step = step_by_id[step_id]
        reversed_steps.append(step)
        # The antecedents lie between the 0 that ends the literals and the final 0.
        needed_ids.update(step[step.index(" 0 ") + 3 : -2].split())
    # The input clauses take, in order, the ids that no derived clause has.
    derived_ids = sorted(map(int, step_by_id))
    premise_ids = sorted(map(int, needed_ids - step_by_id.keys()))
    clauses = [
        formula.clauses[premise_id - bisect(derived_ids, premise_id) - 1]
        for premise_id in premise_ids
    ]
    premises = [
        join_integers((premise_id, *clause, 0))
        for premise_id, clause in zip(premise_ids, clauses, strict=True)
    ]
    return Refutation(premises, reversed_steps[::-1], _collect_definitions(clauses, formula))


def _read_steps(proof_file: IO[bytes]) -> dict[str, str]:
    """Return the lines of `proof_file` that derive a clause, by clause id."""
    byte_count = proof_file.seek(0, os.SEEK_END)
    if byte_count > 2 * MAX_CERTIFICATE_BYTES:
        raise UndecidedError(f"the proof is too large for a certificate: {byte_count:,} bytes")
    proof_file.seek(0)
    lines = proof_file.read().decode().splitlines()
    return {line[: line.find(" ")]: line for line in lines if "d" not in line}


def _find_empty_clause_id(step_by_id: dict[str, str]) -> str:
    for step_id, step in reversed(step_by_id.items()):
        if step.startswith(" 0 ", len(step_id)):
            return step_id
    raise UndecidedError("the solver's proof is truncated; the temporary directory may be full")


def _collect_definitions(clauses: list[Clause], formula: Formula) -> list[AuxiliaryVariable]:
    """Return the auxiliary variables of `formula` that `clauses` use, directly or indirectly."""
    if not formula.auxiliary_definitions:
        return []
    used_variables = set(map(abs, chain.from_iterable(clauses)))
    definitions = []
    for variable, threshold, literals in reversed(formula.auxiliary_definitions):
        if variable in used_variables:
            used_variables.update(map(abs, literals))
            definitions.append(AuxiliaryVariable(variable, threshold, literals))
    return definitions[::-1]
