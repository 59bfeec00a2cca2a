"""Store submitted answers, indexed by the names of their puzzles."""

import pickle
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator

from puzzleproof.core.instances import SourceLocation
from puzzleproof.io.answer_files import Submission


class SubmissionStore:
    """A temporary database that spills to disk, so its memory use is bounded."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "create table answers (name, submission); create index by_name on answers (name);"
            "create table puzzles (name primary key, path, line) without rowid"
        )

    def add_submissions(self, submissions: Iterable[Submission]) -> None:
        """Store `submissions`, preserving their order."""
        rows = (
            (_encode_text(name), pickle.dumps((name, answer, *source, error_message)))
            for name, answer, source, error_message in submissions
        )
        self._database.executemany("insert into answers values (?, ?)", rows)

    def record_puzzle(self, name: str, source: SourceLocation) -> SourceLocation | None:
        """Record a puzzle's `name`. Return the source that first used it, or None if it is new."""
        key = _encode_text(name)
        insert = "insert or ignore into puzzles values (?, ?, ?)"
        if self._database.execute(insert, (key, _encode_text(source.path), source.line)).rowcount:
            return None
        select = "select path, line from puzzles where name = ?"
        path, line = self._database.execute(select, [key]).fetchone()
        return SourceLocation(path.decode(errors="surrogatepass"), line)

    def get_submissions(self, name: str) -> list[Submission]:
        """Return the submissions for the puzzle `name`, in their original order."""
        if not name:
            return []
        select = "select submission from answers where name = ? order by rowid"
        rows = self._database.execute(select, [_encode_text(name)])
        return [_deserialize_submission(*row) for row in rows]

    def iter_unmatched_submissions(self) -> Iterator[Submission]:
        """Yield the submissions that name no recorded puzzle, or could not be read."""
        select = (
            "select submission from answers "
            "where length(name) = 0 or name not in (select name from puzzles) order by rowid"
        )
        return (_deserialize_submission(*row) for row in self._database.execute(select))

    def close(self) -> None:
        """Delete the temporary database."""
        self._database.close()


def _encode_text(text: str) -> bytes:
    # A JSON string can contain a lone surrogate, which SQLite cannot store as text.
    return unicodedata.normalize("NFC", text).encode(errors="surrogatepass")


def _deserialize_submission(payload: bytes) -> Submission:
    name, answer, path, line, error_message = pickle.loads(payload)
    return Submission(name, answer, SourceLocation(path, line), error_message)
