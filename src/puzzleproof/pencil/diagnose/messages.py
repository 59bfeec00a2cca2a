"""Describe clues and edits in English."""

import math

from puzzleproof.pencil.authoring.clues import get_nonblank_clues
from puzzleproof.pencil.model.clues import BLACK_CIRCLE, WHITE_CIRCLE, Clue
from puzzleproof.pencil.puzzle import Puzzle

_CIRCLE_NAMES: frozendict[Clue, str] = frozendict(
    {BLACK_CIRCLE: "black circle", WHITE_CIRCLE: "white circle"}
)


def _format_clue(puzzle: Puzzle, clue: Clue) -> str:
    if clue in _CIRCLE_NAMES:
        return _CIRCLE_NAMES[clue]
    return puzzle.genre.clues.format_clue(clue) if puzzle.genre.clues else ""


def describe_clue(puzzle: Puzzle, position: int) -> str:
    """Return a phrase for the clue at `position`, such as "the 2 room at r1c1"."""
    clue_text = _format_clue(puzzle, puzzle.clue_cells[position])
    suffix = " room" if puzzle.genre.has_room_clues else ""
    return f"the {clue_text}{suffix} at {puzzle.format_cells([position])}"


def describe_edits(draft: Puzzle, edited: Puzzle) -> tuple[str, ...]:
    """Return instructions that turn `draft` into `edited`, which has other clues or split rooms."""
    old_clues, new_clues = get_nonblank_clues(draft), get_nonblank_clues(edited)
    edits = []
    if draft.genre.has_rooms:
        edits += _describe_splits(draft, edited, old_clues)
    if draft.genre.rewriting:
        edits += _describe_moves(draft, old_clues, new_clues)
    for position in sorted(old_clues | new_clues):
        old_clue, new_clue = old_clues.get(position), new_clues.get(position)
        if old_clue != new_clue:
            edits.append(_describe_change(draft, position, old_clue, new_clue))
    return tuple(edits)


def _describe_splits(draft: Puzzle, edited: Puzzle, old_clues: dict[int, Clue]) -> list[str]:
    """Return an instruction for each split room, and remove its clue from `old_clues`."""
    edits = []
    for room in draft.rooms:
        first_cells = sorted({edited.rooms[edited.room_of[cell]][0] for cell in room})
        if len(first_cells) > 1:
            suffix = "" if old_clues.pop(room[0], None) is None else ", without its clue"
            old_name, new_names = draft.format_cells(room[:1]), draft.format_cells(first_cells)
            edits.append(f"split the room at {old_name} into rooms at {new_names}{suffix}")
    return edits


def _describe_moves(
    draft: Puzzle, old_clues: dict[int, Clue], new_clues: dict[int, Clue]
) -> list[str]:
    """Return an instruction for each moved clue, and remove it from `old_clues` and `new_clues`."""
    edits = []
    for source in sorted(old_clues.keys() - new_clues.keys()):
        distances = {
            position: math.dist(divmod(position, draft.width), divmod(source, draft.width))
            for position in sorted(new_clues.keys() - old_clues.keys())
            if new_clues[position] == old_clues[source]
        }
        destination = min(distances, key=distances.__getitem__, default=None)
        if destination is not None and destination not in draft.clue_cells:
            cell_name = draft.format_cells([destination])
            edits.append(f"move {describe_clue(draft, source)} to {cell_name}")
            del old_clues[source], new_clues[destination]
    return edits


def _describe_change(
    draft: Puzzle, position: int, old_clue: Clue | None, new_clue: Clue | None
) -> str:
    is_room_clue = draft.genre.has_room_clues
    if new_clue is None:
        prefix = "the clue of " if is_room_clue else ""
        return f"remove {prefix}{describe_clue(draft, position)}"
    article = "a " if new_clue in _CIRCLE_NAMES else ""
    clue_text = article + _format_clue(draft, new_clue)
    if old_clue is not None:
        return f"change {describe_clue(draft, position)} to {clue_text}"
    prefix = "the room at " if is_room_clue else ""
    return f"put {clue_text} in {prefix}{draft.format_cells([position])}"
