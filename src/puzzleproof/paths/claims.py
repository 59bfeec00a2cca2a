"""Compare a confirmed count with the claim. The provers and the checker share this module."""

from collections.abc import Iterable

from puzzleproof.core.errors import SelfCheckError
from puzzleproof.core.results import Result, Status, make_result
from puzzleproof.core.text import format_integer, pluralize
from puzzleproof.paths.grid import explain_zero_count, has_path
from puzzleproof.paths.instance import PathsInstance


def evaluate_claim(
    instance: PathsInstance, count: int, method: str, notes: Iterable[str] = ()
) -> Result:
    """Return the result for `instance`, given its `count`, or the remainder if it has a modulus."""
    grid, modulus = instance.grid, instance.modulus
    message = f"the grid has {pluralize(count, 'path')}"
    if modulus:
        remainder = format_integer(count)
        message = f"the count leaves a remainder of {remainder} modulo {format_integer(modulus)}"
    status: Status = "proved"
    if instance.claim is not None and instance.claim != count:
        status = "refuted"
        message += f", not {format_integer(instance.claim)}"
    if count == 0:
        is_end_reachable = has_path(grid)
        if is_end_reachable and not modulus:
            raise SelfCheckError("the count is 0, yet the end can be reached")
        message += "; paths do exist" if is_end_reachable else f"; {explain_zero_count(grid)}"
    return make_result(
        instance, status, message, notes, method=method, count=count, modulus=modulus
    )
