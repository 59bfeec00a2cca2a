"""Grid path counts as a `Problem`."""

from collections.abc import Hashable
from typing import Any, override

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.results import Result
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.paths.instance import PathsInstance, make_default_instance
from puzzleproof.problem import Problem
lazy from puzzleproof.certificates.evidence import Certificate
lazy from puzzleproof.certificates.validation import check_evidence_shape
lazy from puzzleproof.core.violations import Violation
lazy from puzzleproof.paths import experiment, serialization, submissions
lazy from puzzleproof.paths.checker import certificate as checker
lazy from puzzleproof.paths.render import result_svg, result_text
lazy from puzzleproof.paths.solving import certification, count, export, theorem
lazy from puzzleproof.sat.options import Encoding
lazy from puzzleproof.solvers.experiment import ExperimentDriver
lazy from puzzleproof.solvers.induction import TheoremProof
lazy from puzzleproof.solvers.settings import Settings


class PathsProblem(Problem[PathsInstance]):
    """Each method delegates to a module that is imported on first use."""

    has_certificates = True
    correct_answer_message = "the count is right"
    query_formats = ("smt2",)

    @override
    def make_default_instance(self, model: object) -> PathsInstance | None:
        return make_default_instance(model)

    @override
    def get_allowed_keys(self, kind: str) -> tuple[str, ...]:
        return serialization.get_allowed_keys(kind)

    @override
    def read_instance(self, record: InstanceRecord, name: str) -> PathsInstance:
        return serialization.read_instance(record, name)

    @override
    def serialize_instance(self, instance: PathsInstance) -> dict[str, object]:
        return serialization.serialize_instance(instance)

    @override
    def prove_claim(
        self, instance: PathsInstance, settings: Settings, deadline: Deadline
    ) -> Result:
        return count.prove_claim(instance, settings, deadline)

    @override
    def export_formula(
        self, instance: PathsInstance, to: str, query: bool, encoding: Encoding, deadline: Deadline
    ) -> str:
        return export.export_formula(instance, to, query, encoding, deadline)

    @override
    def prove_theorem(
        self, name: str, settings: Settings, deadline: Deadline
    ) -> TheoremProof | None:
        return theorem.prove_theorem(deadline) if name == PathsInstance.kind else None

    @override
    def get_experiment_driver(self) -> ExperimentDriver:
        return experiment.DRIVER

    @override
    def create_certificate(
        self, instance: PathsInstance, settings: Settings, deadline: Deadline
    ) -> tuple[Certificate, str] | None:
        return certification.create_certificate(instance, settings, deadline)

    @override
    def check_certificate(self, instance: PathsInstance, certificate: Certificate) -> Result:
        check_evidence_shape(certificate)
        return checker.check_evidence(instance, certificate.witnesses, certificate.refutation)

    @override
    def get_certificate_subject(self, instance: PathsInstance) -> Hashable:
        return checker.get_subject(instance)

    @override
    def describe_claim(self, instance: PathsInstance) -> str:
        return checker.describe_claim(instance)

    @override
    def read_submission(self, instance: PathsInstance, answer: Any) -> Any:
        return submissions.read_submission(instance, answer)

    @override
    def find_violations(
        self, instance: PathsInstance, answer: Any, timeout: float
    ) -> list[Violation]:
        return submissions.find_violations(instance, answer, timeout)

    @override
    def render_result_text(self, instance: PathsInstance, result: Result, every_state: bool) -> str:
        return result_text.render_result_text(instance, result, every_state)

    @override
    def render_instance_svg(self, instance: PathsInstance, with_answer: bool) -> str | None:
        return result_svg.render_instance_svg(instance, with_answer)

    @override
    def render_result_svg(self, instance: PathsInstance, result: Result, title: str) -> str | None:
        return result_svg.render_result_svg(instance, result, title)

    @override
    def render_submission_svg(self, instance: PathsInstance, answer: Any, title: str) -> str | None:
        return submissions.render_submission_svg(instance, answer, title)
