"""A grid together with a claim about its paths."""

from dataclasses import dataclass
from typing import ClassVar

from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.core.text import format_integer, pluralize
from puzzleproof.paths.grid import Grid, check_modulus


@dataclass(frozen=True)
class PathsInstance(Instance):
    """A claim about `grid`, or with `symbolic` about every set of blocked cells at its size."""

    kind: ClassVar[str] = "paths"
    grid: Grid
    claim: int | None = None
    modulus: int | None = None
    symbolic: bool = False

    def __post_init__(self) -> None:
        check_modulus(self.modulus)
        if self.claim is not None and self.claim < 0:
            claim = format_integer(self.claim)
            raise InputError(f"a number of paths cannot be negative, and the claim is {claim}")
        if self.symbolic and (self.grid.blocked or self.modulus or self.claim is not None):
            raise InputError("a symbolic grid takes no blocked cells, modulus or claim")

    @property
    def claim_text(self) -> str:
        """The size of the grid and the claim about its count, as text."""
        size = f"{self.grid.width}x{self.grid.height}"
        if self.symbolic:
            return f"{size}: inclusion-exclusion is right for every set of blocked cells"
        count = "the count found" if self.claim is None else pluralize(self.claim, "path")
        modulo = f" modulo {format_integer(self.modulus)}" if self.modulus else ""
        return f"{size} with {len(self.grid.blocked):,} blocked: {count}{modulo}"


def make_default_instance(model: object) -> PathsInstance | None:
    """Return the default claim about `model` if it is a `Grid`, and otherwise None."""
    return PathsInstance(model) if isinstance(model, Grid) else None
