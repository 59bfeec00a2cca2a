"""Print and write the reports of `diagnose` and `explain`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from puzzleproof.cli.output import Progress, format_json_line
from puzzleproof.core.errors import InputError
from puzzleproof.core.results import combine_exit_statuses
from puzzleproof.io.outputs import OutputKind, write_output
lazy from puzzleproof.pencil.diagnose.diagnosis import Diagnosis
lazy from puzzleproof.pencil.explain.explanation import Explanation


def show_reports[Report: (Diagnosis, Explanation)](
    reports: Iterable[Report],
    is_json: bool,
    progress: Progress,
    render_text: Callable[[Report], str],
    output_path: Path | None,
    output_kind: OutputKind,
    render_file: Callable[[Report], str],
) -> int:
    """Print `reports`, write a file at `output_path` if it is given, and return the exit status."""
    exit_statuses: list[int] = []
    for report in reports:
        if output_path and exit_statuses:
            raise InputError(f"{output_path} can hold only one puzzle, but the input has several")
        if is_json:
            progress.print_line(format_json_line(report.as_json()))
        else:
            separator = "\n" if exit_statuses else ""
            progress.print_line(separator + render_text(report))
        exit_statuses.append(report.result.exit_status)
    if output_path and report.result.status != "error":
        write_output(output_path, output_kind, render_file(report))
    return combine_exit_statuses(exit_statuses)
