"""Prove a theorem about every size by induction, and check its text against the proved lemmas."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
lazy from puzzleproof.solvers.smt import lock_global_context

if TYPE_CHECKING:
    # A lazy import would load Z3 when `TheoremProof` is created.
    from puzzleproof.solvers.kernel import Conclusions, Theory

Z3_TRUST_NOTE = "this rests on Z3 and the induction kernel, and has no certificate"

type TheoryProver = Callable[[Deadline], tuple[Theory, Conclusions]]


class TheoremProof(NamedTuple):
    """Whether a theorem holds. A proof by induction also has its `theory` and its `statement`."""

    holds: bool
    method: str
    theory: Theory | None = None
    statement: str | None = None
    """The text of the theorem, assembled from the phrases that the kernel has proved."""


_proof_cache: dict[TheoryProver, TheoremProof] = {}


def prove_by_induction(
    prove_theory: TheoryProver, template: str, deadline: Deadline
) -> TheoremProof:
    """Run `prove_theory` once in this process, and check that a lemma concludes each phrase.

    `template` is the theorem's sentence, with a `{}` for each phrase.
    """
    with lock_global_context(deadline):
        if prove_theory not in _proof_cache:
            theory, conclusions = prove_theory(deadline)
            _check_conclusions(theory, conclusions)
            statement = template.format(*conclusions)
            _proof_cache[prove_theory] = TheoremProof(True, "induction", theory, statement)
        return _proof_cache[prove_theory]


def _check_conclusions(theory: Theory, conclusions: Conclusions) -> None:
    for phrase, statements in conclusions.items():
        if not statements or not all(theory.has_proved(*statement) for statement in statements):
            raise SelfCheckError(f"no lemma concludes '{phrase}'")
