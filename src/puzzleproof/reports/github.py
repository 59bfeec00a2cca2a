"""Report results in GitHub Actions, as annotations and in the job summary."""

import os
import sys
from collections.abc import Sequence
from html import escape

from puzzleproof.core.results import Result
from puzzleproof.core.text import escape_unprintable, pluralize

MAX_SUMMARY_BYTES = 1_000_000
"""GitHub drops the whole of a step's summary if it is over 1 MiB."""
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_HEADER_ROW = "<tr><th>Status</th><th>Where</th><th>Message</th></tr>\n"


class GitHubStep:
    """The annotations and the summary of one workflow step.

    GitHub shows only ten annotations of each level for a step, so the summary lists them all.
    """

    def __init__(self, title: str, summary_path: str | None) -> None:
        self._title = title
        self._summary_path = summary_path
        self._failure_rows: list[str] = []
        self._warning_rows: list[str] = []

    def add(self, result: Result, status: str = "") -> None:
        """Print the annotations of `result`, and keep its rows for the summary.

        If `status` is given, it is shown instead of `result.status`.
        """
        status = status or result.status
        if result.proved and not result.warnings:
            return
        for annotation in format_annotations(result, status):
            print(annotation, file=sys.stderr)
        if not result.proved:
            self._failure_rows.append(_format_row(status, result.label, result.message))
        for warning in result.warnings:
            self._warning_rows.append(_format_row("warning", result.label, warning))

    def write_summary(self, totals: str, skipped_paths: Sequence[str]) -> None:
        """Append to the step's summary. A write error is reported, and changes no verdict."""
        if not self._summary_path:
            return
        try:
            with open(self._summary_path, "ab") as file:
                available_bytes = MAX_SUMMARY_BYTES - file.tell()
                file.write(self._format_summary(totals, skipped_paths, available_bytes).encode())
        except OSError as error:
            print(f"puzzleproof: cannot write the job summary: {error.strerror}", file=sys.stderr)

    def _format_summary(
        self, totals: str, skipped_paths: Sequence[str], available_bytes: int
    ) -> str:
        """Return the summary's Markdown, with as many rows as fit in `available_bytes`."""
        skipped_rows = [_format_row("skipped", path, "") for path in skipped_paths]
        rows = [*self._failure_rows, *self._warning_rows, *skipped_rows]
        included_rows = []
        for row in rows:
            available_bytes -= len(row.encode())
            if available_bytes < 0:
                break
            included_rows.append(row)
        text = f"\n### {self._title}\n\n{totals}\n\n"
        if included_rows:
            text += f"<table>\n{_HEADER_ROW}{''.join(included_rows)}</table>\n\n"
        if omitted_count := len(rows) - len(included_rows):
            omitted = pluralize(omitted_count, "more row")
            text += f"The summary has no room for {omitted}; see the log.\n"
        return text


def _format_row(*cells: str) -> str:
    """Return a table row in HTML, inside which users' text is not interpreted as Markdown."""
    html_cells = "".join(f"<td>{escape(escape_unprintable(cell))}</td>" for cell in cells)
    return f"<tr>{html_cells}</tr>\n"


def format_annotations(result: Result, status: str = "") -> list[str]:
    """Return workflow commands: an error unless `result` is proved, and each of its warnings."""
    path, line_number = result.source
    properties = {"file": path, "line": str(line_number or 1)} if os.path.isfile(path) else {}
    properties["title"] = f"{status or result.status}: {result.name}"
    property_list = ",".join(
        f"{key}={escape_unprintable(value).translate(_PROPERTY_ESCAPES)}"
        for key, value in properties.items()
    )
    messages = [] if result.proved else [("error", result.message)]
    messages += [("warning", warning) for warning in result.warnings]
    return [
        f"::{level} {property_list}::{escape_unprintable(message).replace('%', '%25')}"
        for level, message in messages
    ]
