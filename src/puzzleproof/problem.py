"""The interface between a problem and the code that all problems share.

A problem is one package with one subclass of `Problem`, listed in `puzzleproof.registry`. The
subclass imports its implementation lazily, so that checking a certificate loads no solver.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import CertificateError, InputError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result
lazy from puzzleproof.certificates.evidence import Certificate
lazy from puzzleproof.core.violations import Violation
lazy from puzzleproof.io.instance_record import InstanceRecord
lazy from puzzleproof.sat.options import Encoding
lazy from puzzleproof.solvers.experiment import ExperimentDriver
lazy from puzzleproof.solvers.induction import TheoremProof
lazy from puzzleproof.solvers.settings import Settings


class Problem[T: Instance](Protocol):
    """The operations on instances of type `T`. Only the abstract ones are required."""

    # Instances and their keys in TOML, JSON records and certificates.

    def make_default_instance(self, model: object) -> T | None:
        """Return the default claim about a bare `model`, or None if it is another problem's."""
        return None

    @abstractmethod
    def get_allowed_keys(self, kind: str) -> tuple[str, ...]:
        """Return the keys besides `kind` and `name`. An unknown `kind` raises `InputError`."""

    @abstractmethod
    def read_instance(self, record: InstanceRecord, name: str) -> T:
        """Return the instance that `record` states."""

    @abstractmethod
    def serialize_instance(self, instance: T) -> dict[str, object]:
        """Return the keys that `read_instance` accepts. A key whose value is None is omitted."""

    # Proving and exporting.

    @abstractmethod
    def prove_claim(self, instance: T, settings: Settings, deadline: Deadline) -> Result:
        """Prove or refute the claim, or raise `InputError` or `UndecidedError`."""

    @abstractmethod
    def export_formula(
        self, instance: T, to: str, query: bool, encoding: Encoding, deadline: Deadline
    ) -> str:
        """Return a complete formula in the format `to`, which is `dimacs` or `smt2`."""

    query_formats: tuple[str, ...] = ("dimacs", "smt2")
    """The formats in which `export_formula` can write the formula that a proof refutes."""

    def prove_theorem(
        self, name: str, settings: Settings, deadline: Deadline
    ) -> TheoremProof | None:
        """Decide the theorem `name`, or return None if it is not about this problem."""
        return None

    def get_experiment_driver(self) -> ExperimentDriver | None:
        """Return what an experiment needs, or None if there are no encodings to compare."""
        return None

    # Certificates. The methods that check one must import no encoder or solver.

    has_certificates: bool = False

    def create_certificate(
        self, instance: T, settings: Settings, deadline: Deadline
    ) -> tuple[Certificate, str] | None:
        """Return a certificate and the name of its method, or None if the claim can have none."""
        return None

    def check_certificate(self, instance: T, certificate: Certificate) -> Result:
        """Return the result that the evidence proves about `instance`, or raise `InputError`."""
        raise _make_certificate_error()

    def get_certificate_subject(self, instance: T) -> Hashable:
        """Return what the evidence is about. Instances with equal subjects share a certificate."""
        raise _make_certificate_error()

    def describe_claim(self, instance: T) -> str:
        """Return the claim with its subject, for a reader who has only the certificate."""
        return instance.claim_text

    # Submitted answers.

    correct_answer_message: str | None = None
    """The message for an answer with no violation. None if the problem takes no answers."""

    def read_submission(self, instance: T, answer: Any) -> Any:
        """Parse `answer` for `find_violations`. A malformed one raises `InputError`."""
        raise InputError(f"an instance of the kind {instance.kind} takes no answer")

    def find_violations(self, instance: T, answer: Any, timeout: float) -> list[Violation]:
        """Return every violation of a rule by the parsed `answer`."""
        raise InputError(f"an instance of the kind {instance.kind} takes no answer")

    # Rendering.

    def render_result_text(self, instance: T, result: Result, every_state: bool) -> str:
        """Return an ASCII drawing of what was found. It may be empty."""
        return ""

    def render_instance_svg(self, instance: T, with_answer: bool) -> str | None:
        """Return a picture of `instance`, or None if only its result can be drawn."""
        raise InputError(f"a {instance.kind} instance has no picture of its own")

    def render_result_svg(self, instance: T, result: Result, title: str) -> str | None:
        """Return a picture of what was found, or None if there is nothing to draw."""
        return None

    def render_submission_svg(self, instance: T, answer: Any, title: str) -> str | None:
        """Return a picture of a wrong answer with its violations, or None."""
        return None

    def render_conflict(self, instance: T, title: str, deadline: Deadline) -> ConflictFigure | None:
        """Show why `instance` has no solution, or return None if the problem cannot."""
        return None

    # Conversion.

    def write_native_format(self, instance: T, to: str) -> str:
        """Return `instance` in a format that only this problem has, such as `url`."""
        raise InputError(f"only a pencil puzzle can be written as {to}")

    def get_record_keys(self, instance: T) -> dict[str, object]:
        """Return the keys of a JSON record, which may include descriptions for people."""
        return self.serialize_instance(instance)

    def describe_conversion_loss(self, instance: T, to: str) -> str | None:
        """Name the parts of `instance` that the format `to` cannot hold, or return None."""
        return None

    def add_solution(self, instance: T, prove: Callable[[Instance], Result]) -> T:
        """Return `instance` with its one solution stored in it, if it can store one."""
        return instance


class ConflictFigure(NamedTuple):
    """A picture with sentences that cannot all hold, and whether a stored answer needs drawing."""

    svg: str
    reasons: list[str]
    has_stored_answer: bool


def _make_certificate_error() -> CertificateError:
    return CertificateError("this kind of claim has no certificates; leave it out with --exclude")
