"""What the client raises. No message holds the API key or a pre-signed URL."""

from collections.abc import Sequence
from typing import Any, Literal

from paraph import types

StopReason = Literal["failed", "declined", "expired", "cancelled", "archived"]


class ParaphError(Exception):
    """The base of this package's errors."""

    document_id: str | None = None
    """Set by the waits, and by `send_file` once the document exists."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Task queues pickle errors, and the default would call __init__ with only the message.
        return type(self).__new__, (type(self), *self.args), self.__dict__


class APIError(ParaphError):
    """The API refused a request. Branch on `code`, which is None if the answer came from a proxy in front of it."""

    def __init__(
        self,
        detail: str,
        *,
        status: int,
        code: str | None = None,
        errors: Sequence[types.InvalidValue] = (),
        request_id: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        self.detail = detail
        """For people. Its wording can change."""
        self.status = status
        self.code = code
        self.errors = list(errors)
        """Each wrong value of a `validation_error`."""
        self.request_id = request_id
        """Leads the operator to the request in the logs."""
        self.retry_after = retry_after
        """The pause that the answer asked for, in seconds."""

        facts = [f"{status} {code}" if code else str(status)]
        if retry_after:
            facts.append(f"retry after {retry_after:.0f} s")
        if request_id:
            facts.append(f"request {request_id}")
        faults = (f"{'.'.join(map(str, error.get('loc') or []))}: {error.get('msg')}" for error in errors)
        super().__init__("; ".join([f"{detail} ({', '.join(facts)})", *(f for f in faults if f not in detail)]))


class StorageError(ParaphError):
    """The storage behind an upload or download URL refused. `code` is the storage's, such as AccessDenied."""

    def __init__(self, *, status: int, code: str | None = None, retry_after: float | None = None) -> None:
        super().__init__(f"The file storage answered {status} {code or 'without a code'}.")
        self.status = status
        self.code = code
        self.retry_after = retry_after


class APIConnectionError(ParaphError):
    """No complete answer arrived. The request may have been carried out."""


class APITimeoutError(APIConnectionError):
    """The other side was silent for longer than the client's `timeout`."""


class WaitTimeoutError(ParaphError):
    """A wait ran out of time. The document goes on, and can be waited for again."""


class DocumentStoppedError(ParaphError):
    """A document will not be sealed. If `reason` is "expired", `signers.reopen` lets it go on."""

    def __init__(
        self, reason: StopReason, document: types.DocumentDetailOut, signer: types.SignerOut | None = None
    ) -> None:
        self.reason = reason
        self.document = document
        self.document_id = document["id"]
        self.signer = signer
        """The one who declined or ran out of time. The message does not name them, so that it can be logged."""
        self.code = document["failure_code"]
        """Why the document failed, such as pdf_unusable."""

        what = {
            "failed": f"failed: {document['failure_detail']} ({self.code})",
            "declined": "was declined by a signer.",
            "expired": "has a signer whose deadline has passed. Reopen the signer to go on.",
            "cancelled": "was cancelled.",
            "archived": "was archived without a seal.",
        }
        super().__init__(f"Document {self.document_id} {what[reason]}")


class IntegrityError(ParaphError):
    """A sealed file does not have the hash that the audit trail records."""


class WebhookVerificationError(ParaphError):
    """A delivery cannot be shown to come from Paraph. Do not act on it."""
