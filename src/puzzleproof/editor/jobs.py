"""The solver jobs that the page can request. Each yields JSON messages as results arrive."""

from collections.abc import Callable, Iterator
from random import randrange

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, format_value, pluralize
from puzzleproof.editor.drafts import Draft, Json, create_empty_puzzle
from puzzleproof.editor.views import render_numbered_board
from puzzleproof.pencil.authoring.clues import get_clue_position, get_nonblank_clues
from puzzleproof.pencil.claims import evaluate_claim
from puzzleproof.pencil.constraint_model import find_first_violation
from puzzleproof.pencil.diagnose.backbone import get_unforced_variables
from puzzleproof.pencil.diagnose.diagnosis import Diagnosis, diagnose_instance
from puzzleproof.pencil.diagnose.fixes import Fix, FixSearchResult, iter_fix_search_results
from puzzleproof.pencil.diagnose.messages import describe_clue
from puzzleproof.pencil.explain.engine import Difficulty
from puzzleproof.pencil.explain.explanation import explain_instance
from puzzleproof.pencil.explain.grading import rate_puzzle
from puzzleproof.pencil.generate.generator import can_generate, generate
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.explanation_page import build_stepper_data
from puzzleproof.pencil.render.scene import Scene, split_cells_and_lines
from puzzleproof.pencil.solving.uniqueness import find_solutions
from puzzleproof.runner.certification import prove_with_certificate
from puzzleproof.solvers.settings import Settings

_MAX_LISTED_ITEMS = 12


def iter_verdict(draft: Draft, deadline: Deadline) -> Iterator[Json]:
    """Yield the verdict of `draft`, with an SVG of the solution if that is unique."""
    instance, puzzle = draft.instance, draft.puzzle
    solutions = find_solutions(puzzle, 2, deadline)
    result = evaluate_claim(instance, solutions, "cnf")
    is_unique = len(solutions) == 1
    # An unfinished draft fails the default claim "unique", which the verdict already says.
    is_claim_stale = not result.proved and (is_unique or instance.expect != "unique")
    is_answer_stale = instance.answer and find_first_violation(puzzle, instance.answer)
    yield {
        "verdict": result.verdict,
        "svg": render_numbered_board(Scene(puzzle, solutions[0])) if is_unique else None,
        "notes": result.notes if is_unique else (),
        "claim": result.message if is_claim_stale or is_answer_stale else None,
    }


def iter_findings(draft: Draft, deadline: Deadline) -> Iterator[Json]:
    """Yield the diagnosis of `draft`, and then its grade if it is unique, or else its fixes."""
    puzzle, diagnosis = draft.puzzle, diagnose_instance(draft.instance, deadline, max_fixes=0)
    match diagnosis.solution_count:
        case 0:
            yield _describe_unsolvable(puzzle, diagnosis)
        case 1:
            yield _describe_unique(puzzle, diagnosis)
        case _:
            yield _describe_ambiguous(puzzle, diagnosis)
    if not diagnosis.is_complete:
        raise deadline.make_timeout_error()
    if diagnosis.solution_count != 1:
        yield from _iter_fix_messages(draft, deadline, is_solvable=bool(diagnosis.solution_count))
    elif rating := rate_puzzle(puzzle, deadline, diagnosis.forced):
        yield {"grade": {"difficulty": rating.difficulty, "score": rating.score}}


def _iter_fix_messages(draft: Draft, deadline: Deadline, is_solvable: bool) -> Iterator[Json]:
    """Yield the list of fixes whenever it changes, and then what the search proved about it."""
    latest = FixSearchResult()
    for search in iter_fix_search_results(draft.instance, deadline, draft.fix_scope):
        if search.fixes != latest.fixes:
            yield {"fixes": [_describe_fix(draft, fix) for fix in search.fixes]}
        latest = search
    and_keep = f" and keep {format_list(latest.conditions)}" if latest.conditions else ""
    if is_solvable and not latest.can_fix_by_adding:
        yield {"fixNote": f"No added clues can make it unique{and_keep}."}
    elif latest.is_shortest and len(latest.fixes[0].edits) > 1:
        yield {"fixNote": f"No fewer added clues than the first fix has will do{and_keep}."}


def _describe_unique(puzzle: Puzzle, diagnosis: Diagnosis) -> Json:
    if diagnosis.spare_clues is None:
        return {}
    redundant_cells = [cells[0] for cells, _ in diagnosis.spare_clues]
    text = "Every clue is needed."
    if redundant_cells:
        names = puzzle.format_cells(redundant_cells, _MAX_LISTED_ITEMS)
        text = f"Any one of the dimmed clues could go: {names}."
    return {"redundantCells": redundant_cells, "lines": [text]}


def _describe_ambiguous(puzzle: Puzzle, diagnosis: Diagnosis) -> Json:
    message: Json = {"headline": _format_solution_count(diagnosis)}
    forced_literals = diagnosis.forced_marks
    if forced_literals is None:
        return message
    variables = get_unforced_variables(puzzle.variable_layout, forced_literals)
    if len(variables) == puzzle.variable_layout.variable_count:
        # A highlight on every position would only obscure the drawing.
        return message | {"lines": ["Nothing is forced yet."]}
    cells, lines = split_cells_and_lines(puzzle, variables)
    counts = {"cell": len(cells), "line": len(lines)}
    differences = format_list([pluralize(count, noun) for noun, count in counts.items() if count])
    scene = Scene(puzzle, forced_literals, {"focus": cells}, {"focus": lines})
    return message | {
        "svg": render_numbered_board(scene),
        "lines": [f"They differ in {differences}, framed in orange. The marks shown are forced."],
    }


def _format_solution_count(diagnosis: Diagnosis) -> str:
    count = diagnosis.solution_count or 0
    if diagnosis.is_count_exact:
        return f"{count} solutions"
    return f"More than {count - 1} solutions" if count > 2 else "Several solutions"


def _describe_unsolvable(puzzle: Puzzle, diagnosis: Diagnosis) -> Json:
    conflict, removals = diagnosis.conflict, diagnosis.removals or ()
    removal_cells = [cells[0] for clues in removals for cells, _ in clues]
    lines = []
    if removal_cells:
        prefix = "any one of the clues in red: " if len(removals) > 1 else ""
        names = format_list(
            [describe_clue(puzzle, cell) for cell in removal_cells], _MAX_LISTED_ITEMS
        )
        lines.append(f"It has a solution without {prefix}{names}.")
    if conflict:
        lines.append("These cannot all hold on the tinted cells:")
    cited_cells = conflict.cells if conflict else ()
    scene = Scene(puzzle, cell_highlights={"cited": cited_cells, "fault": removal_cells})
    return {
        "svg": render_numbered_board(scene),
        "lines": lines,
        "conflict": conflict.format_lines(puzzle) if conflict else (),
    }


def _describe_fix(draft: Draft, fix: Fix) -> Json:
    before, after = draft.puzzle.clue_cells, fix.puzzle.clue_cells
    changed_cells = [cell for cell in before | after if before.get(cell) != after.get(cell)]
    return {
        "description": format_list(fix.edits, _MAX_LISTED_ITEMS),
        "svg": render_numbered_board(Scene(fix.puzzle, fix.solution, {"hint": changed_cells})),
        "draft": draft.with_puzzle(fix.puzzle).to_json(),
    }


def iter_completion(
    draft: Draft, deadline: Deadline, difficulty: Difficulty | None = None
) -> Iterator[Json]:
    """Yield `draft` with enough added clues to be unique. An empty board gets a new puzzle."""
    locked_positions = {get_clue_position(draft.puzzle, cell) for cell in draft.locks}
    # The generator may add a clue anywhere, so only a fix can keep a locked position empty.
    if locked_positions.issubset(get_nonblank_clues(draft.puzzle)):
        puzzle = _complete_with_generator(draft, deadline, difficulty)
    elif difficulty:
        raise InputError(
            f"cannot aim at the grade {format_value(difficulty)} while an empty position is locked"
        )
    else:
        puzzle = _complete_with_fix(draft, deadline)
    yield {"draft": draft.with_puzzle(puzzle).to_json()}


def _complete_with_generator(
    draft: Draft, deadline: Deadline, difficulty: Difficulty | None
) -> Puzzle:
    puzzle, size = draft.puzzle, (draft.puzzle.width, draft.puzzle.height)
    is_empty = puzzle == create_empty_puzzle(puzzle.genre, size) and can_generate(puzzle.genre)
    is_new = is_empty and not (draft.instance.answer or draft.instance.marked_literals)
    instances = generate(
        *size,
        seed=randrange(10**9),
        difficulty=difficulty,
        timeout=deadline.seconds,
        genre=puzzle.kind,
        symmetry=draft.symmetry if is_new else draft.clue_symmetry,
        draft=None if is_new else draft.instance,
    )
    return next(instances).puzzle


def _complete_with_fix(draft: Draft, deadline: Deadline) -> Puzzle:
    """Return the puzzle of the first fix that only adds clues."""
    clues = get_nonblank_clues(draft.puzzle)
    for search in iter_fix_search_results(draft.instance, deadline, draft.fix_scope):
        for fix in search.fixes:
            if clues.items() <= get_nonblank_clues(fix.puzzle).items():
                return fix.puzzle
    raise InputError("no clues were found to add that keep the locks")


def iter_explanation(draft: Draft, deadline: Deadline) -> Iterator[Json]:
    """Yield the data and the SVG that `mountStepper` takes."""
    yield {
        "steps": build_stepper_data(explain_instance(draft.instance, deadline), draft.puzzle),
        "svg": render_board_svg(Scene(draft.puzzle), numbered=True, scripted=True),
    }


def iter_certificate(draft: Draft, deadline: Deadline) -> Iterator[Json]:
    """Yield a certificate of the verdict, which the checker has accepted."""
    result, text = prove_with_certificate(draft.instance, Settings(), deadline)
    if text is None:
        raise InputError(result.message)
    yield {"text": text, "message": result.message}


def iter_image(draft: Draft, deadline: Deadline, solved: bool = False) -> Iterator[Json]:
    """Yield an SVG of `draft` for publication, with its unique solution if `solved`."""
    solution = None
    if solved:
        solutions = find_solutions(draft.puzzle, 2, deadline)
        if len(solutions) != 1:
            problem = "several solutions" if solutions else "no solution"
            raise InputError(f"the solution cannot be drawn, since the puzzle has {problem}")
        solution = solutions[0]
    yield {"text": render_board_svg(Scene(draft.puzzle, solution))}


JOBS = frozendict[str, Callable[..., Iterator[Json]]](
    verdict=iter_verdict,
    findings=iter_findings,
    completion=iter_completion,
    explanation=iter_explanation,
    certificate=iter_certificate,
    image=iter_image,
)
"""Each job by the last segment of its URL."""
