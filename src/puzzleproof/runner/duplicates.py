"""Detect puzzles that repeat an earlier one, up to rotation and mirroring."""

lazy import sqlite3  # Importing it takes longer than proving a puzzle.

from puzzleproof.core.text import escape_unprintable

_MAX_IN_MEMORY = 5_000


class DuplicateDetector:
    """A set of fingerprints that spills to a temporary database, so its memory use is bounded."""

    def __init__(self) -> None:
        self._first_labels: dict[bytes, str] = {}
        self._database: sqlite3.Connection | None = None

    def record_fingerprint(self, fingerprint: bytes, label: str) -> str | None:
        """Record `fingerprint` under `label`. Return its first label, or None if it is new."""
        if fingerprint in self._first_labels:
            return self._first_labels[fingerprint]
        label = escape_unprintable(label)
        if len(self._first_labels) < _MAX_IN_MEMORY:
            self._first_labels[fingerprint] = label
            return None
        if self._database is None:
            self._database = sqlite3.connect("", check_same_thread=False)
            self._database.execute(
                "create table puzzles (fingerprint primary key, label) without rowid"
            )
        insert = "insert or ignore into puzzles values (?, ?)"
        if self._database.execute(insert, (fingerprint, label)).rowcount:
            return None
        select = "select label from puzzles where fingerprint = ?"
        return str(self._database.execute(select, [fingerprint]).fetchone()[0])

    def close(self) -> None:
        """Delete the temporary database, if there is one."""
        if self._database is not None:
            self._database.close()
