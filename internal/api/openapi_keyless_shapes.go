package api

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/app/signing"
)

// VisitOut is what the holder of a signing link may know.
type VisitOut struct {
	Document      LinkDocumentOut   `json:"document"`
	Signer        LinkSignerOut     `json:"signer"`
	Fields        []LinkFieldOut    `json:"fields" nullable:"false" doc:"The signer's own."`
	ConsentText   string            `json:"consent_text" doc:"Show this beside the box that the signer ticks, and send it back when they sign." example:"I agree to sign this document electronically."`
	AttachedFiles []AttachedFileOut `json:"attached_files,omitempty" doc:"The files that are attached to the PDF. Only a GET has this."`
}

// TransformSchema admits null for the signer, which a tag cannot.
func (VisitOut) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	schema.Properties["signer"] = &huma.Schema{Description: "Null for someone in cc.", OneOf: []*huma.Schema{schema.Properties["signer"], {Type: "null"}}}
	return schema
}

// LinkDocumentOut is a document as a link shows it.
type LinkDocumentOut struct {
	ID          string `json:"id" format:"uuid" example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	Filename    string `json:"filename" example:"contract.pdf"`
	Status      string `json:"status" set:"DocumentStatus" example:"pending"`
	Mode        string `json:"mode" set:"Mode" example:"live"`
	PageCount   int    `json:"page_count" doc:"Without the certificate of completion." example:"3"`
	Sender      string `json:"sender" doc:"The sender's address." example:"owner@example.com"`
	Sealed      bool   `json:"sealed" doc:"Whether /download gives the sealed PDF." example:"false"`
	Certificate bool   `json:"certificate" doc:"Whether signers get the certificate of completion." example:"true"`
	Subject     string `json:"subject,omitempty" doc:"Absent unless it was given."`
	Message     string `json:"message,omitempty" doc:"Absent unless it was given."`
	DateFormat  string `json:"date_format,omitempty" set:"DateFormat" doc:"Absent unless it was given."`
}

// LinkSignerOut is the signer who holds a link.
type LinkSignerOut struct {
	ID              string        `json:"id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
	Name            string        `json:"name" doc:"Empty if they have none." example:"The Buyer"`
	Email           string        `json:"email" example:"buyer@example.com"`
	Status          string        `json:"status" set:"SignerStatus" example:"pending"`
	ExpiresAt       string        `json:"expires_at" doc:"The deadline." format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
	Language        string        `json:"language,omitempty" set:"Language" doc:"Absent unless it was given or chosen."`
	RedirectURL     string        `json:"redirect_url,omitempty" doc:"Where to go after signing. Absent unless it was given."`
	Action          string        `json:"action,omitempty" set:"SignerAction" doc:"Absent means sign."`
	AllowForwarding bool          `json:"allow_forwarding,omitempty" doc:"Absent unless they can hand their turn on now."`
	Host            string        `json:"host,omitempty" doc:"In person: the address of whoever hands over their device."`
	ForwardedBy     *ForwarderOut `json:"forwarded_by,omitempty" doc:"Absent unless the turn was forwarded to them."`
}

// ForwarderOut is who had a signer's turn before them.
type ForwarderOut struct {
	Email string `json:"email" example:"assistant@example.com"`
	Name  string `json:"name" doc:"Empty if they have none." example:"The Assistant"`
}

// BoxOut is a place on a page.
type BoxOut struct {
	X      float64 `json:"x" doc:"From the left edge of the page to that of the box, in points (1/72 inch)." example:"72"`
	Y      float64 `json:"y" doc:"From the top edge of the page down to that of the box, in points." example:"700"`
	Width  float64 `json:"width" doc:"In points." example:"180"`
	Height float64 `json:"height" doc:"In points." example:"50"`
}

// LinkFieldOut is a field as its signer gets it.
type LinkFieldOut struct {
	ID        string `json:"id" format:"uuid" example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	FieldType string `json:"field_type" set:"FieldType" example:"signature"`
	Label     string `json:"label" doc:"Empty if it has none." example:"Buyer"`
	Required  bool   `json:"required,omitempty" doc:"Given for a checkbox, a radio button and any optional field. Absent means true."`
	FieldMembersOut
	Page int `json:"page" doc:"Counts from 1, through all of the document's files." example:"1"`
	BoxOut
}

// AttachedFileOut is a file that is embedded in the PDF.
type AttachedFileOut struct {
	Name        string `json:"name" example:"invoice.xml"`
	Description string `json:"description,omitempty"`
	SizeBytes   int    `json:"size_bytes,omitempty" doc:"In bytes, if the PDF says."`
	URL         string `json:"url" example:"https://sign.example.com/sign/AQELnBpSfB5NC51VPx9vKo4Q/files/1"`
}

// SignIn signs or approves.
type SignIn struct {
	Consent     bool             `json:"consent" doc:"Must be true." example:"true"`
	ConsentText string           `json:"consent_text,omitempty" doc:"The words that you showed, as the link gave them, for the audit trail."`
	TimeZone    string           `json:"time_zone,omitempty" doc:"An IANA name. It decides the day in date fields. UTC if absent." example:"Europe/Berlin"`
	Fields      []signing.MarkIn `json:"fields,omitempty" maxItems:"600"`
}

// DeclineIn is optional.
type DeclineIn struct {
	Reason string `json:"reason,omitempty" doc:"At most 1,000 characters." example:"The price is wrong."`
}

// ForwardIn names who takes the turn.
type ForwardIn struct {
	Email string `json:"email" example:"manager@example.com"`
	Name  string `json:"name,omitempty" doc:"At most 255 characters." example:"The Manager"`
}

// ForwardedOut is a turn that was handed on.
type ForwardedOut struct {
	ForwardedTo string `json:"forwarded_to" example:"manager@example.com"`
	ForwardedAt string `json:"forwarded_at" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
}

// LanguageIn is a signer's choice.
type LanguageIn struct {
	Language string `json:"language" set:"Language" example:"fr"`
}

// TypedIn is text for one field.
type TypedIn struct {
	ID   string `json:"id" doc:"The field." example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Text string `json:"text" example:"The Buyer"`
}

// TypedOut is the verdict on a TypedIn.
type TypedOut struct {
	Refusal string `json:"refusal" doc:"Why signing would refuse the text, in the signer's language. Empty if it would not." example:"This much text does not fit the field legibly."`
}

// EntriesIn is what a signer has entered since the last save.
type EntriesIn struct {
	Fields []SavedEntry `json:"fields,omitempty" maxItems:"600"`
	Drafts []DraftText  `json:"drafts,omitempty" maxItems:"600" doc:"Text that is still being typed."`
}

// EntriesOut is all that a signer has entered.
type EntriesOut struct {
	Fields []SavedEntry `json:"fields" nullable:"false"`
	Drafts []DraftText  `json:"drafts" nullable:"false" doc:"Text that is still being typed."`
}

// SavedEntry is an entry as signing takes it, or a repeat of another.
type SavedEntry struct {
	signing.MarkIn
	SameAs string `json:"same_as,omitempty" doc:"The id of an earlier entry in the list, whose value this one has too."`
}

// DraftText is text that is still being typed.
type DraftText struct {
	ID   string `json:"id" doc:"The field." example:"a7c9e1b3-5d2f-4068-8c4a-6e0b2d4f8a15"`
	Text string `json:"text,omitempty" example:"Leip"`
}

// SavedOut confirms a save.
type SavedOut struct {
	Saved bool `json:"saved" example:"true"`
}

// NewLinkOut confirms that a link is on its way.
type NewLinkOut struct {
	Requested bool `json:"requested" example:"true"`
}

// CodeSentOut is a one-time code on its way.
type CodeSentOut struct {
	SentTo    string `json:"sent_to" doc:"The address, masked." example:"b•••@example.com"`
	ExpiresAt string `json:"expires_at" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
}

// CodeStatusOut is where the latest code stands.
type CodeStatusOut struct {
	Live      bool   `json:"live" doc:"Whether there is a code to enter." example:"true"`
	ExpiresAt string `json:"expires_at,omitempty" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
	Mail      string `json:"mail,omitempty" set:"MailTrouble" doc:"Absent unless the code's mail is in trouble."`
}

// CodeIn is a one-time code.
type CodeIn struct {
	Code string `json:"code" doc:"Six digits." example:"204817"`
}

// PassOut is what a code is traded for.
type PassOut struct {
	URL       string `json:"url" doc:"The link with a pass in it. Keep it secret." example:"https://sign.example.com/sign/AQELnBpSfB5NC51VPx9vKo4Q.kQ3x"`
	ExpiresAt string `json:"expires_at" doc:"A pass lasts 24 hours." format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
}

// AttachmentIn announces a signer's file.
type AttachmentIn struct {
	FieldID   string `json:"field_id" doc:"One of the signer's attachment fields." example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Filename  string `json:"filename" example:"id.pdf"`
	SizeBytes int64  `json:"size_bytes" minimum:"1" doc:"In bytes. The upload must have exactly this size." example:"48213"`
}

// AttachmentTargetOut says where a signer's file goes.
type AttachmentTargetOut struct {
	AttachmentID    string            `json:"attachment_id" format:"uuid" example:"e4d2b6a8-3c5f-4a71-8b9d-1f0e2c4a6b83"`
	FieldID         string            `json:"field_id" format:"uuid" example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	UploadURL       string            `json:"upload_url" doc:"PUT the file here." example:"https://files.example.com/upload/e4d2b6a8?X-Amz-Signature=..."`
	UploadHeaders   map[string]string `json:"upload_headers" doc:"Send these with the PUT." example:"{\"Content-Type\":\"application/octet-stream\"}"`
	UploadExpiresAt string            `json:"upload_expires_at" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
}

// AttachmentOut is a signer's upload.
type AttachmentOut struct {
	AttachmentID string `json:"attachment_id" format:"uuid" example:"e4d2b6a8-3c5f-4a71-8b9d-1f0e2c4a6b83"`
	FieldID      string `json:"field_id" format:"uuid" example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Filename     string `json:"filename" example:"id.pdf"`
	SizeBytes    int64  `json:"size_bytes" doc:"In bytes." example:"48213"`
	Status       string `json:"status" set:"AttachmentStatus" example:"clean"`
	ContentType  string `json:"content_type,omitempty" set:"AttachmentType" doc:"Once it is clean." example:"application/pdf"`
	SHA256       string `json:"sha256,omitempty" doc:"In hex, once it is clean." example:"4f1c9e0d7a3b52c86e94d1f07b2a6c35d8e0f4a19b7c3e52a6d0f8b41c7e9a23"`
	Code         string `json:"code,omitempty" set:"ErrorCode" doc:"Why it was refused."`
	Detail       string `json:"detail,omitempty" doc:"The same for people."`
}

// AttachmentsOut is a signer's uploads.
type AttachmentsOut struct {
	Attachments []AttachmentOut `json:"attachments" nullable:"false"`
}

// PageContentOut is all that can be read on a page.
type PageContentOut struct {
	Text       string         `json:"text" example:"The general terms apply."`
	Lines      []TextLineOut  `json:"lines" nullable:"false"`
	Links      []PageLinkOut  `json:"links" nullable:"false"`
	Comments   []CommentOut   `json:"comments" nullable:"false"`
	FormValues []FormValueOut `json:"form_values" nullable:"false" doc:"Only a file with an earlier signature has any. In others they are part of text."`
	Truncated  bool           `json:"truncated" doc:"Whether the page has more comments and links than are given." example:"false"`
}

// TextLineOut is where a line of text lies.
type TextLineOut struct {
	BoxOut
	Angle       float64 `json:"angle" doc:"In degrees, clockwise about x and y." example:"0"`
	RightToLeft bool    `json:"right_to_left" example:"false"`
	Words       []word  `json:"words" nullable:"false" doc:"In reading order."`
}

// word is written as a list of three.
type word struct{}

// Schema describes that list.
func (word) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeArray, MinItems: new(3), MaxItems: new(3), Examples: []any{[]any{"The ", 20.7, 3.3}},
		Description: "Its text, its width and the gap to the next word, both in points.",
		Extensions:  map[string]any{"prefixItems": []*huma.Schema{anyString(), {Type: huma.TypeNumber}, {Type: huma.TypeNumber}}},
	}
}

// PageLinkOut has either an address or a page.
type PageLinkOut struct {
	Address    string `json:"address,omitempty" doc:"For a link that leaves the document." example:"https://example.com/terms"`
	Followable bool   `json:"followable,omitempty" doc:"Make a link of the address only if this is true." example:"true"`
	ToPage     int    `json:"to_page,omitempty" doc:"For a link within the document. Counts from 1."`
	BoxOut
}

// RemarkOut is what someone wrote in the PDF.
type RemarkOut struct {
	Author string `json:"author" example:"Landlord"`
	Text   string `json:"text" example:"Plus heating."`
}

// CommentOut is a remark with its place. One that lies off the page has no size.
type CommentOut struct {
	Kind string `json:"kind" set:"CommentKind" example:"note"`
	RemarkOut
	Replies []RemarkOut `json:"replies" nullable:"false"`
	BoxOut
}

// FormValueOut is a filled box of the PDF's own form.
type FormValueOut struct {
	Label string `json:"label" example:"Monthly rent"`
	Value string `json:"value" example:"950 EUR"`
}

// PageTextsOut is the text of some pages.
type PageTextsOut struct {
	Pages []string `json:"pages" nullable:"false" doc:"One text for each page, starting with from." example:"[\"The general terms apply.\"]"`
	Next  *int     `json:"next" doc:"The page to ask for next, or null after the last."`
}

// OfferOut is what a public link shows before it asks for a name.
type OfferOut struct {
	Title  string `json:"title" example:"Waiver"`
	Sender string `json:"sender" doc:"The sender's address." example:"owner@example.com"`
	Mode   string `json:"mode" set:"Mode" example:"live"`
}

// VisitorIn is who wants to sign.
type VisitorIn struct {
	Name  string `json:"name" doc:"At most 255 characters." example:"The Visitor"`
	Email string `json:"email" example:"visitor@example.com"`
}

// AskedOut is a visitor's request.
type AskedOut struct {
	StatusURL  string `json:"status_url" doc:"Says what became of the mail." example:"https://sign.example.com/public/sent/Zk3mQ9xT"`
	ConfirmURL string `json:"confirm_url,omitempty" doc:"In test mode, which sends no mail: the link that the mail would have."`
}

// VisitorMailOut is what became of the mail to a visitor.
type VisitorMailOut struct {
	Mail string `json:"mail" set:"VisitorMailStatus" example:"sent"`
}

// ConfirmedOut is a visitor's document.
type ConfirmedOut struct {
	DocumentID *string `json:"document_id" doc:"Null until the link is confirmed." format:"uuid" example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	SigningURL *string `json:"signing_url" doc:"Null until the file is ready." example:"https://sign.example.com/sign/AQELnBpSfB5NC51VPx9vKo4Q"`
}

// VerifyIn stands for a file.
type VerifyIn struct {
	SHA256 string `json:"sha256" doc:"Of the whole file, in hex." example:"4f1c9e0d7a3b52c86e94d1f07b2a6c35d8e0f4a19b7c3e52a6d0f8b41c7e9a23"`
}

// VerifyOut is what is known of a file.
type VerifyOut struct {
	Sealed           bool   `json:"sealed" doc:"Whether this service sealed exactly that file. If not, there is no other member." example:"true"`
	Mode             string `json:"mode,omitempty" set:"Mode" example:"live"`
	SealedAt         string `json:"sealed_at,omitempty" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
	Kind             string `json:"kind,omitempty" set:"SealedKind" example:"document"`
	SignerCount      int    `json:"signer_count,omitempty" doc:"Absent for an old seal that did not record it." example:"2"`
	ApproverCount    int    `json:"approver_count,omitempty" doc:"Absent if there were none."`
	CertificatePages []int  `json:"certificate_pages,omitempty" doc:"For a document: the pages, counted from 1, that are its certificate of completion." example:"[4]"`
}
