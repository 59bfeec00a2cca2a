"""Kurodoko: shade cells so that each number sees exactly that many white cells."""

from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import Clues
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.rules.shading import (
    forbid_adjacent_shaded,
    forbid_shaded_clues,
    require_white_connectivity,
)
from puzzleproof.pencil.rules.sight import count_visible_cells, require_visible_counts

KURODOKO = Genre(
    "kurodoko",
    [
        forbid_shaded_clues,
        require_visible_counts,
        forbid_adjacent_shaded,
        require_white_connectivity,
    ],
    Clues("numbers", least=1, look="ring"),
    other_names=["kuromasu"],
    reading=Reading(count_visible_cells, share=0.25),
)
