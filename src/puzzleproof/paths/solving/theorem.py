"""Prove the theorem about every grid, and instantiate it for one size of symbolic grid."""

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.results import Result, make_result
from puzzleproof.paths.grid import Point
from puzzleproof.paths.instance import PathsInstance
from puzzleproof.paths.solving import theory as paths_theory
from puzzleproof.paths.solving.theory import k, xs, ys
from puzzleproof.solvers.induction import Z3_TRUST_NOTE, TheoremProof, prove_by_induction
from puzzleproof.solvers.kernel import Conclusions, Theory
from puzzleproof.solvers.smt import Term, lock_global_context

_THEOREM_TEMPLATE = "on every grid, the recurrence equals {} and {} formulas"


def prove_theorem(deadline: Deadline) -> TheoremProof:
    """Return the proof of the theorem `paths`."""
    return prove_by_induction(_prove_lemmas, _THEOREM_TEMPLATE, deadline)


def _prove_lemmas(deadline: Deadline) -> tuple[Theory, Conclusions]:
    """Return the proved theory, and the statements that each phrase of the theorem stands for."""
    theory = paths_theory.build_theory(deadline)
    return theory, paths_theory.state_conclusions(theory)


def prove_symbolic_grid(instance: PathsInstance, deadline: Deadline) -> Result:
    """Prove in the kernel that the count is the sum over subsets, whichever cells are blocked."""
    grid = instance.grid
    with lock_global_context(deadline):
        theory = paths_theory.build_theory(deadline)
        is_sorted = theory.get_function("Sorted")(xs, ys, k)
        count = theory.get_function("N")(xs, ys, k, *grid.end)
        theory.prove(
            "at-this-size",
            [xs, ys, k],
            [is_sorted],
            count == _build_subset_sum(theory, grid.end),
            [theory.lemmas["inclusion-exclusion"](xs, ys, k, *grid.end)],
        )
        obligation_count = len(theory.obligations)
    message = (
        f"on the {grid.width}x{grid.height} grid, the recurrence equals the sum over subsets "
        "for every ascending list of blocked cells"
    )
    notes = [
        f"each of the 2^{grid.width * grid.height} ways to block the grid is one such list",
        f"{obligation_count} obligations; {Z3_TRUST_NOTE}",
    ]
    return make_result(instance, "proved", message, notes, method="induction")


def _build_subset_sum(theory: Theory, end: Point) -> Term:
    return theory.get_function("Sum")(xs, ys, k, theory.get_function("P")(k), *end)
