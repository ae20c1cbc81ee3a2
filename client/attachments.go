package client

import (
	"context"
	"net/http"
)

// Attachment returns the PDF, JPEG or PNG in an attachment field. Until its signer has signed with one, the error is [NotFound].
func (c *Client) Attachment(ctx context.Context, id, fieldID string) ([]byte, error) {
	answer, err := c.api(ctx, http.MethodGet, documentPath(id, "signature-fields", fieldID, "file"), nil)
	return answer.body, err
}
