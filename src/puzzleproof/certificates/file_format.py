"""The certificate file: JSON that holds an instance and the evidence for it.

In version 1 the evidence is witnesses and a refutation. In version 2 it is named sections of text
lines, whose meaning the instance's problem gives.

Reading checks types only. The problem's checker decides whether a certificate proves anything.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from puzzleproof.certificates.evidence import (
    AuxiliaryVariable,
    Certificate,
    Refutation,
    Sections,
    join_integers,
)
from puzzleproof.core.errors import CertificateError
from puzzleproof.core.instances import Instance
from puzzleproof.core.text import format_value
from puzzleproof.io.files import MEGABYTE
from puzzleproof.io.json_keys import reject_duplicate_keys

FORMAT = "puzzleproof certificate"
SUFFIX = ".cert"
MAX_CERTIFICATE_BYTES = 256 * MEGABYTE

_EVIDENCE_KEYS_BY_VERSION = frozendict(
    {1: {"witnesses", "helpers", "premises", "steps"}, 2: {"sections"}}
)


def serialize_certificate(certificate: Certificate, instance_keys: dict[str, object]) -> str:
    """Return the text of the file, in the oldest version that can hold `certificate`."""
    sections = certificate.sections
    record = {
        "format": FORMAT,
        "version": 2 if sections else 1,
        "instance": instance_keys,
        **({"sections": sections} if sections else _serialize_version_1_evidence(certificate)),
    }
    return json.dumps(record, separators=(",\n", ": ")) + "\n"


def _serialize_version_1_evidence(certificate: Certificate) -> Sections:
    refutation = certificate.refutation
    # The outputs of one counter share a group, which is written once.
    bounds_by_group: dict[tuple[int, ...], list[str]] = {}
    for variable, lower_bound, group in refutation.auxiliary_variables:
        bounds_by_group.setdefault(group, []).append(f"{variable}>={lower_bound}")
    return {
        "witnesses": certificate.witnesses,
        "helpers": [
            f"{' '.join(bounds)} of {join_integers(group)}"
            for group, bounds in bounds_by_group.items()
        ],
        "premises": refutation.premises,
        "steps": refutation.steps,
    }


def parse_certificate(
    text: str, read_instance: Callable[[dict[str, Any]], Instance]
) -> Certificate:
    """Parse `text`, or raise `InputError` unless it has exactly the shape of a known version."""
    try:
        record = json.loads(text, object_pairs_hook=_build_object)
    except CertificateError:
        raise
    except ValueError, RecursionError:
        if FORMAT in text[:100]:
            raise CertificateError("it is damaged or cut off: not valid JSON") from None
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise CertificateError(
            "this is not a puzzleproof certificate; a puzzle file needs an --against of its own"
        )
    version = record.get("version")
    if type(version) is not int or version not in _EVIDENCE_KEYS_BY_VERSION:
        raise CertificateError(
            f"it has version {format_value(version)}, and this release reads versions up to "
            f"{max(_EVIDENCE_KEYS_BY_VERSION)}; a newer one needs a newer puzzleproof"
        )
    allowed_keys = {"format", "version", "instance", *_EVIDENCE_KEYS_BY_VERSION[version]}
    if unknown := record.keys() - allowed_keys:
        raise CertificateError(
            f"it is damaged: it has the unknown key {format_value(min(unknown))}"
        )
    if not isinstance(record.get("instance"), dict):
        raise CertificateError("it is damaged: it has no instance")
    instance = read_instance(record["instance"])
    if version == 2:
        sections = record.get("sections")
        if not isinstance(sections, dict) or not sections:
            raise CertificateError("it is damaged: it has no sections")
        return Certificate(
            instance, sections={name: _get_lines(sections, name) for name in sections}
        )
    auxiliary_variables = [*_parse_auxiliary_line(line) for line in _get_lines(record, "helpers")]
    refutation = Refutation(
        _get_lines(record, "premises"), _get_lines(record, "steps"), auxiliary_variables
    )
    return Certificate(instance, _get_lines(record, "witnesses"), refutation)


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Reject a duplicate key, with which a person could read one claim while another is checked."""
    return reject_duplicate_keys(
        pairs, lambda message: CertificateError(f"it is damaged: {message}")
    )


def _get_lines(record: dict[str, Any], key: str) -> list[str]:
    lines = record.get(key)
    if not isinstance(lines, list) or not set(map(type, lines)) <= {str}:
        raise CertificateError(f"it is damaged: {format_value(key)} must be a list of text lines")
    return lines


def _parse_auxiliary_line(line: str) -> list[AuxiliaryVariable]:
    """Parse a line such as `7>=1 8>=2 of 1 2 3`, which defines the variables 7 and 8."""
    try:
        bounds, members = line.split(" of ")
        group = tuple(map(int, members.split()))
        pairs = (bound.split(">=") for bound in bounds.split())
        return [AuxiliaryVariable(int(variable), int(bound), group) for variable, bound in pairs]
    except ValueError:
        raise CertificateError(
            f"it is damaged: {format_value(line)} in 'helpers' is not a variable definition"
        ) from None


def extract_claim_text(text: str) -> str:
    """Return the part of a serialized certificate that precedes the evidence."""
    return re.split('\n"(?:witnesses|sections)"', text, maxsplit=1)[0]
