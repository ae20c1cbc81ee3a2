package client

import (
	"context"
	"net/http"
)

// Form makes fields from the PDF's own form.
type Form struct {
	// Signer fills the form. It is a place in the signing order, from 1.
	Signer int `json:"signer,omitempty"`
	// Fields changes single fields, by the names that Client.Form gives.
	Fields map[string]FormChange `json:"fields,omitempty"`
}

// FormChange replaces what the PDF says of a field, in the members that are set.
type FormChange struct {
	Signer int `json:"signer,omitempty"`
	// Value is a string, or a bool for a checkbox. For radio buttons it is the chosen option.
	Value    any     `json:"value,omitempty"`
	ReadOnly *bool   `json:"read_only,omitempty"`
	Required *bool   `json:"required,omitempty"`
	Label    *string `json:"label,omitempty"`
}

// FormField is one box of a PDF's own form. Those with the same name share their value.
type FormField struct {
	Name   string    `json:"name"`
	Label  string    `json:"label"`
	Type   FieldType `json:"field_type"`
	Page   int       `json:"page"`
	X      float64   `json:"x"`
	Y      float64   `json:"y"`
	Width  float64   `json:"width"`
	Height float64   `json:"height"`
	// Value is a string, a bool for a checkbox, or nil.
	Value     any      `json:"value"`
	Options   []string `json:"options"`
	Option    string   `json:"option"`
	MaxLength int      `json:"max_length"`
	Required  bool     `json:"required"`
	ReadOnly  bool     `json:"read_only"`
	// Fixed means that the box stays as it shows, and cannot become a field.
	Fixed bool `json:"fixed"`
}

// Form returns the boxes of a document's own form, once its file is ready.
func (c *Client) Form(ctx context.Context, documentID string) ([]FormField, error) {
	return call[[]FormField](ctx, c, http.MethodGet, documentPath(documentID, "form"), nil)
}
