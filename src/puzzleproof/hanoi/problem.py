"""The Tower of Hanoi as a `Problem`."""

from collections.abc import Hashable
from typing import Any, override

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.results import Result
from puzzleproof.hanoi.instance import HanoiInstance, make_default_instance
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.problem import Problem
lazy from puzzleproof.certificates.evidence import Certificate
lazy from puzzleproof.core.violations import Violation
lazy from puzzleproof.hanoi import experiment, serialization, submissions
lazy from puzzleproof.hanoi.checker import certificate as checker
lazy from puzzleproof.hanoi.render import result_svg, result_text
lazy from puzzleproof.hanoi.solving import certification, export, optimum, theorem
lazy from puzzleproof.sat.options import Encoding
lazy from puzzleproof.solvers.experiment import ExperimentDriver
lazy from puzzleproof.solvers.induction import TheoremProof
lazy from puzzleproof.solvers.settings import Settings


class HanoiProblem(Problem[HanoiInstance]):
    """Each method delegates to a module that is imported on first use."""

    has_certificates = True
    correct_answer_message = "the plan is legal and optimal"

    @override
    def make_default_instance(self, model: object) -> HanoiInstance | None:
        return make_default_instance(model)

    @override
    def get_allowed_keys(self, kind: str) -> tuple[str, ...]:
        return serialization.get_allowed_keys(kind)

    @override
    def read_instance(self, record: InstanceRecord, name: str) -> HanoiInstance:
        return serialization.read_instance(record, name)

    @override
    def serialize_instance(self, instance: HanoiInstance) -> dict[str, object]:
        return serialization.serialize_instance(instance)

    @override
    def prove_claim(
        self, instance: HanoiInstance, settings: Settings, deadline: Deadline
    ) -> Result:
        return optimum.prove_claim(instance, settings, deadline)

    @override
    def export_formula(
        self, instance: HanoiInstance, to: str, query: bool, encoding: Encoding, deadline: Deadline
    ) -> str:
        return export.export_formula(instance, to, query, encoding, deadline)

    @override
    def prove_theorem(
        self, name: str, settings: Settings, deadline: Deadline
    ) -> TheoremProof | None:
        return theorem.prove_theorem(deadline) if name == HanoiInstance.kind else None

    @override
    def get_experiment_driver(self) -> ExperimentDriver:
        return experiment.DRIVER

    @override
    def create_certificate(
        self, instance: HanoiInstance, settings: Settings, deadline: Deadline
    ) -> tuple[Certificate, str] | None:
        return certification.create_certificate(instance, settings, deadline)

    @override
    def check_certificate(self, instance: HanoiInstance, certificate: Certificate) -> Result:
        return checker.check_certificate(instance, certificate)

    @override
    def get_certificate_subject(self, instance: HanoiInstance) -> Hashable:
        return checker.get_subject(instance)

    @override
    def describe_claim(self, instance: HanoiInstance) -> str:
        return checker.describe_claim(instance)

    @override
    def read_submission(self, instance: HanoiInstance, answer: Any) -> Any:
        return submissions.read_submission(instance, answer)

    @override
    def find_violations(
        self, instance: HanoiInstance, answer: Any, timeout: float
    ) -> list[Violation]:
        return submissions.find_violations(instance, answer, timeout)

    @override
    def render_result_text(self, instance: HanoiInstance, result: Result, every_state: bool) -> str:
        return result_text.render_result_text(instance, result, every_state)

    @override
    def render_instance_svg(self, instance: HanoiInstance, with_answer: bool) -> str | None:
        return result_svg.render_instance_svg(instance, with_answer)

    @override
    def render_result_svg(self, instance: HanoiInstance, result: Result, title: str) -> str | None:
        return result_svg.render_result_svg(instance, result, title)

    @override
    def render_submission_svg(self, instance: HanoiInstance, answer: Any, title: str) -> str | None:
        return submissions.render_submission_svg(instance, answer, title)
