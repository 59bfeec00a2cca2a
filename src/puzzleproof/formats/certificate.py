"""Read, write and check a certificate of any problem."""

from typing import Any

from puzzleproof.certificates.evidence import Certificate
from puzzleproof.certificates.file_format import parse_certificate, serialize_certificate
from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import CertificateError
from puzzleproof.core.instances import Instance
from puzzleproof.core.results import Result
from puzzleproof.formats.instances import read_instance_record, serialize_instance
from puzzleproof.io.instance_record import InstanceRecord
from puzzleproof.registry import get_problem


def write_certificate(certificate: Certificate) -> str:
    """Return the text of the certificate's file."""
    return serialize_certificate(certificate, serialize_instance(certificate.instance))


def read_certificate(text: str) -> Certificate:
    """Parse a certificate's file, or raise `InputError`. This checks only its shape."""
    return parse_certificate(text, _read_certified_instance)


def _read_certified_instance(keys: dict[str, Any]) -> Instance:
    instance = read_instance_record(InstanceRecord(keys))
    if not get_problem(instance.kind).has_certificates:
        raise CertificateError(f"the kind {instance.kind} has no certificates")
    return instance


def check_certificate(certificate: Certificate, deadline: Deadline | None = None) -> Result:
    """Return the result that `certificate` proves, or raise `InputError` if it proves none."""
    if deadline:
        deadline.check_expiry()
    instance = certificate.instance
    return get_problem(instance.kind).check_certificate(instance, certificate)
