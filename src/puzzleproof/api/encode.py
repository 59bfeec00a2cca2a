"""Export complete formulas as DIMACS or standard SMT-LIB, for other tools to read."""

from typing import Literal

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice
from puzzleproof.registry import get_problem, to_instance
from puzzleproof.sat.options import Encoding
lazy from puzzleproof.api.inputs import Claim

type FormulaFormat = Literal["dimacs", "smt2"]

COMPLETE_ENCODING = Encoding("ranks", "patterns", "on")


def encode(
    instance: Claim,
    to: FormulaFormat,
    *,
    query: bool = False,
    encoding: Encoding = COMPLETE_ENCODING,
    timeout: float = DEFAULT_TIMEOUT,
) -> str:
    """Return a formula in the format `to` whose models are the solutions, optimal plans or paths.

    With `query`, return the formula that a proof refutes: the first solution blocked, one step
    fewer than the optimum, or a count other than the true one. Both state their expected status.
    """
    check_choice("the format", to, ("dimacs", "smt2"))
    instance = to_instance(instance)
    problem = get_problem(instance.kind)
    if encoding.encoder:
        driver = problem.get_experiment_driver()
        if to != "dimacs" or not (driver and driver.has_encodings):
            raise InputError(
                "a custom encoder applies only to pencil puzzles in DIMACS, "
                f"not to a {instance.kind} instance in {to}"
            )
    return problem.export_formula(instance, to, query, encoding, Deadline(timeout))
