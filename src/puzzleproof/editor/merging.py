"""Three-way merge of a drawing with the version of its instance that is on disk."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.editor.drafts import normalize_instance
from puzzleproof.editor.edits import get_inner_walls
from puzzleproof.formats.instances import read_instance_with_metadata, serialize_instance
from puzzleproof.io.instance_record import METADATA_KEYS, InstanceRecord
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle

type KeyHashes = Mapping[str, str]
"""The hash of each key's value. A merge base is stored in this form, since it is only compared."""

_LABEL_KEYS = {"name", *METADATA_KEYS}
_ANSWER_KEYS = {"answer", "marks", "known"}
_NON_BOARD_KEYS = _LABEL_KEYS | _ANSWER_KEYS | {"expect"}


class Merge(NamedTuple):
    """The merged instance, with `conflicting_keys` taken from the drawing and from the disk."""

    conflicting_keys: list[str]
    preferring_drawing: PuzzleInstance
    preferring_disk: PuzzleInstance


def get_key_values(instance: PuzzleInstance) -> dict[str, Any]:
    """Return the TOML keys of `instance` in canonical form, including its metadata."""
    return serialize_instance(instance) | instance.metadata.as_dict()


def hash_value(value: object) -> str:
    """Return a hash of the TOML `value` that does not depend on the order of a table's keys."""
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def hash_keys(instance: PuzzleInstance) -> KeyHashes:
    """Return the merge base for a drawing that starts from `instance`."""
    return {key: hash_value(value) for key, value in get_key_values(instance).items()}


def select_board_keys(hashes: KeyHashes) -> KeyHashes:
    """Return the entries of `hashes` for the genre, parameter, size, walls, clues and variant."""
    return {key: value for key, value in hashes.items() if key not in _NON_BOARD_KEYS}


def merge_instances(base: KeyHashes, drawing: PuzzleInstance, disk: PuzzleInstance) -> Merge:
    """Combine the changes that `drawing` and `disk` have each made to `base`.

    A key conflicts if the two changed it to different values. If the board changed on disk, every
    edit in `drawing` conflicts, since it was made for another board, possibly of another puzzle.
    If the combination is invalid, such as an answer of the wrong size, all but the labels conflict.
    They also do if an answer was stored on disk for a board that `drawing` has replaced.
    """
    drawing_hashes, disk_hashes = hash_keys(drawing), hash_keys(disk)
    differing_keys = _diff_keys(drawing_hashes, disk_hashes)
    edited_keys = differing_keys & _diff_keys(base, drawing_hashes)
    disk_changes = _diff_keys(base, disk_hashes)
    conflicting_keys = edited_keys & disk_changes
    if edited_keys and disk_changes - _NON_BOARD_KEYS:
        conflicting_keys = edited_keys | (differing_keys - _NON_BOARD_KEYS)
    new_answer_keys = _ANSWER_KEYS & disk_changes & differing_keys & disk_hashes.keys()
    if edited_keys and new_answer_keys and _is_board_replaced(disk.puzzle, drawing.puzzle):
        conflicting_keys |= differing_keys - _LABEL_KEYS

    def build_merge(conflicts: set[str]) -> Merge:
        return Merge(
            sorted(conflicts),
            _copy_keys(edited_keys | conflicts, drawing, disk),
            _copy_keys(edited_keys - conflicts, drawing, disk),
        )

    try:
        return build_merge(conflicting_keys)
    except InputError:
        return build_merge(conflicting_keys | (differing_keys - _LABEL_KEYS))


def _is_board_replaced(old: Puzzle, new: Puzzle) -> bool:
    """Return whether `new` has another genre than `old`, or mostly other clues or walls.

    The shared elements are compared with the smaller set, so adding or erasing some is an edit.
    """
    element_sets: list[tuple[set[Any], set[Any]]] = [
        (set(old.clue_cells.items()), set(new.clue_cells.items())),
        (get_inner_walls(old), get_inner_walls(new)),
    ]
    return old.kind != new.kind or any(
        2 * len(before & after) <= min(len(before), len(after))
        for before, after in element_sets
        if before
    )


def _diff_keys(first: KeyHashes, second: KeyHashes) -> set[str]:
    return {key for key, _ in first.items() ^ second.items()}


def _copy_keys(keys: set[str], source: PuzzleInstance, target: PuzzleInstance) -> PuzzleInstance:
    """Return `target` with `keys` as in `source`, or raise `InputError` if that is invalid."""
    values = {key: value for key, value in get_key_values(target).items() if key not in keys}
    values |= {key: value for key, value in get_key_values(source).items() if key in keys}
    return parse_key_values(values)


def parse_key_values(values: dict[str, Any]) -> PuzzleInstance:
    """Return the instance that has the TOML keys `values`, or raise `InputError`."""
    return normalize_instance(read_instance_with_metadata(InstanceRecord(values)))
