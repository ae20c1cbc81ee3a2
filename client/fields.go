package client

import (
	"context"
	"encoding/json"
	"net/http"
)

// FieldType is what a field takes.
type FieldType string

// The field types. The service fills in a Date, a SignerName and a SignerEmail.
const (
	Signature   FieldType = "signature"
	Initials    FieldType = "initials"
	Date        FieldType = "date"
	CustomText  FieldType = "custom_text"
	Checkbox    FieldType = "checkbox"
	SignerName  FieldType = "signer_name"
	SignerEmail FieldType = "signer_email"
	Choice      FieldType = "choice"
	Radio       FieldType = "radio"
	Number      FieldType = "number"
	DateInput   FieldType = "date_input"
	Attachment  FieldType = "attachment"
)

// DateFormat is how dates are written into a document.
type DateFormat string

// The date formats.
const (
	DateISO      DateFormat = "iso"       // 2027-03-02
	DateDMY      DateFormat = "dmy"       // 02.03.2027
	DateDMYSlash DateFormat = "dmy_slash" // 02/03/2027
	DateMDY      DateFormat = "mdy"       // 03/02/2027
	DateLong     DateFormat = "long"      // with the month's name, in the signer's language
)

// Content says what a field starts with, and what it takes.
type Content struct {
	// Value is a string, or a bool for a [Checkbox] or a [Radio].
	Value any `json:"value,omitempty"`
	// ReadOnly shows Value to the signer, who cannot change it.
	ReadOnly bool `json:"read_only,omitempty"`
	// MaxLength limits the characters of a [CustomText].
	MaxLength int `json:"max_length,omitempty"`
	// Options are those of a [Choice].
	Options []string `json:"options,omitempty"`
	// Option is the value of one [Radio] button.
	Option string `json:"option,omitempty"`
	// Min and Max bound a [Number].
	Min json.Number `json:"min,omitempty"`
	Max json.Number `json:"max,omitempty"`
}

// AnchorField gives further members to the fields whose placeholders have one name.
type AnchorField struct {
	Label string `json:"label,omitempty"`
	// Required, if not nil, overrules the placeholder.
	Required *bool `json:"required,omitempty"`
	Content
}

// Value is what a signer who has signed put into one field, or into one group of [Radio] buttons.
type Value struct {
	FieldID  string    `json:"field_id"`
	Name     string    `json:"name"`
	Label    string    `json:"label"`
	Type     FieldType `json:"field_type"`
	SignerID string    `json:"signer_id"`
	// Value is a string, a bool for a [Checkbox], or nil for an empty field.
	Value any `json:"value"`
}

// Box is a place on a page, in PDF points from the top left corner of the page as it is displayed.
type Box struct {
	// Page counts from 1.
	Page   int     `json:"page"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Field is a place that a signer fills in.
type Field struct {
	ID       string    `json:"id"`
	SignerID string    `json:"signer_id"`
	Type     FieldType `json:"field_type"`
	Label    string    `json:"label"`
	// Required is nil or true unless the signer may leave the field empty.
	Required *bool  `json:"required"`
	Name     string `json:"name"`
	Content
	// File is the one of the document's files in which Page counts. Zero means the first.
	File int `json:"file"`
	Box
}

// FieldInput is a new field. The page size serves only to check that the box fits.
type FieldInput struct {
	// SignerID is required by [Client.AddField], and left empty within a [SignerInput].
	SignerID string    `json:"signer_id,omitempty"`
	Type     FieldType `json:"field_type"`
	Label    string    `json:"label,omitempty"`
	// Required can be false, except for a [Signature], [Initials] and what the service fills in. Nil means true.
	Required *bool `json:"required,omitempty"`
	// Name is your key for the field. One signer's fields with the same name share their value.
	Name string `json:"name,omitempty"`
	Content
	// File is the one of the document's files in which Page counts, from 1. Zero means the first.
	File int `json:"file,omitempty"`
	Box
	PageWidth  float64 `json:"page_width,omitempty"`
	PageHeight float64 `json:"page_height,omitempty"`
}

// FieldUpdate changes the members that are not nil.
type FieldUpdate struct {
	SignerID *string    `json:"signer_id,omitempty"`
	Type     *FieldType `json:"field_type,omitempty"`
	Label    *string    `json:"label,omitempty"`
	Required *bool      `json:"required,omitempty"`
	Name     *string    `json:"name,omitempty"`
	// Value, Min and Max are removed by "". The others take a string or a number, and Value also a bool.
	Value      any      `json:"value,omitempty"`
	Min        any      `json:"min,omitempty"`
	Max        any      `json:"max,omitempty"`
	ReadOnly   *bool    `json:"read_only,omitempty"`
	MaxLength  *int     `json:"max_length,omitempty"`
	Options    []string `json:"options,omitempty"`
	Option     *string  `json:"option,omitempty"`
	File       *int     `json:"file,omitempty"`
	Page       *int     `json:"page,omitempty"`
	X          *float64 `json:"x,omitempty"`
	Y          *float64 `json:"y,omitempty"`
	Width      *float64 `json:"width,omitempty"`
	Height     *float64 `json:"height,omitempty"`
	PageWidth  *float64 `json:"page_width,omitempty"`
	PageHeight *float64 `json:"page_height,omitempty"`
}

// Fields returns a document's fields.
func (c *Client) Fields(ctx context.Context, documentID string) ([]Field, error) {
	return call[[]Field](ctx, c, http.MethodGet, documentPath(documentID, "signature-fields"), nil)
}

// Values returns what the signers who have signed put into their fields.
func (c *Client) Values(ctx context.Context, documentID string) ([]Value, error) {
	return call[[]Value](ctx, c, http.MethodGet, documentPath(documentID, "values"), nil)
}

// AddField adds a field to a draft.
func (c *Client) AddField(ctx context.Context, documentID string, in FieldInput, options ...Option) (Field, error) {
	return call[Field](ctx, c, http.MethodPost, documentPath(documentID, "signature-fields"), in, options...)
}

// UpdateField changes a draft's field.
func (c *Client) UpdateField(ctx context.Context, documentID, fieldID string, in FieldUpdate) (Field, error) {
	return call[Field](ctx, c, http.MethodPatch, documentPath(documentID, "signature-fields", fieldID), in)
}

// DeleteField removes a field from a draft.
func (c *Client) DeleteField(ctx context.Context, documentID, fieldID string) error {
	_, err := c.api(ctx, http.MethodDelete, documentPath(documentID, "signature-fields", fieldID), nil)
	return err
}
