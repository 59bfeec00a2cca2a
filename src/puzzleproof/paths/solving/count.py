"""Prove a claim about a grid's paths. Every count is confirmed by at least two methods."""

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.core.results import Result
from puzzleproof.core.text import format_list
from puzzleproof.paths.checker.recount import select_recount
from puzzleproof.paths.claims import evaluate_claim
from puzzleproof.paths.counting import METHODS, get_method_name, select_method
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.paths.solving.array_recount import select_array_recount
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.paths.solving.cross_check import count_by_every_method
lazy from puzzleproof.paths.solving.theorem import prove_symbolic_grid

MAX_CROSS_CHECKED_CELLS = 400


def prove_claim(instance: PathsInstance, settings: Settings, deadline: Deadline) -> Result:
    """Prove the count of one grid, or the formula for every set of blocked cells.

    Raise `SelfCheckError` if two methods give different counts.
    """
    if instance.symbolic:
        return prove_symbolic_grid(instance, deadline)
    if instance.grid.width * instance.grid.height <= MAX_CROSS_CHECKED_CELLS:
        return _prove_by_cross_check(instance, deadline)
    return _prove_by_recount(instance, deadline)


def _prove_by_cross_check(instance: PathsInstance, deadline: Deadline) -> Result:
    counts = count_by_every_method(instance.grid, deadline)
    count, *other_counts = set(counts.values())
    if other_counts:
        raise SelfCheckError(f"the counts by {format_list(counts)} are not all the same")
    if instance.modulus:
        count %= instance.modulus
    return evaluate_claim(instance, count, ", ".join(counts))


def _prove_by_recount(instance: PathsInstance, deadline: Deadline) -> Result:
    grid, modulus = instance.grid, instance.modulus
    # Both selections may refuse the grid, so they come before any counting. A grid that cannot be
    # counted at all is reported as such, and not as one that cannot be recounted.
    method = select_method(grid, modulus)
    recount = select_array_recount(grid, modulus) or select_recount(grid, modulus)
    count, method_name = METHODS[method](grid, modulus, deadline), get_method_name(method, grid)
    if not recount.is_correct(count, deadline):
        raise SelfCheckError(f"the {recount.name} does not confirm the count by {method_name}")
    return evaluate_claim(instance, count, f"{method_name}, {recount.name}", recount.notes)
