"""Convert the outline of a refutation to LRAT by finding each lemma's hints. It is not trusted."""

from collections import defaultdict
from collections.abc import Iterable

from puzzleproof.certificates.evidence import Refutation, join_integers
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.hanoi.encodings.potential import OutlineClause


def build_outline_refutation(outline: Iterable[OutlineClause], deadline: Deadline) -> Refutation:
    """Return a refutation with only those clauses of `outline` that its last clause depends on.

    Each lemma must follow from earlier clauses by unit propagation, and the last must be empty.
    """
    database, hints_by_lemma = _ClauseDatabase(), {}
    for clause, is_lemma in outline:
        if is_lemma:
            deadline.check_expiry()
            hints_by_lemma[len(database.clauses)] = database.find_hints(clause)
        database.add_clause(clause)
    needed_numbers, premises, steps = {len(database.clauses) - 1}, [], []
    for number in reversed(range(len(database.clauses))):
        if number not in needed_numbers:
            continue
        line = [number, *database.clauses[number], 0]
        if number in hints_by_lemma:
            needed_numbers.update(hints_by_lemma[number])
            steps.append(join_integers([*line, *hints_by_lemma[number], 0]))
        else:
            premises.append(join_integers(line))
    return Refutation(premises[::-1], steps[::-1])


class _ClauseDatabase:
    def __init__(self) -> None:
        self.clauses: list[list[int]] = [[]]  # Clauses are numbered from 1.
        self._occurrences: dict[int, list[int]] = defaultdict(list)
        # For each literal that a unit clause falsifies, the number of that clause.
        self._units: dict[int, int] = {}

    def add_clause(self, clause: list[int]) -> None:
        for literal in clause:
            self._occurrences[literal].append(len(self.clauses))
        if len(clause) == 1:
            self._units[-clause[0]] = len(self.clauses)
        self.clauses.append(clause)

    def find_hints(self, lemma: list[int]) -> list[int]:
        """Return, in order, the clauses that propagate the negation of `lemma` to a conflict."""
        # For each false literal, the clause that falsified it, or 0 for a literal of `lemma`.
        reasons = dict.fromkeys(lemma, 0)
        queue = list(lemma or reversed(self._units))
        for false_literal in queue:
            for number in reversed(self._occurrences[false_literal]):
                remaining = [
                    literal
                    for literal in self.clauses[number]
                    if literal not in reasons and literal not in self._units
                ]
                if not remaining:
                    return self._trace_conflict(number, reasons)
                if len(remaining) == 1 and -remaining[0] not in reasons:
                    reasons[-remaining[0]] = number
                    queue.append(-remaining[0])
        raise SelfCheckError(f"the lemma {lemma} of the generated proof does not follow")

    def _trace_conflict(self, conflict: int, reasons: dict[int, int]) -> list[int]:
        """Return the clauses that `conflict` depends on, in the order of their propagation."""
        needed_literals, hints = set(self.clauses[conflict]), [conflict]
        for literal, reason in reversed(reasons.items()):
            if reason and literal in needed_literals:
                hints.append(reason)
                needed_literals.update(other for other in self.clauses[reason] if other != -literal)
        unit_hints = [self._units[literal] for literal in sorted(needed_literals - reasons.keys())]
        return unit_hints + hints[::-1]
