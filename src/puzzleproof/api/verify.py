"""Prove every claim in a batch."""

from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial

from puzzleproof.api.prove import ProofOutcome, prove_entry, store_certificate
from puzzleproof.core.deadline import DEFAULT_TIMEOUT
from puzzleproof.core.errors import UndecidedError
from puzzleproof.core.results import Result
from puzzleproof.io.entries import Entry
from puzzleproof.runner.attempts import make_worker_lost_result, require_results
from puzzleproof.runner.discovery import Discovery
from puzzleproof.runner.duplicates import DuplicateDetector
from puzzleproof.runner.jobs import Job
from puzzleproof.runner.selection import KindFilter
from puzzleproof.runner.workers import run_job
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.api.inputs import Inputs, PathLike


def verify(
    inputs: Inputs,
    *,
    engine: Engine = "cnf",
    timeout: float = DEFAULT_TIMEOUT,
    encoding: Encoding = DEFAULT_ENCODING,
    certify: PathLike | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    exclude: Iterable[str] = (),
    skipped: list[str] | None = None,
    genre: str | None = None,
    pages: bool = False,
    only: Iterable[str] = (),
    left_out: Counter[str] | None = None,
    no_duplicates: bool = False,
) -> Generator[Result]:
    """Yield one result for each instance in `inputs`, in order. Bad input also gives a result.

    `jobs=None` uses all cores if the batch would benefit. The paths that are skipped in a directory
    are appended to `skipped`. `genre` applies to any input that does not specify one. With `pages`,
    a directory's Markdown and HTML files are also read. Kinds that are not in `only` are counted in
    `left_out`. With `no_duplicates`, a puzzle that repeats an earlier one is refuted.
    """
    settings = Settings(engine, timeout, encoding)
    job = Job(partial(prove_entry, settings, certify is not None), _make_lost_outcome, timeout)
    discovery = Discovery(exclude, [] if skipped is None else skipped, genre, pages)
    entries = filter(KindFilter(only, left_out).is_selected, discovery.iter_entries(inputs))
    with (
        closing(run_job(job, entries, jobs, scheduler)) as outcomes,
        closing(DuplicateDetector()) as detector,
    ):
        yield from require_results(
            _flag_duplicate(
                store_certificate(outcome, certify), outcome.fingerprint, detector, no_duplicates
            )
            for outcome in outcomes
        )


def _flag_duplicate(
    result: Result, fingerprint: bytes | None, detector: DuplicateDetector, no_duplicates: bool
) -> Result:
    """Add a warning to `result` if `fingerprint` is not new. With `no_duplicates`, refute it."""
    first_label = detector.record_fingerprint(fingerprint, result.label) if fingerprint else None
    if first_label is None:
        return result
    note = f"duplicates {first_label or 'an earlier puzzle'}, up to rotation and mirroring"
    result = replace(result, notes=(*result.notes, note), warnings=(*result.warnings, note))
    if no_duplicates and result.status in ("proved", "undecided"):
        return replace(result, status="refuted", message=f"{result.message}, but is a duplicate")
    return result


def _make_lost_outcome(entry: Entry, error: UndecidedError) -> ProofOutcome:
    return ProofOutcome(make_worker_lost_result(entry, error))
