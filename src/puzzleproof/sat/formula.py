"""A CNF formula under construction."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat

from puzzleproof.constraints.types import Clause


class Formula:
    """Clauses over the variables 1 to `variables`.

    `at_most` holds `(literals, upper_bound)` pairs, for solvers with native cardinality.
    `auxiliary_definitions` holds `(variable, k, literals)` for each auxiliary variable that means
    "at least k of `literals` are true".

    >>> formula = Formula(2)
    >>> with formula.guard_clauses(formula.variable()):
    ...     formula.clauses.append([1, 2])
    >>> formula.clauses
    [(1, 2, -3)]
    """

    def __init__(self, variables: int = 0) -> None:
        self.variables = variables
        self.clauses: list[Clause] = []
        self.at_most: list[tuple[Clause, int]] = []
        self.auxiliary_definitions: list[tuple[int, int, tuple[int, ...]]] = []

    def allocate_variables(self, count: int) -> range:
        """Return `count` fresh variables."""
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)

    def variable(self) -> int:
        """Return one fresh variable."""
        return self.allocate_variables(1)[0]

    def define_at_least(self, threshold: int, literals: tuple[int, ...]) -> int:
        """Return a fresh variable that means "at least `threshold` of `literals` are true".

        This records only the definition. The caller adds the clauses that it needs.
        """
        variable = self.variable()
        self.auxiliary_definitions.append((variable, threshold, literals))
        return variable

    def define_counter_outputs(self, thresholds: range, literals: tuple[int, ...]) -> range:
        """Return one variable for each of `thresholds`, defined as in `define_at_least`."""
        outputs = self.allocate_variables(len(thresholds))
        self.auxiliary_definitions += zip(outputs, thresholds, repeat(literals))
        return outputs

    @contextmanager
    def guard_clauses(self, *selectors: int) -> Iterator[None]:
        """Make the clauses that the `with` block adds hold only while all `selectors` are true."""
        start_index = len(self.clauses)
        guard = [-selector for selector in selectors]
        yield
        if guard:
            self.clauses[start_index:] = [
                (*clause, *guard) for clause in self.clauses[start_index:]
            ]
