package client

import (
	"context"
	"net/http"
	"time"
)

// The content types that a document can have.
const (
	PDF  = "application/pdf"
	DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
)

// Mode follows from the API key. Test mode sends no mail, and seals with an untrusted certificate.
type Mode string

// The modes.
const (
	Live Mode = "live"
	Test Mode = "test"
)

// Status is a document's state.
type Status string

// The states of a document. All but Draft and Pending are final, except that Signed later becomes Archived.
const (
	Draft     Status = "draft"
	Pending   Status = "pending"
	Signed    Status = "signed"
	Archived  Status = "archived"
	Declined  Status = "declined"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Document is a file on its way to being signed.
type Document struct {
	ID            string    `json:"id"`
	Status        Status    `json:"status"`
	Mode          Mode      `json:"mode"`
	Filename      string    `json:"filename"`
	ScanStatus    string    `json:"scan_status"`
	SendRequested bool      `json:"send_requested"`
	PageCount     int       `json:"page_count"`
	Certificate   bool      `json:"certificate"`
	FailureCode   Code      `json:"failure_code"`
	FailureDetail string    `json:"failure_detail"`
	CreatedAt     time.Time `json:"created_at"`
	UpdatedAt     time.Time `json:"updated_at"`
	// FlattenedFields counts the fields of an unfilled form that was sent without Form.
	FlattenedFields int `json:"flattened_fields"`
	// TemplateID is empty unless the document was made from a template.
	TemplateID string `json:"template_id"`
	// Signers are in signing order. Only [Client.Document], [Client.CreateAndSend], [Client.SendTemplate] and [Client.Cancel] fill them in.
	Signers []Signer `json:"signers"`
	// Files are what the document is joined from, in order. There are none for a single file.
	Files []JoinedFile `json:"files"`
	// Cover has its Message and CC, and Files and CancelReason are set, only where there are Signers.
	Cover
	CancelReason string `json:"cancel_reason"`
}

// Cover is what goes with a file. In [Client.Send], a member that is not zero replaces the draft's.
type Cover struct {
	// Subject and Message are shown to signers, in their mail and on the signing page.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message,omitempty"`
	// Metadata is your own. It comes back on every read, and no signer sees it.
	Metadata map[string]string `json:"metadata,omitzero"`
	// CC are mailed the sealed PDF, or a link to it.
	CC []string `json:"cc,omitzero"`
	// DateFormat is how dates are drawn in the document. The default is [DateISO].
	DateFormat DateFormat `json:"date_format,omitempty"`
}

// DraftInput is a file with its cover.
type DraftInput struct {
	File
	// MoreFiles are joined to the first, in order. Upload them with [Client.UploadAll].
	MoreFiles []File `json:"more_files,omitempty"`
	// Variables holds the text for each placeholder such as {{svc:var:salary}} in a DOCX, by name.
	Variables map[string]string `json:"variables,omitempty"`
	Cover
	// These are defaults for the members of [SendOptions] with the same names.
	ExpiryDays   int          `json:"expiry_days,omitempty"`
	ReminderDays int          `json:"reminder_days,omitempty"`
	Delivery     Delivery     `json:"delivery,omitempty"`
	Verification Verification `json:"verification,omitempty"`
	Certificate  *bool        `json:"certificate,omitempty"`
}

// File describes the file that will be uploaded. Without a ContentType, the Filename decides.
type File struct {
	Filename    string `json:"filename"`
	ContentType string `json:"content_type,omitempty"`
	SizeBytes   int64  `json:"size_bytes,omitempty"`
	// Revision changes with the content, so that an [IdempotencyKey] is refused for a changed file. [Client.SendFiles] sets it.
	Revision string `json:"file_revision,omitempty"`
}

// UploadTarget is where a new document's file goes. Its URL is a secret.
type UploadTarget struct {
	DocumentID string            `json:"document_id"`
	URL        string            `json:"upload_url"`
	Headers    map[string]string `json:"upload_headers"`
	// More has a target for each of MoreFiles.
	More []FileTarget `json:"more_uploads"`
}

// CreatedDocument is an empty draft, and where its file goes.
type CreatedDocument struct {
	Document
	UploadTarget
}

// SendOptions govern the signing. A member that is zero gives the draft's default, or else the service's.
type SendOptions struct {
	ExpiryDays   int `json:"expiry_days,omitempty"`
	ReminderDays int `json:"reminder_days,omitempty"`
	// NoReminders turns off the reminders that the draft was created with.
	NoReminders bool `json:"-"`
	// Delivery applies to signers who have none of their own.
	Delivery Delivery `json:"delivery,omitempty"`
	// Verification applies to signers who have none of their own.
	Verification Verification `json:"verification,omitempty"`
	// Certificate, if false, keeps the certificate of completion out of the sealed PDF and from the signers.
	Certificate *bool `json:"certificate,omitempty"`
	// Anchors, if not nil, makes fields from the placeholders in the file.
	Anchors *Anchors `json:"anchors,omitempty"`
	// Form, if not nil, makes fields from the PDF's own form.
	Form *Form `json:"form,omitempty"`
	Cover
}

// Anchors can override the default size of the fields that placeholders make.
type Anchors struct {
	Sizes map[FieldType]Size `json:"sizes,omitempty"`
	// Fields gives further members by the name in a placeholder such as {{svc:custom_text:1:name=iban}}.
	Fields map[string]AnchorField `json:"fields,omitempty"`
}

// Size is in PDF points. A zero side keeps its default.
type Size struct {
	Width  float64 `json:"width,omitempty"`
	Height float64 `json:"height,omitempty"`
}

// CreateAndSendInput is a document with its signers, in signing order, and their fields.
type CreateAndSendInput struct {
	File
	// MoreFiles and Variables are as in [DraftInput].
	MoreFiles []File            `json:"more_files,omitempty"`
	Variables map[string]string `json:"variables,omitempty"`
	Signers   []SignerInput     `json:"signers"`
	SendOptions
}

// CreateAndSendResult is a draft that waits for its file.
type CreateAndSendResult struct {
	UploadTarget
	Document Document `json:"document"`
}

// Link is a secret URL that works for a limited time.
type Link struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// CreateDocument makes a draft. Follow it with [Client.Upload] and [Client.Complete].
func (c *Client) CreateDocument(ctx context.Context, file File, options ...Option) (CreatedDocument, error) {
	return c.CreateDraft(ctx, DraftInput{File: file}, options...)
}

// CreateDraft is [Client.CreateDocument] with a cover, and defaults for sending.
func (c *Client) CreateDraft(ctx context.Context, in DraftInput, options ...Option) (CreatedDocument, error) {
	return call[CreatedDocument](ctx, c, http.MethodPost, "/documents", in, options...)
}

// CreateAndSend makes a draft that is sent as soon as it is ready. Follow it with [Client.Upload] and [Client.Complete].
func (c *Client) CreateAndSend(ctx context.Context, in CreateAndSendInput, options ...Option) (CreateAndSendResult, error) {
	return call[CreateAndSendResult](ctx, c, http.MethodPost, "/documents/create-and-send", in, options...)
}

// Complete reports the uploads as done, which starts the malware scan.
func (c *Client) Complete(ctx context.Context, id string, options ...Option) (Document, error) {
	return call[Document](ctx, c, http.MethodPost, documentPath(id, "complete"), nil, options...)
}

// Send sends a draft now if it is ready, and otherwise as soon as it is.
func (c *Client) Send(ctx context.Context, id string, in SendOptions, options ...Option) (Document, error) {
	var body any = in
	if in.NoReminders {
		body = struct {
			SendOptions
			ReminderDays int `json:"reminder_days"`
		}{SendOptions: in}
	}
	return call[Document](ctx, c, http.MethodPost, documentPath(id, "send"), body, options...)
}

// Cancel ends a pending document. Its links stop working, and signers who were invited by mail are told the reason.
func (c *Client) Cancel(ctx context.Context, id, reason string, options ...Option) (Document, error) {
	return call[Document](ctx, c, http.MethodPost, documentPath(id, "cancel"), map[string]string{"reason": reason}, options...)
}

// Document returns a document with its signers.
func (c *Client) Document(ctx context.Context, id string) (Document, error) {
	return call[Document](ctx, c, http.MethodGet, documentPath(id), nil)
}

// Documents returns all documents of the key's mode, newest first.
func (c *Client) Documents(ctx context.Context) ([]Document, error) {
	return call[[]Document](ctx, c, http.MethodGet, "/documents", nil)
}

// DocumentsPage returns up to limit documents, and the cursor of the next page, which is empty after the last.
// An empty cursor starts with the newest document.
func (c *Client) DocumentsPage(ctx context.Context, limit int, cursor string) (documents []Document, next string, err error) {
	return page[Document](ctx, c, "/documents", limit, cursor)
}

// DeleteDocument deletes a draft, or a document that failed or was declined or cancelled.
func (c *Client) DeleteDocument(ctx context.Context, id string) error {
	_, err := c.api(ctx, http.MethodDelete, documentPath(id), nil)
	return err
}
