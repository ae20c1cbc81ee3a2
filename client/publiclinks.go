package client

import (
	"context"
	"net/http"
	"time"
)

// PublicLinkInput is what every document from a public link gets. The visitor takes the template's first role.
type PublicLinkInput struct {
	// Signers has one for each role but the first.
	Signers []TemplateSigner `json:"signers,omitempty"`
	// Variables holds the text for each of the template's variables.
	Variables map[string]string `json:"variables,omitempty"`
}

// PublicLink is a URL at which anyone can ask to sign a template.
type PublicLink struct {
	URL string `json:"url"`
	PublicLinkInput
	CreatedAt time.Time `json:"created_at"`
}

// CreatePublicLink gives a template a public link. If it has one, that gets the new signers and variables and keeps its URL.
func (c *Client) CreatePublicLink(ctx context.Context, templateID string, in PublicLinkInput, options ...Option) (PublicLink, error) {
	return call[PublicLink](ctx, c, http.MethodPost, templatePath(templateID)+"/link", in, options...)
}

// PublicLink returns a template's public link, or [NotFound] if it has none.
func (c *Client) PublicLink(ctx context.Context, templateID string) (PublicLink, error) {
	return call[PublicLink](ctx, c, http.MethodGet, templatePath(templateID)+"/link", nil)
}

// DeletePublicLink ends a template's public link, and the links that it has mailed. Its documents stay as they are.
func (c *Client) DeletePublicLink(ctx context.Context, templateID string) error {
	_, err := c.api(ctx, http.MethodDelete, templatePath(templateID)+"/link", nil)
	return err
}
