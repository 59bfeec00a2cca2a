"""Compare a puzzle's solutions with the claim of its instance, for both provers and the checker."""

from collections.abc import Sequence

from puzzleproof.constraints.layout import SHADED, SHADING, UNKNOWN
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.core.results import Result, make_result
from puzzleproof.core.text import pluralize
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.instance import Expectation, PuzzleInstance

_VERDICT_PHRASES = frozendict(
    none="no solution", unique="exactly one solution", multiple="several solutions"
)


def get_verdict(solutions: Sequence[str]) -> Expectation:
    """Return the verdict, where `solutions` holds all the solutions of a puzzle, or two of them."""
    if not solutions:
        return "none"
    return "unique" if len(solutions) == 1 else "multiple"


def find_differing_positions(first_answer: str, second_answer: str) -> list[int]:
    """Return the positions at which the answers differ, and neither has a `?`."""
    symbol_pairs = enumerate(zip(first_answer, second_answer, strict=True))
    return [
        position
        for position, (first, second) in symbol_pairs
        if first != second and UNKNOWN not in (first, second)
    ]


def find_incorrectly_marked_cells(instance: PuzzleInstance, solution: str) -> list[int]:
    """Return the cells at which `instance.marks` or `instance.known` contradicts `solution`."""
    layout = instance.puzzle.variable_layout
    assignment = layout.parse_assignment(solution)
    positions = find_differing_positions(instance.marks, solution) if instance.marks else []
    cells = set(instance.puzzle.find_position_cells(positions))
    for literal in instance.known:
        if literal not in assignment:
            cells.update(layout.get_literal_cells(literal))
    return sorted(cells)


def evaluate_claim(instance: PuzzleInstance, solutions: Sequence[str], method: str) -> Result:
    """Return the result of the claim, where `solutions` holds all the solutions or two of them."""
    puzzle, verdict = instance.puzzle, get_verdict(solutions)
    message, notes = f"the puzzle has {_VERDICT_PHRASES[verdict]}", []
    if verdict == "multiple":
        differing_cells = puzzle.find_position_cells(find_differing_positions(*solutions))
        message += f"; two of them differ at {puzzle.format_cells(differing_cells)}"
    if puzzle.genre.marks == SHADING and any(SHADED not in solution for solution in solutions):
        notes.append("a solution has nothing shaded, and puzz.link rejects such an answer")
    mismatch = None
    if instance.answer and instance.answer not in solutions:
        violation = find_first_violation(puzzle, instance.answer)
        if violation:
            mismatch = f"the stored answer breaks the {violation.rule} rule: {violation.message}"
        elif verdict != "multiple":
            raise SelfCheckError("the stored answer is a solution that the proof ruled out")
    if (instance.marks or instance.known) and verdict == "unique":
        unmarked = puzzle.variable_layout.parse_assignment(solutions[0]) - instance.marked_literals
        if incorrect_cells := find_incorrectly_marked_cells(instance, solutions[0]):
            mismatch = f"the stored marks are wrong at {puzzle.format_cells(incorrect_cells)}"
        elif missing_count := sum(literal > 0 for literal in unmarked):
            noun = "shaded cell" if puzzle.genre.marks == SHADING else "mark"
            notes.append(f"the stored marks leave out {pluralize(missing_count, noun)}")
    if verdict != instance.expect and instance.expect != "unique":
        message += f", though it is expected to have {_VERDICT_PHRASES[instance.expect]}"
    if mismatch:
        message += f"; {mismatch}"
    return make_result(
        instance,
        "proved" if verdict == instance.expect and not mismatch else "refuted",
        message,
        notes,
        method=method,
        verdict=verdict,
        solutions=tuple(map(puzzle.rows, solutions)),
    )
