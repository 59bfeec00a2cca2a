"""Check stored certificates. Neither this module nor its dependencies import a solver."""

import os
from collections.abc import Generator, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from puzzleproof.certificates.evidence import Certificate, read_named_refutations
from puzzleproof.certificates.file_format import MAX_CERTIFICATE_BYTES, SUFFIX
from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline, check_timeout
from puzzleproof.core.errors import CertificateError, InputError, LimitError, UndecidedError
from puzzleproof.core.instances import Instance, SourceLocation
from puzzleproof.core.results import Result
from puzzleproof.formats.certificate import check_certificate, read_certificate
from puzzleproof.io.entries import Entry
from puzzleproof.io.files import read_text
from puzzleproof.registry import get_problem
from puzzleproof.runner.attempts import require_results, run_entry
from puzzleproof.runner.discovery import Discovery
lazy from puzzleproof.api.inputs import Inputs, PathLike
lazy from puzzleproof.certificates.dimacs import export_refutation
lazy from puzzleproof.io.outputs import write_output


def check(
    paths: PathLike | Iterable[PathLike],
    *,
    against: Inputs | None = None,
    exclude: Iterable[str] = (),
    unpack_to: PathLike | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    skipped: list[str] | None = None,
    genre: str | None = None,
) -> Generator[Result]:
    """Yield what each certificate in `paths` proves, within `timeout` seconds for each.

    With `against`, yield one result for each instance there, decided by its certificate. Valid
    certificates that match no instance are then appended to `skipped`. With `unpack_to`, each
    checked refutation is also written to that directory as DIMACS and LRAT.
    """
    check_timeout(timeout)
    discovery = Discovery(exclude, [] if skipped is None else skipped, genre)
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = (*Discovery().iter_files(os.fspath(path), (SUFFIX,)) for path in paths)
    if against is None:
        yield from require_results(
            _check_file(file, unpack_to, Deadline(timeout)) for file in files
        )
    else:
        yield from _check_against_instances(list(files), discovery, against, unpack_to, timeout)


def _check_file(file: str | Entry, unpack_to: PathLike | None, deadline: Deadline) -> Result:
    """Check the claim that a certificate states. `file` is its path, or an error entry."""
    if isinstance(file, Entry):
        return run_entry(file, _raise_missing_certificate, deadline)
    certificate: Certificate

    def load_instance() -> Instance:
        nonlocal certificate
        certificate = _load_certificate(file)
        return certificate.instance

    def check_instance(instance: Instance) -> Result:
        return _check_evidence(certificate, file, instance, unpack_to, deadline)

    entry = Entry(Path(file).stem, SourceLocation(file), load_instance)
    return run_entry(entry, check_instance, deadline)


def _check_against_instances(
    files: list[str | Entry],
    discovery: Discovery,
    against: Inputs,
    unpack_to: PathLike | None,
    timeout: float,
) -> Iterator[Result]:
    """Check each instance in `against` with its certificate, then report invalid unused `files`."""
    paths_by_subject = _index_certificates(files, timeout)
    used_paths = set()

    def check_instance(deadline: Deadline, instance: Instance) -> Result:
        path = paths_by_subject.get(_get_subject(instance))
        if path is None:
            _raise_missing_certificate(instance)
        used_paths.add(path)
        return _check_evidence(_load_certificate(path), path, instance, unpack_to, deadline)

    def check_entry(entry: Entry) -> Result:
        deadline = Deadline(timeout)
        return run_entry(entry, partial(check_instance, deadline), deadline)

    yield from require_results(map(check_entry, discovery.iter_entries(against)))
    for file in files:
        if isinstance(file, Entry) or file not in used_paths:
            result = _check_file(file, None, Deadline(timeout))
            if result.status in ("error", "undecided"):
                yield result
            else:
                discovery.skipped.append(str(file))


def _index_certificates(files: list[str | Entry], timeout: float) -> dict[Hashable, str]:
    """Map the subject of each readable certificate in `files` to its path."""
    paths_by_subject = {}
    for file in files:
        if isinstance(file, Entry):
            continue
        try:
            with Deadline(timeout).enforce_timeout():
                paths_by_subject[_get_subject(_load_certificate(file).instance)] = file
        except InputError, UndecidedError:
            continue  # The caller reports it, with the other files that match no instance.
    return paths_by_subject


def _load_certificate(path: str) -> Certificate:
    return read_certificate(read_text(path, MAX_CERTIFICATE_BYTES))


def _get_subject(instance: Instance) -> Hashable:
    return instance.kind, get_problem(instance.kind).get_certificate_subject(instance)


def _raise_missing_certificate(_: Instance) -> NoReturn:
    raise CertificateError("no certificate matches; it is missing, or older than the last edit")


def _check_evidence(
    certificate: Certificate,
    path: str,
    instance: Instance,
    unpack_to: PathLike | None,
    deadline: Deadline,
) -> Result:
    """Return what the evidence in `certificate`, read from `path`, proves about `instance`."""
    try:
        result = check_certificate(replace(certificate, instance=instance), deadline)
    except InputError as error:
        label = "the certificate" if instance.source.path == path else f"the certificate {path}"
        reason = "cannot be checked" if isinstance(error, LimitError) else "is invalid"
        raise CertificateError(f"{label} {reason}: {error}") from None
    if unpack_to is not None:
        _write_refutations(certificate, Path(unpack_to), Path(path).stem)
    claim = get_problem(instance.kind).describe_claim(instance)
    return replace(result, claim=claim, certificate=path)


def _write_refutations(certificate: Certificate, directory: Path, stem: str) -> None:
    """Write each nonempty refutation of `certificate` into `directory` as DIMACS and LRAT."""
    refutations = {stem: certificate.refutation}
    for name, refutation in read_named_refutations(certificate.sections).items():
        refutations[f"{stem}-{name}"] = refutation
    for file_stem, refutation in refutations.items():
        if refutation.steps:
            formula, proof = export_refutation(refutation)
            write_output(directory / f"{file_stem}.cnf", "formula", formula)
            write_output(directory / f"{file_stem}.lrat", "proof", proof)
