package api

import (
	"cmp"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
)

// DocumentOut is a document without its signers.
// A member that is always written can still be optional: an answer that an earlier release stored is replayed without it.
type DocumentOut struct {
	ID            string  `json:"id" format:"uuid" example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	Status        string  `json:"status" set:"DocumentStatus" example:"pending"`
	ScanStatus    string  `json:"scan_status" set:"ScanStatus" example:"clean"`
	SendRequested bool    `json:"send_requested" doc:"On a draft: it will be sent as soon as it is ready." example:"true"`
	Mode          string  `json:"mode" set:"Mode" example:"live"`
	Filename      string  `json:"filename" example:"contract.pdf"`
	PageCount     *int    `json:"page_count" doc:"Without the certificate of completion. Null until the file is ready." example:"3"`
	Certificate   bool    `json:"certificate" required:"false" doc:"Whether signers get the certificate of completion. On a draft: what sending would choose." example:"true"`
	FailureCode   *string `json:"failure_code" set:"ErrorCode" doc:"Set when the status is failed."`
	FailureDetail *string `json:"failure_detail" doc:"A sentence that names the cause. Also set on a draft whose file cannot be used."`
	CreatedAt     string  `json:"created_at" format:"date-time" example:"2026-03-02T09:15:00.000000+00:00"`
	UpdatedAt     string  `json:"updated_at" format:"date-time" example:"2026-03-02T09:15:04.000000+00:00"`

	FlattenedFields int `json:"flattened_fields,omitempty" doc:"Absent unless the PDF has an unfilled form and was sent without form: how many of its fields were flattened, so that nobody can fill them."`

	TemplateID string `json:"template_id,omitempty" format:"uuid" doc:"Absent unless the document was made from a template, which may since have been changed or deleted."`

	DateFormat string            `json:"date_format,omitempty" set:"DateFormat" doc:"Absent unless it was given."`
	Subject    string            `json:"subject,omitempty" doc:"Absent unless it was given."`
	Metadata   map[string]string `json:"metadata,omitempty" doc:"Absent unless it was given."`
}

// DocumentDetailOut is a document with its signers.
type DocumentDetailOut struct {
	DocumentOut
	Signers []SignerOut `json:"signers" nullable:"false" doc:"In signing order."`
	Files   []FileOut   `json:"files,omitempty" nullable:"false" doc:"What the document is made from, in order. Absent unless there are several."`

	Message      string   `json:"message,omitempty" doc:"Absent unless it was given."`
	CC           []string `json:"cc,omitempty" nullable:"false" doc:"Absent unless it was given."`
	CancelReason string   `json:"cancel_reason,omitempty" doc:"Absent unless the document was cancelled."`
}

// SignerOut is a signer.
type SignerOut struct {
	ID            string  `json:"id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
	Email         string  `json:"email" doc:"Empty in a draft whose address is still unfinished in the dashboard." example:"buyer@example.com"`
	Name          *string `json:"name" example:"The Buyer"`
	Status        string  `json:"status" set:"SignerStatus" doc:"An approver who has approved is signed too." example:"pending"`
	Delivery      *string `json:"delivery" set:"Delivery" doc:"Null until sending is requested, unless it was given." example:"email"`
	ExpiresAt     *string `json:"expires_at" format:"date-time" doc:"The deadline. Null until the signer is on turn." example:"2026-04-01T09:15:04.000000+00:00"`
	ViewedAt      *string `json:"viewed_at" required:"false" format:"date-time" doc:"When the signer first opened the signing page. Null again after a correction."`
	SignedAt      *string `json:"signed_at" format:"date-time"`
	DeclineReason *string `json:"decline_reason"`

	Action          string       `json:"action" required:"false" set:"SignerAction" example:"sign"`
	AllowForwarding bool         `json:"allow_forwarding" required:"false" example:"false"`
	ForwardedBy     []ForwardOut `json:"forwarded_by,omitempty" nullable:"false" doc:"Who had this turn and handed it on, oldest first. Absent unless it was forwarded."`

	Group        int    `json:"group,omitempty" doc:"Absent unless it was given."`
	Verification string `json:"verification,omitempty" set:"Verification" doc:"Absent unless it was given, for the signer or the document."`
	Language     string `json:"language,omitempty" set:"Language" doc:"Absent unless it was given."`
	RedirectURL  string `json:"redirect_url,omitempty" doc:"Absent unless it was given."`
}

// ForwardOut is a person who handed their turn on.
type ForwardOut struct {
	Email       string  `json:"email" example:"assistant@example.com"`
	Name        *string `json:"name"`
	ForwardedAt string  `json:"forwarded_at" format:"date-time" example:"2026-03-03T10:00:00.000000+00:00"`
}

// SignatureFieldOut is a field.
type SignatureFieldOut struct {
	ID       string `json:"id" format:"uuid" example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	SignerID string `json:"signer_id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
	PlacedFieldOut
}

// PlacedFieldOut is what a field is and where, whoever fills it.
type PlacedFieldOut struct {
	FieldType fieldTypeName `json:"field_type" set:"FieldType" example:"signature"`
	Label     *string       `json:"label"`
	Required  *bool         `json:"required,omitempty" doc:"Given for a checkbox, a radio button and any optional field. Absent means true."`
	FieldMembersOut
	File   int     `json:"file,omitempty" doc:"Which file the page counts in. Absent unless the document has several."`
	Page   int     `json:"page" doc:"Counts from 1." example:"1"`
	X      float64 `json:"x" doc:"From the left edge of the page to that of the box, in points (1/72 inch)." example:"72"`
	Y      float64 `json:"y" doc:"From the top edge of the page down to that of the box, in points." example:"700"`
	Width  float64 `json:"width" doc:"In points." example:"180"`
	Height float64 `json:"height" doc:"In points." example:"50"`
}

// orNull is null for a zero value.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// orZero is the reverse of orNull.
func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// timestamp is empty for the zero time.
func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(audit.TimeLayout)
}

// each converts a list. The result is never nil, so that it is [] and not null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, value := range list {
		converted[i] = convert(value)
	}
	return converted
}

func (c *call) documentOut(d *document.Document) DocumentOut {
	out := DocumentOut{
		ID: d.ID, Status: string(d.Status), ScanStatus: string(d.Preparation.Scan), SendRequested: d.SendRequested(),
		Mode: string(d.Mode), Filename: d.Filename, PageCount: orNull(d.Preparation.PageCount), Certificate: d.WithCertificate(),
		CreatedAt: timestamp(d.CreatedAt), UpdatedAt: timestamp(d.UpdatedAt),
		TemplateID: d.TemplateID, FlattenedFields: d.FlattenedFields(), DateFormat: string(d.DateFormat), Subject: d.Subject, Metadata: d.Metadata,
	}
	if d.Failure != nil {
		out.FailureDetail = new(d.Failure.Detail.In(c.language()))
	}
	if d.Status == document.Failed {
		out.FailureCode = new(string(d.Failure.Code))
	}
	return out
}

func (c *call) documentDetailOut(d *document.Document) DocumentDetailOut {
	out := DocumentDetailOut{DocumentOut: c.documentOut(d), Signers: signersOut(d), Message: d.Message, CC: d.CC(), CancelReason: d.CancelReason}
	if d.IsJoined() {
		out.Files = filesOut(d)
	}
	return out
}

func signersOut(d *document.Document) []SignerOut { return each(d.Signers, signerOut) }

func signerOut(s document.Signer) SignerOut {
	out := SignerOut{
		ID: s.ID, Email: s.Email, Name: orNull(s.Name), Status: string(s.Status), Delivery: orNull(string(s.Delivery)),
		ExpiresAt: orNull(timestamp(s.ExpiresAt)), ViewedAt: orNull(timestamp(s.ViewedAt)), DeclineReason: orNull(s.DeclineReason),
		Action: string(cmp.Or(s.Action, document.ToSign)), AllowForwarding: s.AllowForwarding, ForwardedBy: each(s.Forwards, forwardOut),
		Group: s.Group, Verification: string(s.Verification), Language: string(s.Language), RedirectURL: s.RedirectURL,
	}
	if s.Status == document.HasSigned {
		out.SignedAt = new(timestamp(s.DecidedAt))
	}
	return out
}

func forwardOut(f document.Forward) ForwardOut {
	return ForwardOut{Email: f.Email, Name: orNull(f.Name), ForwardedAt: timestamp(f.At)}
}

func fieldsOut(d *document.Document) []SignatureFieldOut {
	return each(d.Fields, func(f document.Field) SignatureFieldOut { return fieldOut(d, f) })
}

func fieldOut(d *document.Document, f document.Field) SignatureFieldOut {
	out := SignatureFieldOut{ID: f.ID, SignerID: f.SignerID, PlacedFieldOut: PlacedFieldOut{
		FieldType: fieldTypeName(f.Type), Label: orNull(f.Label), FieldMembersOut: membersOut(f.FieldMembers),
		Page: f.Page, X: f.X, Y: f.Y, Width: f.Width, Height: f.Height,
	}}
	if d.IsJoined() {
		out.File, out.Page = fileAndPage(d, f)
	}
	if f.StatesRequired() {
		out.Required = new(!f.Optional)
	}
	return out
}

// fileAndPage is where a field is, as a request would say it.
func fileAndPage(d *document.Document, f document.Field) (file, page int) {
	if spec := f.Spec(); spec.File > 0 {
		return spec.File, spec.Page
	}
	return d.PageInFile(f.Page)
}
