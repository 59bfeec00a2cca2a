"""Cave: one white region, with every shaded region connected to the boundary."""

from puzzleproof.pencil.model.clue_derivation import Reading
from puzzleproof.pencil.model.clues import NUMBERS
from puzzleproof.pencil.model.genre import Genre
from puzzleproof.pencil.rules.shading import (
    connect_shaded_to_boundary,
    forbid_shaded_clues,
    require_white_connectivity,
)
from puzzleproof.pencil.rules.sight import count_visible_cells, require_visible_counts

CAVE = Genre(
    "cave",
    [
        forbid_shaded_clues,
        require_visible_counts,
        require_white_connectivity,
        connect_shaded_to_boundary,
    ],
    NUMBERS,
    link_names=["cave", "bag"],
    other_names=["corral"],
    reading=Reading(count_visible_cells, share=0.45),
)
