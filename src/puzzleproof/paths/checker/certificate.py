"""Check a path certificate, whose only witness is the count, by counting the paths again."""

from collections.abc import Hashable

from puzzleproof.certificates.evidence import Refutation
from puzzleproof.certificates.validation import METHOD, require_empty_refutation
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import CertificateError
from puzzleproof.core.results import Result
from puzzleproof.core.text import format_integer, format_list, parse_whole_number
from puzzleproof.paths.checker.recount import select_recount
from puzzleproof.paths.claims import evaluate_claim
from puzzleproof.paths.instance import PathsInstance


def check_evidence(instance: PathsInstance, witnesses: list[str], refutation: Refutation) -> Result:
    """Return the result that the count in `witnesses` proves, or raise `InputError`.

    If `instance` has a modulus, the witness is the remainder. `refutation` must be empty.
    """
    _reject_symbolic(instance)
    require_empty_refutation(refutation)
    if len(witnesses) != 1:
        raise CertificateError(f"it must have one witness, the count, and it has {len(witnesses)}")
    count = parse_whole_number(witnesses[0], "its count")
    recount = select_recount(instance.grid, instance.modulus)
    if not recount.is_correct(count, Deadline()):
        noun = "remainder" if instance.modulus else "count"
        raise CertificateError(f"its {noun}, {format_integer(count)}, is wrong")
    return evaluate_claim(instance, count, METHOD, recount.notes)


def get_subject(instance: PathsInstance) -> Hashable:
    """Return the grid, and the modulus under which it was counted."""
    _reject_symbolic(instance)
    return instance.grid, instance.modulus


def describe_claim(instance: PathsInstance) -> str:
    """Return the text of the claim, with the first few blocked cells."""
    cells = format_list(f"({x},{y})" for x, y in sorted(instance.grid.blocked))
    return f"{instance.claim_text}; blocked: {cells}" if cells else instance.claim_text


def _reject_symbolic(instance: PathsInstance) -> None:
    if instance.symbolic:
        raise CertificateError(
            "a symbolic grid is a theorem, and has no certificate; leave it out with --exclude"
        )
