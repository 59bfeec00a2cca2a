"""Render a diagnosis as text, or as a self-contained SVG."""

from collections.abc import Collection, Iterable, Iterator

from puzzleproof.core.errors import InputError
from puzzleproof.core.results import format_headline, format_note_lines
from puzzleproof.core.text import format_list, pluralize
from puzzleproof.pencil.authoring.clues import (
    PlacedClue,
    can_suggest_fixes,
    get_nonblank_clues,
)
from puzzleproof.pencil.diagnose.backbone import get_unforced_variables
from puzzleproof.pencil.diagnose.diagnosis import Diagnosis
from puzzleproof.pencil.diagnose.fixes import FixSearchResult
from puzzleproof.pencil.diagnose.messages import describe_clue
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.board_text import render_board_text
from puzzleproof.pencil.render.scene import Highlight, Scene, split_cells_and_lines

_MAX_LISTED_CLUES, _MAX_CAPTION_EDITS = 100, 4


def render_diagnosis_text(diagnosis: Diagnosis) -> str:
    """Return the verdict, the board with the conflict or ambiguity in brackets, and the details."""
    result = diagnosis.result
    lines = [format_headline(result), *format_note_lines(result)]
    if isinstance(result.instance, PuzzleInstance) and diagnosis.solution_count is not None:
        puzzle = result.instance.puzzle
        unforced_cells, unforced_lines = _get_unforced_cells_and_lines(diagnosis, puzzle)
        cells = diagnosis.conflict.cells if diagnosis.conflict else unforced_cells
        marks = _get_forced_marks(diagnosis)
        scene = Scene(puzzle, marks, {"focus": cells}, {"focus": unforced_lines})
        lines += ["", render_board_text(scene), *_iter_detail_lines(diagnosis, puzzle)]
    return "\n".join(lines)


def _iter_detail_lines(diagnosis: Diagnosis, puzzle: Puzzle) -> Iterator[str]:
    is_ambiguous = diagnosis.result.verdict == "multiple"
    if diagnosis.spare_clues is not None:
        names = _format_clues(puzzle, diagnosis.spare_clues)
        yield f"Any one of these clues could go: {names}." if names else "Every clue is needed."
    if conflict := diagnosis.conflict:
        minimality = ", and none can be left out" if conflict.is_minimal else ""
        yield f"These cannot all hold (their cells are in brackets){minimality}:"
        yield from (f"  - {line}" for line in conflict.format_lines(puzzle))
    yield from _iter_removal_lines(diagnosis, puzzle)
    if is_ambiguous:
        yield _format_solution_count(diagnosis)
    if diagnosis.open_cells:
        yield _format_differences(diagnosis, puzzle)
    if diagnosis.fix_search:
        yield from _iter_fix_lines(diagnosis.fix_search, is_ambiguous)
    elif diagnosis.result.verdict != "unique" and not can_suggest_fixes(puzzle):
        yield _format_no_fix_reason(puzzle)


def _format_differences(diagnosis: Diagnosis, puzzle: Puzzle) -> str:
    cells, lines = _get_unforced_cells_and_lines(diagnosis, puzzle)
    phrases = []
    if cells:
        phrases.append(f"{pluralize(len(cells), 'cell')}, shown in brackets")
    if lines:
        phrases.append(f"{pluralize(len(lines), 'line')}, shown as X")
    return f"They differ in {', and '.join(phrases)}. The rest are forced."


def _format_no_fix_reason(puzzle: Puzzle) -> str:
    genre = puzzle.genre
    if not genre.clues:
        advice = " Redraw the rooms at the highlighted cells." if genre.has_rooms else ""
        return f"No fix is offered: a fix edits clues, and {genre.title} has none.{advice}"
    if genre.reading:
        return "No fix is offered: a rule that this variant adds gives the clues a second meaning."
    return f"No fix is offered: {genre.title} does not say how to read clues off a solution."


def _format_clues(puzzle: Puzzle, clues: Iterable[PlacedClue]) -> str:
    return format_list((describe_clue(puzzle, cells[0]) for cells, _ in clues), _MAX_LISTED_CLUES)


def _format_solution_count(diagnosis: Diagnosis) -> str:
    qualifier = "" if diagnosis.is_count_exact else "at least "
    return f"There are {qualifier}{diagnosis.solution_count} solutions."


def _iter_removal_lines(diagnosis: Diagnosis, puzzle: Puzzle) -> Iterator[str]:
    if diagnosis.removals == ():
        yield "Removing the clues that may go leaves it with no solution."
    elif diagnosis.removals:
        names = _format_clues(puzzle, [*clues for clues in diagnosis.removals])
        prefix = "any one of these clues: " if len(diagnosis.removals) > 1 else ""
        yield f"It has a solution without {prefix}{names}."


def _iter_fix_lines(search: FixSearchResult, is_ambiguous: bool) -> Iterator[str]:
    and_keep = f" and keep {format_list(search.conditions)}" if search.conditions else ""
    is_adding_futile = is_ambiguous and not search.can_fix_by_adding
    if is_adding_futile:
        yield f"No added clues can make it unique{and_keep}."
    if not search.fixes:
        yield "No other fix was found." if is_adding_futile else "No fix was found."
        return
    yield "Fixes, each proved unique:"
    for number, fix in enumerate(search.fixes, 1):
        yield f"  {number}. {'; '.join(fix.edits)}"
        if fix.url:
            yield f"     {fix.url}"
    if len(search.fixes[0].edits) == 1:
        return
    if search.is_shortest:
        yield f"The first is shortest: no fewer added clues make it unique{and_keep}."
    elif search.can_fix_by_adding and search.min_added_clues:
        proviso = f" if it must keep {format_list(search.conditions)}" if search.conditions else ""
        yield (
            f"A shorter fix may exist, of {search.min_added_clues:g} or more clues{proviso}; "
            "--thorough looks for it until the time limit."
        )
    else:
        yield "A shorter fix may exist."


def _get_forced_marks(diagnosis: Diagnosis) -> str | frozenset[int] | None:
    """Return the unique solution, or else the literals that all solutions share."""
    return diagnosis.forced if diagnosis.solution_count == 1 else diagnosis.forced_marks


def _get_unforced_cells_and_lines(
    diagnosis: Diagnosis, puzzle: Puzzle
) -> tuple[set[int], set[int]]:
    """Return the cells whose shading or digit differs between solutions, and the lines that do."""
    if diagnosis.forced_marks is None:
        return set(), set()
    variables = get_unforced_variables(puzzle.variable_layout, diagnosis.forced_marks)
    return split_cells_and_lines(puzzle, variables)


def render_diagnosis_svg(diagnosis: Diagnosis) -> str:
    """Return an SVG of the board, with the verdict as its caption and a legend of highlights."""
    result = diagnosis.result
    if not isinstance(result.instance, PuzzleInstance):
        raise InputError("there is no board to draw")
    puzzle = result.instance.puzzle
    unforced_cells, unforced_lines = _get_unforced_cells_and_lines(diagnosis, puzzle)
    removals = diagnosis.removals or ()
    removal_cells = [cells[0] for clues in removals for cells, _ in clues]
    removal_subject = "these clues" if removals and len(removals[0]) > 1 else "one such clue"
    redundant_cells = [cells[0] for cells, _ in diagnosis.spare_clues or ()]
    fix_cells = [] if removal_cells else _find_first_fix_cells(diagnosis, puzzle)
    layers: list[tuple[Highlight, Collection[int], str]] = [
        ("cited", diagnosis.conflict.cells if diagnosis.conflict else (), "part of the conflict"),
        ("focus", unforced_cells, "differs between solutions"),
        ("trial", redundant_cells, "this clue could go"),
        ("hint", fix_cells, "where the first fix goes"),
        ("fault", removal_cells, f"remove {removal_subject} for a solution"),
    ]
    legend = {
        highlight: text
        for highlight, cells, text in layers
        if cells or (highlight == "focus" and unforced_lines)
    }
    cell_highlights = {highlight: cells for highlight, cells, _ in layers}
    return render_board_svg(
        Scene(puzzle, _get_forced_marks(diagnosis), cell_highlights, {"focus": unforced_lines}),
        title=f"{result.name}: {result.message}",
        caption=" ".join(_iter_caption_sentences(diagnosis, puzzle)),
        legend=legend,
        numbered=True,
    )


def _find_first_fix_cells(diagnosis: Diagnosis, puzzle: Puzzle) -> list[int]:
    """Return the cells of `puzzle` whose clues the first fix adds, changes or removes."""
    if not diagnosis.fixes:
        return []
    before, after = get_nonblank_clues(puzzle), get_nonblank_clues(diagnosis.fixes[0].puzzle)
    return [cell for cell in before | after if before.get(cell) != after.get(cell)]


def _iter_caption_sentences(diagnosis: Diagnosis, puzzle: Puzzle) -> Iterator[str]:
    match diagnosis.solution_count:
        case None:
            yield f"No verdict: {diagnosis.result.message}."
            return
        case 0:
            yield "There is no solution."
        case 1:
            yield "There is exactly one solution."
            if diagnosis.result.status == "refuted":
                yield "It is not what the file claims."
        case _:
            yield _format_solution_count(diagnosis)
    if diagnosis.spare_clues == ():
        yield "Every clue is needed."
    if diagnosis.open_cells:
        yield "The marks shown are forced."
    if diagnosis.fixes:
        yield f"Fix: {format_list(diagnosis.fixes[0].edits, _MAX_CAPTION_EDITS)}."
    elif diagnosis.solution_count != 1 and not can_suggest_fixes(puzzle):
        yield _format_no_fix_reason(puzzle)
    if not diagnosis.is_complete:
        yield "Time ran out, so this diagnosis is incomplete."
