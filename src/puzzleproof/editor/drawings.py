"""Select which drawing of a document a page opens, and build the menu of the others."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import uuid4

from puzzleproof.editor.documents import Contents
from puzzleproof.editor.drafts import Draft, Json
from puzzleproof.editor.locators import Locator
from puzzleproof.editor.merging import KeyHashes, hash_keys


class Drawing(NamedTuple):
    """A draft, the version that it derives from, and the locator of its instance in the file."""

    draft: Draft
    base: KeyHashes
    locator: Locator | None

    @property
    def is_unsaved(self) -> bool:
        """Whether `draft` differs from `base`."""
        return hash_keys(self.draft.instance) != self.base


class DrawingStatus(NamedTuple):
    """The state of a drawing. `instance_index` is None if the file no longer has its instance."""

    instance_index: int | None
    is_unsaved: bool


def select_drawing(
    contents: Contents,
    statuses: Mapping[str, DrawingStatus],
    requested_id: str | None,
    requested_index: int | None,
) -> tuple[str, int | None]:
    """Return the ID and index of the drawing to open. An unsaved drawing takes precedence."""
    if requested_id and requested_id in statuses:
        return requested_id, statuses[requested_id].instance_index
    unsaved_ids = [key for key, status in statuses.items() if status.is_unsaved]
    if requested_index not in contents.drafts:
        if unsaved_ids:
            return unsaved_ids[0], statuses[unsaved_ids[0]].instance_index
        requested_index = min(contents.drafts)
    matches = (
        key for key in (*unsaved_ids, *statuses) if statuses[key].instance_index == requested_index
    )
    return next(matches, uuid4().hex), requested_index


def build_menu(contents: Contents, statuses: Mapping[str, DrawingStatus], open_id: str) -> Json:
    """Return the menu's labels by URL query, and the selected query.

    `otherUnsavedCount` counts the unsaved drawings other than `open_id`. A drawing has its own
    option if its instance is missing or already has another drawing.
    """
    labels = {
        f"puzzle={index}": _format_label(index, draft) for index, draft in contents.drafts.items()
    }
    other_ids = [key for key, status in statuses.items() if status.is_unsaved and key != open_id]
    queries: list[str] = []
    for drawing_id in (open_id, *other_ids):
        index = statuses[drawing_id].instance_index
        query = f"puzzle={index}"
        if index is None or query in queries:
            label = f"Another drawing of {index}" if index else "A drawing that is not in the file"
            query = f"drawing={drawing_id}"
            labels[query] = label
        if drawing_id != open_id:
            labels[query] += " (not saved)"
        queries.append(query)
    return {"labels": labels, "selected": queries[0], "otherUnsavedCount": len(other_ids)}


def _format_label(index: int, draft: Draft) -> str:
    instance, puzzle = draft.instance, draft.puzzle
    size = f"{puzzle.genre.title} {puzzle.width}×{puzzle.height}"
    return f"{index}. {instance.metadata.title or instance.name or size}"
