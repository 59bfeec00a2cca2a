"""Aqre: one shaded region, with no long line of either colour."""

from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import ROOM_NUMBERS
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.rules.rooms import (
    derive_room_clue,
    require_room_counts,
    require_wall_contrast,
)
from puzzleproof.pencil.rules.shading import (
    forbid_four_shaded_in_line,
    forbid_four_white_in_line,
    require_shaded_connectivity,
)

AQRE = Genre(
    "aqre",
    [
        require_room_counts,
        require_shaded_connectivity,
        forbid_four_shaded_in_line,
        forbid_four_white_in_line,
    ],
    ROOM_NUMBERS,
    has_rooms=True,
    flags={"b": require_wall_contrast},
    reading=Reading(derive_room_clue, share=0.55),
)
