"""Explain a puzzle as a sequence of deductions, each of which a solver verifies."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from puzzleproof.constraints.layout import UNKNOWN, VariableLayout
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import UndecidedError
from puzzleproof.core.results import Result, mark_incomplete
from puzzleproof.core.text import pluralize
from puzzleproof.pencil.claims import evaluate_claim, find_differing_positions
from puzzleproof.pencil.constraint_model import GIVEN_RULE, build_constraint_model
from puzzleproof.pencil.diagnose.backbone import compute_backbone, get_unforced_cells
from puzzleproof.pencil.explain.deductions import Deduction
from puzzleproof.pencil.explain.engine import DeductionEngine, Difficulty
from puzzleproof.pencil.explain.grading import rate_steps
from puzzleproof.pencil.explain.implication_graph import is_implicit
from puzzleproof.pencil.explain.phrases import get_literal_cells
from puzzleproof.pencil.explain.solver_steps import iter_all_steps
from puzzleproof.pencil.explain.step_verifier import StepVerifier
from puzzleproof.pencil.explain.steps import Step, build_step
from puzzleproof.pencil.instance import PuzzleInstance, serialize_cells
from puzzleproof.pencil.lemmas.encoder import PuzzleCnfEncoder
from puzzleproof.pencil.model.board import Cells
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.solvers.cut_search import LazyCutSolver


@dataclass(frozen=True)
class Explanation:
    """The `steps` that solve a puzzle from `start`: the player's marks, without `wrong_marks`.

    `known` holds the literals of `start`, and those of any individually marked lines and crosses.
    """

    result: Result
    start: str = ""
    steps: tuple[Step, ...] = ()
    difficulty: Difficulty | None = None
    wrong_marks: Cells = ()
    ending: str = ""
    score: int | None = None
    known: frozenset[int] = frozenset()

    def as_json(self) -> dict[str, object]:
        """Return the object for one line of `explain --json`."""
        instance, steps = self.result.instance, None
        if self.start and isinstance(instance, PuzzleInstance):
            steps = [step.as_json(instance) for step in self.steps]
        return self.result.as_json() | {
            "steps": steps,
            "difficulty": self.difficulty,
            "score": self.score,
            "wrong_marks": serialize_cells(instance, self.wrong_marks),
            "ending": self.ending or None,
        }


def explain_instance(
    instance: PuzzleInstance,
    deadline: Deadline,
    from_marks: bool = False,
    limit: int | None = None,
    on_progress: Callable[[int], object] = int,
) -> Explanation:
    """Explain `instance` in at most `limit` steps, starting from its marks if `from_marks` is set.

    `on_progress` is called with the number of literals that each step assigns.
    """
    puzzle, layout = instance.puzzle, instance.puzzle.variable_layout
    solutions = find_solutions(puzzle, 2, deadline)
    result = evaluate_claim(instance, solutions, "cnf")
    if not solutions:
        return Explanation(result, ending="There is no solution; 'diagnose' shows the conflict.")
    # A finished board is the setter's stored answer, which would leave nothing to explain.
    if from_marks and limit is None and _is_finished(layout, instance.marked_literals, solutions):
        from_marks = False
    marks = instance.marks if from_marks and instance.marks else UNKNOWN * layout.position_count
    marked_lines = instance.known if from_marks else ()
    wrong_positions = _find_wrong_positions(puzzle, marks, solutions, deadline)
    start = "".join(
        UNKNOWN if position in wrong_positions else symbol for position, symbol in enumerate(marks)
    )
    backbone = _compute_backbone_from(puzzle, start, solutions, deadline)
    wrong_cells = {*layout.get_position_cells(position) for position in wrong_positions}
    wrong_cells.update(
        get_literal_cells(layout, [line for line in marked_lines if -line in backbone])
    )
    known_literals = {*layout.parse_literals(start), *backbone.intersection(marked_lines)}
    initial_literals = frozenset(known_literals)

    engine = DeductionEngine(puzzle, backbone, deadline, sorted(known_literals))
    deductions, steps, has_timed_out = [], list[Step](), False
    try:
        with (
            StepVerifier(engine.constraint_model, deadline) as verifier,
            closing(iter_all_steps(engine, deadline)) as all_deductions,
        ):
            for deduction in all_deductions:
                verifier.verify_step(deduction, known_literals)
                if limit is None or not _is_printed_on_board(puzzle, deduction):
                    steps.append(build_step(puzzle, deduction))
                deductions.append(deduction)
                known_literals.update(deduction.literals)
                on_progress(len(deduction.literals))
                if len(steps) == limit:
                    break
    except UndecidedError as error:
        result, has_timed_out = mark_incomplete(result, "explanation", error), True

    remaining_cells = get_literal_cells(
        layout,
        [literal for literal in backbone - known_literals if not is_implicit(layout, literal)],
    )
    is_full_solve = len(solutions) == 1 and not (
        remaining_cells or initial_literals or has_timed_out
    )
    rating = rate_steps(deductions) if is_full_solve else None
    unforced_cells = get_unforced_cells(layout, backbone)
    return Explanation(
        result,
        start,
        tuple(steps),
        difficulty=rating.difficulty if rating else None,
        wrong_marks=tuple(sorted(wrong_cells)),
        ending=_describe_ending(puzzle, remaining_cells, unforced_cells, has_timed_out),
        score=rating.score if rating else None,
        known=initial_literals,
    )


def _is_finished(layout: VariableLayout, marked_literals: set[int], solutions: list[str]) -> bool:
    """Return whether the positive `marked_literals` are exactly those of one of `solutions`."""
    marked_variables = {literal for literal in marked_literals if literal > 0}
    return any(
        marked_variables == {literal for literal in assignment if literal > 0}
        for assignment in map(layout.parse_assignment, solutions)
    )


def _find_wrong_positions(
    puzzle: Puzzle, marks: str, solutions: list[str], deadline: Deadline
) -> set[int]:
    """Return each position whose mark fits no solution together with the correct earlier marks."""
    differing_positions = set(find_differing_positions(marks, solutions[0]))
    if len(solutions) == 1 or not differing_positions:
        return differing_positions
    layout, accepted_literals, wrong_positions = puzzle.variable_layout, list[int](), set()
    with LazyCutSolver(PuzzleCnfEncoder(build_constraint_model(puzzle)), deadline) as solver:
        for position, symbol in enumerate(marks):
            if symbol != UNKNOWN:
                assumptions = [*accepted_literals, *layout.iter_symbol_literals(position, symbol)]
                if solver.find_model(assumptions) is None:
                    wrong_positions.add(position)
                else:
                    accepted_literals = assumptions
    return wrong_positions


def _compute_backbone_from(
    puzzle: Puzzle, start: str, solutions: list[str], deadline: Deadline
) -> frozenset[int]:
    """Return the literals that hold in every solution that extends the marks in `start`."""
    if len(solutions) == 1:
        return frozenset(puzzle.variable_layout.parse_assignment(solutions[0]))
    pairs = zip(start, puzzle.given or start, strict=True)
    given = "".join(given_symbol if mark == UNKNOWN else mark for mark, given_symbol in pairs)
    return compute_backbone(puzzle.variant(given=given), deadline) or frozenset()


def _is_printed_on_board(puzzle: Puzzle, step: Deduction) -> bool:
    """Return whether `step` only repeats a clue or a given mark, and so is useless as a hint."""
    if step.technique != "rule" or step.facts:
        return False
    clue_cells = {cell for cell, _ in puzzle.cell_clues}
    is_at_clues = clue_cells.issuperset(get_literal_cells(puzzle.variable_layout, step.literals))
    return is_at_clues or all(origin.rule is GIVEN_RULE for origin, _ in step.premises)


def _describe_ending(
    puzzle: Puzzle, remaining_cells: Cells, unforced_cells: Cells, has_timed_out: bool
) -> str:
    count_text = pluralize(len({*remaining_cells, *unforced_cells}), "cell")
    if has_timed_out:
        return f"Time ran out with {count_text} open."
    if remaining_cells:
        return f"{count_text} still to go."
    if unforced_cells:
        cell_names = puzzle.format_cells(unforced_cells)
        return f"Logic stops here: the puzzle has several solutions, which differ at {cell_names}."
    return "The board is complete."
