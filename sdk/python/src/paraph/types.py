# Generated from docs/openapi.json by `make openapi`. Do not edit.
"""The shapes of requests, answers and webhook events. The service may add members and values."""

import datetime
from collections.abc import Mapping
from typing import Literal, NotRequired, TypeAlias, TypedDict


class AnchorFieldIn(TypedDict):
    label: NotRequired[str]
    """At most 255 characters."""
    max: NotRequired[float | str]
    """For a number."""
    max_length: NotRequired[int]
    """For custom_text: the most characters. 0 sets no limit of its own."""
    min: NotRequired[float | str]
    """For a number."""
    option: NotRequired[str]
    """For a radio button, which needs it: the value of its group if this one is chosen."""
    options: NotRequired[list[str]]
    """For a choice, which needs them. Each has at most 255 characters."""
    read_only: NotRequired[bool]
    """The signer sees the value and cannot change it."""
    required: NotRequired[bool]
    """If given, it overrules the placeholder's :optional."""
    value: NotRequired[str | bool | float]
    """What the field starts with: text, one of the options, a number as 1234.50 or a date as 2027-03-02. A boolean
    for a checkbox. For a radio button true, or the option that its group starts with.
    """


class AnchorSizeIn(TypedDict):
    height: NotRequired[float]
    """In points."""
    width: NotRequired[float]
    """In points (1/72 inch)."""


class AskedOut(TypedDict):
    confirm_url: NotRequired[str]
    """In test mode, which sends no mail: the link that the mail would have."""
    status_url: str
    """Says what became of the mail."""


class AttachedFileOut(TypedDict):
    description: NotRequired[str]
    name: str
    size_bytes: NotRequired[int]
    """In bytes, if the PDF says."""
    url: str


class AttachmentIn(TypedDict):
    field_id: str
    """One of the signer's attachment fields."""
    filename: str
    size_bytes: int
    """In bytes. The upload must have exactly this size."""


ErrorCode: TypeAlias = Literal[
    "anchor_not_found",
    "anchor_scan_failed",
    "bad_request",
    "code_expired",
    "code_required",
    "code_wrong",
    "conflict",
    "conversion_failed",
    "document_cancelled",
    "field_outside_document",
    "forbidden",
    "idempotency_key_in_use",
    "idempotency_key_invalid",
    "idempotency_key_required",
    "idempotency_key_reused",
    "insufficient_scope",
    "internal_error",
    "link_expired",
    "method_not_allowed",
    "not_found",
    "not_ready",
    "payload_too_large",
    "pdf_unusable",
    "plan_required",
    "quota_exceeded",
    "rate_limited",
    "scan_failed",
    "scan_infected",
    "seal_unavailable",
    "test_mode_unavailable",
    "unauthenticated",
    "validation_error",
    "webhook_url_rejected",
]
"""A code never changes its meaning. Treat one that you do not know by its status.

| Code | Status | Means | |---|---|---| | `bad_request` | 400 | The request cannot be read. | |
`idempotency_key_invalid` | 400 | The Idempotency-Key is not 1 to 255 printable ASCII characters. | |
`idempotency_key_required` | 400 | This route needs an Idempotency-Key header. | | `unauthenticated` | 401 | The
API key is missing, unknown, expired or revoked. | | `quota_exceeded` | 402 | The monthly quota is used up. | |
`code_expired` | 403 | The one-time code has expired, was used, or has no attempts left. | | `code_required` |
403 | The signing link needs a one-time code first. | | `code_wrong` | 403 | The one-time code is wrong. | |
`forbidden` | 403 | This is not allowed. | | `insufficient_scope` | 403 | The API key lacks a scope. | |
`plan_required` | 403 | The API needs a paid plan. | | `not_found` | 404 | It does not exist, or belongs to
another account or mode. | | `method_not_allowed` | 405 | The path does not take this method. | | `conflict` |
409 | The present state does not allow this. | | `conversion_failed` | 409 | The file could not be converted to
PDF. | | `field_outside_document` | 409 | A field lies outside the document's pages. | | `idempotency_key_in_use`
| 409 | A request with this Idempotency-Key is still running. | | `not_ready` | 409 | The file is not ready yet.
| | `pdf_unusable` | 409 | The PDF cannot be read or sealed. | | `scan_failed` | 409 | The malware scan could not
be finished. | | `scan_infected` | 409 | The file contains malware. | | `document_cancelled` | 410 | The signing
link's document was cancelled. | | `link_expired` | 410 | The signing link has expired. | | `payload_too_large` |
413 | The body or the file is too large. | | `anchor_not_found` | 422 | A signer's placeholder is not in the
file. | | `anchor_scan_failed` | 422 | The file could not be searched for placeholders. | |
`idempotency_key_reused` | 422 | The Idempotency-Key was used for another request. | | `validation_error` | 422 |
A value is missing or wrong. | | `webhook_url_rejected` | 422 | Webhooks cannot be sent to this URL. | |
`rate_limited` | 429 | A rate limit is reached. Wait as long as Retry-After says. | | `internal_error` | 500 |
Something unexpected went wrong. | | `seal_unavailable` | 503 | No valid seal certificate is set up. | |
`test_mode_unavailable` | 503 | No valid certificate is set up for test mode. |
"""


AttachmentType: TypeAlias = Literal["application/pdf", "image/jpeg", "image/png"]
"""What a signer can attach."""


AttachmentStatus: TypeAlias = Literal["awaiting_upload", "scanning", "clean", "refused"]
"""How far a signer's upload has come."""


class AttachmentTargetOut(TypedDict):
    attachment_id: str
    field_id: str
    upload_expires_at: str
    upload_headers: dict[str, str]
    """Send these with the PUT."""
    upload_url: str
    """PUT the file here."""


AttemptFailure: TypeAlias = Literal["status", "timeout", "connect_timeout", "dns", "connection", "tls", "url_rejected"]
"""Why an attempt to deliver an event failed."""


AuditEvent: TypeAlias = Literal[
    "anchors.placed",
    "document.archived",
    "document.cancelled",
    "document.completed",
    "document.converted",
    "document.created",
    "document.deleted",
    "document.failed",
    "document.file_checked",
    "document.prepared",
    "document.scanned",
    "document.send_requested",
    "document.sent",
    "document.uploaded",
    "field.added",
    "field.changed",
    "field.removed",
    "fields.arranged",
    "form.cleared",
    "form.restored",
    "form.taken",
    "mail.bounced",
    "mail.delayed",
    "mail.dropped",
    "mail.failed",
    "mail.sent",
    "preparation.failed",
    "preparation.retried",
    "seal.failed",
    "signer.activated",
    "signer.added",
    "signer.approved",
    "signer.attached",
    "signer.changed",
    "signer.code_rejected",
    "signer.code_requested",
    "signer.corrected",
    "signer.deadline_cut",
    "signer.declined",
    "signer.expired",
    "signer.forwarded",
    "signer.handed_back",
    "signer.handed_over",
    "signer.host_called",
    "signer.invited",
    "signer.link_created",
    "signer.link_requested",
    "signer.link_revealed",
    "signer.public_link",
    "signer.reminded",
    "signer.removed",
    "signer.reopened",
    "signer.signed",
    "signer.verified",
    "signer.viewed",
    "signers.reordered",
]
"""What an entry of the audit trail records."""


BatchStatus: TypeAlias = Literal["sending", "held", "completed", "stopped"]
"""How far a batch has come."""


BatchRowStatus: TypeAlias = Literal["queued", "preparing", "sent", "failed", "stopped"]
"""How far a row has come."""


class CancelIn(TypedDict):
    reason: str
    """The signers are told. At most 1,000 characters."""


class CodeIn(TypedDict):
    code: str
    """Six digits."""


class CodeOut(TypedDict):
    code: str
    expires_at: str


class CodeSentOut(TypedDict):
    expires_at: str
    sent_to: str
    """The address, masked."""


MailTrouble: TypeAlias = Literal["delayed", "failed", "bounced"]
"""Why a mail has not arrived."""


CommentKind: TypeAlias = Literal["note", "text_box", "highlight", "strike_out", "insertion", "stamp"]
"""The kind of a comment in the PDF."""


class RemarkOut(TypedDict):
    author: str
    text: str


class ConfirmedOut(TypedDict):
    document_id: str | None
    """Null until the link is confirmed."""
    signing_url: str | None
    """Null until the file is ready."""


FileType: TypeAlias = Literal[
    "application/pdf", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
]
"""PDF or DOCX."""


DateFormat: TypeAlias = Literal["iso", "dmy", "dmy_slash", "long", "mdy"]
"""2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's language."""


Delivery: TypeAlias = Literal["email", "none", "in_person"]
"""How a signer gets their link: by mail, from you, or on your device."""


Verification: TypeAlias = Literal["none", "email_code"]
"""Whether a link first asks for a one-time code from a mail."""


class FileTarget(TypedDict):
    upload_headers: dict[str, str]
    """Send these with the PUT."""
    upload_url: str
    """PUT the file here within an hour, without an Authorization header."""


class DeclineIn(TypedDict):
    reason: NotRequired[str]
    """At most 1,000 characters."""


EventType: TypeAlias = Literal[
    "document.sent",
    "document.failed",
    "signer.activated",
    "signer.signed",
    "signer.declined",
    "signer.expired",
    "document.completed",
    "document.cancelled",
    "signer.viewed",
    "signer.forwarded",
    "webhook.ping",
]
"""What a webhook reports."""


DeliveryStatus: TypeAlias = Literal["pending", "delivered", "failed"]
"""A delivery is `pending` while any attempt lies ahead."""


class FileOut(TypedDict):
    filename: str
    first_page: int | None
    """The page of the joined PDF on which the file starts. Null until the document is ready."""
    page_count: int | None
    """Null until the document is ready."""


Mode: TypeAlias = Literal["live", "test"]
"""Test documents send no mail, and get an untrusted seal."""


ScanStatus: TypeAlias = Literal["pending", "clean", "infected", "failed"]
"""The verdict of the malware scan."""


DocumentStatus: TypeAlias = Literal["draft", "pending", "signed", "declined", "cancelled", "failed", "archived"]
"""A `draft` turns `pending` when it is sent, or `failed`. It ends as `signed`, `declined` or `cancelled`. The seal
follows `signed` within seconds, and `archived` after 30 days.
"""


class DownloadOut(TypedDict):
    download_url: str
    """The same as url."""
    expires_at: str
    url: str
    """GET it without an Authorization header."""


class DraftText(TypedDict):
    id: str
    """The field."""
    text: NotRequired[str]


FieldType: TypeAlias = Literal[
    "signature",
    "initials",
    "date",
    "custom_text",
    "checkbox",
    "signer_name",
    "signer_email",
    "radio",
    "date_input",
    "attachment",
    "choice",
    "number",
]
"""What a field holds."""


Font: TypeAlias = Literal["flowing", "formal", "neat"]
"""The handwriting of a typed signature."""


class FormChangeIn(TypedDict):
    label: NotRequired[str]
    """At most 255 characters."""
    read_only: NotRequired[bool]
    required: NotRequired[bool]
    """If absent, the field is optional unless the PDF requires it."""
    signer: NotRequired[int]
    """By place in the signing order."""
    value: NotRequired[str | bool | float]
    """What the field starts with: a string, a boolean for a checkbox, or the chosen option of radio buttons."""


class FormValueOut(TypedDict):
    label: str
    value: str


class ForwardIn(TypedDict):
    email: str
    name: NotRequired[str]
    """At most 255 characters."""


class ForwardOut(TypedDict):
    email: str
    forwarded_at: str
    name: str | None


class ForwardedOut(TypedDict):
    forwarded_at: str
    forwarded_to: str


class ForwarderOut(TypedDict):
    email: str
    name: str
    """Empty if they have none."""


InvalidValueType: TypeAlias = Literal[
    "missing",
    "type_error",
    "value_error",
    "enum",
    "json_invalid",
    "uuid_parsing",
    "too_short",
    "too_long",
    "string_too_short",
    "string_too_long",
    "greater_than",
    "greater_than_equal",
    "less_than_equal",
    "misspelt_member",
    "misplaced_member",
    "duplicate_member",
]
"""What is wrong with a value."""


Scope: TypeAlias = Literal["documents:read", "documents:write", "documents:send", "signers:link", "webhooks:manage"]
"""What a key may do."""


Language: TypeAlias = Literal[
    "ar", "cs", "de", "en", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "sv", "tr", "uk", "zh"
]
"""An ISO 639-1 code. The server also takes another case or a region, as in `de-AT`, and keeps the bare code."""


SignerAction: TypeAlias = Literal["sign", "approve"]
"""What is asked of a signer. An approver has no fields."""


SignerStatus: TypeAlias = Literal["pending", "signed", "declined", "expired"]
"""A signer is `pending` before and during their turn."""


class ListBatchesParams(TypedDict):
    limit: NotRequired[int]
    """At most this many. A Link header points to the next page."""
    cursor: NotRequired[str]
    """From the Link header of the page before."""


class ListDeliveriesParams(TypedDict):
    limit: NotRequired[int]
    """At most this many. A Link header points to the next page."""
    cursor: NotRequired[str]
    """From the Link header of the page before."""


class ListTemplatesParams(TypedDict):
    limit: NotRequired[int]
    """At most this many. A Link header points to the next page."""
    cursor: NotRequired[str]
    """From the Link header of the page before."""


class NewLinkOut(TypedDict):
    requested: bool


class TextLineOut(TypedDict):
    angle: float
    """In degrees, clockwise about x and y."""
    height: float
    """In points."""
    right_to_left: bool
    width: float
    """In points."""
    words: list[list[str | float]]
    """In reading order."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class PageLinkOut(TypedDict):
    address: NotRequired[str]
    """For a link that leaves the document."""
    followable: NotRequired[bool]
    """Make a link of the address only if this is true."""
    height: float
    """In points."""
    to_page: NotRequired[int]
    """For a link within the document. Counts from 1."""
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class PageTextsOut(TypedDict):
    next: int | None
    """The page to ask for next, or null after the last."""
    pages: list[str]
    """One text for each page, starting with from."""


class PassOut(TypedDict):
    expires_at: str
    """A pass lasts 24 hours."""
    url: str
    """The link with a pass in it. Keep it secret."""


class PingEventData(TypedDict):
    endpoint_id: str


class PublicLinkSignerOut(TypedDict):
    email: str
    name: str | None
    role: str


class SavedOut(TypedDict):
    saved: bool


SealedKind: TypeAlias = Literal["document", "certificate"]
"""A signed document, or a certificate of completion as a file of its own."""


class SignerReopenIn(TypedDict):
    expiry_days: NotRequired[int]
    """The signer's days to sign from now on. As before if absent."""


class SignerReorderIn(TypedDict):
    signer_ids: list[str]
    """Every signer, exactly once."""


class SigningLinkIn(TypedDict):
    keep: NotRequired[bool]
    """Return the link that the signer already has, in place of a new one."""


class SigningLinkOut(TypedDict):
    expires_at: str
    """The signer's deadline."""
    url: str


SubscribableEventType: TypeAlias = Literal[
    "document.sent",
    "document.failed",
    "signer.activated",
    "signer.signed",
    "signer.declined",
    "signer.expired",
    "document.completed",
    "document.cancelled",
    "signer.viewed",
    "signer.forwarded",
]
"""An event that an endpoint can ask for: any but the ping."""


class TemplateIn(TypedDict):
    document_id: str
    """A document in any state whose file is ready."""
    name: str
    """At most 255 characters."""
    roles: list[str]
    """A name of at most 64 characters for each of the document's signers, in signing order. They must differ in
    more than case.
    """


class TemplateReplaceIn(TypedDict):
    document_id: NotRequired[str]
    """A document in any state whose file is ready. If absent, only the names change."""
    name: str
    """At most 255 characters."""
    roles: NotRequired[list[str]]
    """A name for each signer, in signing order. Required with document_id."""


class TestDeclineIn(TypedDict):
    reason: NotRequired[str]
    """At most 1,000 characters."""


class TypedIn(TypedDict):
    id: str
    """The field."""
    text: str


class TypedOut(TypedDict):
    refusal: str
    """Why signing would refuse the text, in the signer's language. Empty if it would not."""


class VerifyIn(TypedDict):
    sha256: str
    """Of the whole file, in hex."""


class VisitorIn(TypedDict):
    email: str
    name: str
    """At most 255 characters."""


VisitorMailStatus: TypeAlias = Literal["queued", "sent", "delayed", "failed", "used", "none"]
"""What became of the mail to a public link's visitor. `used`: its link has been confirmed. `none`: test mode sends
no mail.
"""


class AnchorSizesIn(TypedDict):
    attachment: NotRequired[AnchorSizeIn]
    """160 by 24 points if absent."""
    checkbox: NotRequired[AnchorSizeIn]
    """16 by 16 points if absent."""
    choice: NotRequired[AnchorSizeIn]
    """160 by 24 points if absent."""
    custom_text: NotRequired[AnchorSizeIn]
    """160 by 24 points if absent."""
    date: NotRequired[AnchorSizeIn]
    """110 by 24 points if absent."""
    date_input: NotRequired[AnchorSizeIn]
    """110 by 24 points if absent."""
    initials: NotRequired[AnchorSizeIn]
    """60 by 40 points if absent."""
    number: NotRequired[AnchorSizeIn]
    """110 by 24 points if absent."""
    radio: NotRequired[AnchorSizeIn]
    """16 by 16 points if absent."""
    signature: NotRequired[AnchorSizeIn]
    """180 by 50 points if absent."""
    signer_email: NotRequired[AnchorSizeIn]
    """180 by 24 points if absent."""
    signer_name: NotRequired[AnchorSizeIn]
    """160 by 24 points if absent."""


class AttachmentOut(TypedDict):
    attachment_id: str
    code: NotRequired[ErrorCode]
    """Why it was refused."""
    content_type: NotRequired[AttachmentType]
    """Once it is clean."""
    detail: NotRequired[str]
    """The same for people."""
    field_id: str
    filename: str
    sha256: NotRequired[str]
    """In hex, once it is clean."""
    size_bytes: int
    """In bytes."""
    status: AttachmentStatus


class AttemptOut(TypedDict):
    attempted_at: str
    cause: AttemptFailure | None
    """null after a 2xx."""
    duration_ms: int
    """In milliseconds."""
    error: str | None
    status_code: int | None


class AuditEntryOut(TypedDict):
    actor: str
    """system, signer, owner, operator, public_link, or api_key: and the key's prefix."""
    created_at: str
    details: dict[str, str]
    """Depends on the event: the caller's ip_address and user_agent, a signer's consent, and original_sha256 and
    sealed_sha256 in document.completed.
    """
    event: AuditEvent
    hash: str
    """SHA-256 over previous_hash, id, event, created_at, actor, signer_id (empty if null), and then each name and
    value of details in order of name, each written as <length in bytes>:<value>,
    """
    id: str
    previous_hash: str
    """The hash of the entry before. 64 zeros in the first."""
    signer_id: str | None


class BatchOut(TypedDict):
    created_at: str
    failed: int
    """Includes the rows that a stop left unsent. The batch is done when sent and failed add up to total."""
    id: str
    reason: str | None
    """Why the batch is held, or why it ended early."""
    sent: int
    """How many rows were sent."""
    status: BatchStatus
    """A held batch waits for room under a limit, and goes on by itself."""
    template_id: str
    template_name: str
    total: int
    """How many rows it has."""


class BatchRowOut(TypedDict):
    document_id: str | None
    """Null until the row has a document."""
    error: str | None
    """Why the row was not sent."""
    error_code: ErrorCode | None
    """The code of that error."""
    row: int
    """Counts from 1. For CSV it is the number that a spreadsheet shows."""
    status: BatchRowStatus


class CodeStatusOut(TypedDict):
    expires_at: NotRequired[str]
    live: bool
    """Whether there is a code to enter."""
    mail: NotRequired[MailTrouble]
    """Absent unless the code's mail is in trouble."""


class CommentOut(TypedDict):
    author: str
    height: float
    """In points."""
    kind: CommentKind
    replies: list[RemarkOut]
    text: str
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class FileIn(TypedDict):
    content_type: NotRequired[FileType]
    """Inferred from the filename if absent."""
    file_revision: NotRequired[str]
    """Any text that changes with the file's content, such as its hash. It is not stored. It makes the request for a
    changed file differ, so a reused Idempotency-Key is refused.
    """
    filename: str
    """At most 255 characters."""
    size_bytes: NotRequired[int]
    """In bytes, up to 50 MB. If given, the upload must have exactly this size."""


class OfferOut(TypedDict):
    mode: Mode
    sender: str
    """The sender's address."""
    title: str


class DocumentEventData(TypedDict):
    document_id: str
    status: DocumentStatus
    """The document's, at the time of the event."""


class DocumentOut(TypedDict):
    certificate: NotRequired[bool]
    """Whether signers get the certificate of completion. On a draft: what sending would choose."""
    created_at: str
    date_format: NotRequired[DateFormat]
    """Absent unless it was given."""
    failure_code: ErrorCode | None
    """Set when the status is failed."""
    failure_detail: str | None
    """A sentence that names the cause. Also set on a draft whose file cannot be used."""
    filename: str
    flattened_fields: NotRequired[int]
    """Absent unless the PDF has an unfilled form and was sent without form: how many of its fields were flattened,
    so that nobody can fill them.
    """
    id: str
    metadata: NotRequired[dict[str, str]]
    """Absent unless it was given."""
    mode: Mode
    page_count: int | None
    """Without the certificate of completion. Null until the file is ready."""
    scan_status: ScanStatus
    send_requested: bool
    """On a draft: it will be sent as soon as it is ready."""
    status: DocumentStatus
    subject: NotRequired[str]
    """Absent unless it was given."""
    template_id: NotRequired[str]
    """Absent unless the document was made from a template, which may since have been changed or deleted."""
    updated_at: str


class DocumentUploadOut(TypedDict):
    certificate: NotRequired[bool]
    """Whether signers get the certificate of completion. On a draft: what sending would choose."""
    created_at: str
    date_format: NotRequired[DateFormat]
    """Absent unless it was given."""
    document_id: str
    failure_code: ErrorCode | None
    """Set when the status is failed."""
    failure_detail: str | None
    """A sentence that names the cause. Also set on a draft whose file cannot be used."""
    filename: str
    flattened_fields: NotRequired[int]
    """Absent unless the PDF has an unfilled form and was sent without form: how many of its fields were flattened,
    so that nobody can fill them.
    """
    id: str
    metadata: NotRequired[dict[str, str]]
    """Absent unless it was given."""
    mode: Mode
    more_uploads: NotRequired[list[FileTarget]]
    """One for each of more_files, in order."""
    page_count: int | None
    """Without the certificate of completion. Null until the file is ready."""
    scan_status: ScanStatus
    send_requested: bool
    """On a draft: it will be sent as soon as it is ready."""
    status: DocumentStatus
    subject: NotRequired[str]
    """Absent unless it was given."""
    template_id: NotRequired[str]
    """Absent unless the document was made from a template, which may since have been changed or deleted."""
    updated_at: str
    upload_headers: dict[str, str]
    """Send these with the PUT."""
    upload_url: str
    """PUT the file here within an hour, without an Authorization header."""


class FailureEventData(TypedDict):
    document_id: str
    failure_code: ErrorCode
    """The document's failure_detail says more."""
    status: DocumentStatus
    """The document's, at the time of the event."""


class LinkDocumentOut(TypedDict):
    certificate: bool
    """Whether signers get the certificate of completion."""
    date_format: NotRequired[DateFormat]
    """Absent unless it was given."""
    filename: str
    id: str
    message: NotRequired[str]
    """Absent unless it was given."""
    mode: Mode
    page_count: int
    """Without the certificate of completion."""
    sealed: bool
    """Whether /download gives the sealed PDF."""
    sender: str
    """The sender's address."""
    status: DocumentStatus
    subject: NotRequired[str]
    """Absent unless it was given."""


class ListDocumentsParams(TypedDict):
    limit: NotRequired[int]
    """At most this many. A Link header points to the next page."""
    cursor: NotRequired[str]
    """From the Link header of the page before."""
    q: NotRequired[str]
    """Each word must begin a word of the filename, the subject, or a signer's name or address, ignoring case and
    accents. A whole address finds just that address. At most 500 characters.
    """
    status: NotRequired[list[DocumentStatus]]
    """One or more, between commas."""
    created_after: NotRequired[str | datetime.date]
    """Only documents created later. An RFC 3339 time, or a date, which stands for the start of that day in UTC."""
    created_before: NotRequired[str | datetime.date]
    """Only documents created earlier. An RFC 3339 time, or a date, which stands for the start of that day in UTC."""
    metadata: NotRequired[dict[str, str]]
    """As metadata[NAME]=VALUE, once for each name. The value must be exactly the same."""
    mode: NotRequired[Mode]
    """It has no effect: a key sees only its own mode."""


class SignerEventData(TypedDict):
    document_id: str
    signer_id: str
    status: DocumentStatus
    """The document's, at the time of the event."""


class FormFieldOut(TypedDict):
    field_type: FieldType
    fixed: NotRequired[bool]
    """The box stays as it shows and becomes no field, such as a value under an earlier signature."""
    height: float
    """In points."""
    label: str | None
    max_length: NotRequired[int]
    name: str
    option: NotRequired[str]
    """A radio button's own."""
    options: list[str] | None
    """The entries of a choice, or the options of a radio button's group. Otherwise null."""
    page: int
    """Counts from 1, through all of the document's files."""
    read_only: bool
    required: bool
    value: str | bool | None
    """A string or null, a boolean for a checkbox, and the group's chosen option for a radio button."""
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class LinkFieldOut(TypedDict):
    field_type: FieldType
    height: float
    """In points."""
    id: str
    label: str
    """Empty if it has none."""
    max: NotRequired[float]
    max_length: NotRequired[int]
    min: NotRequired[float]
    name: NotRequired[str]
    option: NotRequired[str]
    options: NotRequired[list[str]]
    page: int
    """Counts from 1, through all of the document's files."""
    read_only: NotRequired[bool]
    required: NotRequired[bool]
    """Given for a checkbox, a radio button and any optional field. Absent means true."""
    value: NotRequired[str | bool]
    """What the field starts with: a string, or true for a box that starts ticked. What the signer entered is in
    /values.
    """
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class SignatureFieldCreateIn(TypedDict):
    field_type: FieldType
    file: NotRequired[int]
    """Which of the document's files the page counts in, from 1. The first if absent."""
    height: float
    """In points."""
    label: NotRequired[str]
    """Tells the signer what the field is for. At most 255 characters."""
    max: NotRequired[float | str]
    """For a number."""
    max_length: NotRequired[int]
    """For custom_text: the most characters. 0 sets no limit of its own."""
    min: NotRequired[float | str]
    """For a number."""
    name: NotRequired[str]
    """Your key, of at most 64 characters. One signer's fields with the same name are asked once and share the
    value. The buttons of a radio group need one.
    """
    option: NotRequired[str]
    """For a radio button, which needs it: the value of its group if this one is chosen."""
    options: NotRequired[list[str]]
    """For a choice, which needs them. Each has at most 255 characters."""
    page: int
    """Counts from 1. The origin of x and y is this page's top left corner as a viewer shows it, after its crop box
    and rotation.
    """
    page_height: NotRequired[float]
    """In points. If given, y + height must not exceed it."""
    page_width: NotRequired[float]
    """In points. If given, x + width must not exceed it."""
    read_only: NotRequired[bool]
    """The signer sees the value and cannot change it."""
    required: NotRequired[bool]
    """True if absent. With false, the field may stay empty or unchecked. Not for a signature, initials or what
    Paraph fills in.
    """
    signer_id: str
    value: NotRequired[str | bool | float]
    """What the field starts with: text, one of the options, a number as 1234.50 or a date as 2027-03-02. A boolean
    for a checkbox. For a radio button true, or the option that its group starts with.
    """
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class SignatureFieldIn(TypedDict):
    field_type: FieldType
    file: NotRequired[int]
    """Which of the document's files the page counts in, from 1. The first if absent."""
    height: float
    """In points."""
    label: NotRequired[str]
    """Tells the signer what the field is for. At most 255 characters."""
    max: NotRequired[float | str]
    """For a number."""
    max_length: NotRequired[int]
    """For custom_text: the most characters. 0 sets no limit of its own."""
    min: NotRequired[float | str]
    """For a number."""
    name: NotRequired[str]
    """Your key, of at most 64 characters. One signer's fields with the same name are asked once and share the
    value. The buttons of a radio group need one.
    """
    option: NotRequired[str]
    """For a radio button, which needs it: the value of its group if this one is chosen."""
    options: NotRequired[list[str]]
    """For a choice, which needs them. Each has at most 255 characters."""
    page: int
    """Counts from 1. The origin of x and y is this page's top left corner as a viewer shows it, after its crop box
    and rotation.
    """
    page_height: NotRequired[float]
    """In points. If given, y + height must not exceed it."""
    page_width: NotRequired[float]
    """In points. If given, x + width must not exceed it."""
    read_only: NotRequired[bool]
    """The signer sees the value and cannot change it."""
    required: NotRequired[bool]
    """True if absent. With false, the field may stay empty or unchecked. Not for a signature, initials or what
    Paraph fills in.
    """
    value: NotRequired[str | bool | float]
    """What the field starts with: text, one of the options, a number as 1234.50 or a date as 2027-03-02. A boolean
    for a checkbox. For a radio button true, or the option that its group starts with.
    """
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class SignatureFieldOut(TypedDict):
    field_type: FieldType
    file: NotRequired[int]
    """Which file the page counts in. Absent unless the document has several."""
    height: float
    """In points."""
    id: str
    label: str | None
    max: NotRequired[float]
    max_length: NotRequired[int]
    min: NotRequired[float]
    name: NotRequired[str]
    option: NotRequired[str]
    options: NotRequired[list[str]]
    page: int
    """Counts from 1."""
    read_only: NotRequired[bool]
    required: NotRequired[bool]
    """Given for a checkbox, a radio button and any optional field. Absent means true."""
    signer_id: str
    value: NotRequired[str | bool]
    """What the field starts with: a string, or true for a box that starts ticked. What the signer entered is in
    /values.
    """
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class SignatureFieldUpdateIn(TypedDict):
    field_type: NotRequired[FieldType]
    file: NotRequired[int]
    """Which of the document's files the page counts in, from 1."""
    height: NotRequired[float]
    """In points."""
    label: NotRequired[str]
    """An empty label removes it."""
    max: NotRequired[float | str]
    """For a number."""
    max_length: NotRequired[int]
    """For custom_text: the most characters. 0 sets no limit of its own."""
    min: NotRequired[float | str]
    """For a number."""
    name: NotRequired[str]
    """An empty name removes it."""
    option: NotRequired[str]
    """For a radio button, which needs it: the value of its group if this one is chosen."""
    options: NotRequired[list[str]]
    """For a choice, which needs them. Each has at most 255 characters."""
    page: NotRequired[int]
    """Counts from 1. The origin of x and y is this page's top left corner as a viewer shows it, after its crop box
    and rotation.
    """
    page_height: NotRequired[float]
    """In points. If given, y + height must not exceed it."""
    page_width: NotRequired[float]
    """In points. If given, x + width must not exceed it."""
    read_only: NotRequired[bool]
    """The signer sees the value and cannot change it."""
    required: NotRequired[bool]
    signer_id: NotRequired[str]
    value: NotRequired[str | bool | float]
    """What the field starts with: text, one of the options, a number as 1234.50 or a date as 2027-03-02. A boolean
    for a checkbox. For a radio button true, or the option that its group starts with.
    """
    width: NotRequired[float]
    """In points."""
    x: NotRequired[float]
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: NotRequired[float]
    """From the top edge of the page down to that of the box, in points."""


class TemplateFieldOut(TypedDict):
    field_type: FieldType
    file: NotRequired[int]
    """Which file the page counts in. Absent unless the document has several."""
    height: float
    """In points."""
    id: str
    """Each document's copy of the field has an id of its own."""
    label: str | None
    max: NotRequired[float]
    max_length: NotRequired[int]
    min: NotRequired[float]
    name: NotRequired[str]
    option: NotRequired[str]
    options: NotRequired[list[str]]
    page: int
    """Counts from 1."""
    read_only: NotRequired[bool]
    required: NotRequired[bool]
    """Given for a checkbox, a radio button and any optional field. Absent means true."""
    role: str
    value: NotRequired[str | bool]
    """What the field starts with: a string, or true for a box that starts ticked. What the signer entered is in
    /values.
    """
    width: float
    """In points."""
    x: float
    """From the left edge of the page to that of the box, in points (1/72 inch)."""
    y: float
    """From the top edge of the page down to that of the box, in points."""


class ValueOut(TypedDict):
    field_id: str
    """For a radio group: the chosen button, or else the first."""
    field_type: FieldType
    label: str | None
    name: str | None
    signer_id: str
    value: str | bool | None
    """A string as the link takes it, a boolean for a checkbox, a radio group's option or an attachment's filename.
    Null for an empty field and for a picture.
    """


class MarkIn(TypedDict):
    attachment_id: NotRequired[str]
    """For an attachment: the file that was uploaded."""
    checked: NotRequired[bool]
    """For a checkbox or a radio button."""
    field_id: NotRequired[str]
    """Stands in for id."""
    font: NotRequired[Font]
    """For a typed signature or initials: the handwriting."""
    id: NotRequired[str]
    """The field. With no other member, this clears its starting value."""
    image_png: NotRequired[str]
    """For a signature or initials: a PNG file in base64."""
    text: NotRequired[str]
    """For a signature, initials, free text, one of a choice's options, a number such as 1234.50 or a date such as
    2027-03-02. Also the name of a signer who has none.
    """
    upload_expires_at: NotRequired[str]
    """Ignored."""
    upload_headers: NotRequired[dict[str, str]]
    """Ignored."""
    upload_url: NotRequired[str]
    """Ignored."""


class SavedEntry(TypedDict):
    attachment_id: NotRequired[str]
    """For an attachment: the file that was uploaded."""
    checked: NotRequired[bool]
    """For a checkbox or a radio button."""
    field_id: NotRequired[str]
    """Stands in for id."""
    font: NotRequired[Font]
    """For a typed signature or initials: the handwriting."""
    id: NotRequired[str]
    """The field. With no other member, this clears its starting value."""
    image_png: NotRequired[str]
    """For a signature or initials: a PNG file in base64."""
    same_as: NotRequired[str]
    """The id of an earlier entry in the list, whose value this one has too."""
    text: NotRequired[str]
    """For a signature, initials, free text, one of a choice's options, a number such as 1234.50 or a date such as
    2027-03-02. Also the name of a signer who has none.
    """
    upload_expires_at: NotRequired[str]
    """Ignored."""
    upload_headers: NotRequired[dict[str, str]]
    """Ignored."""
    upload_url: NotRequired[str]
    """Ignored."""


class FormIn(TypedDict):
    fields: NotRequired[dict[str, FormChangeIn]]
    """Changes to single fields, by the names that GET /form gives."""
    signer: NotRequired[int]
    """Who fills the form, by place in the signing order. 1 if absent."""


class InvalidValue(TypedDict):
    loc: list[str | int]
    """Where the value is: body, path or query, then member names and array indexes."""
    msg: str
    type: InvalidValueType


class KeyOut(TypedDict):
    created_at: str
    expires_at: str | None
    """Null if the key does not expire."""
    id: str
    mode: Mode
    name: str | None
    prefix: str
    """The start of the key."""
    scopes: list[Scope]


class LanguageIn(TypedDict):
    language: Language


class SignedEventData(TypedDict):
    action: NotRequired[SignerAction]
    """approve for an approver, and otherwise absent."""
    document_id: str
    signer_id: str
    status: DocumentStatus
    """The document's, at the time of the event."""


class SignerCreateIn(TypedDict):
    action: NotRequired[SignerAction]
    """With approve, the person reads and approves, and has no fields. If absent: sign."""
    allow_forwarding: NotRequired[bool]
    """Whether the signer can hand their turn to someone else."""
    delivery: NotRequired[Delivery]
    """With none, no mail is sent: fetch the link yourself. With in_person you hand over your device: there is no
    invitation or reminder, and the signer is mailed the result.
    """
    email: str
    """It is trimmed and put in lower case."""
    group: NotRequired[int]
    """Neighbouring signers with the same number are on turn together. The numbers must not fall along the list."""
    language: NotRequired[Language]
    """Of the signer's pages and mail."""
    name: NotRequired[str]
    """At most 255 characters."""
    redirect_url: NotRequired[str]
    """An https URL that the signer's browser goes to after signing. At most 2,000 characters."""
    verification: NotRequired[Verification]
    """With email_code, the link shows nothing until a code from a mail is entered."""


class SignerUpdateIn(TypedDict):
    action: NotRequired[SignerAction]
    """Only until sending is requested. An approver has no fields, so remove those first."""
    allow_forwarding: NotRequired[bool]
    """Only until sending is requested."""
    delivery: NotRequired[Delivery]
    """Only until sending is requested."""
    email: NotRequired[str]
    group: NotRequired[int]
    """Only until sending is requested. 0 removes it."""
    language: NotRequired[Language | Literal[""]]
    """Only until sending is requested. An empty one removes it."""
    name: NotRequired[str]
    """An empty name removes it."""
    redirect_url: NotRequired[str]
    """Only until sending is requested. An empty one removes it."""
    verification: NotRequired[Verification]
    """Only until sending is requested."""


class TemplateSignerIn(TypedDict):
    action: NotRequired[SignerAction]
    """With approve, the person reads and approves, and has no fields. If absent: sign."""
    allow_forwarding: NotRequired[bool]
    """Whether the signer can hand their turn to someone else."""
    delivery: NotRequired[Delivery]
    """With none, no mail is sent: fetch the link yourself. With in_person you hand over your device: there is no
    invitation or reminder, and the signer is mailed the result.
    """
    email: str
    """It is trimmed and put in lower case."""
    group: NotRequired[int]
    """Neighbouring signers with the same number are on turn together. The numbers must not fall along the list."""
    language: NotRequired[Language]
    """Of the signer's pages and mail."""
    name: NotRequired[str]
    """At most 255 characters."""
    redirect_url: NotRequired[str]
    """An https URL that the signer's browser goes to after signing. At most 2,000 characters."""
    role: NotRequired[str]
    """In any case. Required unless the template has only one."""
    verification: NotRequired[Verification]
    """With email_code, the link shows nothing until a code from a mail is entered."""


class LinkSignerOut(TypedDict):
    action: NotRequired[SignerAction]
    """Absent means sign."""
    allow_forwarding: NotRequired[bool]
    """Absent unless they can hand their turn on now."""
    email: str
    expires_at: str
    """The deadline."""
    forwarded_by: NotRequired[ForwarderOut]
    """Absent unless the turn was forwarded to them."""
    host: NotRequired[str]
    """In person: the address of whoever hands over their device."""
    id: str
    language: NotRequired[Language]
    """Absent unless it was given or chosen."""
    name: str
    """Empty if they have none."""
    redirect_url: NotRequired[str]
    """Where to go after signing. Absent unless it was given."""
    status: SignerStatus


class SignerOut(TypedDict):
    action: NotRequired[SignerAction]
    allow_forwarding: NotRequired[bool]
    decline_reason: str | None
    delivery: Delivery | None
    """Null until sending is requested, unless it was given."""
    email: str
    """Empty in a draft whose address is still unfinished in the dashboard."""
    expires_at: str | None
    """The deadline. Null until the signer is on turn."""
    forwarded_by: NotRequired[list[ForwardOut]]
    """Who had this turn and handed it on, oldest first. Absent unless it was forwarded."""
    group: NotRequired[int]
    """Absent unless it was given."""
    id: str
    language: NotRequired[Language]
    """Absent unless it was given."""
    name: str | None
    redirect_url: NotRequired[str]
    """Absent unless it was given."""
    signed_at: str | None
    status: SignerStatus
    """An approver who has approved is signed too."""
    verification: NotRequired[Verification]
    """Absent unless it was given, for the signer or the document."""
    viewed_at: NotRequired[str | None]
    """When the signer first opened the signing page. Null again after a correction."""


class WebhookPingEvent(TypedDict):
    """A test of the endpoint."""

    created_at: str
    data: PingEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["webhook.ping"]


class PublicLinkOut(TypedDict):
    created_at: str
    signers: list[PublicLinkSignerOut]
    """The person in each role but the first."""
    url: str
    """A page that asks for a name and an address. It also takes them as JSON, by POST."""
    variables: dict[str, str]


class VerifyOut(TypedDict):
    approver_count: NotRequired[int]
    """Absent if there were none."""
    certificate_pages: NotRequired[list[int]]
    """For a document: the pages, counted from 1, that are its certificate of completion."""
    kind: NotRequired[SealedKind]
    mode: NotRequired[Mode]
    sealed: bool
    """Whether this service sealed exactly that file. If not, there is no other member."""
    sealed_at: NotRequired[str]
    signer_count: NotRequired[int]
    """Absent for an old seal that did not record it."""


class WebhookCreateIn(TypedDict):
    events: NotRequired[list[SubscribableEventType]]
    """If absent, all but document.cancelled, signer.viewed and signer.forwarded."""
    url: str
    """An https URL whose host resolves to public addresses only."""


class WebhookOut(TypedDict):
    consecutive_failures: int
    """Deliveries in a row that failed for good. The third disables the endpoint."""
    created_at: str
    enabled: bool
    events: list[SubscribableEventType]
    id: str
    url: str


class WebhookSecretOut(TypedDict):
    consecutive_failures: int
    """Deliveries in a row that failed for good. The third disables the endpoint."""
    created_at: str
    enabled: bool
    events: list[SubscribableEventType]
    id: str
    secret: str
    """The key of the signatures. It cannot be read again."""
    url: str


class WebhookUpdateIn(TypedDict):
    enabled: NotRequired[bool]
    """true reactivates the endpoint and resets its count of failures."""
    events: NotRequired[list[SubscribableEventType]]
    url: NotRequired[str]
    """Pending retries go here too."""


class VisitorMailOut(TypedDict):
    mail: VisitorMailStatus


class AnchorsIn(TypedDict):
    fields: NotRequired[dict[str, AnchorFieldIn]]
    """Further members for the placeholders of each name, as in {{svc:custom_text:1:name=iban}}. A name that no
    placeholder has is refused.
    """
    sizes: NotRequired[AnchorSizesIn]
    """Field sizes in place of the defaults."""


class AttachmentsOut(TypedDict):
    attachments: list[AttachmentOut]


class DeliveryOut(TypedDict):
    attempt_log: list[AttemptOut]
    """Oldest first. The latest 50 at most."""
    attempts: int
    """How many were made."""
    created_at: str
    """The event's time."""
    event_id: str
    event_type: EventType
    id: str
    last_error: str | None
    """Why the event has not arrived, in English."""
    last_status_code: int | None
    """null if the last attempt got no answer."""
    next_attempt_at: str | None
    status: DeliveryStatus


class BatchDetailOut(TypedDict):
    created_at: str
    failed: int
    """Includes the rows that a stop left unsent. The batch is done when sent and failed add up to total."""
    id: str
    reason: str | None
    """Why the batch is held, or why it ended early."""
    rows: list[BatchRowOut]
    sent: int
    """How many rows were sent."""
    status: BatchStatus
    """A held batch waits for room under a limit, and goes on by itself."""
    template_id: str
    template_name: str
    total: int
    """How many rows it has."""


class PageContentOut(TypedDict):
    comments: list[CommentOut]
    form_values: list[FormValueOut]
    """Only a file with an earlier signature has any. In others they are part of text."""
    lines: list[TextLineOut]
    links: list[PageLinkOut]
    text: str
    truncated: bool
    """Whether the page has more comments and links than are given."""


class DocumentUploadIn(TypedDict):
    cc: NotRequired[list[str]]
    """Addresses that are mailed a link to the sealed PDF on completion."""
    certificate: NotRequired[bool]
    """Whether the certificate of completion follows the last page of the sealed PDF, and goes to signers and cc.
    With false, only you get it. If absent: the draft's, or true.
    """
    content_type: NotRequired[FileType]
    """Inferred from the filename if absent."""
    date_format: NotRequired[DateFormat]
    """How dates are drawn: 2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's
    language. If absent: the draft's, or iso.
    """
    delivery: NotRequired[Delivery]
    """For signers who have none of their own. With none, fetch each link yourself. With in_person, hand over your
    device. If absent: the draft's, or email.
    """
    expiry_days: NotRequired[int]
    """Each signer's days to sign, from their invitation or last reminder. If absent: the draft's, or 30."""
    file_revision: NotRequired[str]
    """Any text that changes with the file's content, such as its hash. It is not stored. It makes the request for a
    changed file differ, so a reused Idempotency-Key is refused.
    """
    filename: str
    """At most 255 characters."""
    message: NotRequired[str]
    """Plain text for the signers, in the invitation and on the signing page. At most 5,000 characters."""
    metadata: NotRequired[dict[str, str]]
    """Your own strings, returned on every read and shown to no signer. At most 50 pairs, with names of 64
    characters and values of 500.
    """
    more_files: NotRequired[list[FileIn]]
    """Further files, PDF or DOCX. All are joined in order into one PDF, with a bookmark each. The limits on size
    and pages hold for the sum.
    """
    reminder_days: NotRequired[int]
    """Days between automatic reminders, of which a signer gets three at most. Less than expiry_days. 0 turns them
    off. If absent: the draft's, or off.
    """
    size_bytes: NotRequired[int]
    """In bytes, up to 50 MB. If given, the upload must have exactly this size."""
    subject: NotRequired[str]
    """The subject of the invitation, and the heading of the signing page. At most 255 characters."""
    variables: NotRequired[dict[str, str]]
    """The text for each placeholder such as {{svc:var:salary}} in a DOCX, by name. One of the files must be a DOCX."""
    verification: NotRequired[Verification]
    """For signers who have none of their own. If absent: the draft's, or none."""


class DocumentCancelledEvent(TypedDict):
    """A document is cancelled."""

    created_at: str
    data: DocumentEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["document.cancelled"]


class DocumentCompletedEvent(TypedDict):
    """A document is sealed."""

    created_at: str
    data: DocumentEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["document.completed"]


class DocumentSentEvent(TypedDict):
    """A document is sent."""

    created_at: str
    data: DocumentEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["document.sent"]


class DocumentFailedEvent(TypedDict):
    """A document cannot be sent."""

    created_at: str
    data: FailureEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["document.failed"]


class SignerActivatedEvent(TypedDict):
    """A signer's turn begins."""

    created_at: str
    data: SignerEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["signer.activated"]


class SignerDeclinedEvent(TypedDict):
    """A signer declines."""

    created_at: str
    data: SignerEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["signer.declined"]


class SignerExpiredEvent(TypedDict):
    """A signer's deadline passes."""

    created_at: str
    data: SignerEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["signer.expired"]


class SignerForwardedEvent(TypedDict):
    """A signer hands their turn on."""

    created_at: str
    data: SignerEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["signer.forwarded"]


class SignerViewedEvent(TypedDict):
    """A signer opens the document."""

    created_at: str
    data: SignerEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["signer.viewed"]


class SignerWithFieldsIn(TypedDict):
    action: NotRequired[SignerAction]
    """With approve, the person reads and approves, and has no fields. If absent: sign."""
    allow_forwarding: NotRequired[bool]
    """Whether the signer can hand their turn to someone else."""
    delivery: NotRequired[Delivery]
    """With none, no mail is sent: fetch the link yourself. With in_person you hand over your device: there is no
    invitation or reminder, and the signer is mailed the result.
    """
    email: str
    """It is trimmed and put in lower case."""
    fields: NotRequired[list[SignatureFieldIn]]
    """A signer needs at least one, here or from anchors or form. An approver has none."""
    group: NotRequired[int]
    """Neighbouring signers with the same number are on turn together. The numbers must not fall along the list."""
    language: NotRequired[Language]
    """Of the signer's pages and mail."""
    name: NotRequired[str]
    """At most 255 characters."""
    redirect_url: NotRequired[str]
    """An https URL that the signer's browser goes to after signing. At most 2,000 characters."""
    verification: NotRequired[Verification]
    """With email_code, the link shows nothing until a code from a mail is entered."""


class TemplateOut(TypedDict):
    created_at: str
    fields: list[TemplateFieldOut]
    filename: str
    id: str
    mode: Mode
    name: str
    page_count: int | None
    """Null for a moment after a template with variables is saved. It can be sent meanwhile."""
    roles: list[str]
    """In signing order."""
    updated_at: str
    variables: list[str]
    """The names of the placeholders such as {{svc:var:salary}}. Sending needs a value for each."""


class SignIn(TypedDict):
    consent: bool
    """Must be true."""
    consent_text: NotRequired[str]
    """The words that you showed, as the link gave them, for the audit trail."""
    fields: NotRequired[list[MarkIn]]
    time_zone: NotRequired[str]
    """An IANA name. It decides the day in date fields. UTC if absent."""


class TestSignIn(TypedDict):
    fields: NotRequired[list[MarkIn]]
    """Values of your choice. Required fields that are left out get a sample."""
    time_zone: NotRequired[str]
    """Decides the day in date fields. UTC if absent."""


class EntriesIn(TypedDict):
    drafts: NotRequired[list[DraftText]]
    """Text that is still being typed."""
    fields: NotRequired[list[SavedEntry]]


class EntriesOut(TypedDict):
    drafts: list[DraftText]
    """Text that is still being typed."""
    fields: list[SavedEntry]


class Problem(TypedDict):
    code: ErrorCode
    """Branch on this only. Treat an unknown code by its status."""
    detail: str
    """For people: German, or English if Accept-Language prefers it. It can change."""
    errors: NotRequired[list[InvalidValue]]
    """Only with validation_error."""
    instance: str
    """The path of the request."""
    status: int
    title: str
    """The HTTP reason phrase."""
    type: str


class CurrentKeyOut(TypedDict):
    key: KeyOut
    user_email: str


class SignerSignedEvent(TypedDict):
    """A signer signs or approves."""

    created_at: str
    data: SignedEventData
    id: str
    """The same in every attempt: skip one that you have seen."""
    livemode: bool
    """False for a test document."""
    type: Literal["signer.signed"]


class PublicLinkIn(TypedDict):
    signers: NotRequired[list[TemplateSignerIn]]
    """One for each role but the first, which is the visitor's."""
    variables: NotRequired[dict[str, str]]
    """The text for each of the template's variables, by name."""


class VisitOut(TypedDict):
    attached_files: NotRequired[list[AttachedFileOut]]
    """The files that are attached to the PDF. Only a GET has this."""
    consent_text: str
    """Show this beside the box that the signer ticks, and send it back when they sign."""
    document: LinkDocumentOut
    fields: list[LinkFieldOut]
    """The signer's own."""
    signer: LinkSignerOut | None
    """Null for someone in cc."""


class DocumentDetailOut(TypedDict):
    cancel_reason: NotRequired[str]
    """Absent unless the document was cancelled."""
    cc: NotRequired[list[str]]
    """Absent unless it was given."""
    certificate: NotRequired[bool]
    """Whether signers get the certificate of completion. On a draft: what sending would choose."""
    created_at: str
    date_format: NotRequired[DateFormat]
    """Absent unless it was given."""
    failure_code: ErrorCode | None
    """Set when the status is failed."""
    failure_detail: str | None
    """A sentence that names the cause. Also set on a draft whose file cannot be used."""
    filename: str
    files: NotRequired[list[FileOut]]
    """What the document is made from, in order. Absent unless there are several."""
    flattened_fields: NotRequired[int]
    """Absent unless the PDF has an unfilled form and was sent without form: how many of its fields were flattened,
    so that nobody can fill them.
    """
    id: str
    message: NotRequired[str]
    """Absent unless it was given."""
    metadata: NotRequired[dict[str, str]]
    """Absent unless it was given."""
    mode: Mode
    page_count: int | None
    """Without the certificate of completion. Null until the file is ready."""
    scan_status: ScanStatus
    send_requested: bool
    """On a draft: it will be sent as soon as it is ready."""
    signers: list[SignerOut]
    """In signing order."""
    status: DocumentStatus
    subject: NotRequired[str]
    """Absent unless it was given."""
    template_id: NotRequired[str]
    """Absent unless the document was made from a template, which may since have been changed or deleted."""
    updated_at: str


class SendDocumentIn(TypedDict):
    anchors: NotRequired[AnchorsIn]
    """If given, even as {}, each placeholder such as {{svc:signature:1}} in the file becomes a field, and signers
    need no other.
    """
    cc: NotRequired[list[str]]
    """Addresses that are mailed a link to the sealed PDF on completion."""
    certificate: NotRequired[bool]
    """Whether the certificate of completion follows the last page of the sealed PDF, and goes to signers and cc.
    With false, only you get it. If absent: the draft's, or true.
    """
    date_format: NotRequired[DateFormat]
    """How dates are drawn: 2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's
    language. If absent: the draft's, or iso.
    """
    delivery: NotRequired[Delivery]
    """For signers who have none of their own. With none, fetch each link yourself. With in_person, hand over your
    device. If absent: the draft's, or email.
    """
    expiry_days: NotRequired[int]
    """Each signer's days to sign, from their invitation or last reminder. If absent: the draft's, or 30."""
    form: NotRequired[FormIn]
    """If given, the fields of the PDF's own form become fields. Without it, the form is flattened as it shows."""
    message: NotRequired[str]
    """Plain text for the signers, in the invitation and on the signing page. At most 5,000 characters."""
    metadata: NotRequired[dict[str, str]]
    """Your own strings, returned on every read and shown to no signer. At most 50 pairs, with names of 64
    characters and values of 500.
    """
    reminder_days: NotRequired[int]
    """Days between automatic reminders, of which a signer gets three at most. Less than expiry_days. 0 turns them
    off. If absent: the draft's, or off.
    """
    subject: NotRequired[str]
    """The subject of the invitation, and the heading of the signing page. At most 255 characters."""
    verification: NotRequired[Verification]
    """For signers who have none of their own. If absent: the draft's, or none."""


class TemplateSendIn(TypedDict):
    anchors: NotRequired[AnchorsIn]
    """If given, even as {}, each placeholder such as {{svc:signature:1}} in the file becomes a field, and signers
    need no other.
    """
    cc: NotRequired[list[str]]
    """Addresses that are mailed a link to the sealed PDF on completion."""
    certificate: NotRequired[bool]
    """Whether the certificate of completion follows the last page of the sealed PDF, and goes to signers and cc.
    With false, only you get it. If absent: the draft's, or true.
    """
    date_format: NotRequired[DateFormat]
    """How dates are drawn: 2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's
    language. If absent: the draft's, or iso.
    """
    delivery: NotRequired[Delivery]
    """For signers who have none of their own. With none, fetch each link yourself. With in_person, hand over your
    device. If absent: the draft's, or email.
    """
    expiry_days: NotRequired[int]
    """Each signer's days to sign, from their invitation or last reminder. If absent: the draft's, or 30."""
    form: NotRequired[FormIn]
    """If given, the fields of the PDF's own form become fields. Without it, the form is flattened as it shows."""
    message: NotRequired[str]
    """Plain text for the signers, in the invitation and on the signing page. At most 5,000 characters."""
    metadata: NotRequired[dict[str, str]]
    """Your own strings, returned on every read and shown to no signer. At most 50 pairs, with names of 64
    characters and values of 500.
    """
    reminder_days: NotRequired[int]
    """Days between automatic reminders, of which a signer gets three at most. Less than expiry_days. 0 turns them
    off. If absent: the draft's, or off.
    """
    signers: list[TemplateSignerIn]
    """One for each role, in any order. An option that is absent stays the role's."""
    subject: NotRequired[str]
    """The subject of the invitation, and the heading of the signing page. At most 255 characters."""
    values: NotRequired[Mapping[str, str | bool | float]]
    """What fields start with, by their name, as a field's value takes it. For a radio group, the option. Fields
    that are left out start as in the template.
    """
    variables: NotRequired[dict[str, str]]
    """The text for each of the template's variables, by name."""
    verification: NotRequired[Verification]
    """For signers who have none of their own. If absent: the draft's, or none."""


class CreateAndSendIn(TypedDict):
    anchors: NotRequired[AnchorsIn]
    """If given, even as {}, each placeholder such as {{svc:signature:1}} in the file becomes a field, and signers
    need no other.
    """
    cc: NotRequired[list[str]]
    """Addresses that are mailed a link to the sealed PDF on completion."""
    certificate: NotRequired[bool]
    """Whether the certificate of completion follows the last page of the sealed PDF, and goes to signers and cc.
    With false, only you get it. If absent: the draft's, or true.
    """
    content_type: NotRequired[FileType]
    """Inferred from the filename if absent."""
    date_format: NotRequired[DateFormat]
    """How dates are drawn: 2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's
    language. If absent: the draft's, or iso.
    """
    delivery: NotRequired[Delivery]
    """For signers who have none of their own. With none, fetch each link yourself. With in_person, hand over your
    device. If absent: the draft's, or email.
    """
    expiry_days: NotRequired[int]
    """Each signer's days to sign, from their invitation or last reminder. If absent: the draft's, or 30."""
    file_revision: NotRequired[str]
    """Any text that changes with the file's content, such as its hash. It is not stored. It makes the request for a
    changed file differ, so a reused Idempotency-Key is refused.
    """
    filename: str
    """At most 255 characters."""
    form: NotRequired[FormIn]
    """If given, the fields of the PDF's own form become fields. Without it, the form is flattened as it shows."""
    message: NotRequired[str]
    """Plain text for the signers, in the invitation and on the signing page. At most 5,000 characters."""
    metadata: NotRequired[dict[str, str]]
    """Your own strings, returned on every read and shown to no signer. At most 50 pairs, with names of 64
    characters and values of 500.
    """
    more_files: NotRequired[list[FileIn]]
    """Further files, PDF or DOCX. All are joined in order into one PDF, with a bookmark each. The limits on size
    and pages hold for the sum.
    """
    reminder_days: NotRequired[int]
    """Days between automatic reminders, of which a signer gets three at most. Less than expiry_days. 0 turns them
    off. If absent: the draft's, or off.
    """
    signers: list[SignerWithFieldsIn]
    """In signing order."""
    size_bytes: NotRequired[int]
    """In bytes, up to 50 MB. If given, the upload must have exactly this size."""
    subject: NotRequired[str]
    """The subject of the invitation, and the heading of the signing page. At most 255 characters."""
    variables: NotRequired[dict[str, str]]
    """The text for each placeholder such as {{svc:var:salary}} in a DOCX, by name. One of the files must be a DOCX."""
    verification: NotRequired[Verification]
    """For signers who have none of their own. If absent: the draft's, or none."""


class SendFileParams(TypedDict):
    anchors: NotRequired[AnchorsIn]
    """If given, even as {}, each placeholder such as {{svc:signature:1}} in the file becomes a field, and signers
    need no other.
    """
    cc: NotRequired[list[str]]
    """Addresses that are mailed a link to the sealed PDF on completion."""
    certificate: NotRequired[bool]
    """Whether the certificate of completion follows the last page of the sealed PDF, and goes to signers and cc.
    With false, only you get it. If absent: the draft's, or true.
    """
    date_format: NotRequired[DateFormat]
    """How dates are drawn: 2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's
    language. If absent: the draft's, or iso.
    """
    delivery: NotRequired[Delivery]
    """For signers who have none of their own. With none, fetch each link yourself. With in_person, hand over your
    device. If absent: the draft's, or email.
    """
    expiry_days: NotRequired[int]
    """Each signer's days to sign, from their invitation or last reminder. If absent: the draft's, or 30."""
    form: NotRequired[FormIn]
    """If given, the fields of the PDF's own form become fields. Without it, the form is flattened as it shows."""
    message: NotRequired[str]
    """Plain text for the signers, in the invitation and on the signing page. At most 5,000 characters."""
    metadata: NotRequired[dict[str, str]]
    """Your own strings, returned on every read and shown to no signer. At most 50 pairs, with names of 64
    characters and values of 500.
    """
    reminder_days: NotRequired[int]
    """Days between automatic reminders, of which a signer gets three at most. Less than expiry_days. 0 turns them
    off. If absent: the draft's, or off.
    """
    signers: list[SignerWithFieldsIn]
    """In signing order."""
    subject: NotRequired[str]
    """The subject of the invitation, and the heading of the signing page. At most 255 characters."""
    variables: NotRequired[dict[str, str]]
    """The text for each placeholder such as {{svc:var:salary}} in a DOCX, by name. One of the files must be a DOCX."""
    verification: NotRequired[Verification]
    """For signers who have none of their own. If absent: the draft's, or none."""


WebhookEvent: TypeAlias = (
    DocumentCancelledEvent
    | DocumentCompletedEvent
    | DocumentFailedEvent
    | DocumentSentEvent
    | SignerActivatedEvent
    | SignerDeclinedEvent
    | SignerExpiredEvent
    | SignerForwardedEvent
    | SignerSignedEvent
    | SignerViewedEvent
    | WebhookPingEvent
)
"""Any event. Its type tells which."""


class CreateAndSendOut(TypedDict):
    document: DocumentDetailOut
    document_id: str
    more_uploads: NotRequired[list[FileTarget]]
    """One for each of more_files, in order."""
    upload_headers: dict[str, str]
    """Send these with the PUT."""
    upload_url: str
    """PUT the file here within an hour, without an Authorization header."""


class BatchIn(TypedDict):
    rows: list[TemplateSendIn]
    """Each is a body of the template's /send."""
