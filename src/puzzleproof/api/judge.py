"""Judge submitted answers to the puzzles of a batch."""

import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, check_timeout
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.judgements import Judgement, Outcome
from puzzleproof.core.results import make_error_result
from puzzleproof.core.text import format_value
from puzzleproof.io.answer_files import Submission, iter_file_submissions, make_submission
from puzzleproof.io.entries import Entry, make_error_entry, make_instance_entry
from puzzleproof.registry import get_problem
from puzzleproof.runner.discovery import Discovery
from puzzleproof.runner.jobs import Job
from puzzleproof.runner.selection import KindFilter
from puzzleproof.runner.submission_store import SubmissionStore
from puzzleproof.runner.workers import run_job
lazy from puzzleproof.api.inputs import Inputs, PathLike

type Answers = PathLike | Mapping[str, Any] | Iterable[tuple[str, Any] | Mapping[str, Any]]

_MISSING_SUBMISSION = Submission("", None)


@dataclass
class _SharedEntry:
    """An entry that the tasks of one puzzle share, so a worker parses it once for each chunk."""

    entry: Entry

    @cached_property
    def instance_or_error(self) -> Instance | Exception:
        try:
            return self.entry.parse()
        except Exception as error:
            return error

    def __reduce__(self) -> tuple[type[_SharedEntry], tuple[Entry]]:
        return _SharedEntry, (self.entry,)  # A cached exception may not be picklable.


class _Task(NamedTuple):
    """One submission, so that each has its own timeout. `is_first` marks a puzzle's first task."""

    puzzle: _SharedEntry
    submission: Submission
    is_first: bool = True


def judge(
    inputs: Inputs,
    answers: Answers | None = None,
    *,
    answer: Any = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = 1,
    exclude: Iterable[str] = (),
    skipped: list[str] | None = None,
    genre: str | None = None,
    pages: bool = False,
    only: Iterable[str] = (),
    left_out: Counter[str] | None = None,
) -> Generator[Judgement]:
    """Yield one judgement for each answer, in puzzle order. Bad input also gives a judgement.

    `answers` is a path, a mapping from names to answers, or an iterable of pairs or records. Pass
    `answer` instead if `inputs` is one puzzle. The other options are those of `verify`.
    """
    check_timeout(timeout)
    if (answers is None) == (answer is None):
        raise InputError("give exactly one of the parameters 'answers' and 'answer'")
    discovery = Discovery(exclude, [] if skipped is None else skipped, genre, pages)
    kind_filter = KindFilter(only, left_out)
    job = Job(partial(_judge_task, timeout), _make_lost_judgement, timeout)
    with closing(SubmissionStore()) as store:
        entries = discovery.iter_entries(inputs)
        if answers is None:
            tasks = _make_single_task(filter(kind_filter.is_selected, entries), answer)
        else:
            try:
                store.add_submissions(_iter_submissions(answers))
            except InputError as error:
                path = os.fspath(answers) if isinstance(answers, str | os.PathLike) else ""
                source = SourceLocation(path, error.line)
                yield Judgement("", "error", str(error), answer_source=source)
                return
            tasks = _iter_tasks(entries, store, kind_filter)
        is_empty = True
        with closing(run_job(job, tasks, jobs)) as judgements:
            for judgement in judgements:
                is_empty = False
                if judgement is not None:
                    yield judgement
        if is_empty:
            yield Judgement("no input", "error", "there is no puzzle to judge")
        for name, _, source, error_message in store.iter_unmatched_submissions():
            message = error_message or f"no puzzle has the name {format_value(name)}"
            yield Judgement(name, "error", message, answer_source=source)


def _iter_submissions(answers: Answers) -> Iterator[Submission]:
    if isinstance(answers, str | os.PathLike):
        yield from iter_file_submissions(os.fspath(answers))
        return
    items: Iterable[Any] = answers.items() if isinstance(answers, Mapping) else answers
    for item in items:
        record = item if isinstance(item, Mapping) else zip(("name", "answer"), item, strict=True)
        yield make_submission(dict(record), SourceLocation())


def _make_single_task(entries: Iterator[Entry], answer: Any) -> Iterable[_Task]:
    """Return at most one task, which reports an error if there are several `entries`."""
    first_entries = list(islice(entries, 2))
    if len(first_entries) > 1:
        error = InputError("one answer needs one puzzle, and the input holds more; use --answers")
        first_entries = [make_error_entry("", first_entries[1].source, error)]
    submission = Submission("", answer)
    return (_Task(_SharedEntry(_resolve_name(entry)), submission) for entry in first_entries)


def _iter_tasks(
    entries: Iterable[Entry], store: SubmissionStore, kind_filter: KindFilter
) -> Iterator[_Task]:
    """Yield a task for each submission to a selected entry, and one if it has no submission."""
    for entry in map(_resolve_name, entries):
        name = entry.name
        first_source = store.record_puzzle(name, entry.source) if name else None
        if not kind_filter.is_selected(entry):
            continue
        if first_source is None:
            puzzle = _SharedEntry(entry)
            submissions = store.get_submissions(name) or [_MISSING_SUBMISSION]
            for index, submission in enumerate(submissions):
                yield _Task(puzzle, submission, is_first=index == 0)
        else:
            message = f"the puzzle at {first_source} has the name {format_value(name)} too"
            error_entry = make_error_entry(name, entry.source, InputError(message))
            yield _Task(_SharedEntry(error_entry), _MISSING_SUBMISSION)


def _resolve_name(entry: Entry) -> Entry:
    """Return `entry` with the name that its instance states.

    An entry with an explicit name is not parsed here, so that a worker parses it.
    """
    if entry.has_explicit_name:
        return entry
    try:
        instance = entry.parse()
    except Exception:  # The worker gets the same exception, and reports it.
        return entry
    return Entry(instance.name or entry.name, entry.source, make_instance_entry(instance).parse)


def _judge_task(timeout: float, task: _Task) -> Judgement | None:
    """Judge `task`. A puzzle that cannot be parsed is reported once; its later tasks give None."""
    entry, instance_or_error = task.puzzle.entry, task.puzzle.instance_or_error
    if not isinstance(instance_or_error, Exception):
        return _judge_submission(instance_or_error, entry, task.submission, timeout)
    if task.is_first:
        return _make_error_judgement(instance_or_error, entry, None, SourceLocation())
    return None


def _judge_submission(
    instance: Instance, entry: Entry, submission: Submission, timeout: float
) -> Judgement:
    def make_judgement(outcome: Outcome, message: str, *details: Any) -> Judgement:
        sources = entry.source, submission.source
        return Judgement(entry.name, outcome, message, instance.kind, *sources, *details)

    try:
        problem = get_problem(instance.kind)
        if (correct_message := problem.correct_answer_message) is None:
            raise InputError(f"a {instance.kind} has no answer to judge; exclude it with --only")
        if submission.answer is None:
            return make_judgement("missing", "no answer was given")
        try:
            answer = problem.read_submission(instance, submission.answer)
        except InputError as error:
            return make_judgement("malformed", str(error))
        violations = problem.find_violations(instance, answer, timeout)
    except Exception as error:
        return _make_error_judgement(error, entry, instance.kind, submission.source)
    if not violations:
        return make_judgement("correct", correct_message)
    message = violations[0].message
    if len(violations) > 1:
        message += f" (and {len(violations) - 1:,} more)"
    return make_judgement("wrong", message, tuple(violations), instance, answer)


def _make_lost_judgement(task: _Task, error: Exception) -> Judgement | None:
    return _make_error_judgement(error, task.puzzle.entry, None, task.submission.source)


def _make_error_judgement(
    error: Exception, entry: Entry, kind: str | None, answer_source: SourceLocation
) -> Judgement:
    result = make_error_result(error, entry.name, entry.source, None)
    outcome: Outcome = "undecided" if result.status == "undecided" else "error"
    return Judgement(
        entry.name,
        outcome,
        result.message,
        kind,
        result.source,
        answer_source,
        our_fault=result.our_fault,
    )
