"""The theorems that an instance can name."""

from dataclasses import dataclass
from typing import ClassVar

from puzzleproof.core.instances import Instance, check_choice

THEOREMS = {
    "hanoi": "for every n, the recursive plan is legal, takes 2^n - 1 moves, and none is shorter",
    "paths": "on every grid, the recurrence equals the binomial and inclusion-exclusion formulas",
    "single-cell": "a 1x1 room is shaded with clue 1 and white with clue 0",
    "three-in-a-row": "under count and adjacency, a 1x3 room with clue 2 has its ends shaded",
    "five-in-nine": "under count and adjacency, a 3x3 room with clue 5 is the corners and centre",
    "two-in-six": "under count alone, a 3x2 room with clue 2 has 15 arrangements",
    "half-full": "under adjacency, a rectangle of n cells with sides up to 7 holds "
    "at most ceil(n/2) shaded cells, and can hold that many",
    "independent-rules": "no rule follows from the other three",
}


@dataclass(frozen=True)
class TheoremInstance(Instance):
    """The claim that one of `THEOREMS` holds."""

    kind: ClassVar[str] = "theorem"
    theorem: str

    def __post_init__(self) -> None:
        check_choice("theorem", self.theorem, tuple(THEOREMS))

    @property
    def claim_text(self) -> str:
        """The statement of the theorem, as text."""
        return THEOREMS[self.theorem]
