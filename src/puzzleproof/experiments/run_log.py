"""Store an experiment's runs as CSV or JSON Lines. Each run is flushed as soon as it ends."""

import csv
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import escape_unprintable
from puzzleproof.experiments.runs import Run

_CSV_HEADER = ",".join(Run._fields)
_SPREADSHEET_FORMULA_PREFIXES = ("=", "+", "-", "@")


class RunLog:
    """The file of runs at `path`, which an experiment resumes from and appends to."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".csv", ".jsonl"):
            raise InputError(f"{path} must end in .csv or .jsonl")
        self._path = path
        self._is_csv = path.suffix.lower() == ".csv"

    def resume(self) -> list[Run]:
        """Return the stored runs, and remove a last line that an interruption left incomplete."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a+b") as file:
                file.seek(0)
                complete_lines, line_break, partial_line = file.read().rpartition(b"\n")
                lines = list(filter(None, complete_lines.decode("utf-8-sig").splitlines()))
                rows = csv.DictReader(lines) if self._is_csv else map(json.loads, lines)
                runs = [_parse_run(row) for row in rows]
                content = (complete_lines + partial_line).strip()
                if not runs and content not in (b"", _CSV_HEADER.encode()):
                    raise ValueError
                file.truncate(len(complete_lines) + len(line_break))
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}") from None
        except ValueError, LookupError, TypeError, csv.Error:
            raise InputError(f"{self._path} is not a log of runs; choose another file") from None
        if self._is_csv and not lines:
            self._append_line(_CSV_HEADER + "\n")
        return runs

    def append(self, run: Run) -> None:
        """Write `run` to the file immediately."""
        if self._is_csv:
            buffer = io.StringIO()
            csv.writer(buffer, lineterminator="\n").writerow(map(_escape_csv_value, run))
            self._append_line(buffer.getvalue())
        else:
            self._append_line(json.dumps(run._asdict()) + "\n")

    def _append_line(self, line: str) -> None:
        try:
            with self._path.open("a", encoding="utf-8", newline="") as file:
                file.write(line)
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}") from None


def _parse_run(row: Mapping[str, Any]) -> Run:
    return Run(*(field_type(row[name]) for name, field_type in Run.__annotations__.items()))


def _escape_csv_value(value: object) -> object:
    """Escape unprintable characters, and quote text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    prefix = "'" if value.lstrip().startswith(_SPREADSHEET_FORMULA_PREFIXES) else ""
    return prefix + escape_unprintable(value)
