"""Reads from a document and its trail how it has ended."""

import hashlib

from paraph import types
from paraph._errors import DocumentStoppedError, IntegrityError


def raise_if_failed(document: types.DocumentDetailOut) -> None:
    # A draft whose file proves unusable before sending is requested stays a draft.
    if document["status"] == "failed" or (document["status"] == "draft" and document["failure_detail"]):
        raise DocumentStoppedError("failed", document)


def raise_if_stopped(document: types.DocumentDetailOut) -> None:
    raise_if_failed(document)
    if document["status"] == "cancelled":
        raise DocumentStoppedError("cancelled", document)
    for signer in document["signers"] or []:
        if signer["status"] == "declined":
            raise DocumentStoppedError("declined", document, signer)
        if signer["status"] == "expired":
            raise DocumentStoppedError("expired", document, signer)
    if document["status"] == "archived" and any(signer["status"] != "signed" for signer in document["signers"] or []):
        raise DocumentStoppedError("archived", document)


def sealed_hash(trail: list[types.AuditEntryOut]) -> str | None:
    """Returns None until the seal is stored."""
    return next((entry["details"]["sealed_sha256"] for entry in trail if entry["event"] == "document.completed"), None)


def check_hash(pdf: bytes, recorded: str) -> None:
    actual = hashlib.sha256(pdf).hexdigest()
    if actual != recorded:
        raise IntegrityError(
            f"The sealed file has the SHA-256 {actual}, but the audit trail records {recorded}. "
            "Download it again, and tell the operator if that does not help."
        )
