"""Print progress and warnings to standard error, and format lines of JSON."""

import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self
lazy import json

lazy from tqdm import tqdm

from puzzleproof.core.text import escape_log_line

_BAR_DELAY_SECONDS = 0.5
_LOG_INTERVAL_SECONDS = 30


class Progress:
    """A progress bar on a terminal, or a periodic line in a log. A short run shows neither."""

    def __init__(self, unit: str, total: int | None = None) -> None:
        self._unit, self._total, self._completed_count = unit, total, 0
        self._bar: Any = None
        self._is_terminal = sys.stderr.isatty()
        self._next_update_time = time.monotonic() + (
            _BAR_DELAY_SECONDS if self._is_terminal else _LOG_INTERVAL_SECONDS
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, count: int = 1) -> None:
        """Add `count` completed units, and display the total if an update is due."""
        self._completed_count += count
        if self._bar is not None:
            self._bar.update(count)
        elif time.monotonic() > self._next_update_time and self._is_terminal:
            self._bar = tqdm(
                total=self._total, initial=self._completed_count, unit=f" {self._unit}", leave=False
            )
        elif time.monotonic() > self._next_update_time:
            self._next_update_time += _LOG_INTERVAL_SECONDS
            print_warning(f"{self._completed_count:,} {self._unit} so far")

    def track_items[T](self, items: Iterable[T]) -> Iterator[T]:
        """Yield `items`, and advance by one unit for each."""
        for item in items:
            self.advance()
            yield item

    def print_line(self, text: str) -> None:
        """Write `text` as a line to standard output and flush it, after clearing the bar."""
        if self._bar is not None and sys.stdout.isatty():
            self._bar.clear()
        sys.stdout.write(f"{text}\n")
        sys.stdout.flush()


def print_warning(text: str) -> None:
    """Write `text` to standard error as one escaped line."""
    print(escape_log_line(text), file=sys.stderr)


def format_json_line(record: Mapping[str, Any]) -> str:
    """Return `record` as one line of JSON that is safe in a CI log."""
    # GitHub Actions interprets this marker as a command anywhere in a line.
    return json.dumps(record).replace("##[", "#\\u0023[")
