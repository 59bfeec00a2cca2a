"""The edits that the page can apply to a draft.

An edit is a JSON object: `do` is a key of `_EDIT_FUNCTIONS`, and the other keys are that function's
arguments. Browsers store pending edits, so those keys and parameter names must stay the same.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from puzzleproof.core.errors import InputError
from puzzleproof.core.text import format_list, pluralize
from puzzleproof.editor.clue_input import iter_clue_candidates
from puzzleproof.editor.drafts import (
    Draft,
    check_cells,
    create_empty_puzzle,
    normalize_instance,
    parse_draft,
)
from puzzleproof.formats.detection import iter_detected_entries
from puzzleproof.pencil.authoring.clues import (
    get_clue_cells,
    get_clue_position,
    replace_clues,
)
from puzzleproof.pencil.authoring.symmetry import get_cell_images, get_shape_images
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.model.board import find_rooms, make_boundary_walls
from puzzleproof.pencil.model.clues import BLANK_CLUE, Clue
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.pencil.registry import genre_named

type Wall = tuple[int, int]
"""The two neighbouring cells on either side of a wall, in ascending order."""


def apply_edit(draft: Draft, edit: Mapping[str, Any]) -> Draft:
    """Return `draft` after `edit`, or raise `InputError` if the genre does not allow it."""
    arguments = dict(edit)
    return _EDIT_FUNCTIONS[arguments.pop("do")](draft, **arguments)


def describe_data_loss(before: Draft, edit: Mapping[str, Any], after: Draft) -> str | None:
    """Return a notice of the data that `edit` removed as a side effect, or None."""
    old, new = before.instance, after.instance
    lost_items = []
    lost_clue_count = len(old.puzzle.clue_cells) - len(new.puzzle.clue_cells)
    if edit["do"] in ("wall", "room", "resize", "genre") and lost_clue_count > 0:
        lost_items.append(pluralize(lost_clue_count, "clue"))
    if old.answer and not new.answer:
        lost_items.append("the stored answer")
    if old.marked_literals and not new.marked_literals:
        lost_items.append("the stored marks")
    if old.puzzle.given and not new.puzzle.given:
        lost_items.append("the given marks")
    if old.expect not in ("unique", new.expect):
        lost_items.append(f'expect = "{old.expect}"')
    rule_names = {rule.name for rule in new.puzzle.rules}
    lost_rules = {
        "add_rules": [name for name in old.puzzle.added if name not in rule_names],
        "drop_rules": [name for name in old.puzzle.dropped if name not in new.puzzle.dropped],
    }
    lost_items += [f"{key} = {json.dumps(names)}" for key, names in lost_rules.items() if names]
    if not lost_items:
        return None
    return f"This dropped {format_list(lost_items, len(lost_items))}. Undo takes it back."


def get_inner_walls(puzzle: Puzzle) -> set[Wall]:
    """Return the walls of `puzzle` that are not on its boundary."""
    width, cells = puzzle.width, range(puzzle.size)
    vertical = {
        (cell, cell + 1) for cell in cells if puzzle.wall_right[cell] and (cell + 1) % width
    }
    return vertical | {(cell, cell + width) for cell in cells[:-width] if puzzle.wall_below[cell]}


def _rebuild_puzzle(puzzle: Puzzle, walls: Iterable[Wall], clues: Mapping[int, Clue]) -> Puzzle:
    """Return `puzzle` with exactly these `walls` and `clues`. A room keeps only its first clue."""
    width = puzzle.width
    right, below = map(bytearray, make_boundary_walls(width, puzzle.height))
    for first, second in walls:
        (below if second - first == width else right)[first] = 1
    wall_flags = bytes(right), bytes(below)
    if puzzle.genre.has_room_clues:
        rooms, room_of = find_rooms(width, *wall_flags)
        clues = {rooms[room_of[cell]][0]: clues[cell] for cell in sorted(clues, reverse=True)}
    rebuilt = Puzzle.from_walls(width, *wall_flags, clues, puzzle.kind, puzzle.parameter)
    return rebuilt.variant(puzzle.added, puzzle.dropped, puzzle.given)


def _replace_walls(draft: Draft, walls: Iterable[Wall]) -> Draft:
    """Return `draft` with exactly these `walls`. A room's clue goes to the room of its anchor."""
    old = draft.puzzle
    old_anchors = {get_clue_position(old, anchor): anchor for anchor in draft.clue_anchors}
    clues = {old_anchors.get(position, position): clue for position, clue in old.clue_cells.items()}
    puzzle = _rebuild_puzzle(old, walls, clues)
    retained = {get_clue_position(puzzle, anchor): anchor for anchor in sorted(clues, reverse=True)}
    anchors = frozenset(anchor for position, anchor in retained.items() if anchor != position)
    return replace(draft.with_puzzle(puzzle), clue_anchors=anchors)


def _apply_symmetry(draft: Draft, walls: Iterable[Wall]) -> set[Wall]:
    """Return `walls` and their images under the symmetry of `draft`."""
    size = draft.puzzle.width, draft.puzzle.height
    return {
        (first, second)
        for wall in walls
        for first, second in get_shape_images(draft.symmetry, *size, wall)
    }


def _set_wall(draft: Draft, between: Wall, present: bool | None = None) -> Draft:
    """Add or remove the wall `between` two cells, or toggle it if `present` is None."""
    puzzle = draft.puzzle
    check_cells(puzzle, between)
    first, second = sorted(between)
    if second not in puzzle.get_neighbours(first):
        raise InputError(f"a wall needs neighbouring cells, not the indices {first} and {second}")
    walls, images = get_inner_walls(puzzle), _apply_symmetry(draft, [(first, second)])
    if present is None:
        present = (first, second) not in walls
    return _replace_walls(draft, walls | images if present else walls - images)


def _draw_room(draft: Draft, corners: tuple[int, int]) -> Draft:
    """Enclose the rectangle with the opposite `corners` in walls, and remove those inside it."""
    puzzle = draft.puzzle
    check_cells(puzzle, corners)
    top, bottom = sorted(cell // puzzle.width for cell in corners)
    left, right = sorted(cell % puzzle.width for cell in corners)
    coordinates = product(range(top, bottom + 1), range(left, right + 1))
    cells = {row * puzzle.width + column for row, column in coordinates}
    edges = {(cell, neighbour) for cell in cells for neighbour in puzzle.get_neighbours(cell)}
    inner_edges = {(cell, neighbour) for cell, neighbour in edges if neighbour in cells}
    remaining_walls = get_inner_walls(puzzle) - _apply_symmetry(draft, inner_edges)
    return _replace_walls(draft, remaining_walls | _apply_symmetry(draft, edges - inner_edges))


def _type_key(draft: Draft, cell: int, key: str, goes_on: bool = False) -> Draft:
    """Apply `key` to the clue of `cell`. With `goes_on`, it continues the previous key's clue."""
    puzzle, clues = draft.puzzle, draft.puzzle.genre.clues
    check_cells(puzzle, [cell])
    if not clues:
        raise InputError(f"{puzzle.genre.title} has no clues")
    position = get_clue_position(puzzle, cell)
    candidates = iter_clue_candidates(clues, puzzle.clue_cells.get(position), key, goes_on)
    try:
        return _set_clue(draft, position, next(candidates))
    except InputError:
        for clue in candidates:  # The genre may reject 12 and accept 2.
            return _set_clue(draft, position, clue)
        raise


def _set_clue(draft: Draft, position: int, clue: Clue | None) -> Draft:
    """Set the clue at `position`, or erase it and its symmetric images if `clue` is None.

    Each empty image of `position` gets a blank clue, or `clue` if the genre has no blank one.
    """
    puzzle, clues = draft.puzzle, draft.puzzle.genre.clues
    blank = (BLANK_CLUE,) if isinstance(clue, tuple) else BLANK_CLUE
    placeholder = blank if clues and clues.is_valid_clue(blank) else clue
    changes = {
        image: None if clue is None else puzzle.clue_cells.get(image, placeholder)
        for image in get_cell_images(draft.clue_symmetry, puzzle.width, puzzle.height, position)
    }
    anchors = draft.clue_anchors.difference(get_clue_cells(puzzle, position))
    puzzle = replace_clues(puzzle, changes | {position: clue})
    return replace(draft.with_puzzle(puzzle), clue_anchors=anchors)


def _toggle_lock(draft: Draft, cell: int) -> Draft:
    check_cells(draft.puzzle, [cell])
    cells = get_clue_cells(draft.puzzle, cell)
    if draft.locks.isdisjoint(cells):
        return replace(draft, locks=draft.locks | {cells[0]})
    return replace(draft, locks=draft.locks.difference(cells))


def _replace_instance(draft: Draft, instance: PuzzleInstance) -> Draft:
    """Return a draft of `instance` with the name and metadata of `draft`.

    It also keeps the symmetry and, unless `instance` sets its own, `expect`, if they are valid.
    """
    old = draft.instance
    metadata = old.metadata if old.metadata.as_dict() else instance.metadata
    instance = replace(instance, name=old.name, metadata=metadata)
    if instance.expect == "unique":
        with suppress(InputError):
            instance = replace(instance, expect=old.expect)
    new_draft = Draft(instance, can_split_rooms=draft.can_split_rooms)
    with suppress(InputError):
        return replace(new_draft, symmetry=draft.symmetry)
    return new_draft


def _resize_board(draft: Draft, width: int, height: int) -> Draft:
    """Add or remove rows at the bottom and columns at the right."""
    old = draft.puzzle
    if (width, height) == (old.width, old.height):
        return draft
    empty = replace(create_empty_puzzle(old.genre, (width, height)), parameter=old.parameter)
    overlap = product(range(min(height, old.height)), range(min(width, old.width)))
    new_indices = {row * old.width + column: row * width + column for row, column in overlap}
    walls = [
        (new_indices[first], new_indices[second])
        for first, second in get_inner_walls(old)
        if second in new_indices
    ]
    if walls:  # The old boundary becomes a wall, so that rooms keep their shapes.
        retained_cells = set(new_indices.values())
        walls += [
            (cell, neighbour)
            for cell in retained_cells
            for neighbour in empty.get_neighbours(cell)
            if neighbour not in retained_cells
        ]
    clues = {
        new_indices[cell]: clue for cell, clue in old.clue_cells.items() if cell in new_indices
    }
    puzzle = _rebuild_puzzle(empty.variant(old.added, old.dropped), walls, clues)
    return replace(
        _replace_instance(draft, PuzzleInstance(puzzle)),
        locks=frozenset(new_indices[cell] for cell in draft.locks & new_indices.keys()),
        clue_anchors=frozenset(
            new_indices[cell] for cell in draft.clue_anchors & new_indices.keys()
        ),
    )


def _change_genre(draft: Draft, name: str) -> Draft:
    """Change to the genre `name`, and keep the size, walls, clues and rule changes it allows."""
    old, genre = draft.puzzle, genre_named(name)
    try:
        puzzle = create_empty_puzzle(genre, (old.width, old.height))
    except InputError:
        puzzle = _copy_rule_changes(old, create_empty_puzzle(genre))
        return _replace_instance(draft, PuzzleInstance(puzzle))
    walls = get_inner_walls(old) if genre.has_rooms else set()
    with suppress(InputError):
        puzzle = _rebuild_puzzle(puzzle, walls, {})
        if genre.clues == old.genre.clues:
            puzzle = _rebuild_puzzle(puzzle, walls, old.clue_cells)
    return _replace_instance(draft, PuzzleInstance(_copy_rule_changes(old, puzzle)))


def _copy_rule_changes(source: Puzzle, target: Puzzle) -> Puzzle:
    """Return `target` with each added or dropped rule of `source` that its genre allows."""
    for name in source.added:
        with suppress(InputError):
            target = target.variant(add=[name])
    for name in source.dropped:
        with suppress(InputError):
            target = target.variant(drop=[name])
    return target


def _clear_board(draft: Draft) -> Draft:
    puzzle = _rebuild_puzzle(replace(draft.puzzle, given=None), walls=(), clues={})
    return _replace_instance(draft, PuzzleInstance(puzzle))


def _paste_text(draft: Draft, text: str) -> Draft:
    """Load the puzzle in `text`, which is a link or a file's content and is never a path."""
    entry, *other_entries = islice(iter_detected_entries(text), 2)
    if other_entries:
        raise InputError("the pasted text contains several puzzles; paste one")
    try:
        instance = entry.parse()
    except InputError as error:
        try:  # Text that does not name its genre is parsed as the current genre.
            instance = next(iter_detected_entries(text, genre=draft.puzzle.kind)).parse()
        except InputError:
            raise error from None
    return _replace_instance(draft, normalize_instance(instance))


def _reset_claim(draft: Draft) -> Draft:
    instance = replace(draft.instance, expect="unique", answer=None, marks=None, known=())
    return replace(draft, instance=instance)


_EDIT_FUNCTIONS = frozendict[str, Callable[..., Draft]](
    wall=_set_wall,
    room=_draw_room,
    type=_type_key,
    lock=_toggle_lock,
    resize=_resize_board,
    genre=_change_genre,
    clear=_clear_board,
    paste=_paste_text,
    forget=_reset_claim,
    become=lambda _, other: parse_draft(other),
    parameter=lambda draft, value: draft.with_puzzle(replace(draft.puzzle, parameter=value)),
    symmetry=lambda draft, name: replace(draft, symmetry=name or None),
    splits=lambda draft, allowed: replace(draft, can_split_rooms=bool(allowed)),
)
