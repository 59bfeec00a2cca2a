"""Checks on the shape of a certificate's evidence, which the checkers of all problems share."""

from collections.abc import Collection

from puzzleproof.certificates.evidence import Certificate, Refutation, Sections
from puzzleproof.core.errors import CertificateError
from puzzleproof.core.text import format_value

METHOD = "certificate"


def check_evidence_shape(certificate: Certificate, accepts_sections: bool = False) -> None:
    """Reject evidence that mixes sections with witnesses, or has parts that no checker reads."""
    if not certificate.sections:
        if len(certificate.witnesses) > 2:
            raise CertificateError(f"it has more than two witnesses: {len(certificate.witnesses)}")
    elif certificate.witnesses or certificate.refutation != Refutation():
        raise CertificateError("it has both sections and other evidence")
    elif not accepts_sections:
        kind = certificate.instance.kind
        raise CertificateError(f"a certificate of the kind {kind} has no sections")


def require_sections(sections: Sections, names: Collection[str]) -> None:
    """Require exactly the sections `names`, so that an unread section cannot appear checked."""
    if missing := set(names) - sections.keys():
        raise CertificateError(f"it lacks the section {format_value(min(missing))}")
    if unknown := sections.keys() - set(names):
        raise CertificateError(f"it has the unknown section {format_value(min(unknown))}")


def require_empty_refutation(refutation: Refutation) -> None:
    """Reject a `refutation` that will not be replayed, so that it cannot appear checked."""
    if refutation != Refutation():
        raise CertificateError("it holds a refutation, though its witnesses leave none to make")
