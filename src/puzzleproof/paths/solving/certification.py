"""Create the certificate of a path count."""

from puzzleproof.certificates.evidence import Certificate
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.text import format_digits
from puzzleproof.paths.checker.recount import select_recount
from puzzleproof.paths.counting import METHODS, get_method_name, select_method
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.solvers.settings import Settings


def create_certificate(
    instance: PathsInstance, settings: Settings, deadline: Deadline
) -> tuple[Certificate, str] | None:
    """Return a certificate whose witness is the count, and the name of the counting method.

    Only checking the certificate confirms that count. A symbolic grid has no certificate.
    """
    if instance.symbolic:
        return None
    grid, modulus = instance.grid, instance.modulus
    select_recount(grid, modulus)  # If the count cannot be checked, raise before computing it.
    method = select_method(grid, modulus)
    count = METHODS[method](grid, modulus, deadline)
    return Certificate(instance, [format_digits(count)]), get_method_name(method, grid)
