"""Decide whether a premise of a refutation holds in every solution of a puzzle.

This code does not depend on how the encoder works. It derives each premise from the constraints
that the rules state, by one of the lemmas in the checkers that it calls.
"""

from collections.abc import Sequence
from functools import cached_property

from puzzleproof.certificates.auxiliary import AuxiliaryDefinitions
from puzzleproof.certificates.cardinality import CardinalityChecker
from puzzleproof.certificates.evidence import AuxiliaryVariable
from puzzleproof.certificates.lrat import Clause
from puzzleproof.constraints.types import Clauses
from puzzleproof.pencil.checker.planarity import PlanarityChecker
from puzzleproof.pencil.constraint_model import ConstraintModel
lazy from puzzleproof.certificates.connectivity import ConnectivityChecker


class PremiseChecker:
    """Accept only clauses that every solution other than `known_solution` satisfies.

    If such clauses are unsatisfiable, the puzzle has no solution other than `known_solution`. Pass
    None to show that it has no solution at all.
    """

    def __init__(
        self,
        constraint_model: ConstraintModel,
        auxiliary_variables: Sequence[AuxiliaryVariable],
        known_solution: str | None,
    ) -> None:
        self._constraints = constraint_model.constraints
        self._variable_count = constraint_model.variables.count
        self._layout = constraint_model.variables.sheet
        clause_sets = [item.clause_sets for item in self._constraints if isinstance(item, Clauses)]
        self.rule_clauses = frozenset[Clause]().union(*clause_sets)
        self._definitions = AuxiliaryDefinitions(
            auxiliary_variables, self._variable_count, self.rule_clauses
        )
        self._cardinality = CardinalityChecker(self._constraints, self.rule_clauses)
        self._planarity = PlanarityChecker(constraint_model, self._definitions)
        # It negates the value of every answer variable, so it excludes no other answer.
        self._blocking_clause: Clause | None = None
        if known_solution is not None:
            assignment = self._layout.parse_assignment(known_solution)
            self._blocking_clause = Clause([-literal for literal in assignment])

    @cached_property
    def _connectivity(self) -> ConnectivityChecker:
        # It is built on first use, because many proofs have no connectivity cut.
        return ConnectivityChecker(self._constraints)

    def is_justified(self, clause: Clause) -> bool:
        """Return whether `clause` is a rule's clause, is the blocking clause, or has a lemma."""
        if clause in self.rule_clauses or clause == self._blocking_clause:
            return True
        if clause and (max(clause) > self._variable_count or min(clause) < -self._variable_count):
            # The clause has a variable that only the certificate can define.
            if self._definitions.implies_clause(clause):
                return True
            return len(clause) == 1 and self._is_implied_bound(*clause)
        if self._layout.digits and self._cardinality.implies_clause_with_givens(clause):
            return True
        return (
            self._planarity.implies_clause(clause)
            or self._cardinality.implies_clause(clause)
            or self._connectivity.implies_clause(clause)
        )

    def _is_implied_bound(self, literal: int) -> bool:
        """Return whether `literal`, of an auxiliary variable "at least k of G", is always true.

        The variable is true if a count requires k or more of exactly the literals G. It is false if
        such a count, or the slack lemma, allows fewer than k of them.
        """
        if abs(literal) not in self._definitions:
            return False
        lower_bound, group = self._definitions[abs(literal)]
        counts = self._cardinality.find_counts(group)
        if literal > 0:
            return any(count.least >= lower_bound for count in counts)
        if any(count.most < lower_bound for count in counts):
            return True
        slack_bound = self._planarity.compute_slack_bound(group)
        return slack_bound is not None and slack_bound < lower_bound
