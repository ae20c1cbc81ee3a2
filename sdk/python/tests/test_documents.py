"""From a file to a sent document, and from there to the sealed file."""

import io
import json
import tempfile
import unittest
from hashlib import sha256
from pathlib import Path
from typing import Any

import httpx

import scripted
from paraph import APIError, DocumentStoppedError, IntegrityError, StorageError, WaitTimeoutError
from paraph._files import DOCX, MAX_BYTES, PDF, read_files
from scripted import KEY, ok, problem

A_PDF = b"%PDF-1.7 contract"
A_DOCX = b"PK\x03\x04 word/document.xml"
TRAIL = [{"event": "document.completed", "details": {"sealed_sha256": sha256(A_PDF).hexdigest()}}]


def target(name: str) -> dict[str, Any]:
    return {"upload_url": f"https://files.example/{name}?Signature=hidden", "upload_headers": {"Content-Type": name}}


def created(**members: object) -> httpx.Response:
    return ok({"document_id": "d", "document": {"id": "d", "status": "draft"}, **target("first"), **members})


def document(status: str, signer: str = "pending", **members: object) -> httpx.Response:
    empty = {"id": "d", "failure_code": None, "failure_detail": None}
    return ok(empty | {"status": status, "signers": [{"status": signer}]} | members)


class Documents(scripted.ClientTest):
    def test_several_files_are_sent_and_the_storage_gets_no_credentials(self) -> None:
        self.script(
            created(more_uploads=[target("second")]), ok({}), ok({}), ok({}), document("draft"), document("pending")
        )
        sent = self.call(
            lambda p: p.documents.send_file([A_DOCX, ("nda.pdf", A_PDF)], signers=[], filename="offer.docx"),
            headers={"Authorization": f"Bearer {KEY}"},
            auth=("user", "password"),
        )
        self.assertEqual(sent["status"], "pending")
        create, first, second, complete, *_ = self.requests
        self.assertEqual(create.headers["Authorization"], f"Bearer {KEY}")
        offer, nda = (
            {"filename": name, "content_type": kind, "size_bytes": len(file), "file_revision": sha256(file).hexdigest()}
            for name, kind, file in [("offer.docx", DOCX, A_DOCX), ("nda.pdf", PDF, A_PDF)]
        )
        self.assertEqual(json.loads(create.content), offer | {"signers": [], "more_files": [nda]})
        self.assertEqual((first.content, second.content), (A_DOCX, A_PDF))
        self.assertEqual(
            dict(second.headers), {"host": "files.example", "content-type": "second", "content-length": "17"}
        )
        self.assertEqual(complete.url.path, "/prod/api/v1/documents/d/complete")

    def test_a_refused_upload_names_the_document_and_not_the_url(self) -> None:
        self.script(created(), httpx.Response(403, text="<Error><Code>AccessDenied</Code><Message>hidden</Message>"))
        with self.assertRaises(StorageError) as raised:
            self.call(lambda p: p.documents.send_file(A_PDF, signers=[]))
        self.assertEqual((raised.exception.code, raised.exception.document_id), ("AccessDenied", "d"))
        self.assertNotIn("hidden", repr(raised.exception))

    def test_a_key_that_cannot_read_gets_the_draft(self) -> None:
        self.script(created(), ok({}), ok({}), problem(403, "insufficient_scope"))
        self.assertEqual(self.call(lambda p: p.documents.send_file(A_PDF, signers=[]))["status"], "draft")

    def test_an_unusable_file_ends_the_sending_with_its_cause(self) -> None:
        failed = document("failed", failure_code="pdf_unusable", failure_detail="It needs a password.")
        self.script(created(), ok({}), ok({}), failed)
        with self.assertRaisesRegex(DocumentStoppedError, r"failed: It needs a password. \(pdf_unusable\)"):
            self.call(lambda p: p.documents.send_file(A_PDF, signers=[]))

    def test_the_wait_outlasts_an_outage_and_the_sealing(self) -> None:
        signed = document("signed", "signed")
        outage = [httpx.Response(503)] * 7
        self.script(document("pending"), *outage, signed, ok([]), signed, ok(TRAIL), httpx.Response(200, content=A_PDF))
        self.assertEqual(self.call(lambda p: p.documents.wait_for_sealed("d")), A_PDF)

    def test_a_missing_sealed_file_is_waited_for_and_a_damaged_one_is_not(self) -> None:
        sealed = [document("signed", "signed"), ok(TRAIL)]
        self.script(*sealed, problem(404, "not_found"), *sealed, problem(500, "internal_error"))
        with self.assertRaises(APIError) as raised:
            self.call(lambda p: p.documents.wait_for_sealed("d"))
        self.assertEqual((raised.exception.code, raised.exception.document_id), ("internal_error", "d"))

    def test_a_sealed_file_with_another_hash_is_refused(self) -> None:
        self.script(document("archived", "signed"), ok(TRAIL), httpx.Response(200, content=A_PDF[:-1]))
        with self.assertRaises(IntegrityError):
            self.call(lambda p: p.documents.wait_for_sealed("d"))

    def test_the_wait_ends_with_the_reason_for_which_there_will_be_no_seal(self) -> None:
        for reason, answer in [
            ("declined", document("declined", "declined")),
            ("declined", document("archived", "declined")),
            ("expired", document("pending", "expired")),
            ("cancelled", document("cancelled", "expired")),
            ("failed", document("draft", failure_detail="Infected.")),
            ("archived", document("archived")),
        ]:
            self.script(answer)
            with self.assertRaises(DocumentStoppedError) as raised:
                self.call(lambda p: p.documents.wait_for_sealed("d"))
            self.assertEqual(raised.exception.reason, reason)
            self.assertEqual(raised.exception.signer is not None, reason in ("declined", "expired"))

    def test_the_wait_keeps_to_its_timeout_even_in_an_outage(self) -> None:
        for answer in (document("pending"), problem(503, "internal_error", {"Retry-After": "4"})):
            self.script(answer)
            with self.assertRaisesRegex(WaitTimeoutError, "Document d was not sealed within 10 seconds"):
                self.call(lambda p: p.documents.wait_for_sealed("d", timeout=10))
            self.assertTrue(6 <= sum(self.pauses) < 10.001, self.pauses)

    def test_a_long_retry_after_ends_the_wait(self) -> None:
        self.script(problem(429, "rate_limited", {"Retry-After": "3600"}))
        with self.assertRaises(APIError):
            self.call(lambda p: p.documents.wait_for_sealed("d", timeout=None))
        self.assertEqual(self.pauses, [])


class AsyncDocuments(Documents):
    asynchronous = True


class Files(unittest.TestCase):
    def test_every_way_of_giving_a_file_gives_its_name_and_content(self) -> None:
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "Vertrag für Jo.PDF")
        path.write_bytes(A_PDF)
        opened = self.enterContext(path.open("rb"))
        written = self.enterContext(tempfile.TemporaryFile())
        written.write(A_PDF)
        cases: list[tuple[Any, list[str]]] = [
            (path, [path.name]),
            (str(path), [path.name]),
            ([opened, opened], [path.name] * 2),
            ((str(path), str(path)), [path.name] * 2),
            (("a.pdf", path), ["a.pdf"]),
            (("a.pdf", io.BytesIO(A_PDF)), ["a.pdf"]),
            (written, ["document.pdf"]),
            (bytearray(A_PDF), ["document.pdf"]),
        ]
        for given, names in cases:
            found = [(upload.description["filename"], upload.content) for upload in read_files(given)]
            self.assertEqual(found, [(name, A_PDF) for name in names])

    def test_the_content_decides_the_type_before_the_name(self) -> None:
        for name, content, kind in [("a.docx", A_PDF, PDF), ("a.pdf", A_DOCX, DOCX), ("a.DOCX", b"encrypted", DOCX)]:
            self.assertEqual(read_files((name, content))[0].description.get("content_type"), kind)

    def test_what_cannot_be_sent_is_refused_with_its_cause(self) -> None:
        cases: list[tuple[Any, str]] = [
            ([], "no file"),
            (b"", "is empty"),
            (io.StringIO("%PDF-"), 'mode "rb"'),
            (None, "not NoneType"),
            ([A_PDF, ("big.pdf", bytes(MAX_BYTES))], "big.pdf takes the document past the limit of 50 MB"),
        ]
        for given, cause in cases:
            with self.assertRaisesRegex((TypeError, ValueError), cause):
                read_files(given)
