package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"
)

// Template is a document that has been prepared once, to be sent many times.
type Template struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Mode Mode   `json:"mode"`
	// Roles name the signers, in signing order.
	Roles  []string        `json:"roles"`
	Fields []TemplateField `json:"fields"`
	// Variables names the placeholders such as {{svc:var:salary}} in its DOCX files.
	Variables []string  `json:"variables"`
	Filename  string    `json:"filename"`
	PageCount int       `json:"page_count"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// TemplateField is a place that whoever takes a role fills in.
type TemplateField struct {
	ID    string    `json:"id"`
	Role  string    `json:"role"`
	Type  FieldType `json:"field_type"`
	Label string    `json:"label"`
	// Required is nil or true unless the signer may leave the field empty.
	Required *bool `json:"required"`
	// Name is the field's key in [TemplateSendInput.Values].
	Name string `json:"name"`
	Content
	// File is the one of the template's files in which Page counts. Zero means the first.
	File int `json:"file"`
	Box
}

// TemplateInput says what a template is made from.
type TemplateInput struct {
	// DocumentID is that of a document whose file is ready. The template does not depend on it afterwards.
	DocumentID string `json:"document_id,omitempty"`
	Name       string `json:"name"`
	// Roles has a name for each of the document's signers, in signing order.
	Roles []string `json:"roles,omitempty"`
}

// TemplateSigner is the person who takes a role. An option that is zero stays the template's.
type TemplateSigner struct {
	// Role can be empty if the template has only one.
	Role     string   `json:"role,omitempty"`
	Email    string   `json:"email"`
	Name     string   `json:"name,omitempty"`
	Delivery Delivery `json:"delivery,omitempty"`
	SignerOptions
	// NoForwarding overrules a role that allows it.
	NoForwarding bool `json:"-"`
}

// MarshalJSON writes NoForwarding as the API takes it.
func (s TemplateSigner) MarshalJSON() ([]byte, error) {
	type plain TemplateSigner
	if !s.NoForwarding {
		return json.Marshal(plain(s))
	}
	return json.Marshal(struct {
		plain
		AllowForwarding bool `json:"allow_forwarding"`
	}{plain: plain(s)})
}

// TemplateSendInput is what differs from one of a template's documents to the next. An option that is zero stays the template's.
type TemplateSendInput struct {
	// Signers has one for each role, in any order.
	Signers []TemplateSigner `json:"signers"`
	// Values holds what fields start with, by their names: a string, or a bool for a [Checkbox].
	Values map[string]any `json:"values,omitempty"`
	// Variables holds the text for each of the template's variables.
	Variables map[string]string `json:"variables,omitempty"`
	SendOptions
}

// MarshalJSON writes NoReminders as the API takes it.
func (in TemplateSendInput) MarshalJSON() ([]byte, error) {
	type plain TemplateSendInput
	if !in.NoReminders {
		return json.Marshal(plain(in))
	}
	return json.Marshal(struct {
		plain
		ReminderDays int `json:"reminder_days"`
	}{plain: plain(in)})
}

// CreateTemplate saves a document's files, fields and options as a template. It takes over nobody's name, address or entries.
func (c *Client) CreateTemplate(ctx context.Context, in TemplateInput, options ...Option) (Template, error) {
	return call[Template](ctx, c, http.MethodPost, "/templates", in, options...)
}

// Template returns a template.
func (c *Client) Template(ctx context.Context, id string) (Template, error) {
	return call[Template](ctx, c, http.MethodGet, templatePath(id), nil)
}

// Templates returns all templates of the key's mode, newest first.
func (c *Client) Templates(ctx context.Context) ([]Template, error) {
	return call[[]Template](ctx, c, http.MethodGet, "/templates", nil)
}

// TemplatesPage is to [Client.Templates] as [Client.DocumentsPage] is to [Client.Documents].
func (c *Client) TemplatesPage(ctx context.Context, limit int, cursor string) (templates []Template, next string, err error) {
	return page[Template](ctx, c, "/templates", limit, cursor)
}

// ReplaceTemplate makes a template anew under the id that it has, or without a DocumentID only renames it and its roles.
// Documents that were made from it stay as they are.
func (c *Client) ReplaceTemplate(ctx context.Context, id string, in TemplateInput) (Template, error) {
	return call[Template](ctx, c, http.MethodPut, templatePath(id), in)
}

// DeleteTemplate deletes a template. Documents that were made from it stay as they are.
func (c *Client) DeleteTemplate(ctx context.Context, id string) error {
	_, err := c.api(ctx, http.MethodDelete, templatePath(id), nil)
	return err
}

// SendTemplate makes a document from a template and sends it. With variables, it is a draft until its text has been set.
func (c *Client) SendTemplate(ctx context.Context, id string, in TemplateSendInput, options ...Option) (Document, error) {
	return call[Document](ctx, c, http.MethodPost, templatePath(id)+"/send", in, options...)
}

func templatePath(id string) string { return "/templates/" + url.PathEscape(id) }
