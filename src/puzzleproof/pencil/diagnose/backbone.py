"""The backbone of a puzzle: the answer literals that are true in every solution."""

from collections.abc import Iterable, Sequence
from itertools import islice

from puzzleproof.constraints.layout import UNKNOWN, VariableLayout
from puzzleproof.constraints.types import Assignment
from puzzleproof.core.deadline import Deadline
from puzzleproof.pencil.constraint_model import build_constraint_model
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.solvers.cut_search import LazyCutSolver


def compute_backbone(
    puzzle: Puzzle, deadline: Deadline, known_solutions: Sequence[str] = ()
) -> frozenset[int] | None:
    """Return the backbone of `puzzle`, or None if it has no solution.

    Only the literals that all `known_solutions` share have to be tested.
    """
    layout = puzzle.variable_layout
    with LazyCutSolver(PuzzleCnfEncoder(build_constraint_model(puzzle)), deadline) as solver:
        if known_solutions:
            assignments = list(map(layout.parse_assignment, known_solutions))
        else:
            assignments = list(islice(solver.iter_models(), 1))
        if not assignments:
            return None
        backbone = get_common_literals(layout, assignments)
        while backbone:
            # Each clause implies the earlier ones, so none needs a selector.
            blocking_clause = sorted(-literal for literal in backbone)
            solver.formula.clauses.append(blocking_clause)
            solver.set_phases(blocking_clause)
            if (model := solver.find_model()) is None:
                break
            backbone &= model
    return backbone


def get_common_literals(
    layout: VariableLayout, assignments: Iterable[Assignment]
) -> frozenset[int]:
    """Return the answer literals that are true in all `assignments`."""
    answer_literals = range(-layout.variable_count, layout.variable_count + 1)
    return frozenset(answer_literals).intersection(*assignments)


def get_unforced_variables(layout: VariableLayout, backbone: Assignment) -> list[int]:
    """Return the answer variables that have no literal in `backbone`."""
    return [
        variable
        for variable in range(1, layout.variable_count + 1)
        if variable not in backbone and -variable not in backbone
    ]


def get_unforced_cells(layout: VariableLayout, backbone: Assignment) -> Cells:
    """Return the cells with a mark, or a line through or beside them, outside `backbone`."""
    variables = get_unforced_variables(layout, backbone)
    return tuple(sorted({*layout.get_literal_cells(variable) for variable in variables}))


def format_backbone(layout: VariableLayout, backbone: Assignment, solution: str) -> str:
    """Return `solution` with `?` at each position that `backbone` does not fully determine."""
    return "".join(
        symbol if backbone.issuperset(layout.iter_symbol_literals(position, symbol)) else UNKNOWN
        for position, symbol in enumerate(solution)
    )
