"""Write DIMACS and LRAT, the standard formats that external solvers and checkers read."""

from collections.abc import Iterable, Sequence

from puzzleproof.certificates.evidence import Refutation, join_integers
from puzzleproof.core.text import escape_unprintable


def write_dimacs(
    variable_count: int, clauses: Sequence[Sequence[int]], comments: Iterable[str]
) -> str:
    """Return the text of a DIMACS CNF file that starts with `comments`."""
    lines = [f"c {escape_unprintable(comment)}" for comment in comments]
    lines.append(f"p cnf {variable_count} {len(clauses)}")
    lines += [join_integers([*clause, 0]) for clause in clauses]
    return "\n".join(lines) + "\n"


def export_refutation(refutation: Refutation) -> tuple[str, str]:
    """Return a checked `refutation` as DIMACS and LRAT text, with consecutive clause IDs."""
    new_ids: dict[str, int] = {}
    premises, steps = [], []
    for new_id, line in enumerate(refutation.premises + refutation.steps, 1):
        old_id, *tokens = line.split()
        new_ids[old_id] = new_id
        end = tokens.index("0")
        clause = list(map(int, tokens[:end]))
        if new_id <= len(refutation.premises):
            premises.append(clause)
            continue
        # The checker reads no hint after a conflict, and no step after the empty clause.
        hints = [new_ids[hint] for hint in tokens[end:] if hint in new_ids]
        steps.append(join_integers([new_id, *clause, 0, *hints, 0]))
        if not clause:
            break
    variable_count = max((abs(literal) for clause in premises for literal in clause), default=0)
    return write_dimacs(variable_count, premises, ()), "\n".join(steps) + "\n"
