"""Read submitted answers from JSON records or table rows, each with a `name` and an `answer`."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import SourceLocation
from puzzleproof.io.delimited import CODE_FENCE, SEPARATORS, TableReader, split_cells
from puzzleproof.io.files import STANDARD_INPUT, check_encoding, iter_lines
from puzzleproof.io.json_records import get_record_name, iter_record_texts, parse_record

_MAX_TITLE_LINES = 10
_ANSWER_ROWS = re.compile(r"[.#─-╿]{2}/|\d{4}/\d{4}/")


class Submission(NamedTuple):
    """An unparsed answer. If `error_message` is set, its record could not be read."""

    name: str
    answer: Any
    source: SourceLocation = SourceLocation()
    error_message: str = ""


def iter_file_submissions(path: str) -> Iterator[Submission]:
    """Yield the answers of a file as it is read. Raise `InputError` if the rest is unreadable."""
    display_path = "<stdin>" if path == STANDARD_INPUT else path
    lines, consumed_lines = iter_lines(path), []
    for line in lines:
        consumed_lines.append(line)
        if line.strip():
            is_json = line.lstrip()[0] in "[{" or path.lower().endswith((".jsonl", ".json"))
            iter_submissions = _iter_record_submissions if is_json else _iter_table_submissions
            return iter_submissions(chain(consumed_lines, lines), display_path)
    raise InputError("the file of answers is empty")


def make_submission(record: dict[str, Any], source: SourceLocation) -> Submission:
    """Return the submission in `record`. Other keys, such as the answering model, are ignored."""
    if not (name := get_record_name(record)):
        raise InputError("an answer needs the 'name' of its puzzle")
    if "answer" not in record:
        raise InputError("the record has no 'answer'")
    return Submission(name, record["answer"], source)


def _iter_record_submissions(lines: Iterator[str], path: str) -> Iterator[Submission]:
    for line_number, text in iter_record_texts(lines):
        source = SourceLocation(path, line_number)
        try:
            yield make_submission(parse_record(text), source)
        except InputError as error:
            yield Submission("", None, source, str(error))


def _iter_table_submissions(lines: Iterator[str], path: str) -> Iterator[Submission]:
    reader = TableReader(lines)
    separator, names = _read_header(reader)
    for line_number, line in reader:
        source = SourceLocation(path, line_number)
        try:
            cells = reader.read_cells(line, separator)
            check_encoding(text := "".join(cells))
            if any(cells[len(names) :]):
                raise InputError(f"the row has {len(cells)} columns, and the header {len(names)}")
            if text and not CODE_FENCE.fullmatch(line):
                record: dict[str, Any] = dict(zip(names, cells, strict=False))
                record["answer"] = record.get("answer") or None
                yield make_submission(record, source)
        except InputError as error:
            yield Submission("", None, source, f"the row cannot be read: {error}")


def _read_header(reader: TableReader) -> tuple[str, list[str]]:
    """Return the separator and the column names of the header, which may follow title lines."""
    nonblank_lines = ((line_number, line) for line_number, line in reader if line.strip())
    for line_number, line in islice(nonblank_lines, _MAX_TITLE_LINES + 1):
        for separator in SEPARATORS:
            names = split_cells(line.lower(), separator)
            if "answer" in names and ("name" in names or "id" in names):
                if names.count("answer") > 1 or names.count("name") > 1:
                    raise InputError("the header names a column twice", line_number)
                return separator, names
        if _ANSWER_ROWS.search(line):  # An answer must not be skipped as a title.
            break
    raise InputError("answers must be JSON Lines, or a table with the columns 'name' and 'answer'")
