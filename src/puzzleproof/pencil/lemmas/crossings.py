"""In the plane, a path of white cells cannot cross a path of shaded cells.

Lemma: if both colours are connected, then no 2×2 block is a checkerboard, and the boundary has at
most one run of each colour. Otherwise four cells would alternate in colour around a face, and the
path between the two white ones would cross the path between the two shaded ones. The first part
also holds if each shaded region only has to reach the boundary.
"""

from itertools import pairwise

from puzzleproof.constraints.layout import VariableLayout, get_layout_size
from puzzleproof.constraints.types import Clause
from puzzleproof.core.caches import cache_by_size
from puzzleproof.pencil.constraint_model import ConstraintModel
from puzzleproof.pencil.rules.shading import (
    connect_shaded_to_boundary,
    iter_2x2_blocks,
    require_shaded_connectivity,
    require_white_connectivity,
)

REQUIRED_RULES = frozenset({require_white_connectivity, require_shaded_connectivity})
CHECKERBOARD_REQUIRED_RULES = frozenset({require_white_connectivity, connect_shaded_to_boundary})
_MAX_PERIMETER = 200


def build_lemma_clauses(constraint_model: ConstraintModel) -> list[Clause]:
    """Return the clauses of the lemma that the rules of `constraint_model` justify."""
    layout, rules = constraint_model.variables.sheet, constraint_model.complete_rules
    if rules >= REQUIRED_RULES:
        return _build_checkerboard_clauses(layout) + _build_boundary_clauses(layout)
    if rules >= CHECKERBOARD_REQUIRED_RULES:
        return _build_checkerboard_clauses(layout)
    return []


@cache_by_size(get_layout_size)
def _build_checkerboard_clauses(layout: VariableLayout) -> list[Clause]:
    return [
        (top_left, -top_right, -bottom_left, bottom_right)
        for literals in (layout.shaded, layout.white)
        for top_left, top_right, bottom_left, bottom_right in iter_2x2_blocks(
            literals, layout.width
        )
    ]


@cache_by_size(get_layout_size)
def _build_boundary_clauses(layout: VariableLayout) -> list[Clause]:
    """Return clauses that allow at most two colour changes around the boundary.

    Going clockwise from the first cell, once its colour resumes, the colour does not change again.
    """
    shaded, width, height = layout.shaded, layout.width, layout.height
    if min(width, height) == 1 or 2 * (width + height) > _MAX_PERIMETER:
        return []
    top, right = shaded[: width - 1], shaded[width - 1 :: width]
    bottom, left = shaded[-width:-1], shaded[width:-width:width]
    first, *clockwise = top + right + bottom[::-1] + left[::-1]
    return [
        (polarity * first, -polarity * changed, polarity * resumed, -polarity * later)
        for index, (changed, resumed) in enumerate(pairwise(clockwise))
        for later in clockwise[index + 2 :]
        for polarity in (1, -1)
    ]
