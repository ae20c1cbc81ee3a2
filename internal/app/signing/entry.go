package signing

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// pngURLPrefix starts the data URL that a canvas hands out.
const pngURLPrefix = "data:image/png;base64,"

// Entry is all that a signer submits.
type Entry struct {
	Consents bool
	// ConsentText is the consent as it was shown. If empty, it is taken to have been shown in Language.
	ConsentText string
	Language    lang.Language
	TimeZone    string
	Marks       []document.Mark
}

// MarkIn is one field's value, as JSON gives it. A field that is left out keeps its starting value, and one with only an id is cleared.
type MarkIn struct {
	ID           string `json:"id" required:"false" doc:"The field. With no other member, this clears its starting value." example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Text         string `json:"text,omitempty" doc:"For a signature, initials, free text, one of a choice's options, a number such as 1234.50 or a date such as 2027-03-02. Also the name of a signer who has none." example:"The Buyer"`
	Font         string `json:"font,omitempty" set:"Font" doc:"For a typed signature or initials: the handwriting."`
	ImagePNG     string `json:"image_png,omitempty" doc:"For a signature or initials: a PNG file in base64."`
	Checked      bool   `json:"checked,omitempty" doc:"For a checkbox or a radio button."`
	AttachmentID string `json:"attachment_id,omitempty" doc:"For an attachment: the file that was uploaded."`

	// The answer that starts an upload can be given back whole.
	FieldID         string            `json:"field_id,omitempty" doc:"Stands in for id."`
	UploadURL       string            `json:"upload_url,omitempty" doc:"Ignored."`
	UploadHeaders   map[string]string `json:"upload_headers,omitempty" doc:"Ignored."`
	UploadExpiresAt string            `json:"upload_expires_at,omitempty" doc:"Ignored."`
}

// Marks reads a request's member "fields".
func Marks(fields []MarkIn) ([]document.Mark, error) {
	var marks []document.Mark
	for i, field := range fields {
		image, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(field.ImagePNG, pngURLPrefix))
		if err != nil {
			return nil, problem.Invalid(lang.T("signing.expected_png_file_in"), "fields", i, "image_png")
		}
		mark := document.Mark{FieldID: strings.ToLower(cmp.Or(field.ID, field.FieldID)), Text: field.Text, Font: field.Font, PNG: image, Checked: field.Checked}
		if field.AttachmentID != "" {
			mark.File = &document.AttachedFile{ID: strings.ToLower(field.AttachmentID)}
		}
		marks = append(marks, mark)
	}
	return marks, checkPictureTotal(marks)
}
