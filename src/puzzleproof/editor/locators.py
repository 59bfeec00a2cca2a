"""Find an instance again after its file has changed on disk."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypedDict

from puzzleproof.editor.merging import KeyHashes, hash_value, select_board_keys


class Locator(TypedDict):
    """What identified an instance when its file was last read. The page stores it as JSON."""

    content: str
    """The hash of all its keys."""
    duplicate_count: int
    """The number of instances with this content, itself included."""
    duplicate_index: int
    """Its index among those, from 0."""
    unique_features: dict[str, str]
    """The hashes of the features that no other instance had."""


class InstanceIndex:
    """The editable instances of one version of a file, indexed by their features."""

    def __init__(self, hashes_by_index: Mapping[int, KeyHashes]) -> None:
        contents = ["", *map(hash_value, hashes_by_index.values()), ""]
        self._features: dict[int, dict[str, str]] = {}
        self._indices = defaultdict[tuple[str, str], list[int]](list)
        for offset, (index, hashes) in enumerate(hashes_by_index.items()):
            previous, content, following = contents[offset : offset + 3]
            board = select_board_keys(hashes)
            features = {"content": content, "board": hash_value(board)}
            if name := hashes.get("name"):
                features |= {"name": name, "name_and_board": hash_value([name, board])}
            self._features[index] = features | {"neighbours": hash_value([previous, following])}
            for feature in self._features[index].items():
                self._indices[feature].append(index)

    def create_locator(self, index: int) -> Locator:
        """Return the locator of the instance at `index`."""
        features = self._features[index]
        duplicates = self._indices["content", features["content"]]
        return Locator(
            content=features["content"],
            duplicate_count=len(duplicates),
            duplicate_index=duplicates.index(index),
            unique_features={
                name: value
                for name, value in features.items()
                if self._indices[name, value] == [index]
            },
        )

    def find_index(self, locator: Locator) -> int | None:
        """Return the current index of the instance, or None if it is deleted or ambiguous.

        A match by name or neighbours alone has another board, so a merge into it always conflicts.
        """
        duplicates = self._indices["content", locator["content"]]
        if len(duplicates) >= locator["duplicate_count"]:
            return duplicates[locator["duplicate_index"]]
        features = locator["unique_features"]
        for names in (["name_and_board"], ["name", "board"], ["neighbours"]):
            matches = {
                index
                for name in names
                if name in features
                for index in self._indices[name, features[name]]
            }
            if matches:
                return matches.pop() if len(matches) == 1 else None
        return None
