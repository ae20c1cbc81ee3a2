package client

import (
	"context"
	"net/http"
	"time"
)

// TestSignInput chooses what a test signer enters. Each required field that it leaves out gets a sample.
type TestSignInput struct {
	// TimeZone, such as Europe/Berlin, decides the day in date fields. The default is UTC.
	TimeZone string       `json:"time_zone,omitempty"`
	Fields   []FieldValue `json:"fields,omitempty"`
}

// FieldValue is what goes into one field: text, a picture, a tick or a file. With only an ID, it clears a starting value.
type FieldValue struct {
	ID       string `json:"id"`
	Text     string `json:"text,omitempty"`
	ImagePNG []byte `json:"image_png,omitempty"`
	Checked  bool   `json:"checked,omitempty"`
	// Font is the handwriting of a typed signature: flowing, formal or neat.
	Font string `json:"font,omitempty"`
	// AttachmentID names a file that was uploaded through the signer's link.
	AttachmentID string `json:"attachment_id,omitempty"`
}

// OneTimeCode is what a signer with [VerificationEmailCode] enters on their link.
type OneTimeCode struct {
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`
}

func testPath(documentID, signerID, action string) string {
	return "/test" + documentPath(documentID, "signers", signerID, action)
}

// TestSign signs as a signer who is on turn, or approves as an approver. Like the other Test methods it takes a test key, and is otherwise [Forbidden].
func (c *Client) TestSign(ctx context.Context, documentID, signerID string, in TestSignInput, options ...Option) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPost, testPath(documentID, signerID, "sign"), in, options...)
}

// TestDecline declines as a signer who is on turn. The reason can be empty.
func (c *Client) TestDecline(ctx context.Context, documentID, signerID, reason string, options ...Option) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPost, testPath(documentID, signerID, "decline"), map[string]string{"reason": reason}, options...)
}

// TestExpire ends the deadline of a signer who is on turn.
func (c *Client) TestExpire(ctx context.Context, documentID, signerID string, options ...Option) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPost, testPath(documentID, signerID, "expire"), nil, options...)
}

// TestCode returns the code that live mode would mail. If the signer has none that can be entered, it makes one.
func (c *Client) TestCode(ctx context.Context, documentID, signerID string) (OneTimeCode, error) {
	return call[OneTimeCode](ctx, c, http.MethodGet, testPath(documentID, signerID, "code"), nil)
}
