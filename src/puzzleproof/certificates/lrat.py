"""Replay an LRAT refutation. The checkers of all problems share this code.

A refutation lists premises and then steps, each of which is a numbered clause. A step follows from
earlier clauses by unit propagation, so every assignment that satisfies the premises satisfies every
step. The last step is the empty clause, which no assignment satisfies. Hence the premises are
unsatisfiable.
"""

from collections.abc import Callable, Container

from puzzleproof.certificates.evidence import Refutation
from puzzleproof.core.errors import CertificateError

Clause = frozenset[int]


def replay_refutation(refutation: Refutation, is_justified: Callable[[Clause], bool]) -> None:
    """Raise `CertificateError` unless valid steps lead from justified premises to a conflict."""
    clauses: dict[str, Clause] = {}
    for line in refutation.premises:
        clause_id, clause, hints = _parse_line(line, clauses)
        if hints or not is_justified(clause):
            raise CertificateError(f"premise {clause_id} does not follow from the rules")
        clauses[clause_id] = clause
    for line in refutation.steps:
        clause_id, clause, hints = _parse_line(line, clauses)
        if hints[-1:] != ["0"] or not _has_propagation_conflict(clause, hints, clauses):
            raise CertificateError(f"step {clause_id} does not follow from its hints")
        if not clause:
            return
        clauses[clause_id] = clause
    raise CertificateError("the proof stops before the empty clause")


def _parse_line(line: str, used_ids: Container[str]) -> tuple[str, Clause, list[str]]:
    """Return the clause ID, the literals up to the first 0, and the tokens after that 0."""
    tokens = line.split()
    try:
        clause_id, end = tokens[0], tokens.index("0", 1)
        clause = frozenset(map(int, tokens[1:end]))
        is_valid_id = clause_id.isdecimal() and clause_id[0] != "0" and clause_id not in used_ids
        if is_valid_id and 0 not in clause:
            return clause_id, clause, tokens[end + 1 :]
    except ValueError, IndexError:
        pass
    raise CertificateError(f"the line {line[:30]!r} is malformed or repeats a clause ID")


def _has_propagation_conflict(clause: Clause, hints: list[str], clauses: dict[str, Clause]) -> bool:
    """Return whether the `hints` give a conflict when every literal of `clause` is false.

    Each hint is the ID of an earlier clause. If all but one of its literals are false, that literal
    must be true. If all are false, the assumption is contradicted, so `clause` holds.
    """
    false_literals = set(clause)
    try:
        for hint in hints:
            remaining_literals = clauses[hint] - false_literals
            if not remaining_literals:
                return True
            (unit_literal,) = remaining_literals
            false_literals.add(-unit_literal)
    except KeyError, ValueError:  # The ID is unknown, or more than one literal remains.
        pass
    return False
