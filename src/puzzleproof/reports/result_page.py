"""Report the results of a batch as one HTML page."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, UndecidedError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result, format_status_counts
from puzzleproof.core.text import pluralize
from puzzleproof.io.html import render_page
from puzzleproof.io.outputs import OutputKind
from puzzleproof.problem import ConflictFigure
from puzzleproof.registry import get_problem
from puzzleproof.reports.pictures import render_result_svg

MAX_PROVED_PICTURES, MAX_FAILURE_PICTURES = 200, 1_000
MAX_SECONDS_PER_CONFLICT = 5


class _Evidence(NamedTuple):
    """The figures of one result. `is_conflict_missing` means that the search reached a limit."""

    result_svg: str | None = None
    conflict: ConflictFigure | None = None
    is_conflict_missing: bool = False


class _Entry(NamedTuple):
    """The part of a result that the page shows. It keeps no reference to the instance."""

    anchor: str
    status: str
    label: str
    message: str
    notes: Sequence[str]
    evidence: _Evidence


class HtmlReport:
    """A page that lists failures, duplicates and skipped files, then each result with its picture.

    `skipped_paths` and `excluded_counts` (by kind) are read only by `render`, so the caller may
    fill them during the run. A solver searches for the conflict of each unsolvable puzzle, for
    `conflict_timeout` seconds in total. If `conflict_timeout` is 0, no solver is loaded.
    """

    kind: OutputKind = "page"

    def __init__(
        self,
        skipped_paths: Sequence[str] = (),
        excluded_counts: Counter[str] | None = None,
        conflict_timeout: float = 0,
    ) -> None:
        self._skipped_paths = skipped_paths
        self._excluded_counts = excluded_counts
        self._shows_conflicts = bool(conflict_timeout)
        self._remaining_conflict_seconds = conflict_timeout
        self._status_counts: Counter[str] = Counter()
        self._duplicates: list[tuple[_Entry, str]] = []
        self._failures: list[_Entry] = []
        self._proved: list[_Entry] = []

    def add(self, result: Result) -> None:
        """Add an entry for `result`, with figures unless its section is at its picture limit."""
        self._status_counts[result.status] += 1
        if result.proved:
            section, picture_limit = self._proved, MAX_PROVED_PICTURES
        else:
            section, picture_limit = self._failures, MAX_FAILURE_PICTURES
        entry = _Entry(
            anchor=f"result-{self._status_counts.total()}",
            status=result.status,
            label=result.label,
            message=result.message,
            notes=result.notes,
            evidence=self._render_evidence(result) if len(section) < picture_limit else _Evidence(),
        )
        section.append(entry)
        self._duplicates += [(entry, warning) for warning in result.warnings]

    def render(self) -> str:
        """Return the HTML of the page."""
        return render_page(
            __package__,
            "result_page.html.jinja",
            totals=self._format_totals(),
            failures=self._failures,
            duplicates=self._duplicates,
            skipped_paths=self._skipped_paths,
            proved=self._proved,
            failure_picture_limit=MAX_FAILURE_PICTURES,
            proved_picture_limit=MAX_PROVED_PICTURES,
        )

    def _render_evidence(self, result: Result) -> _Evidence:
        if not (self._shows_conflicts and result.verdict == "none" and result.instance):
            return _Evidence(render_result_svg(result))
        try:
            conflict = self._render_conflict(result.instance, result.name)
        except UndecidedError, InputError:
            return _Evidence(render_result_svg(result), is_conflict_missing=True)
        if conflict and not conflict.has_stored_answer:
            return _Evidence(conflict=conflict)
        # A stored answer is drawn below the conflict, with its violations.
        return _Evidence(render_result_svg(result), conflict)

    def _render_conflict(self, instance: Instance, title: str) -> ConflictFigure | None:
        """Draw why `instance` has no solution, and deduct the time from the remaining timeout."""
        start_time = time.monotonic()
        deadline = Deadline(min(self._remaining_conflict_seconds, MAX_SECONDS_PER_CONFLICT))
        try:
            return get_problem(instance.kind).render_conflict(instance, title, deadline)
        finally:
            self._remaining_conflict_seconds -= time.monotonic() - start_time

    def _format_totals(self) -> str:
        totals = [format_status_counts(self._status_counts)]
        if self._duplicates:
            totals.append(pluralize(len(self._duplicates), "duplicate"))
        if self._skipped_paths:
            totals.append(f"{len(self._skipped_paths):,} skipped")
        if self._excluded_counts:
            totals += [
                f"{count:,} {kind} left out" for kind, count in self._excluded_counts.items()
            ]
        return "; ".join(totals)
