package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// FileIn announces a file.
type FileIn struct {
	Filename    string `json:"filename" doc:"At most 255 characters." example:"contract.pdf"`
	ContentType string `json:"content_type,omitempty" doc:"Inferred from the filename if absent." set:"FileType" example:"application/pdf"`
	SizeBytes   int64  `json:"size_bytes,omitempty" minimum:"0" doc:"In bytes, up to 50 MB. If given, the upload must have exactly this size."`
	Revision    string `json:"file_revision,omitempty" maxLength:"255" doc:"Any text that changes with the file's content, such as its hash. It is not stored. It makes the request for a changed file differ, so a reused Idempotency-Key is refused."`
}

func (in FileIn) file() document.File {
	return document.File{Filename: in.Filename, ContentType: in.ContentType, SizeBytes: in.SizeBytes}
}

// FilesIn is what a document is made from.
type FilesIn struct {
	FileIn
	MoreFiles []FileIn          `json:"more_files,omitempty" maxItems:"19" doc:"Further files, PDF or DOCX. All are joined in order into one PDF, with a bookmark each. The limits on size and pages hold for the sum."`
	Variables map[string]string `json:"variables,omitempty" doc:"The text for each placeholder such as {{svc:var:salary}} in a DOCX, by name. One of the files must be a DOCX."`
}

func (in FilesIn) draft() documents.Draft {
	return documents.Draft{File: in.file(), MoreFiles: each(in.MoreFiles, FileIn.file), Variables: in.Variables}
}

// DocumentUploadIn is a new draft. Its options for sending are the defaults of /send.
type DocumentUploadIn struct {
	FilesIn
	SendOptionsIn
	DetailsIn
}

// SendDocumentIn is all that can be said when a draft is sent.
type SendDocumentIn struct {
	SendingIn
	DetailsIn
}

// CancelIn says why a document is cancelled.
type CancelIn struct {
	Reason string `json:"reason" doc:"The signers are told. At most 1,000 characters." example:"The terms have changed."`
}

// SendOptionsIn can be given when a draft is created, and when it is sent.
// The schema states no defaults, since a generated client would send them in place of the draft's.
type SendOptionsIn struct {
	ExpiryDays   int    `json:"expiry_days,omitempty" minimum:"1" maximum:"365" doc:"Each signer's days to sign, from their invitation or last reminder. If absent: the draft's, or 30." example:"14"`
	ReminderDays *int   `json:"reminder_days,omitempty" minimum:"0" maximum:"364" doc:"Days between automatic reminders, of which a signer gets three at most. Less than expiry_days. 0 turns them off. If absent: the draft's, or off."`
	Delivery     string `json:"delivery,omitempty" enum:"email,none,in_person" set:"Delivery" doc:"For signers who have none of their own. With none, fetch each link yourself. With in_person, hand over your device. If absent: the draft's, or email."`
	Verification string `json:"verification,omitempty" enum:"none,email_code" set:"Verification" doc:"For signers who have none of their own. If absent: the draft's, or none."`
	Certificate  *bool  `json:"certificate,omitempty" doc:"Whether the certificate of completion follows the last page of the sealed PDF, and goes to signers and cc. With false, only you get it. If absent: the draft's, or true."`
}

func (in SendOptionsIn) defaults() document.Defaults {
	return document.Defaults{
		ExpiryDays: in.ExpiryDays, ReminderDays: orZero(in.ReminderDays),
		Delivery: document.Delivery(in.Delivery), Verification: document.Verification(in.Verification), Certificate: in.Certificate,
	}
}

// SendingIn says how to send.
type SendingIn struct {
	SendOptionsIn
	Anchors *AnchorsIn `json:"anchors,omitempty" doc:"If given, even as {}, each placeholder such as {{svc:signature:1}} in the file becomes a field, and signers need no other."`
	Form    *FormIn    `json:"form,omitempty" doc:"If given, the fields of the PDF's own form become fields. Without it, the form is flattened as it shows."`
}

func (in SendingIn) sending() document.Sending {
	return document.Sending{
		ExpiryDays: in.ExpiryDays, Delivery: document.Delivery(in.Delivery), Verification: document.Verification(in.Verification),
		Certificate: in.Certificate, Anchors: in.Anchors.anchors(), Form: in.Form.use(),
	}.WithReminders(in.ReminderDays)
}

// CreateAndSendIn is a whole document in one request.
type CreateAndSendIn struct {
	FilesIn
	Signers []SignerWithFieldsIn `json:"signers" nullable:"false" minItems:"1" maxItems:"50" doc:"In signing order."`
	SendingIn
	DetailsIn
}

// SignerWithFieldsIn is a signer inside create-and-send.
type SignerWithFieldsIn struct {
	SignerCreateIn
	Fields []SignatureFieldIn `json:"fields,omitempty" doc:"A signer needs at least one, here or from anchors or form. An approver has none." maxItems:"500"`
}

// UploadTarget says where the files go.
type UploadTarget struct {
	DocumentID string `json:"document_id" format:"uuid" example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	FileTarget
	MoreUploads []FileTarget `json:"more_uploads,omitempty" doc:"One for each of more_files, in order."`
}

// FileTarget says where one file goes.
type FileTarget struct {
	UploadURL     string            `json:"upload_url" doc:"PUT the file here within an hour, without an Authorization header." example:"https://files.example.com/upload/0b9c1a52?X-Amz-Signature=..."`
	UploadHeaders map[string]string `json:"upload_headers" doc:"Send these with the PUT." example:"{\"Content-Type\":\"application/pdf\"}"`
}

// DocumentUploadOut is a new draft.
type DocumentUploadOut struct {
	DocumentOut
	UploadTarget
}

// CreateAndSendOut is a new document that waits for its file.
type CreateAndSendOut struct {
	UploadTarget
	Document DocumentDetailOut `json:"document"`
}

// unusableFile lists the answers for a file whose preparation has failed.
var unusableFile = []problem.Code{problem.ScanInfected, problem.ScanFailed, problem.ConversionFailed, problem.PDFUnusable}

func documentOperations() []operation {
	return []operation{
		define(about{
			name: "create-document", summary: "Create a draft", needs: access.WriteDocuments, statuses: []int{http.StatusCreated},
			description: "Upload the file to `upload_url`, call `/complete`, add signers and fields, then `/send`. " +
				"`delivery`, `verification`, `expiry_days`, `reminder_days` and `certificate` are defaults for `/send`.",
			refusals: []problem.Code{problem.TestModeUnavailable},
		}, createDocument, showDraft),
		define(about{
			name: "create-and-send", summary: "Create a document and send it when it is ready", statuses: []int{http.StatusAccepted},
			description: "All or nothing. Upload the file to `upload_url` and call `/complete`; the first signer is invited once the file is ready.",
			needs:       access.WriteAndSend, needsIdempotencyKey: true,
			refusals: []problem.Code{problem.Conflict, problem.TestModeUnavailable, problem.SealUnavailable},
		}, createAndSend, showCreatedAndSent),
		define(aboutListing(), listDocuments, showPage((*call).documentOut)),
		define(about{
			name: "get-document", summary: "Read a document", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "What this returns is authoritative, whatever order webhooks arrive in.",
		}, getDocument, showDetail),
		define(about{
			name: "delete-document", summary: "Delete a document", needs: access.WriteDocuments, statuses: []int{http.StatusNoContent},
			description: "Only a draft, or a failed, declined or cancelled document, or one that was archived without a seal. Its files and audit trail go with it.",
			refusals:    []problem.Code{problem.Conflict},
		}, deleteDocument, noContent),
		define(about{
			name: "complete-upload", summary: "Report that the files are uploaded", needs: access.WriteDocuments, statuses: []int{http.StatusOK},
			description: "Call it once, after every file is uploaded: it names one that is missing. Freezes the files and starts their scan. A repeat changes nothing, and neither does a later upload.",
			refusals:    []problem.Code{problem.Conflict},
		}, completeUpload, showDocument),
		define(about{
			name: "send-document", summary: "Send a draft", statuses: []int{http.StatusOK, http.StatusAccepted},
			description: "200 if the document is now pending. 202 if it will be sent once its file is ready. " +
				"While it waits, a request that gives any option another value is a 409.",
			needs: access.SendDocuments, needsIdempotencyKey: true,
			refusals: append([]problem.Code{
				problem.Conflict, problem.FieldOutsideDocument, problem.AnchorNotFound, problem.AnchorScanFailed,
				problem.TestModeUnavailable, problem.SealUnavailable,
			}, unusableFile...),
		}, sendDocument, showSent),
		define(about{
			name: "cancel-document", summary: "Cancel a pending document", needs: access.WriteDocuments, statuses: []int{http.StatusOK},
			description: "Its links stop working, and signers who were invited by mail are told. There will be no seal.",
			refusals:    []problem.Code{problem.Conflict},
		}, cancelDocument, showDetail),
	}
}

func createDocument(c *call, in DocumentUploadIn) (*document.Document, error) {
	draft := in.draft()
	draft.Details, draft.Defaults = in.spec(), in.defaults()
	return c.Documents.Create(c.ctx, c.by, draft)
}

func createAndSend(c *call, in CreateAndSendIn) (*document.Document, error) {
	signers := each(in.Signers, func(s SignerWithFieldsIn) document.SignerSpec {
		spec := s.spec()
		spec.Fields = each(s.Fields, SignatureFieldIn.spec)
		return spec
	})
	draft := in.draft()
	draft.Details, draft.Signers, draft.Sending = in.spec(), signers, new(in.sending())
	return c.Documents.Create(c.ctx, c.by, draft)
}

func (c *call) uploadTarget(d *document.Document, r *reply) (UploadTarget, error) {
	targets, err := c.Documents.UploadTargets(c.ctx, c.by, d)
	if err != nil {
		return UploadTarget{}, err
	}
	signed := make([]idempotency.SignedUpload, len(targets))
	for i, target := range targets {
		signed[i] = idempotency.SignedUpload{DocumentID: d.ID, File: d.Original(i).File, URL: target.URL, ExpiresAt: target.ExpiresAt}
	}
	r.Upload, r.MoreUploads = &signed[0], signed[1:]
	shown := each(targets, func(t documents.UploadTarget) FileTarget { return FileTarget{t.URL, t.Headers} })
	return UploadTarget{d.ID, shown[0], shown[1:]}, nil
}

func showDraft(c *call, d *document.Document, r *reply) (DocumentUploadOut, error) {
	target, err := c.uploadTarget(d, r)
	return DocumentUploadOut{c.documentOut(d), target}, err
}

func showCreatedAndSent(c *call, d *document.Document, r *reply) (CreateAndSendOut, error) {
	target, err := c.uploadTarget(d, r)
	return CreateAndSendOut{target, c.documentDetailOut(d)}, err
}

func getDocument(c *call, _ nothing) (*document.Document, error) {
	return c.Documents.Get(c.ctx, c.by, c.documentID())
}

func showDocument(c *call, d *document.Document, _ *reply) (DocumentOut, error) {
	return c.documentOut(d), nil
}

func showDetail(c *call, d *document.Document, _ *reply) (DocumentDetailOut, error) {
	return c.documentDetailOut(d), nil
}

func deleteDocument(c *call, _ nothing) (*document.Document, error) {
	return c.Documents.Delete(c.ctx, c.by, c.documentID())
}

func completeUpload(c *call, _ nothing) (*document.Document, error) {
	return c.Documents.Complete(c.ctx, c.by, c.documentID())
}

func sendDocument(c *call, in SendDocumentIn) (*document.Document, error) {
	how := in.sending()
	how.Details = in.spec()
	return c.Documents.Send(c.ctx, c.by, c.documentID(), how)
}

func cancelDocument(c *call, in CancelIn) (*document.Document, error) {
	return c.Documents.Cancel(c.ctx, c.by, c.documentID(), in.Reason)
}

func showSent(c *call, d *document.Document, r *reply) (DocumentOut, error) {
	if d.Status == document.Draft {
		r.Status = http.StatusAccepted
	}
	return c.documentOut(d), nil
}
