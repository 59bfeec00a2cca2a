"""A partial assignment with a trail, unit propagation and watched propagators."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from puzzleproof.constraints.types import Clause
from puzzleproof.constraints.variables import Variables
from puzzleproof.pencil.explain.deductions import ConstraintOrigin, Deduction, Premise

type Propagator = Callable[[PropagationState], Deduction | None]


class PropagationState:
    """A partial assignment of `variables`, with the reason for each true literal.

    Lists such as `is_true` are indexed by literal, so negative literals count from the end.
    `true_bitset` and `false_bitset` have bit `v - 1` for each true or false answer variable `v`.
    A set of propagators is a bitset, whose lowest bit runs first. `trail` holds the true literals
    in order of assignment, and those of the current trial begin at index `trial_start`.
    """

    def __init__(self, variables: Variables) -> None:
        self.layout, slot_count = variables.sheet, 2 * variables.count + 1
        self.is_true = [False] * slot_count
        self.reasons: list[Premise | Deduction | None] = [None] * slot_count
        self.trail: list[int] = []
        self.true_bitset = self.false_bitset = self.trial_start = self.pending_propagators = 0
        self._propagators: list[Propagator] = []
        self._watching_propagators = [0] * slot_count
        # For each literal, the clauses that contain its negation.
        self._watching_clauses: list[list[tuple[Clause, Premise]]] = [[] for _ in range(slot_count)]
        self._propagated_count = 0

    def add_clauses(self, origin: ConstraintOrigin, clauses: Iterable[Clause]) -> None:
        """Add `clauses` to unit propagation. The literal of a unit clause is assigned at once."""
        watching_clauses = self._watching_clauses
        for clause in map(tuple, clauses):
            premise = Premise(origin, clause)
            entry = clause, premise
            for literal in clause:
                watching_clauses[-literal].append(entry)
            if len(clause) == 1:
                self.assign(clause, premise)

    def add_propagator(
        self, propagator: Propagator, watched_literals: Iterable[int], is_pending: bool = True
    ) -> int:
        """Schedule `propagator` whenever one of `watched_literals` becomes true. Return its bit.

        With `is_pending`, it is also scheduled now.
        """
        bit, watching_propagators = 1 << len(self._propagators), self._watching_propagators
        self._propagators.append(propagator)
        for literal in watched_literals:
            watching_propagators[literal] |= bit
        if is_pending:
            self.pending_propagators |= bit
        return bit

    def is_unassigned(self, literal: int) -> bool:
        """Return whether neither `literal` nor its negation is true."""
        return not (self.is_true[literal] or self.is_true[-literal])

    def assign(self, literals: Iterable[int], reason: Premise | Deduction | None = None) -> None:
        """Make `literals` true because of `reason`. None of them may be false."""
        for literal in literals:
            if not self.is_true[literal]:
                self.is_true[literal], self.reasons[literal] = True, reason
                self.trail.append(literal)

    def propagate_once(self, propagators: int) -> Deduction | bool:
        """Run unit propagation, or if that assigns nothing, apply one deduction of `propagators`.

        Return the contradiction if there is one, and otherwise whether any literal was assigned.
        """
        trail_length = len(self.trail)
        if self._propagated_count < trail_length and (falsified := self._propagate_clauses()):
            return self.to_deduction(falsified)
        if len(self.trail) > trail_length:
            return True
        while pending := self.pending_propagators & propagators:
            lowest_bit = pending & -pending
            if deduction := self._propagators[lowest_bit.bit_length() - 1](self):
                self.assign(deduction.literals, deduction)
                return True if deduction.literals else deduction
            self.pending_propagators ^= lowest_bit
        return False

    def _propagate_clauses(self) -> Premise | None:
        """Run unit propagation to a fixpoint, or return the first falsified clause."""
        is_true, trail, reasons = self.is_true, self.trail, self.reasons
        variable_count = self.layout.variable_count
        while self._propagated_count < len(trail):
            literal = trail[self._propagated_count]
            self._propagated_count += 1
            self.pending_propagators |= self._watching_propagators[literal]
            if 0 < literal <= variable_count:
                self.true_bitset |= 1 << (literal - 1)
            elif 0 < -literal <= variable_count:
                self.false_bitset |= 1 << (-literal - 1)
            for clause, premise in self._watching_clauses[literal]:
                unit_literal = 0
                for clause_literal in clause:
                    if not is_true[-clause_literal]:
                        if unit_literal or is_true[clause_literal]:
                            break
                        unit_literal = clause_literal
                else:
                    if not unit_literal:
                        return premise
                    is_true[unit_literal], reasons[unit_literal] = True, premise
                    trail.append(unit_literal)
        return None

    @contextmanager
    def assume_temporarily(self, literal: int) -> Iterator[None]:
        """Start a trial that assumes `literal`, and undo all its assignments on exit."""
        saved_bitsets = self.true_bitset, self.false_bitset, self.pending_propagators
        saved_indices = self.trial_start, self._propagated_count
        self.trial_start = start = len(self.trail)
        self.assign([literal])
        try:
            yield
        finally:
            for assigned_literal in self.trail[start:]:
                self.is_true[assigned_literal] = False
            del self.trail[start:]
            self.true_bitset, self.false_bitset, self.pending_propagators = saved_bitsets
            self.trial_start, self._propagated_count = saved_indices

    @staticmethod
    def to_deduction(reason: Premise | Deduction, literal: int = 0) -> Deduction:
        """Return `reason` as a deduction of `literal`. Without one, a clause is a contradiction."""
        if isinstance(reason, Deduction):
            return reason
        origin, clause = reason
        facts = [-other for other in clause or () if other != literal]
        implied = [literal] if literal else []
        return Deduction(origin.technique, implied, facts, (reason,), origin.required_rules)
