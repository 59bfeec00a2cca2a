"""Export a puzzle as DIMACS or SMT-LIB, for other tools to read."""

from collections.abc import Sequence

from puzzleproof.constraints.types import Assignment
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.pencil.checker.certificate import describe_puzzle
from puzzleproof.pencil.constraint_model import ConstraintModel, build_constraint_model
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.lemmas.smt_encoder import PuzzleSmtEncoder
from puzzleproof.pencil.solving.custom_encoding import create_encoder
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.sat.cnf import build_blocking_clause
from puzzleproof.sat.custom import convert_bounds_to_clauses
from puzzleproof.sat.export import format_dimacs_file, format_smtlib_file
from puzzleproof.sat.options import Encoding
from puzzleproof.sat.smtlib import LOGIC


def export_formula(
    instance: PuzzleInstance, to: str, query: bool, encoding: Encoding, deadline: Deadline
) -> str:
    """Return a formula in the format `to` whose models are the solutions of `instance`.

    With `query`, the first solution is blocked.
    """
    if encoding.connectivity == "cuts" or encoding.cardinality in ("auto", "native"):
        raise InputError(
            "a complete formula cannot use cuts, or auto or native cardinality, but connectivity "
            f"is {encoding.connectivity} and cardinality is {encoding.cardinality}"
        )
    puzzle = instance.puzzle
    blocked_count = 1 if query else 0
    solutions = find_solutions(puzzle, blocked_count + 1, deadline)
    is_sat = len(solutions) > blocked_count
    blocked = list(map(puzzle.variable_layout.parse_assignment, solutions[:blocked_count]))
    title = f"{puzzle.genre.title} {describe_puzzle(puzzle)}{instance.variant_description}"
    if blocked:
        title += ", one solution blocked"
    constraint_model = build_constraint_model(puzzle)
    if to == "smt2":
        return _export_smtlib(constraint_model, blocked, is_sat, title)
    return _export_dimacs(constraint_model, blocked, is_sat, title, encoding)


def _export_smtlib(
    constraint_model: ConstraintModel, blocked: Sequence[Assignment], is_sat: bool, title: str
) -> str:
    encoder, layout = PuzzleSmtEncoder(constraint_model), constraint_model.variables.sheet
    comment = title
    if layout.variable_count:
        comment += f"\n; {layout.format_variable_name(1)} says that {layout.describe_literal(1)}"
    sections = [encoder.encode_all_constraints(), *map(encoder.encode_blocking_clause, blocked)]
    return format_smtlib_file(LOGIC, is_sat, comment, *sections)


def _export_dimacs(
    constraint_model: ConstraintModel,
    blocked: Sequence[Assignment],
    is_sat: bool,
    title: str,
    encoding: Encoding,
) -> str:
    formula = create_encoder(constraint_model, encoding).formula
    convert_bounds_to_clauses(formula)
    formula.clauses += [
        build_blocking_clause(constraint_model, assignment) for assignment in blocked
    ]
    if encoding.encoder:
        title += f", with the encoder {encoding.encoder.name}"
    layout = constraint_model.variables.sheet
    answer_variables = range(1, layout.variable_count + 1)
    legend = [
        f"var {variable} {layout.describe_literal(variable)}" for variable in answer_variables
    ]
    projection = f"p show {' '.join(map(str, answer_variables))} 0"
    return format_dimacs_file(formula, is_sat, [title, *legend, projection])
