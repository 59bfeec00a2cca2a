"""Build the JSON that the page displays without any solving: a draft, or a save conflict."""

from collections.abc import Sequence

import tomli_w

from puzzleproof.core.errors import InputError
from puzzleproof.editor.clue_input import can_place_by_tap, get_keypad_keys
from puzzleproof.editor.documents import Conflict
from puzzleproof.editor.drafts import Draft, Json
from puzzleproof.editor.edits import get_inner_walls
from puzzleproof.editor.merging import get_key_values
from puzzleproof.io.files import make_file_stem
from puzzleproof.io.svg import CELL_SIZE
from puzzleproof.pencil.authoring.clues import can_suggest_fixes
from puzzleproof.pencil.formats.link_writer import write_link
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.render.board_svg import render_board_svg
from puzzleproof.pencil.render.scene import Scene


def render_numbered_board(scene: Scene) -> str:
    """Return an SVG of `scene` with the row and column numbers that findings refer to."""
    return render_board_svg(scene, numbered=True)


def describe_conflict(conflict: Conflict, drawing: PuzzleInstance) -> Json:
    """Return the content of the conflict dialog: each version's SVG and conflicting keys."""
    return {
        "diskHash": conflict.disk_hash,
        "drawing": _describe_version(drawing, conflict.keys),
        "disk": _describe_version(conflict.disk, conflict.keys) if conflict.disk else None,
    }


def _describe_version(instance: PuzzleInstance, keys: Sequence[str]) -> Json:
    values = get_key_values(instance)
    lines = [
        tomli_w.dumps({key: values[key]}, multiline_strings=True)
        if key in values
        else f"# no {key}\n"
        for key in keys
    ]
    return {"svg": render_numbered_board(Scene(instance.puzzle)), "toml": "".join(lines)}


def build_view(draft: Draft) -> Json:
    """Return the data that the page needs to display and edit `draft`."""
    puzzle, genre, clues = draft.puzzle, draft.puzzle.genre, draft.puzzle.genre.clues
    try:
        link = {"url": write_link(puzzle)}
    except InputError as error:
        link = {"error": str(error)}
    can_fix = can_suggest_fixes(puzzle)
    parameter = {"name": genre.parameter, "value": puzzle.parameter} if genre.parameter else None
    clue_texts = {
        cell: clues.format_clue(clue) for cell, clue in puzzle.clue_cells.items() if clues
    }
    tools = {"rooms": genre.has_rooms, "walls": genre.has_rooms, "clues": clues, "lock": can_fix}
    return {
        "draft": draft.to_json(),
        "svg": render_numbered_board(Scene(puzzle)),
        "link": link,
        "fileStem": make_file_stem(draft.instance.name or genre.name),
        "genre": genre.name,
        "rules": [rule.sentence for rule in puzzle.rules],
        "width": puzzle.width,
        "height": puzzle.height,
        "cellSize": CELL_SIZE,
        "parameter": parameter,
        "walls": [f"{first} {second}" for first, second in get_inner_walls(puzzle)],
        "clues": clue_texts,
        "tools": [name for name, is_available in tools.items() if is_available],
        "keys": [key._asdict() for key in get_keypad_keys(clues)] if clues else [],
        "clueKind": clues.kind if clues else None,
        "canPlaceByTap": bool(clues and can_place_by_tap(clues)),
        "canFix": can_fix,
        "canSplitRooms": can_fix and genre.has_room_clues,
    }
