"""Filter entries by the kind of their instance, and count those that are excluded."""

from collections import Counter
from collections.abc import Iterable

from puzzleproof.core.errors import UnknownGenreError
from puzzleproof.io.entries import Entry
from puzzleproof.registry import resolve_kind


class KindFilter:
    """A filter that selects the kinds in `only`, or every kind if `only` is empty.

    It counts the excluded entries by kind in `excluded_counts`.
    """

    def __init__(self, only: Iterable[str], excluded_counts: Counter[str] | None) -> None:
        names = [only] if isinstance(only, str) else only
        self._kinds = set(map(resolve_kind, names))
        self._excluded_counts = Counter[str]() if excluded_counts is None else excluded_counts

    def is_selected(self, entry: Entry) -> bool:
        """Return whether to keep `entry`. An unreadable one is kept, since its kind is unknown."""
        if not self._kinds:
            return True
        try:
            kind = entry.parse().kind
        except UnknownGenreError as error:
            kind = error.genre
        except Exception:
            return True
        if kind not in self._kinds:
            self._excluded_counts[kind] += 1
        return kind in self._kinds
