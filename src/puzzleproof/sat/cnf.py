"""Encode constraints as CNF, with one method for each constraint type."""

from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse, groupby
from typing import Any

from puzzleproof.constraints.system import ConstraintSystem
from puzzleproof.constraints.types import (
    Assignment,
    Clause,
    Clauses,
    Connected,
    Constraint,
    Count,
    Table,
)
from puzzleproof.sat.active_nodes import Model
from puzzleproof.sat.cardinality import (
    encode_native_cardinality,
    encode_with_clauses,
    encode_with_totalizer,
    is_large_count,
)
from puzzleproof.sat.cuts import CutGenerator, RootedCutGenerator, SeparatorCutGenerator
from puzzleproof.sat.formula import Formula
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.sat.tables import encode_table
lazy from puzzleproof.sat import acyclicity

type ConstraintEncoders = Mapping[type, Callable[[Formula, Any], object]]
"""Maps a constraint type to a function that adds one constraint of that type to a formula."""

NO_SELECTOR = 0
"""The value of `selector` for a constraint that always holds."""


class CnfEncoder[System: ConstraintSystem]:
    """Builds the `formula` of `constraint_model`.

    If connectivity is encoded by cuts, `formula` is a relaxation, and `find_cuts` supplies the
    missing clauses. `overrides` replaces the built-in encoding of some constraint types. A
    subclass adds lemmas by overriding the last three methods of this class.
    """

    def __init__(
        self,
        constraint_model: System,
        encoding: Encoding = DEFAULT_ENCODING,
        overrides: ConstraintEncoders | None = None,
    ) -> None:
        self.constraint_model = constraint_model
        self.encoding = encoding
        self.formula = Formula(constraint_model.variables.count)
        self._generators_with_selectors: list[tuple[CutGenerator, int]] = []
        self._native_counts: list[Count] = []
        self._overrides = overrides or {}
        self._encode_constraints(constraint_model.constraints, NO_SELECTOR)

    def add_guarded_constraints(self, *constraints: Constraint) -> int:
        """Add `constraints`, and return a new selector variable that enables them while true."""
        selector = self.formula.variable()
        with self.formula.guard_clauses(selector):
            self._encode_constraints(constraints, selector)
        return selector

    def find_cuts(self, model: Model) -> list[Clause]:
        """Return implied clauses that `model` falsifies. There are none if it is a solution."""
        cuts: list[Clause] = []
        for generator, selector in self._generators_with_selectors:
            if selector == NO_SELECTOR:
                cuts += generator.find_cuts(model)
            elif model[selector - 1] > 0:
                cuts += [(*cut, -selector) for cut in generator.find_cuts(model)]
        return cuts

    def strengthen_encoding(self) -> bool:
        """Replace large native counts with totalizers, about whose variables a solver can learn.

        Return True if native constraints were removed, so that the solver must restart.
        """
        large_counts = list(filter(is_large_count, self._native_counts))
        if not large_counts or self.encoding.cardinality != "auto":
            return False
        self.formula.at_most.clear()
        for count in large_counts:
            encode_with_totalizer(self.formula, count, self.constraint_model.variables)
        self._native_counts = list(filterfalse(is_large_count, self._native_counts))
        # This repeats the bounds that were encoded as clauses, which is harmless.
        encode_native_cardinality(self.formula, self._native_counts)
        return True

    def _encode_constraints(self, constraints: Iterable[Constraint], selector: int) -> None:
        method_by_type: dict[type, Callable[[Any, int], None]] = {
            Clauses: self._encode_clauses,
            Count: self._encode_counts,
            Table: self._encode_tables,
            Connected: self._encode_connectivity,
        }
        for constraint_type, group in groupby(constraints, type):
            if constraint_type in self._overrides:
                for constraint in group:
                    self._overrides[constraint_type](self.formula, constraint)
            else:
                method_by_type[constraint_type](group, selector)

    def _encode_clauses(self, constraints: Iterable[Clauses], _selector: int) -> None:
        for constraint in constraints:
            self.formula.clauses += constraint.clauses

    def _encode_tables(self, tables: Iterable[Table], _selector: int) -> None:
        for table in tables:
            self.formula.clauses += encode_table(table)

    def _encode_counts(self, counts: Iterable[Count], selector: int) -> None:
        remaining_counts = self._simplify_counts(list(counts), selector)
        # A selector cannot disable a native constraint.
        if self.encoding.has_native_cardinality and selector == NO_SELECTOR:
            encode_native_cardinality(self.formula, remaining_counts)
            self._native_counts += remaining_counts
        else:
            variables, method = self.constraint_model.variables, self.encoding.cardinality
            for count in remaining_counts:
                encode_with_clauses(self.formula, count, variables, method)

    def _encode_connectivity(self, constraints: Iterable[Connected], selector: int) -> None:
        method = self.encoding.connectivity
        for connected in constraints:
            generator = self._create_cut_generator(connected)
            self.formula.clauses += generator.get_initial_cuts()
            if method == "cuts":
                self._generators_with_selectors.append((generator, selector))
            elif method == "ranks":
                acyclicity.encode_with_ranks(self.formula, self._encode_parent_arcs(connected))
            else:
                arcs = self._encode_parent_arcs(connected)
                acyclicity.encode_with_elimination(self.formula, arcs)

    def _simplify_counts(self, counts: list[Count], selector: int) -> list[Count]:
        """Encode the `counts` for which a lemma does better, and return the others."""
        return counts

    def _create_cut_generator(self, connected: Connected) -> CutGenerator:
        """Return the most specific cut generator that applies to `connected`."""
        if RootedCutGenerator.is_applicable(connected, self.constraint_model):
            return RootedCutGenerator(connected, self.constraint_model)
        return SeparatorCutGenerator(connected, self.constraint_model)

    def _encode_parent_arcs(self, connected: Connected) -> acyclicity.ArcVariables:
        """Add and return arcs that can be acyclic exactly when `connected` holds."""
        return acyclicity.encode_parent_arcs(self.formula, connected)


def build_blocking_clause(constraint_model: ConstraintSystem, assignment: Assignment) -> Clause:
    """Return the clause that excludes the answer in `assignment`.

    It has only answer variables, so it applies whatever values the auxiliary variables take.
    """
    answer_variables = range(1, constraint_model.variables.sheet.variable_count + 1)
    return [-variable if variable in assignment else variable for variable in answer_variables]
