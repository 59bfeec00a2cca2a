"""Prove one claim in this process. `verify` applies the same steps to each entry of a batch."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
lazy from hashlib import sha256

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, Deadline
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result
from puzzleproof.io.entries import Entry, make_instance_entry
from puzzleproof.io.files import make_file_stem
from puzzleproof.registry import to_instance
from puzzleproof.runner.attempts import prove_instance, run_entry
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.engines import Engine
from puzzleproof.solvers.settings import Settings
lazy from puzzleproof.api.inputs import Claim, PathLike
lazy from puzzleproof.certificates.file_format import SUFFIX, extract_claim_text
lazy from puzzleproof.io.outputs import write_output
lazy from puzzleproof.runner.certification import prove_with_certificate


class ProofOutcome(NamedTuple):
    """What a worker returns for one entry. The parent process writes the certificate."""

    result: Result
    certificate_text: str | None = None
    fingerprint: bytes | None = None


def prove(
    claim: Claim,
    *,
    engine: Engine = "cnf",
    timeout: float = DEFAULT_TIMEOUT,
    encoding: Encoding = DEFAULT_ENCODING,
    certify: PathLike | None = None,
) -> Result:
    """Prove or refute `claim` in this process. The result is truthy only if it is proved."""
    settings = Settings(engine, timeout, encoding)
    entry = make_instance_entry(to_instance(claim))
    return store_certificate(prove_entry(settings, certify is not None, entry), certify)


def prove_entry(settings: Settings, with_certificate: bool, entry: Entry) -> ProofOutcome:
    """Load `entry` and prove its claim. An exception becomes an error result."""
    deadline = Deadline(settings.timeout)
    certificate_text = None

    def prove_claim(instance: Instance) -> Result:
        nonlocal certificate_text
        if not with_certificate:
            return prove_instance(instance, settings, deadline)
        result, certificate_text = prove_with_certificate(instance, settings, deadline)
        return result

    result = run_entry(entry, prove_claim, deadline)
    fingerprint = result.instance.compute_fingerprint() if result.instance else None
    return ProofOutcome(result, certificate_text, fingerprint)


def store_certificate(outcome: ProofOutcome, directory: PathLike | None) -> Result:
    """Write any certificate of `outcome` into `directory`, and return the result with its path.

    The file name ends in a hash of the claim, so another claim's certificate is never replaced.
    """
    result, certificate_text, _ = outcome
    if directory is None or certificate_text is None:
        return result
    stem = make_file_stem(result.name or str(result.kind))
    claim_hash = sha256(extract_claim_text(certificate_text).encode()).hexdigest()[:16]
    path = Path(directory, f"{stem}-{claim_hash}{SUFFIX}")
    try:
        write_output(path, "certificate", certificate_text)
    except InputError as error:
        return replace(result, status="error", message=f"{error} ({result.message})")
    return replace(result, certificate=str(path))
