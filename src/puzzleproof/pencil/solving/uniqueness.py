"""Enumerate a puzzle's solutions by blocking each one, until UNSAT or a limit."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import islice

from puzzleproof.constraints.types import Assignment
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.core.results import Result
from puzzleproof.pencil.claims import evaluate_claim
from puzzleproof.pencil.constraint_model import (
    ConstraintModel,
    build_constraint_model,
    find_first_violation,
)
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.cut_search import LazyCutSolver
from puzzleproof.solvers.engines import Engine, cross_check_engines
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.pencil.lemmas.smt_encoder import PuzzleSmtEncoder
lazy from puzzleproof.solvers.smt_search import iter_smt_models


def find_solutions(
    puzzle: Puzzle,
    limit: int | None,
    deadline: Deadline,
    engine: Engine = "cnf",
    encoding: Encoding = DEFAULT_ENCODING,
) -> list[str]:
    """Return up to `limit` solutions of `puzzle`, or all of them if `limit` is None.

    A list that is shorter than `limit` is complete.
    """
    constraint_model = build_constraint_model(puzzle)

    def run_engine(single_engine: Engine) -> list[str]:
        with closing(_iter_models(constraint_model, deadline, single_engine, encoding)) as models:
            return validate_models(constraint_model, islice(models, limit))

    def summarise_solutions(solutions: list[str]) -> str:
        if len(solutions) == limit:
            return f"{limit} or more solutions"
        return f"exactly {sorted(solutions)}"

    return cross_check_engines(engine, run_engine, summarise_solutions)


def _iter_models(
    constraint_model: ConstraintModel, deadline: Deadline, engine: Engine, encoding: Encoding
) -> Generator[set[int]]:
    if engine == "smt":
        encoder = PuzzleSmtEncoder(constraint_model, pseudo_boolean=True)
        yield from iter_smt_models(encoder, deadline)
    else:
        with LazyCutSolver(PuzzleCnfEncoder(constraint_model, encoding), deadline) as solver:
            yield from solver.iter_models()


def validate_models(constraint_model: ConstraintModel, models: Iterable[Assignment]) -> list[str]:
    """Return the answer in each of `models`.

    Raise `SelfCheckError` if a model violates a constraint, or if two have the same answer.
    """
    solutions = []
    for assignment in models:
        answer = constraint_model.variables.sheet.format_answer(assignment)
        if not constraint_model.is_satisfied(assignment):
            violation = find_first_violation(constraint_model.puzzle, answer)
            reason = violation.message if violation else "an auxiliary variable has the wrong value"
            raise SelfCheckError(f"the solver's solution breaks a rule: {reason}")
        solutions.append(answer)
    if len(set(solutions)) < len(solutions):
        raise SelfCheckError("the solver returned a blocked solution again")
    return solutions


def prove_claim(instance: PuzzleInstance, settings: Settings, deadline: Deadline) -> Result:
    """Search for two solutions, and evaluate the claim of `instance` against those found."""
    solutions = find_solutions(instance.puzzle, 2, deadline, settings.engine, settings.encoding)
    return evaluate_claim(instance, solutions, settings.engine)
