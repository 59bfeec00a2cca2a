"""Theorems as a `Problem`. The problem that a theorem is about supplies its proof."""

from collections.abc import Callable, Iterable
from typing import Any, override

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError
from puzzleproof.core.results import Result, make_result
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.problem import Problem
from puzzleproof.theorems.instance import TheoremInstance
lazy from puzzleproof.sat.options import Encoding
lazy from puzzleproof.solvers.induction import Z3_TRUST_NOTE, TheoremProof
lazy from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.solvers.smt import lock_global_context


class TheoremProblem(Problem[TheoremInstance]):
    """Asks each problem that `iter_problems` yields for the proof of a theorem."""

    query_formats = ("smt2",)

    def __init__(self, iter_problems: Callable[[], Iterable[Problem[Any]]]) -> None:
        self._iter_problems = iter_problems

    @override
    def get_allowed_keys(self, kind: str) -> tuple[str, ...]:
        return ("theorem",)

    @override
    def read_instance(self, record: InstanceRecord, name: str) -> TheoremInstance:
        return TheoremInstance(record.get_keyword("theorem", ""), name=name)

    @override
    def serialize_instance(self, instance: TheoremInstance) -> dict[str, object]:
        return {"theorem": instance.theorem}

    @override
    def prove_claim(
        self, instance: TheoremInstance, settings: Settings, deadline: Deadline
    ) -> Result:
        proof = self._find_proof(instance, settings, deadline)
        if not proof.holds:
            message = f"it is false that {instance.claim_text}"
            return make_result(instance, "refuted", message, method=proof.method)
        notes = []
        if proof.theory:
            notes.append(f"{len(proof.theory.obligations)} obligations; {Z3_TRUST_NOTE}")
        return make_result(instance, "proved", instance.claim_text, notes, method=proof.method)

    @override
    def export_formula(
        self,
        instance: TheoremInstance,
        to: str,
        query: bool,
        encoding: Encoding,
        deadline: Deadline,
    ) -> str:
        """Return one unsatisfiable SMT-LIB script for each obligation of a proof by induction."""
        theory = self._find_proof(instance, Settings(), deadline).theory if to == "smt2" else None
        if theory is None:
            raise InputError("of the theorems, only 'hanoi' and 'paths' export, and only as smt2")
        with lock_global_context(deadline):
            return "(reset)\n".join(obligation.to_smtlib() for obligation in theory.obligations)

    def _find_proof(
        self, instance: TheoremInstance, settings: Settings, deadline: Deadline
    ) -> TheoremProof:
        name = instance.theorem
        for problem in self._iter_problems():
            if proof := problem.prove_theorem(name, settings, deadline):
                if proof.theory and proof.statement != instance.claim_text:
                    raise SelfCheckError(
                        f"the theorem '{name}' does not say what its lemmas conclude"
                    )
                return proof
        raise SelfCheckError(f"no problem proves the theorem '{name}'")
