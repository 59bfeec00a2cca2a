"""Render a puzzle and its solutions as SVG."""

from typing import NamedTuple

from puzzleproof.core.results import Result
from puzzleproof.pencil.claims import find_incorrectly_marked_cells
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.scene import Highlight, Scene, build_comparison_scenes
from puzzleproof.pencil.render.violations import build_violation_scene


class _IncorrectClaim(NamedTuple):
    """A stored answer or stored marks that are incorrect, with their caption and legend text."""

    scene: Scene
    subject: str
    legend_text: str


def render_instance_svg(instance: PuzzleInstance, with_answer: bool) -> str | None:
    """Return an SVG of `instance` for publication, with its stored answer if `with_answer`."""
    scene = Scene(instance.puzzle, instance.answer if with_answer else None)
    return render_board_svg(scene, title=instance.metadata.title or instance.name)


def render_result_svg(instance: PuzzleInstance, result: Result, title: str) -> str | None:
    """Return an SVG of the solutions in `result`, after the stored answer if that is incorrect."""
    puzzle, solutions = instance.puzzle, ["".join(rows) for rows in result.solutions or ()]
    scenes = build_comparison_scenes(puzzle, solutions)
    subjects = []
    legend: dict[Highlight, str] = {}
    if len(solutions) == 1:
        subjects.append("the only solution")
    elif solutions:
        subjects.append("two solutions")
        legend["focus"] = "the solutions differ here"
    if not result.proved and (claim := _find_incorrect_claim(instance, solutions)):
        scenes.insert(0, claim.scene)
        subjects.insert(0, claim.subject)
        legend["fault"] = claim.legend_text
    return render_board_svg(
        scenes or Scene(puzzle),
        title=title,
        caption=_format_caption(subjects, result),
        legend=legend,
        numbered=not result,
    )


def _format_caption(subjects: list[str], result: Result) -> str:
    if len(subjects) > 1:
        return f"From the left: {', and '.join(subjects)}."
    if subjects:
        return f"{subjects[0].capitalize()}."
    return "The puzzle, which has no solution." if result.verdict == "none" else "The puzzle."


def _find_incorrect_claim(instance: PuzzleInstance, solutions: list[str]) -> _IncorrectClaim | None:
    """Return the marks if the only solution contradicts them, or the answer if it breaks a rule."""
    marks = instance.marked_literals if instance.known else instance.marks
    if marks and len(solutions) == 1:
        cells = find_incorrectly_marked_cells(instance, solutions[0])
        if cells:
            scene = Scene(instance.puzzle, marks, {"fault": cells})
            return _IncorrectClaim(scene, "the marks as given", "a wrong mark")
    if instance.answer and instance.answer not in solutions:
        scene = build_violation_scene(instance.puzzle, instance.answer)
        if scene.cell_highlights:
            return _IncorrectClaim(scene, "the answer as given", "breaks a rule")
    return None
