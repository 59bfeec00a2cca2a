"""A set of constraints with its variables, which is all that encoders need to know of a puzzle."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from puzzleproof.constraints.types import Constraint
from puzzleproof.constraints.variables import Variables


class ConstraintSystem(Protocol):
    """The constraints that every solution satisfies."""

    @property
    def variables(self) -> Variables:
        """The answer variables and the auxiliary variables that the constraints use."""

    @property
    def constraints(self) -> Sequence[Constraint]:
        """Every constraint, in a deterministic order."""

    @property
    def constraints_by_anchor(self) -> Mapping[int | None, Sequence[Constraint]]:
        """The constraints, grouped by their anchor cell `at`."""
