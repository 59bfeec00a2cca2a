"""Combine a user's encoder with the built-in one. Only experiments and exports use the result."""

from itertools import chain
from typing import Any

from puzzleproof.constraints.types import Constraint, Count
from puzzleproof.core.errors import InputError, UndecidedError, format_user_exception
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.sat.custom import CustomEncoder, convert_bounds_to_clauses
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import Encoding


def create_encoder(constraint_model: ConstraintModel, encoding: Encoding) -> PuzzleCnfEncoder:
    """Return the encoder of `constraint_model`, which applies `encoding.encoder` if it is set."""
    custom_encoder = encoding.encoder
    if not custom_encoder:
        return PuzzleCnfEncoder(constraint_model, encoding)

    def encode_constraint(formula: Formula, constraint: Constraint) -> None:
        start_index = len(formula.at_most)
        _call_encoder(custom_encoder, formula, constraint)
        if custom_encoder.constraint_type is not Count:
            # `strengthen_encoding` clears `at_most`, and restores only the built-in counts.
            convert_bounds_to_clauses(formula, start_index)

    if custom_encoder.constraint_type:
        overrides = {custom_encoder.constraint_type: encode_constraint}
        encoder = PuzzleCnfEncoder(constraint_model, encoding, overrides)
    else:
        encoder = _wrap_custom_formula(constraint_model, custom_encoder, encoding.solver)
    _check_literals(encoder.formula, custom_encoder.name)
    if not encoding.has_cardinality_solver:
        convert_bounds_to_clauses(encoder.formula)
    return encoder


def _call_encoder(custom_encoder: CustomEncoder, *arguments: Any) -> Any:
    """Call the user's function, and report its failure as an `InputError`."""
    try:
        return custom_encoder.function(*arguments)
    except UndecidedError, MemoryError:
        raise
    except (Exception, SystemExit) as error:
        reason = format_user_exception(error)
        raise InputError(f"the encoder {custom_encoder.name} failed: {reason}") from None


def _wrap_custom_formula(
    constraint_model: ConstraintModel, custom_encoder: CustomEncoder, solver: str | None
) -> PuzzleCnfEncoder:
    """Return an encoder that holds the whole formula which `custom_encoder` builds."""
    # With these options, a search adds no cuts, counters or lemmas to the formula.
    encoding = Encoding(connectivity="ranks", cardinality="totalizer", slack="off", solver=solver)
    encoder = PuzzleCnfEncoder(constraint_model.filter_constraints(lambda *_: False), encoding)
    formula = _call_encoder(custom_encoder, constraint_model.puzzle)
    variable_count = constraint_model.variables.sheet.variable_count
    if not isinstance(formula, Formula) or formula.variables < variable_count:
        raise InputError(
            f"the encoder {custom_encoder.name} must return a Formula "
            f"with at least the {variable_count} variables of the answer"
        )
    encoder.formula = formula
    return encoder


def _check_literals(formula: Formula, encoder_name: str) -> None:
    """Raise `InputError` unless every literal in `formula` refers to one of its variables.

    An invalid literal would crash a solver, or alias an auxiliary variable that is created later.
    """
    try:
        literals = {*bound_literals for bound_literals, _ in formula.at_most}
        # `len` rejects a generator, which this check would exhaust.
        literals.update(chain.from_iterable(clause for clause in formula.clauses if len(clause)))
    except TypeError, ValueError:
        raise InputError(
            f"the encoder {encoder_name} added a clause that is not a list of literals"
        ) from None
    for literal in literals:
        if type(literal) is not int or not 0 < abs(literal) <= formula.variables:
            raise InputError(
                f"the encoder {encoder_name} used {literal!r}, which is not a literal of the "
                "formula; formula.variable() returns a fresh variable"
            )
