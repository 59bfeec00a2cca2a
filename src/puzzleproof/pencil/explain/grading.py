"""Grade and score a puzzle by the techniques that solving it requires."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.core.results import Result, mark_incomplete
from puzzleproof.pencil.claims import evaluate_claim
from puzzleproof.pencil.explain.deductions import TIERS, Deduction
from puzzleproof.pencil.explain.engine import (
    DIFFICULTIES,
    DeductionEngine,
    Difficulty,
    get_difficulty_level,
)
from puzzleproof.pencil.explain.solver_steps import iter_all_steps
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.solving.uniqueness import find_solutions

_POINTS_BY_TIER = frozendict({1: 0, 2: 0.5, 3: 0.5, 4: 2, 5: 4, 7: 100})


class Rating(NamedTuple):
    """The statistics of a full solve. `longest` is the largest `trial_length` of a what-if.

    The field names are keys of the JSON output.
    """

    difficulty: Difficulty
    score: int
    steps: int
    what_ifs: int
    longest: int
    solver_steps: int


@dataclass(frozen=True)
class Grade:
    """A result with the fields of a `Rating`, which are None unless the solution is unique."""

    result: Result
    difficulty: Difficulty | None = None
    score: int | None = None
    steps: int | None = None
    what_ifs: int | None = None
    longest: int | None = None
    solver_steps: int | None = None

    def as_json(self) -> dict[str, object]:
        """Return the object for one line of `grade --json`."""
        return self.result.as_json() | {name: getattr(self, name) for name in Rating._fields}


def grade_instance(instance: PuzzleInstance, deadline: Deadline) -> Grade:
    """Decide the claim of `instance`, and rate its puzzle from the empty board."""
    solutions = find_solutions(instance.puzzle, 2, deadline)
    result = evaluate_claim(instance, solutions, "cnf")
    if len(solutions) != 1:
        if result.proved:
            raise InputError(f"only a puzzle with one solution has a grade, and {result.message}")
        return Grade(result)
    try:
        rating = rate_puzzle(instance.puzzle, deadline, solutions[0])
    except UndecidedError as error:
        return Grade(mark_incomplete(result, "grade", error))
    return Grade(result, *rating) if rating else Grade(result)


def find_unsolved_cells(
    puzzle: Puzzle, solution: str, difficulty: Difficulty, deadline: Deadline
) -> list[int]:
    """Return the cells that techniques up to `difficulty` leave unsolved, without solver steps.

    `solution` must solve `puzzle`, but need not be unique. If no cell is returned, it is unique,
    and the puzzle's grade is at most `difficulty`.
    """
    engine = DeductionEngine(puzzle, puzzle.variable_layout.parse_assignment(solution), deadline)
    engine.propagate_to_fixpoint(DIFFICULTIES.index(difficulty))
    unassigned_literals = engine.get_unassigned_forced_literals()
    return list(engine.constraint_model.variables.get_cells(unassigned_literals))


def rate_puzzle(puzzle: Puzzle, deadline: Deadline, solution: str | None = None) -> Rating | None:
    """Return the rating of `puzzle`, or None unless it has exactly one solution.

    Pass `solution` only if it is proved to be unique.
    """
    solutions = [solution] if solution else find_solutions(puzzle, 2, deadline)
    if len(solutions) != 1:
        return None
    assignment = puzzle.variable_layout.parse_assignment(solutions[0])
    return rate_steps(iter_all_steps(DeductionEngine(puzzle, assignment, deadline), deadline))


def rate_steps(steps: Iterable[Deduction]) -> Rating:
    """Return the rating of `steps`, which solve a puzzle from the empty board."""
    steps = list(steps)
    what_if_lengths = [step.trial_length for step in steps if step.technique == "what-if"]
    return Rating(
        difficulty=DIFFICULTIES[max(map(get_difficulty_level, steps), default=0)],
        score=round(sum(map(_score_step, steps))),
        steps=len(steps),
        what_ifs=len(what_if_lengths),
        longest=max(what_if_lengths, default=0),
        solver_steps=sum(step.technique == "solver" for step in steps),
    )


def _score_step(step: Deduction) -> float:
    if step.technique != "what-if":
        return _POINTS_BY_TIER[TIERS[step.technique]]
    # The fewer trials succeed, the longer it takes to find one.
    return (2 + step.trial_length) * (1 + 1 / step.reported_count)
