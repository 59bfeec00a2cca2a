"""Prove one instance with a certificate, and check that certificate immediately."""

from dataclasses import fields, replace

from puzzleproof.certificates.file_format import MAX_CERTIFICATE_BYTES
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import InputError, SelfCheckError, UndecidedError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result
from puzzleproof.formats.certificate import check_certificate, read_certificate, write_certificate
from puzzleproof.registry import get_problem
from puzzleproof.runner.attempts import prove_instance
from puzzleproof.sat.options import DEFAULT_ENCODING
from puzzleproof.solvers.settings import Settings


def prove_with_certificate(
    instance: Instance, settings: Settings, deadline: Deadline
) -> tuple[Result, str | None]:
    """Return the result for `instance`, and the text of its certificate if it can have one.

    The result is the checker's, computed from exactly the text that is returned.
    """
    certification = get_problem(instance.kind).create_certificate(instance, settings, deadline)
    if certification is None:
        result = prove_instance(instance, settings, deadline)
        message = f"no certificate was written: this kind of claim has none ({result.message})"
        return replace(result, status="error", message=message), None
    certificate, method = certification
    # The name is omitted so that a claim has the same certificate wherever its file is stored.
    text = write_certificate(replace(certificate, instance=replace(instance, name="")))
    if len(text) > MAX_CERTIFICATE_BYTES:
        raise UndecidedError(
            f"the proof is too large for a certificate: {len(text):,} bytes exceed the limit of "
            f"{MAX_CERTIFICATE_BYTES:,}"
        )
    result = _check_certificate_text(text, instance, deadline)
    if settings.engine != "cnf" or settings.encoding != DEFAULT_ENCODING:
        engine_result = prove_instance(instance, settings, deadline)
        if (engine_result.verdict, engine_result.moves) != (result.verdict, result.moves):
            raise SelfCheckError(
                f"the certificate and the engine disagree: {engine_result.message}"
            )
    return replace(result, method=f"{method}, certified"), text


def _check_certificate_text(text: str, instance: Instance, deadline: Deadline) -> Result:
    """Return what `text` proves. Raise `SelfCheckError` unless it is valid for `instance`."""
    try:
        certificate = read_certificate(text)
        # A certificate stores the claim, but not the name, source and other base-class fields.
        base_fields = {field.name: getattr(instance, field.name) for field in fields(Instance)}
        restored_instance = replace(certificate.instance, **base_fields)
        result = check_certificate(replace(certificate, instance=restored_instance), deadline)
    except InputError as error:
        raise SelfCheckError(f"the generated certificate fails its check: {error}") from None
    if result.instance != instance:
        raise SelfCheckError("the generated certificate is about another instance")
    return result
