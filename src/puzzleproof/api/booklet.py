"""Prove puzzles unique, and print them as a booklet."""

from collections.abc import Iterator
from dataclasses import replace

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.core.extras import require_extra
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result, make_result_exception
from puzzleproof.io.entries import Entry
from puzzleproof.pencil.explain.grading import rate_puzzle
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.render.printing.booklet import (
    DEFAULT_PER_PAGE,
    BookletEntry,
    BookletOptions,
    PaperSize,
    render_booklet_pdf,
)
from puzzleproof.pencil.render.printing.typesetting import FontDirectories
from puzzleproof.runner.attempts import prove_instance, run_entry
from puzzleproof.runner.discovery import Discovery
from puzzleproof.sat.options import DEFAULT_ENCODING
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.api.inputs import Inputs


def booklet(
    inputs: Inputs,
    *,
    title: str = BookletOptions.title,
    paper: PaperSize = "a4",
    per_page: int = DEFAULT_PER_PAGE,
    answers: bool = True,
    grades: bool = True,
    fonts: FontDirectories = (),
    timeout: float = DEFAULT_TIMEOUT,
    genre: str | None = None,
) -> bytes:
    """Return a PDF of `inputs`. Raise an error at the first puzzle that is not proved unique."""
    options = BookletOptions(title, paper, per_page, answers)
    entries = Discovery(genre=genre).iter_entries(inputs)
    booklet_entries = []
    for result, booklet_entry in iter_booklet_puzzles(entries, grades, timeout):
        if booklet_entry is None:
            raise make_result_exception(result, result.label)
        booklet_entries.append(booklet_entry)
    return render_booklet_pdf(booklet_entries, options, fonts)


def iter_booklet_puzzles(
    entries: Iterator[Entry], with_grades: bool, timeout: float
) -> Iterator[tuple[Result, BookletEntry | None]]:
    """Yield the result of each of `entries`, with its booklet entry if it is proved unique."""
    require_extra("typst", "print")  # Fail before any puzzle is solved.
    settings = Settings("cnf", timeout, DEFAULT_ENCODING)
    for entry in entries:
        yield _prepare_puzzle(entry, settings, with_grades)


def _prepare_puzzle(
    entry: Entry, settings: Settings, with_grade: bool
) -> tuple[Result, BookletEntry | None]:
    deadline = Deadline(settings.timeout)
    booklet_entry = None

    def prove_unique(instance: Instance) -> Result:
        nonlocal booklet_entry
        if not isinstance(instance, PuzzleInstance):
            raise InputError(f"only pencil puzzles are printed, but the kind is {instance.kind}")
        # Marks from an editor are not printed, so they may be wrong.
        unmarked_instance = replace(instance, expect="unique", marks=None, known=())
        result = prove_instance(unmarked_instance, settings, deadline)
        if result.proved and result.solutions:
            puzzle, metadata = instance.puzzle, instance.metadata
            solution = "".join(result.solutions[0])
            grade = _compute_difficulty(puzzle, solution, deadline) if with_grade else ""
            booklet_entry = BookletEntry(puzzle, solution, metadata.title, metadata.author, grade)
        return result

    result = run_entry(entry, prove_unique, deadline)
    return result, booklet_entry if result.proved else None


def _compute_difficulty(puzzle: Puzzle, solution: str, deadline: Deadline) -> str:
    try:
        rating = rate_puzzle(puzzle, deadline, solution)
    except UndecidedError as error:
        message = f"the puzzle is unique, but has no grade: {error}; see --no-grades"
        raise UndecidedError(message) from None
    return rating.difficulty if rating else ""
