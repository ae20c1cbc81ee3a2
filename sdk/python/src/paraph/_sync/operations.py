# Generated from _async/operations.py by `make openapi`. Do not edit.
"""One method for each operation of the API."""

import builtins
from collections.abc import Iterator
from typing import Unpack, cast

from paraph import types
from paraph._requests import segment
from paraph._sync.transport import Resource


class APIKeys(Resource):
    def current(self, /) -> types.CurrentKeyOut:
        """Describe the key in use.

        Its account, mode and scopes. Any key may call this, so it is a good first request.
        """
        return cast(types.CurrentKeyOut, self._transport.json("GET", "/api-keys/current"))


class Batches(Resource):
    def create(
        self, template_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.BatchIn]
    ) -> types.BatchOut:
        """Send a template to many.

        Takes up to 5,000 rows as JSON, or as text/csv with the columns `<role> email`, `<role> name`, `<role>
        language` and the names of fields and variables. Every row is checked first: after a refusal nothing is
        sent.
        """
        return cast(
            types.BatchOut,
            self._transport.json(
                "POST",
                f"/templates/{segment('template_id', template_id)}/batches",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def create_from_csv(
        self, template_id: str, csv: str | bytes, /, *, idempotency_key: str | None = None
    ) -> types.BatchOut:
        """Send a template to many.

        Takes up to 5,000 rows as JSON, or as text/csv with the columns `<role> email`, `<role> name`, `<role>
        language` and the names of fields and variables. Every row is checked first: after a refusal nothing is
        sent.
        """
        return cast(
            types.BatchOut,
            self._transport.json(
                "POST",
                f"/templates/{segment('template_id', template_id)}/batches",
                idempotency_key=idempotency_key,
                csv=csv,
            ),
        )

    def list(self, /, **params: Unpack[types.ListBatchesParams]) -> Iterator[types.BatchOut]:
        """List batches.

        Goes through all pages, and asks for each when it is needed. `limit` is the size of a page.
        """
        return self._transport.items("/batches", params)

    def retrieve(self, batch_id: str, /) -> types.BatchDetailOut:
        """Read a batch with its rows.

        Poll it until `sent` and `failed` add up to `total`.
        """
        return cast(types.BatchDetailOut, self._transport.json("GET", f"/batches/{segment('batch_id', batch_id)}"))

    def results(self, batch_id: str, /) -> str:
        """Download a batch's results.

        CSV with a line for each row: its document's status, its signers, and what they have entered.
        """
        return (self._transport.call("GET", f"/batches/{segment('batch_id', batch_id)}/results")).content.decode(
            "utf-8-sig"
        )

    def stop(self, batch_id: str, /, *, idempotency_key: str | None = None) -> types.BatchOut:
        """Stop a batch.

        No further document is made. Those that are made stay as they are, and so does a batch that has ended.
        """
        return cast(
            types.BatchOut,
            self._transport.json(
                "POST", f"/batches/{segment('batch_id', batch_id)}/stop", idempotency_key=idempotency_key
            ),
        )


class DocumentOperations(Resource):
    def create(
        self, /, *, idempotency_key: str | None = None, **params: Unpack[types.DocumentUploadIn]
    ) -> types.DocumentUploadOut:
        """Create a draft.

        Upload the file to `upload_url`, call `/complete`, add signers and fields, then `/send`. `delivery`,
        `verification`, `expiry_days`, `reminder_days` and `certificate` are defaults for `/send`.
        """
        return cast(
            types.DocumentUploadOut,
            self._transport.json("POST", "/documents", idempotency_key=idempotency_key, body=params),
        )

    def create_and_send(
        self, /, *, idempotency_key: str | None = None, **params: Unpack[types.CreateAndSendIn]
    ) -> types.CreateAndSendOut:
        """Create a document and send it when it is ready.

        All or nothing. Upload the file to `upload_url` and call `/complete`; the first signer is invited once
        the file is ready.
        """
        return cast(
            types.CreateAndSendOut,
            self._transport.json("POST", "/documents/create-and-send", idempotency_key=idempotency_key, body=params),
        )

    def complete(self, document_id: str, /, *, idempotency_key: str | None = None) -> types.DocumentOut:
        """Report that the files are uploaded.

        Call it once, after every file is uploaded: it names one that is missing. Freezes the files and starts
        their scan. A repeat changes nothing, and neither does a later upload.
        """
        return cast(
            types.DocumentOut,
            self._transport.json(
                "POST", f"/documents/{segment('document_id', document_id)}/complete", idempotency_key=idempotency_key
            ),
        )

    def send(
        self, document_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.SendDocumentIn]
    ) -> types.DocumentOut:
        """Send a draft.

        200 if the document is now pending. 202 if it will be sent once its file is ready. While it waits, a
        request that gives any option another value is a 409.
        """
        return cast(
            types.DocumentOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/send",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def list(self, /, **params: Unpack[types.ListDocumentsParams]) -> Iterator[types.DocumentOut]:
        """List or search documents.

        Goes through all pages, and asks for each when it is needed. `limit` is the size of a page.
        """
        return self._transport.items("/documents", params)

    def retrieve(self, document_id: str, /) -> types.DocumentDetailOut:
        """Read a document.

        What this returns is authoritative, whatever order webhooks arrive in.
        """
        return cast(
            types.DocumentDetailOut, self._transport.json("GET", f"/documents/{segment('document_id', document_id)}")
        )

    def cancel(
        self, document_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.CancelIn]
    ) -> types.DocumentDetailOut:
        """Cancel a pending document.

        Its links stop working, and signers who were invited by mail are told. There will be no seal.
        """
        return cast(
            types.DocumentDetailOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/cancel",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def delete(self, document_id: str, /) -> None:
        """Delete a document.

        Only a draft, or a failed, declined or cancelled document, or one that was archived without a seal. Its
        files and audit trail go with it.
        """
        self._transport.call("DELETE", f"/documents/{segment('document_id', document_id)}")

    def form(self, document_id: str, /) -> builtins.list[types.FormFieldOut]:
        """List the PDF's own form.

        One entry for each box that could be filled. Send with `form` to make fields of them.
        """
        return cast(
            builtins.list[types.FormFieldOut],
            self._transport.json("GET", f"/documents/{segment('document_id', document_id)}/form"),
        )

    def values(self, document_id: str, /) -> builtins.list[types.ValueOut]:
        """Read what the signers entered.

        A row for each field of the signers who have signed, in signing order. A radio group is one row.
        """
        return cast(
            builtins.list[types.ValueOut],
            self._transport.json("GET", f"/documents/{segment('document_id', document_id)}/values"),
        )

    def download_link(self, document_id: str, /) -> types.DownloadOut:
        """Get a URL of the working file.

        The PDF that signers see, without marks. The URL works for 15 minutes.
        """
        return cast(
            types.DownloadOut, self._transport.json("GET", f"/documents/{segment('document_id', document_id)}/download")
        )

    def download_sealed(self, document_id: str, /) -> bytes:
        """Download the sealed PDF.

        404 until sealing is done, which is usually seconds after the status became signed. 500 if the archived
        file does not have its recorded hash.
        """
        return (
            self._transport.call("GET", f"/documents/{segment('document_id', document_id)}/download/sealed")
        ).content

    def audit_trail(self, document_id: str, /) -> builtins.list[types.AuditEntryOut]:
        """Read the audit trail.

        Oldest first. Each entry hashes the one before it.
        """
        return cast(
            builtins.list[types.AuditEntryOut],
            self._transport.json("GET", f"/documents/{segment('document_id', document_id)}/audit"),
        )

    def audit_report(self, document_id: str, /) -> bytes:
        """Download the audit report.

        A PDF with the document's hashes, its signers and their marks, the anchors found and the audit trail. It
        is rebuilt on each call, in any status, in German or, by Accept-Language, in English. That of a finished
        document is sealed.
        """
        return (self._transport.call("GET", f"/documents/{segment('document_id', document_id)}/audit/report")).content

    def certificate(self, document_id: str, /) -> bytes:
        """Download the certificate of completion.

        A sealed PDF of its own that shows who signed and when, whatever the document's `certificate` is. 404
        until the document is sealed.
        """
        return (self._transport.call("GET", f"/documents/{segment('document_id', document_id)}/certificate")).content

    def evidence(self, document_id: str, /) -> bytes:
        """Download the evidence bundle.

        A ZIP file of the original, the sealed PDF, the audit report and the audit trail, with a manifest of
        their hashes that is signed with the seal key. paraph verify checks it offline. 404 until the document is
        sealed.
        """
        return (self._transport.call("GET", f"/documents/{segment('document_id', document_id)}/evidence")).content


class Fields(Resource):
    def create(
        self, document_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.SignatureFieldCreateIn]
    ) -> types.SignatureFieldOut:
        """Add a field.

        Once the file is ready the field is checked against the real page. An overhang of up to 2 pt is moved
        inward.
        """
        return cast(
            types.SignatureFieldOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/signature-fields",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def list(self, document_id: str, /) -> builtins.list[types.SignatureFieldOut]:
        """List the fields.

        Those of all signers. What the signers entered is in `/values`.
        """
        return cast(
            builtins.list[types.SignatureFieldOut],
            self._transport.json("GET", f"/documents/{segment('document_id', document_id)}/signature-fields"),
        )

    def update(
        self, document_id: str, field_id: str, /, **params: Unpack[types.SignatureFieldUpdateIn]
    ) -> types.SignatureFieldOut:
        """Change a field.

        Only until sending is requested. A member that is absent stays as it is.
        """
        return cast(
            types.SignatureFieldOut,
            self._transport.json(
                "PATCH",
                f"/documents/{segment('document_id', document_id)}/signature-fields/{segment('field_id', field_id)}",
                body=params,
            ),
        )

    def delete(self, document_id: str, field_id: str, /) -> None:
        """Remove a field.

        Only until sending is requested.
        """
        self._transport.call(
            "DELETE",
            f"/documents/{segment('document_id', document_id)}/signature-fields/{segment('field_id', field_id)}",
        )

    def download_attachment(self, document_id: str, field_id: str, /) -> bytes:
        """Download the file in an attachment field.

        A PDF, JPEG or PNG that has passed the malware scan. 404 until the field's signer has signed, and if they
        attached nothing. 500 if the stored file does not have its recorded hash.
        """
        return (
            self._transport.call(
                "GET",
                f"/documents/{segment('document_id', document_id)}/signature-fields/{segment('field_id', field_id)}/file",
            )
        ).content


class PublicLinks(Resource):
    def create(
        self, template_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.PublicLinkIn]
    ) -> types.PublicLinkOut:
        """Give a template a public link.

        Anyone with the link can take the first role, once they have proved their address by mail. If the
        template has a link, that gets the new signers and variables and keeps its URL.
        """
        return cast(
            types.PublicLinkOut,
            self._transport.json(
                "POST",
                f"/templates/{segment('template_id', template_id)}/link",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def retrieve(self, template_id: str, /) -> types.PublicLinkOut:
        """Read a template's public link.

        404 if it has none.
        """
        return cast(
            types.PublicLinkOut, self._transport.json("GET", f"/templates/{segment('template_id', template_id)}/link")
        )

    def delete(self, template_id: str, /) -> None:
        """Delete a template's public link.

        The links that it has mailed end too. Its documents stay as they are.
        """
        self._transport.call("DELETE", f"/templates/{segment('template_id', template_id)}/link")


class Signers(Resource):
    def create(
        self, document_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.SignerCreateIn]
    ) -> types.SignerOut:
        """Add a signer at the end.

        Only until sending is requested. Give the signer a field next, unless they approve.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/signers",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def list(self, document_id: str, /) -> builtins.list[types.SignerOut]:
        """List the signers in signing order.

        In a pending document, on turn is every `pending` signer whose `expires_at` is set.
        """
        return cast(
            builtins.list[types.SignerOut],
            self._transport.json("GET", f"/documents/{segment('document_id', document_id)}/signers"),
        )

    def update(self, document_id: str, signer_id: str, /, **params: Unpack[types.SignerUpdateIn]) -> types.SignerOut:
        """Change or correct a signer.

        In a draft, any member. Once sending is requested, only `email` and `name` of a signer who has not
        signed, and the key needs `documents:send` too. Their link ends. If they are on turn, they get a new
        invitation and the full time to sign. Values that change nothing end nothing.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "PATCH",
                f"/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}",
                body=params,
            ),
        )

    def delete(self, document_id: str, signer_id: str, /) -> None:
        """Remove a signer.

        Only until sending is requested. Their fields go with them.
        """
        self._transport.call(
            "DELETE", f"/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}"
        )

    def reorder(self, document_id: str, /, **params: Unpack[types.SignerReorderIn]) -> builtins.list[types.SignerOut]:
        """Set the signing order.

        Only until sending is requested.
        """
        return cast(
            builtins.list[types.SignerOut],
            self._transport.json("PUT", f"/documents/{segment('document_id', document_id)}/signers/order", body=params),
        )

    def create_link(
        self,
        document_id: str,
        signer_id: str,
        /,
        *,
        idempotency_key: str | None = None,
        **params: Unpack[types.SigningLinkIn],
    ) -> types.SigningLinkOut:
        """Make a new signing link.

        Only for a signer on turn. Without `keep` it replaces the link before it, a mailed one too. It does not
        move the deadline.
        """
        return cast(
            types.SigningLinkOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/link",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def reopen(
        self,
        document_id: str,
        signer_id: str,
        /,
        *,
        idempotency_key: str | None = None,
        **params: Unpack[types.SignerReopenIn],
    ) -> types.SignerOut:
        """Give an expired signer a new deadline.

        The signer is on turn again, with a new link and a new invitation.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/reopen",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def resend(self, document_id: str, signer_id: str, /, *, idempotency_key: str | None = None) -> types.SignerOut:
        """Remind a signer.

        Mails a new link, ends the one before it, and restarts the deadline.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "POST",
                f"/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/resend",
                idempotency_key=idempotency_key,
            ),
        )


class Templates(Resource):
    def create(self, /, *, idempotency_key: str | None = None, **params: Unpack[types.TemplateIn]) -> types.TemplateOut:
        """Save a document as a template.

        The template takes the document's files, fields, signers' options and options for sending, and nobody's
        name, address or entries. It outlives the document.
        """
        return cast(
            types.TemplateOut, self._transport.json("POST", "/templates", idempotency_key=idempotency_key, body=params)
        )

    def list(self, /, **params: Unpack[types.ListTemplatesParams]) -> Iterator[types.TemplateOut]:
        """List templates.

        Goes through all pages, and asks for each when it is needed. `limit` is the size of a page.
        """
        return self._transport.items("/templates", params)

    def retrieve(self, template_id: str, /) -> types.TemplateOut:
        """Read a template.

        Its roles, the names of its fields and its variables are what sending takes.
        """
        return cast(types.TemplateOut, self._transport.json("GET", f"/templates/{segment('template_id', template_id)}"))

    def replace(self, template_id: str, /, **params: Unpack[types.TemplateReplaceIn]) -> types.TemplateOut:
        """Replace or rename a template.

        It keeps its id. Documents that were made from it stay as they are. A change that would break its public
        link is a 409.
        """
        return cast(
            types.TemplateOut,
            self._transport.json("PUT", f"/templates/{segment('template_id', template_id)}", body=params),
        )

    def delete(self, template_id: str, /) -> None:
        """Delete a template.

        Documents that were made from it stay as they are.
        """
        self._transport.call("DELETE", f"/templates/{segment('template_id', template_id)}")

    def send(
        self, template_id: str, /, *, idempotency_key: str | None = None, **params: Unpack[types.TemplateSendIn]
    ) -> types.DocumentDetailOut:
        """Send a document from a template.

        All or nothing, with no upload and no scan. The document is pending at once, unless the template has
        variables: then it is a draft that is sent as soon as its text has been set. An option that is absent
        stays as the template has it.
        """
        return cast(
            types.DocumentDetailOut,
            self._transport.json(
                "POST",
                f"/templates/{segment('template_id', template_id)}/send",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )


class TestHelpers(Resource):
    def sign(
        self,
        document_id: str,
        signer_id: str,
        /,
        *,
        idempotency_key: str | None = None,
        **params: Unpack[types.TestSignIn],
    ) -> types.SignerOut:
        """Sign or approve as a signer.

        For test keys, and a signer on turn. It needs no link and no code; rules, seal and webhooks are the real
        ones.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "POST",
                f"/test/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/sign",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def decline(
        self,
        document_id: str,
        signer_id: str,
        /,
        *,
        idempotency_key: str | None = None,
        **params: Unpack[types.TestDeclineIn],
    ) -> types.SignerOut:
        """Decline as a signer.

        For test keys, and a signer on turn.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "POST",
                f"/test/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/decline",
                idempotency_key=idempotency_key,
                body=params,
            ),
        )

    def expire(self, document_id: str, signer_id: str, /, *, idempotency_key: str | None = None) -> types.SignerOut:
        """End a signer's deadline now.

        For test keys, and a signer on turn.
        """
        return cast(
            types.SignerOut,
            self._transport.json(
                "POST",
                f"/test/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/expire",
                idempotency_key=idempotency_key,
            ),
        )

    def code(self, document_id: str, signer_id: str, /) -> types.CodeOut:
        """Read a signer's one-time code.

        For test keys, since test mode sends no mail. If the signer has no code that can be entered, this makes
        one.
        """
        return cast(
            types.CodeOut,
            self._transport.json(
                "GET",
                f"/test/documents/{segment('document_id', document_id)}/signers/{segment('signer_id', signer_id)}/code",
            ),
        )


class WebhookEndpoints(Resource):
    def create(
        self, /, *, idempotency_key: str | None = None, **params: Unpack[types.WebhookCreateIn]
    ) -> types.WebhookSecretOut:
        """Register an endpoint.

        An account can have three. Each gets live and test events from now on. Keep the `secret`.
        """
        return cast(
            types.WebhookSecretOut,
            self._transport.json("POST", "/webhooks", idempotency_key=idempotency_key, body=params),
        )

    def list(self, /) -> builtins.list[types.WebhookOut]:
        """List endpoints.

        Oldest first, without their secrets.
        """
        return cast(builtins.list[types.WebhookOut], self._transport.json("GET", "/webhooks"))

    def retrieve(self, webhook_id: str, /) -> types.WebhookOut:
        """Read an endpoint.

        Without its secret.
        """
        return cast(types.WebhookOut, self._transport.json("GET", f"/webhooks/{segment('webhook_id', webhook_id)}"))

    def update(self, webhook_id: str, /, **params: Unpack[types.WebhookUpdateIn]) -> types.WebhookOut:
        """Change or reactivate an endpoint.

        A disabled endpoint gets no new deliveries, and a retry that falls due meanwhile ends as failed.
        """
        return cast(
            types.WebhookOut,
            self._transport.json("PATCH", f"/webhooks/{segment('webhook_id', webhook_id)}", body=params),
        )

    def delete(self, webhook_id: str, /) -> None:
        """Delete an endpoint.

        Its pending retries and its log go with it.
        """
        self._transport.call("DELETE", f"/webhooks/{segment('webhook_id', webhook_id)}")

    def rotate_secret(self, webhook_id: str, /, *, idempotency_key: str | None = None) -> types.WebhookSecretOut:
        """Replace an endpoint's secret.

        The new secret signs every attempt from now on, retries included.
        """
        return cast(
            types.WebhookSecretOut,
            self._transport.json(
                "POST", f"/webhooks/{segment('webhook_id', webhook_id)}/rotate-secret", idempotency_key=idempotency_key
            ),
        )

    def ping(self, webhook_id: str, /, *, idempotency_key: str | None = None) -> types.DeliveryOut:
        """Send a ping.

        Sends `webhook.ping`, even to a disabled endpoint. Its result counts neither for nor against the
        endpoint.
        """
        return cast(
            types.DeliveryOut,
            self._transport.json(
                "POST", f"/webhooks/{segment('webhook_id', webhook_id)}/test", idempotency_key=idempotency_key
            ),
        )

    def list_deliveries(
        self, webhook_id: str, /, **params: Unpack[types.ListDeliveriesParams]
    ) -> Iterator[types.DeliveryOut]:
        """Read an endpoint's delivery log.

        Goes through all pages, and asks for each when it is needed. `limit` is the size of a page.
        """
        return self._transport.items(f"/webhooks/{segment('webhook_id', webhook_id)}/deliveries", params)

    def retry_delivery(
        self, webhook_id: str, delivery_id: str, /, *, idempotency_key: str | None = None
    ) -> types.DeliveryOut:
        """Try a delivery again now.

        One extra attempt at a failed or pending delivery, to an enabled endpoint. If it fails, the schedule and
        the endpoint's count of failures stay as they were.
        """
        return cast(
            types.DeliveryOut,
            self._transport.json(
                "POST",
                f"/webhooks/{segment('webhook_id', webhook_id)}/deliveries/{segment('delivery_id', delivery_id)}/retry",
                idempotency_key=idempotency_key,
            ),
        )
