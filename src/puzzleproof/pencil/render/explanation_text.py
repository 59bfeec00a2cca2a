"""Render explanations and grades as text."""

from collections.abc import Iterator

from puzzleproof.core.results import format_headline, format_note_lines
from puzzleproof.core.text import escape_log_line
from puzzleproof.pencil.explain.explanation import Explanation
from puzzleproof.pencil.explain.grading import Grade
from puzzleproof.pencil.explain.steps import Step
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_text import render_board_text
from puzzleproof.pencil.render.scene import Scene, split_cells_and_lines

CELL_NAME_NOTE = "Cell r2c3 is in row 2, column 3."
SCALE_NOTE = "The scale has not been compared with players' solving times."
_ROW_FORMAT = "{:<6} {:>6} {:>6} {:>8} {:>7} {:>6}  {}"
GRADE_HEADER = _ROW_FORMAT.format(
    "grade", "score", "steps", "what-ifs", "longest", "solver", "puzzle"
)


def get_final_literals(explanation: Explanation) -> set[int]:
    """Return the literals that are known after the last step of `explanation`."""
    return set(explanation.known).union(*(step.literals for step in explanation.steps))


def format_ending(explanation: Explanation) -> str:
    """Return why the steps end, followed by the grade if they solve the whole puzzle."""
    if not explanation.difficulty:
        return explanation.ending
    return f"{explanation.ending} Score: {explanation.score}. Difficulty: {explanation.difficulty}."


def format_wrong_marks(explanation: Explanation, puzzle: Puzzle) -> str:
    """Return a sentence that names the incorrect marks, or "" if there are none."""
    cells = puzzle.format_cells(explanation.wrong_marks)
    return f"No solution fits the marks at {cells}, so they were taken off." if cells else ""


def render_explanation_text(explanation: Explanation) -> str:
    """Return the initial board, the numbered steps and the final board."""
    result = explanation.result
    lines = [format_headline(result), *format_note_lines(result)]
    if isinstance(result.instance, PuzzleInstance) and explanation.start:
        puzzle = result.instance.puzzle
        if wrong_marks := format_wrong_marks(explanation, puzzle):
            lines.append(wrong_marks)
        lines += ["", render_board_text(Scene(puzzle, explanation.known)), CELL_NAME_NOTE, ""]
        for number, step in enumerate(explanation.steps, 1):
            first_line, *other_lines = _iter_step_lines(step)
            lines.append(f"{number}. [{step.technique}] {first_line}")
            lines += [f"   {line}" for line in other_lines]
        lines += ["", render_board_text(_build_final_scene(explanation, puzzle))]
    return "\n".join([*lines, format_ending(explanation)]).rstrip()


def _build_final_scene(explanation: Explanation, puzzle: Puzzle) -> Scene:
    """Return the board after the last step. A single step is a hint, so its marks are in focus."""
    steps = explanation.steps
    cells, lines = split_cells_and_lines(puzzle, steps[0].literals if len(steps) == 1 else ())
    return Scene(puzzle, get_final_literals(explanation), {"focus": cells}, {"focus": lines})


def _iter_step_lines(step: Step) -> Iterator[str]:
    """Yield the assumption of `step`, its trial as a nested list, and its conclusion."""
    if step.trial:
        yield step.supposition
    for substep in step.trial:
        first_line, *other_lines = _iter_step_lines(substep)
        yield f"- {first_line}"
        yield from (f"  {line}" for line in other_lines)
    yield step.text


def format_grade_row(grade: Grade) -> str:
    """Return the row of `grade` under `GRADE_HEADER`, with the reason if it is not proved."""
    result = grade.result
    label = escape_log_line(result.label) if result.proved else format_headline(result)
    numbers = grade.score, grade.steps, grade.what_ifs, grade.longest, grade.solver_steps
    columns = (grade.difficulty, *numbers) if grade.difficulty else ("-",) * 6
    return _ROW_FORMAT.format(*columns, label)
