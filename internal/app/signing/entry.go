package signing

import (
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
	Language lang.Language
	TimeZone string
	Marks    []document.Mark
}

// MarkIn is one field's value, as JSON gives it.
type MarkIn struct {
	ID       string `json:"id" doc:"The field." example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Text     string `json:"text,omitempty" doc:"For a signature, initials or free text." example:"The Buyer"`
	ImagePNG string `json:"image_png,omitempty" doc:"For a signature or initials: a PNG file in base64."`
	Checked  bool   `json:"checked,omitempty" doc:"For a checkbox."`
}

// Marks reads a request's member "fields".
func Marks(fields []MarkIn) ([]document.Mark, error) {
	var marks []document.Mark
	for i, field := range fields {
		image, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(field.ImagePNG, pngURLPrefix))
		if err != nil {
			return nil, problem.Invalid(lang.T("signing.expected_png_file_in"), "fields", i, "image_png")
		}
		marks = append(marks, document.Mark{FieldID: strings.ToLower(field.ID), Text: field.Text, PNG: image, Checked: field.Checked})
	}
	return marks, checkPictureTotal(marks)
}
