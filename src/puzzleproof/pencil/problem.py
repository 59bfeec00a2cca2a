"""Pencil puzzles as a `Problem`."""

from collections.abc import Callable, Hashable, Iterator
from types import ModuleType
from typing import Any, override

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result, make_result_exception
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.pencil.instance import PuzzleInstance
from puzzleproof.pencil.puzzle import Puzzle
from puzzleproof.problem import ConflictFigure, Problem
lazy from puzzleproof.certificates.evidence import Certificate
lazy from puzzleproof.certificates.validation import check_evidence_shape
lazy from puzzleproof.core.violations import Violation
lazy from puzzleproof.io.entries import Entry
lazy from puzzleproof.pencil import experiment, plugins, registry, serialization, submissions
lazy from puzzleproof.pencil.checker import certificate as checker
lazy from puzzleproof.pencil.formats import conversion, detection, link_records, links, pages
lazy from puzzleproof.pencil.render import conflicts, result_svg, result_text
lazy from puzzleproof.pencil.solving import certification, export, facts, uniqueness
lazy from puzzleproof.sat.options import Encoding
lazy from puzzleproof.solvers.experiment import ExperimentDriver
lazy from puzzleproof.solvers.induction import TheoremProof
lazy from puzzleproof.solvers.settings import Settings


class PencilProblem(Problem[PuzzleInstance]):
    """The adapter for pencil puzzles. Each method delegates to a lazily imported module."""

    has_certificates = True
    correct_answer_message = "the answer obeys every rule"

    @override
    def make_default_instance(self, model: object) -> PuzzleInstance | None:
        return PuzzleInstance(model) if isinstance(model, Puzzle) else None

    @override
    def get_allowed_keys(self, kind: str) -> tuple[str, ...]:
        return serialization.get_allowed_keys(kind)

    @override
    def read_instance(self, record: InstanceRecord, name: str) -> PuzzleInstance:
        return serialization.read_instance(record, name)

    @override
    def serialize_instance(self, instance: PuzzleInstance) -> dict[str, object]:
        return serialization.serialize_instance(instance)

    @override
    def prove_claim(
        self, instance: PuzzleInstance, settings: Settings, deadline: Deadline
    ) -> Result:
        return uniqueness.prove_claim(instance, settings, deadline)

    @override
    def export_formula(
        self, instance: PuzzleInstance, to: str, query: bool, encoding: Encoding, deadline: Deadline
    ) -> str:
        return export.export_formula(instance, to, query, encoding, deadline)

    @override
    def prove_theorem(
        self, name: str, settings: Settings, deadline: Deadline
    ) -> TheoremProof | None:
        return facts.prove_fact(name, settings.engine, deadline)

    @override
    def get_experiment_driver(self) -> ExperimentDriver:
        return experiment.DRIVER

    @override
    def create_certificate(
        self, instance: PuzzleInstance, settings: Settings, deadline: Deadline
    ) -> tuple[Certificate, str] | None:
        return certification.create_certificate(instance, settings, deadline)

    @override
    def check_certificate(self, instance: PuzzleInstance, certificate: Certificate) -> Result:
        check_evidence_shape(certificate)
        return checker.check_evidence(instance, certificate.witnesses, certificate.refutation)

    @override
    def get_certificate_subject(self, instance: PuzzleInstance) -> Hashable:
        return checker.get_subject(instance)

    @override
    def describe_claim(self, instance: PuzzleInstance) -> str:
        return checker.describe_claim(instance)

    @override
    def read_submission(self, instance: PuzzleInstance, answer: Any) -> Any:
        return submissions.read_submission(instance, answer)

    @override
    def find_violations(
        self, instance: PuzzleInstance, answer: Any, timeout: float
    ) -> list[Violation]:
        return submissions.find_violations(instance, answer, timeout)

    @override
    def render_result_text(
        self, instance: PuzzleInstance, result: Result, every_state: bool
    ) -> str:
        return result_text.render_result_text(instance, result, every_state)

    @override
    def render_instance_svg(self, instance: PuzzleInstance, with_answer: bool) -> str | None:
        return result_svg.render_instance_svg(instance, with_answer)

    @override
    def render_result_svg(self, instance: PuzzleInstance, result: Result, title: str) -> str | None:
        return result_svg.render_result_svg(instance, result, title)

    @override
    def render_submission_svg(
        self, instance: PuzzleInstance, answer: Any, title: str
    ) -> str | None:
        return submissions.render_submission_svg(instance, answer, title)

    @override
    def render_conflict(
        self, instance: PuzzleInstance, title: str, deadline: Deadline
    ) -> ConflictFigure:
        svg, reasons = conflicts.render_conflict(instance, title, deadline)
        return ConflictFigure(svg, reasons, has_stored_answer=bool(instance.answer))

    @override
    def write_native_format(self, instance: PuzzleInstance, to: str) -> str:
        return conversion.format_instance(instance, to)

    @override
    def get_record_keys(self, instance: PuzzleInstance) -> dict[str, object]:
        return conversion.build_record_fields(instance)

    @override
    def describe_conversion_loss(self, instance: PuzzleInstance, to: str) -> str | None:
        return conversion.describe_lost_data(instance, to)

    @override
    def add_solution(
        self, instance: PuzzleInstance, prove: Callable[[Instance], Result]
    ) -> PuzzleInstance:
        result = prove(conversion.make_uniqueness_claim(instance))
        if not result.proved:
            raise make_result_exception(result, "the solution cannot be filled in")
        return conversion.attach_solution(instance, result)

    # As the default problem, it also owns the inputs that name no problem, and the plugins.

    def import_solver(self) -> ModuleType:
        """Import and return the module that proves puzzles, ahead of its first use."""
        return uniqueness

    def resolve_genre(self, name: str) -> str:
        """Return the `kind` of the genre that has this name, title or link name."""
        return registry.genre_named(name).name

    def find_links(self, text: str) -> list[str]:
        """Return the links in one line of `text`."""
        return links.extract_links(text)[0]

    def read_link(self, link: str, genre: str | None) -> PuzzleInstance:
        """Return the puzzle in `link`. `genre` applies only if the link names none."""
        return links.read_link(link, genre)

    def read_link_record(self, keys: dict[str, Any], genre: str | None) -> PuzzleInstance:
        """Return the puzzle of a JSON record that holds a link."""
        return link_records.read_link_record(keys, genre)

    def iter_text_entries(
        self, text: str, path: str, stem: str, genre: str | None
    ) -> Iterator[Entry]:
        """Yield the puzzles of a text that is neither an instance file nor JSON records."""
        return detection.iter_puzzle_entries(text, path, stem, genre)

    def iter_collection_entries(self, text: str, path: str, genre: str | None) -> Iterator[Entry]:
        """Yield the puzzles of a JSON collection."""
        return detection.iter_collection_entries(text, path, genre)

    def iter_page_entries(
        self, text: str, path: str, stem: str, genre: str | None
    ) -> Iterator[Entry]:
        """Yield the puzzles that a Markdown or HTML page links to."""
        return pages.iter_page_entries(text, path, stem, genre)

    def get_plugin_genres(self) -> list[Any]:
        """Return the genres that plugins have registered in this process."""
        return registry.get_plugin_genres()

    def install_plugin_genres(self, load_genres: Callable[[], list[Any]]) -> None:
        """In a worker, replace the genres of an earlier job with those of the current job."""
        plugins.install_worker_genres(load_genres)

    def reduce_builtin_rule(self, value: object) -> tuple[Any, ...] | None:
        """Return how to pickle `value` by name if it is a built-in rule, and otherwise None."""
        return plugins.reduce_builtin_rule(value)
