# Generated from _async/documents.py by `make openapi`. Do not edit.
"""The calls on documents that take several requests."""

import contextlib
import dataclasses
import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, Unpack, cast

from paraph import _outcome, types
from paraph._errors import APIError, ParaphError, WaitTimeoutError
from paraph._files import File, Upload, read_files
from paraph._retry import least_pause
from paraph._sync.operations import DocumentOperations

WAIT_SECONDS = 600
FIRST_POLL_INTERVAL = 0.15
MAX_POLL_INTERVAL = 2

T = TypeVar("T")
Target = types.CreateAndSendOut | types.DocumentUploadOut


class Documents(DocumentOperations):
    """Documents, from the upload to the sealed file."""

    def send_file(
        self,
        file: File | Sequence[File],
        /,
        *,
        filename: str | None = None,
        idempotency_key: str | None = None,
        timeout: float | None = WAIT_SECONDS,
        **params: Unpack[types.SendFileParams],
    ) -> types.DocumentDetailOut:
        """Makes a document from a PDF or DOCX, uploads it, and returns it once it is sent.

        A file that cannot be used raises `DocumentStoppedError`. A key that may not read documents cannot wait,
        and gets the draft, which is sent as soon as it is ready.

        Args:
            file: A path, bytes, a binary file object or `(filename, content)`. A list of them is joined in order.
            filename: Replaces the name of the first file.
            idempotency_key: Your own, such as an order number. For 24 hours, the same call then finishes or returns
                the same document, even after your program has restarted.
            timeout: How many seconds to wait for the scan and the conversion, or None for no limit.
        """
        uploads = read_files(file, filename)
        first, *more = (upload.description for upload in uploads)
        body: dict[str, Any] = {**params, **first, **({"more_files": more} if more else {})}
        created = self.create_and_send(idempotency_key=idempotency_key, **body)
        with _concerning(created["document_id"]):
            # On a repeat, these two change nothing that the first call got as far as doing.
            self._upload(created, uploads)
            self.complete(created["document_id"])
        try:
            return self.wait_until_sent(created["document_id"], timeout=timeout)
        except APIError as error:
            if error.code != "insufficient_scope":
                raise
            return created["document"]

    def upload(self, target: Target, file: File | Sequence[File], /) -> None:
        """Uploads the files of a draft, given the answer of `create` or `create_and_send`. Call `complete` next."""
        self._upload(target, read_files(file))

    def download(self, document_id: str, /) -> bytes:
        """Returns the PDF that signers see. Until it exists, the error is `not_ready`."""
        link = self.download_link(document_id)
        return self._transport.storage("GET", link["url"])

    def wait_until_sent(self, document_id: str, /, *, timeout: float | None = WAIT_SECONDS) -> types.DocumentDetailOut:
        """Returns a document once it has been sent, whatever has become of it since.

        Raises `DocumentStoppedError` if it failed, and `WaitTimeoutError` after `timeout` seconds.
        """

        def look(documents: DocumentOperations) -> types.DocumentDetailOut | None:
            document = documents.retrieve(document_id)
            _outcome.raise_if_failed(document)
            return None if document["status"] == "draft" else document

        return self._poll(document_id, "sent", look, timeout)

    def wait_for_sealed(self, document_id: str, /, *, timeout: float | None = WAIT_SECONDS) -> bytes:
        """Waits until everyone has signed, and returns the sealed PDF, checked against the hash in the audit trail.

        Raises `DocumentStoppedError` if the document failed, was declined or cancelled, or a signer's deadline
        has passed, and `WaitTimeoutError` after `timeout` seconds. With None it waits for as long as it takes.
        """

        def look(documents: DocumentOperations) -> bytes | APIError | None:
            document = documents.retrieve(document_id)
            _outcome.raise_if_stopped(document)
            if document["status"] not in ("signed", "archived"):
                return None
            if (recorded := _outcome.sealed_hash(documents.audit_trail(document_id))) is None:
                return None
            try:
                pdf = documents.download_sealed(document_id)
            except APIError as error:
                if error.code == "not_found":
                    return None
                # Here this code can mean a damaged file, which no waiting repairs. Raised, it would pass for an outage.
                if error.code == "internal_error":
                    return error
                raise
            _outcome.check_hash(pdf, recorded)
            return pdf

        result = self._poll(document_id, "sealed", look, timeout)
        if isinstance(result, APIError):
            result.document_id = document_id
            raise result
        return cast(bytes, result)

    def _upload(self, target: Target, uploads: list[Upload]) -> None:
        places = [target, *(target.get("more_uploads") or [])]
        if len(places) != len(uploads):
            raise ValueError(f"The document is made from {len(places)} files, but {len(uploads)} were given.")
        for place, upload in zip(places, uploads, strict=True):
            self._transport.storage("PUT", place["upload_url"], place["upload_headers"], upload.content)

    def _poll(
        self,
        document_id: str,
        goal: str,
        look: Callable[[DocumentOperations], T | None],
        timeout: float | None,
    ) -> T:
        """Looks until there is a result. It outlasts an outage of the service."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        documents = DocumentOperations(dataclasses.replace(self._transport, deadline=deadline))
        interval = FIRST_POLL_INTERVAL
        with _concerning(document_id):
            while True:
                outage, asked = None, 0.0
                try:
                    if (result := look(documents)) is not None:
                        return result
                except ParaphError as error:
                    if (pause := least_pause(error, self._transport.settings)) is None:
                        raise
                    outage, asked = error, pause
                left = deadline - time.monotonic()
                if left <= asked:
                    last = f" The last look failed: {outage}" if outage else ""
                    message = f"Document {document_id} was not {goal} within {timeout} seconds.{last}"
                    raise WaitTimeoutError(message) from outage
                time.sleep(min(max(interval, asked), left))
                interval = min(interval * 1.25, MAX_POLL_INTERVAL)


@contextlib.contextmanager
def _concerning(document_id: str) -> Iterator[None]:
    """Lets the caller find the document after an error."""
    try:
        yield
    except ParaphError as error:
        error.document_id = document_id
        raise
