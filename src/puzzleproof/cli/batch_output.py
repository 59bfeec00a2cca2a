"""Print the results of a batch as they arrive, then its summary, and write its reports."""

import os
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from typing import Protocol

from puzzleproof.cli.output import Progress, format_json_line
from puzzleproof.core.instances import SourceLocation
from puzzleproof.core.results import (
    Result,
    combine_exit_statuses,
    format_headline,
    format_note_lines,
    format_status_counts,
    format_summary,
)
from puzzleproof.core.text import escape_unprintable, format_list
lazy from puzzleproof.io.outputs import OutputKind, write_output
lazy from puzzleproof.reports.github import GitHubStep
lazy from puzzleproof.reports.junit import JUnitReport
lazy from puzzleproof.reports.result_page import HtmlReport
lazy from puzzleproof.reports.terminal import format_result_details

_MAX_LISTED_OMISSIONS = 5
_INTERRUPTED_RESULT = Result(
    name="the rest", source=SourceLocation(), status="undecided", message="the run was interrupted"
)


class Report(Protocol):
    """A file that is built from all the results of a run."""

    @property
    def kind(self) -> OutputKind:
        """The type of file, which decides whether an existing file may be replaced."""

    def add(self, result: Result) -> None:
        """Add `result` to the report."""

    def render(self) -> str:
        """Return the content of the file."""


def show_batch(
    results: Generator[Result],
    arguments: Namespace,
    skipped: list[str],
    format_line: Callable[[Result], str] | None = None,
    left_out: Counter[str] | None = None,
    with_drawings: bool = True,
) -> int:
    """Print `results` and their summary, write the requested reports, and return the exit status.

    A single result is printed in detail. In a batch, each result but a routine one gets a line;
    with `format_line`, each result does. Without `with_drawings`, no renderer is imported.
    """
    format_details = format_result_details if with_drawings else format_summary
    reports = _create_reports(arguments, skipped, left_out)
    github_step = create_github_step(arguments.command)
    status_counts = Counter[str]()
    exit_statuses = set()
    deferred_result = None  # The first result, until it is known whether it is the only one.
    start_time = time.monotonic()

    def print_brief(result: Result) -> None:
        if format_line and result.status != "error":
            line = format_line(result)
        elif _is_routine(result):
            return
        else:
            line = format_headline(result)
        progress.print_line("\n".join([line, *format_note_lines(result)]))

    def finish_batch() -> None:
        if deferred_result is not None:
            print(format_details(deferred_result))
        omissions = format_omissions(skipped, left_out)
        if status_counts.total() != 1 or omissions:
            seconds = time.monotonic() - start_time
            summary = f"{format_status_counts(status_counts)} ({seconds:.1f} s){omissions}"
            print(escape_unprintable(summary), file=sys.stderr if arguments.json else sys.stdout)
        for path, report in reports.items():
            write_output(path, report.kind, report.render())

    try:
        with closing(results), Progress("instances") as progress:
            for result in progress.track_items(results):
                status_counts[result.status] += 1
                exit_statuses.add(result.exit_status)
                for report in reports.values():
                    report.add(result)
                if deferred_result is not None:
                    print_brief(deferred_result)
                    deferred_result = None
                if arguments.json:
                    progress.print_line(format_json_line(result.as_json()))
                elif arguments.verbose:
                    progress.print_line(format_details(result) + "\n")
                elif status_counts.total() == 1:
                    deferred_result = result
                else:
                    print_brief(result)
                if github_step:
                    github_step.add(result)
    except KeyboardInterrupt:
        for report in reports.values():
            report.add(_INTERRUPTED_RESULT)
        finish_batch()
        if github_step:
            status_counts[_INTERRUPTED_RESULT.status] += 1
            github_step.add(_INTERRUPTED_RESULT)
        raise
    finally:
        if github_step:
            github_step.write_summary(format_status_counts(status_counts), skipped)
    finish_batch()
    return combine_exit_statuses(exit_statuses)


def format_omissions(skipped: list[str], left_out: Counter[str] | None) -> str:
    """Return a summary's suffix: the kinds that `--only` excluded, and the `skipped` files."""
    suffix = ""
    if left_out:
        kinds = (f"{count:,} {kind}" for kind, count in left_out.most_common())
        suffix += f"; {left_out.total():,} left out: {format_list(kinds, _MAX_LISTED_OMISSIONS)}"
    if skipped:
        names = (Path(path).name for path in skipped)
        suffix += f"; {len(skipped):,} skipped: {format_list(names, _MAX_LISTED_OMISSIONS)}"
    return suffix


def _is_routine(result: Result) -> bool:
    """Return whether `result` only confirms its claim, unlike a count, an optimum or a note."""
    return result.proved and not result.notes and result.verdict is not None


def _create_reports(
    arguments: Namespace, skipped: list[str], left_out: Counter[str] | None
) -> dict[Path, Report]:
    reports: dict[Path, Report] = {}
    if arguments.junit:
        reports[arguments.junit] = JUnitReport()
    if arguments.html:
        # Finding a conflict needs a solver, which the other commands must not import.
        conflict_timeout = arguments.timeout if arguments.command == "verify" else 0
        reports[arguments.html] = HtmlReport(skipped, left_out, conflict_timeout=conflict_timeout)
    return reports


def create_github_step(command: str) -> GitHubStep | None:
    """Return the writer of annotations and the job summary, or None outside GitHub Actions."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return None
    return GitHubStep(f"puzzleproof {command}", os.environ.get("GITHUB_STEP_SUMMARY"))
