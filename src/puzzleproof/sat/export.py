"""Format a formula as a complete file that states its expected status."""

from collections.abc import Iterable

from puzzleproof.certificates.dimacs import write_dimacs
from puzzleproof.sat.formula import Formula


def format_dimacs_file(formula: Formula, is_sat: bool, comments: Iterable[str]) -> str:
    """Return `formula` in DIMACS, with a status comment followed by `comments`."""
    status_comment = f"status {'sat' if is_sat else 'unsat'}"
    return write_dimacs(formula.variables, formula.clauses, [status_comment, *comments])


def format_smtlib_file(logic: str, is_sat: bool, comment: str, *sections: str) -> str:
    """Return an SMT-LIB script that checks the commands in `sections` under `logic`."""
    status_command = f"(set-info :status {'sat' if is_sat else 'unsat'})"
    header = [f"; {comment}", f"(set-logic {logic})", status_command]
    return "\n".join([*header, *sections, "(check-sat)\n"])
