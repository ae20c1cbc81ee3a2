package api

import (
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/post"
	"github.com/paraph/paraph/internal/webhook"
)

func enum[T ~string](description string, values ...T) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Description: description, Enum: each(values, func(value T) any { return string(value) })}
}

func describeSets(schemas huma.Registry) { maps.Copy(schemas.Map(), sets()) }

// sets returns every closed set of strings, by the name that a member gives in its tag "set".
// That tag only describes. What a request may hold is decided by the tag "enum" or by the use case, which can be more lenient.
func sets() map[string]*huma.Schema {
	return map[string]*huma.Schema{
		"Mode":  enum("Test documents send no mail, and get an untrusted seal.", account.Live, account.Test),
		"Scope": enum("What a key may do.", account.Scopes(account.Live)...),
		"Language": enum("An ISO 639-1 code. The server also takes another case or a region, as in `de-AT`, and keeps the bare code.",
			lang.All()...),
		"FileType": enum("PDF or DOCX.", document.PDF, document.DOCX),
		"DocumentStatus": enum("A `draft` turns `pending` when it is sent, or `failed`. It ends as `signed`, `declined` or `cancelled`. "+
			"The seal follows `signed` within seconds, and `archived` after 30 days.", search.Statuses()...),
		"ScanStatus":   enum("The verdict of the malware scan.", document.ScanPending, document.ScanClean, document.ScanInfected, document.ScanFailed),
		"SignerStatus": enum("A signer is `pending` before and during their turn.", document.Awaited, document.HasSigned, document.HasDeclined, document.HasExpired),
		"SignerAction": enum("What is asked of a signer. An approver has no fields.", document.ToSign, document.ToApprove),
		"Delivery":     enum("How a signer gets their link: by mail, from you, or on your device.", document.ByEmail, document.NoDelivery, document.InPerson),
		"Verification": enum("Whether a link first asks for a one-time code from a mail.", document.NoVerification, document.EmailCode),
		"DateFormat": enum("2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's language.",
			document.DateFormats()...),
		"FieldType": enum("What a field holds.", each(document.FieldTypes(), func(r document.FieldRules) document.FieldType { return r.Type })...),
		"Font":      enum("The handwriting of a typed signature.", text.HandwritingNames()...),

		"BatchStatus":    enum("How far a batch has come.", batch.Sending, batch.Held, batch.Completed, batch.Stopped),
		"BatchRowStatus": enum("How far a row has come.", batch.RowQueued, batch.RowPreparing, batch.RowSent, batch.RowFailed, batch.RowStopped),

		"EventType":             enum("What a webhook reports.", append(webhook.EventTypes(), webhook.Ping)...),
		"SubscribableEventType": enum("An event that an endpoint can ask for: any but the ping.", webhook.EventTypes()...),
		"DeliveryStatus":        enum("A delivery is `pending` while any attempt lies ahead.", webhook.Pending, webhook.Delivered, webhook.Failed),
		"AttemptFailure": enum("Why an attempt to deliver an event failed.",
			post.CauseStatus, post.CauseTimeout, post.CauseConnectTimeout, post.CauseDNS, post.CauseConnection, post.CauseTLS, post.CauseURLRejected),
		"AuditEvent": enum("What an entry of the audit trail records.", auditEvents()...),

		"ErrorCode": enum("A code never changes its meaning. Treat one that you do not know by its status.\n\n"+codeTable(), problem.Codes()...),
		"InvalidValueType": enum("What is wrong with a value.",
			"missing", "type_error", "value_error", "enum", "json_invalid", "uuid_parsing", "too_short", "too_long", "string_too_short", "string_too_long",
			"greater_than", "greater_than_equal", "less_than_equal", "misspelt_member", "misplaced_member", "duplicate_member"),

		"AttachmentStatus": enum("How far a signer's upload has come.",
			document.AttachmentAwaited, document.AttachmentScanning, document.AttachmentClean, document.AttachmentRefused),
		"AttachmentType": enum("What a signer can attach.", document.AttachmentTypes()...),
		// The kinds are written out because their package parses PDFs, which the API's program must not link.
		"CommentKind": enum("The kind of a comment in the PDF.", "note", "text_box", "highlight", "strike_out", "insertion", "stamp"),
		"MailTrouble": enum("Why a mail has not arrived.", "delayed", "failed", "bounced"),
		"VisitorMailStatus": enum("What became of the mail to a public link's visitor. `used`: its link has been confirmed. `none`: test mode sends no mail.",
			publiclinks.MailQueued, publiclinks.MailSent, publiclinks.MailDelayed, publiclinks.MailFailed, publiclinks.MailUsed, publiclinks.NoMail),
		"SealedKind": enum("A signed document, or a certificate of completion as a file of its own.", record.Document, record.Certificate),
	}
}

func auditEvents() []document.EventType {
	return slices.Sorted(slices.Values(append(webhook.EventTypes(),
		document.DocumentCreated, document.DocumentUploaded, document.DocumentScanned, document.DocumentConverted, document.FileChecked,
		document.DocumentPrepared, document.PreparationRetried, document.PreparationFailed, document.SendRequested, document.DocumentArchived,
		document.DocumentDeleted, document.SealFailed,
		document.SignerAdded, document.SignerChanged, document.SignerRemoved, document.SignersReordered, document.SignerInvited,
		document.SignerReminded, document.SignerCorrected, document.SignerReopened, document.SignerApproved, document.SignerAttached,
		document.DeadlineCut, document.CodeRequested, document.CodeRejected, document.SignerVerified,
		document.LinkCreated, document.LinkRevealed, document.LinkRequested, document.SignerCameByPublicLink,
		document.SignerHandedOver, document.SignerHandedBack, document.HostCalled,
		document.FieldAdded, document.FieldChanged, document.FieldRemoved, document.FieldsArranged, document.AnchorsPlaced,
		document.FormTaken, document.FormCleared, document.FormRestored,
		document.MailDelayed, document.MailFailed, document.MailBounced, document.MailSent, document.MailDropped,
	)))
}
