"""Read the editor's input, and save one puzzle back into its file."""

import os
import shutil
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from puzzleproof.core.errors import InputError, SelfCheckError
from puzzleproof.core.instances import DEFAULT_KIND, SourceLocation
from puzzleproof.editor.drafts import Draft, create_empty_puzzle, normalize_instance
from puzzleproof.editor.locators import InstanceIndex, Locator
from puzzleproof.editor.merging import KeyHashes, hash_keys, hash_value, merge_instances
from puzzleproof.editor.toml_editing import append_instance, replace_instance
from puzzleproof.formats.toml_reader import iter_toml_entries
from puzzleproof.io.entries import Entry
from puzzleproof.io.files import read_text
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.registry import genre_named
from puzzleproof.runner.discovery import Discovery


@dataclass(frozen=True)
class Contents:
    """The puzzles that can be edited, by their index from 1, and the errors of the other entries.

    With `is_empty`, the document has no entry, and `drafts` holds an empty board.
    """

    drafts: dict[int, Draft]
    errors: list[InputError]
    is_empty: bool

    @cached_property
    def hashes(self) -> dict[int, KeyHashes]:
        """The key hashes of each instance in the document, by index."""
        drafts = {} if self.is_empty else self.drafts
        return {index: hash_keys(draft.instance) for index, draft in drafts.items()}

    @cached_property
    def _instance_index(self) -> InstanceIndex:
        return InstanceIndex(self.hashes)

    def create_locator(self, index: int) -> Locator | None:
        """Return the locator of the draft at `index`, or None if the document is empty."""
        return None if self.is_empty else self._instance_index.create_locator(index)

    def find_index(self, locator: Locator | None) -> int | None:
        """Return the index of the draft that `locator` identifies, or None if there is none."""
        if locator is None:
            return 1 if self.is_empty else None
        return self._instance_index.find_index(locator)


class Conflict(NamedTuple):
    """A failed merge. `disk` is the instance in the file, or None if it was not found."""

    disk: PuzzleInstance | None
    keys: list[str]

    @property
    def disk_hash(self) -> str:
        """The hash of the version on disk, so that a resolution applies to no later version."""
        return hash_value(hash_keys(self.disk) if self.disk else None)


class Resolution(NamedTuple):
    """The user's choice for the conflict with `disk_hash`. "both" appends the drawing."""

    choice: Literal["drawing", "disk", "both"]
    disk_hash: str


class SaveResult(NamedTuple):
    """The contents of the file after a save, and the index of the saved instance."""

    contents: Contents
    instance_index: int


@dataclass(frozen=True)
class Document:
    """The input of the editor. `target` is a path, a link or "".

    `genre` applies to a new puzzle, and to input that does not name its genre.
    """

    target: str = ""
    genre: str | None = None

    @property
    def path(self) -> Path | None:
        """The file to save to, or None. Only TOML can represent every key of a draft."""
        is_toml_file = self.target.lower().endswith(".toml") and "://" not in self.target
        return Path(os.path.realpath(self.target)) if is_toml_file else None

    @property
    def identity(self) -> str:
        """A hash that is stable across runs, by which stored drawings refer to this document."""
        if self.path or os.path.exists(self.target):
            name = os.path.realpath(self.target)
        else:
            name = self.target or self.genre or ""
        return sha256(os.fsencode(name)).hexdigest()[:16]

    def read_contents(self) -> Contents:
        """Return the current contents, or raise the first entry's error if none is editable."""
        contents = self._parse_contents(self._read_text())
        if not contents.drafts:
            raise contents.errors[0]
        return contents

    def save_drawing(
        self,
        drawing: PuzzleInstance,
        base: KeyHashes,
        locator: Locator | None,
        resolution: Resolution | None = None,
    ) -> SaveResult | Conflict:
        """Merge `drawing`, which derives from `base`, into the instance that `locator` identifies.

        A conflict leaves the file unchanged, unless `resolution` is for that conflict.
        """
        if not self.path:
            raise InputError("there is no TOML file to save to; download the puzzle instead")
        data = _read_bytes(
            self.path
        )  # Read first, so that `_replace_file` detects any later write.
        text = self._read_text()
        contents = self._parse_contents(text)
        index, instance = contents.find_index(locator), drawing
        if contents.is_empty and locator is None:
            index = None
        elif index is None:
            conflict = Conflict(None, [])
            if resolution != ("both", conflict.disk_hash):
                return conflict
        else:
            disk = contents.drafts[index].instance
            merge = merge_instances(base, drawing, disk)
            conflict = Conflict(disk, merge.conflicting_keys)
            if not conflict.keys or resolution == ("drawing", conflict.disk_hash):
                instance = merge.preferring_drawing
            elif resolution == ("disk", conflict.disk_hash):
                instance = merge.preferring_disk
            elif resolution == ("both", conflict.disk_hash):
                index = None
            else:
                return conflict
        new_text, result = self._update_text(text, contents, index, instance)
        # UTF-16 puts a zero byte between CR and LF. It is written back as UTF-8.
        newline = "\r\n" if b"\r\n" in data.replace(b"\0", b"") else "\n"
        bom = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
        _replace_file(self.path, bom + new_text.replace("\n", newline).encode(), data)
        return result

    def _read_text(self) -> str:
        return read_text(self.path) if self.path and self.path.exists() else ""

    def _read_entries(self, text: str) -> list[Entry]:
        """Return the entries of `text`, or those of `target` if it is not a TOML file."""
        if self.target and not self.path:
            return list(Discovery(genre=self.genre).iter_entries(self.target))
        if not text.strip():
            return []
        try:
            return list(iter_toml_entries(text, self.target, "", self.genre))
        except InputError as error:
            raise InputError(f"{SourceLocation(self.target, error.line)}: {error}") from None

    def _parse_contents(self, text: str) -> Contents:
        drafts, errors = {}, []
        for index, entry in enumerate(self._read_entries(text), 1):
            try:
                drafts[index] = Draft(normalize_instance(entry.parse()))
            except InputError as error:
                line = error.line if entry.source.line else None
                errors.append(InputError(f"{SourceLocation(entry.source.path, line)}: {error}"))
        if drafts or errors:
            return Contents(drafts, errors, is_empty=False)
        empty = Draft(PuzzleInstance(create_empty_puzzle(genre_named(self.genre or DEFAULT_KIND))))
        return Contents({1: empty}, [], is_empty=True)

    def _update_text(
        self, text: str, contents: Contents, index: int | None, instance: PuzzleInstance
    ) -> tuple[str, SaveResult]:
        """Put `instance` at `index`, or append it if that is None, and verify the new text."""
        if index is None:
            instance = _make_name_unique(instance, contents)
            text = append_instance(text, instance)
        else:
            text = replace_instance(text, index, contents.drafts[index].instance, instance)
        with suppress(InputError):
            updated = self._parse_contents(text)
            if index is None:
                index = len(updated.drafts) + len(updated.errors)
            if updated.hashes == contents.hashes | {index: hash_keys(instance)}:
                return text, SaveResult(updated, index)
        raise SelfCheckError("the file would not read back as this drawing, so nothing was saved")


def _make_name_unique(instance: PuzzleInstance, contents: Contents) -> PuzzleInstance:
    """Return `instance`, with a numeric suffix on its name if `contents` already has that name."""
    names = {draft.instance.name for draft in contents.drafts.values()} - {""}
    if instance.name not in names:
        return instance
    candidates = (f"{instance.name}-{number}" for number in count(2))
    return replace(instance, name=next(name for name in candidates if name not in names))


def _read_bytes(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _replace_file(path: Path, data: bytes, expected_data: bytes) -> None:
    """Atomically replace the content of `path` with `data`, and preserve its permissions.

    Raise `InputError` if its content is not `expected_data` immediately before the rename.
    """
    temporary_path = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"cannot write {path.name}: it is read-only")
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary_path.open("xb") as file:
            if path.exists():
                shutil.copymode(path, temporary_path)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if _read_bytes(path) != expected_data:
            raise InputError(f"{path.name} changed during the save; save again")
        temporary_path.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path.name}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()
