package client

import (
	"context"
	"net/http"
	"time"
)

// SignerStatus is a signer's state.
type SignerStatus string

// The states of a signer.
const (
	SignerPending  SignerStatus = "pending"
	SignerSigned   SignerStatus = "signed"
	SignerDeclined SignerStatus = "declined"
	SignerExpired  SignerStatus = "expired"
)

// Delivery is how a signer gets the signing link.
type Delivery string

// With DeliveryNone, the caller hands out the link from [Client.SigningLink].
// With DeliveryInPerson, the sender opens that link on their own device, and the signer is mailed only the result.
const (
	DeliveryEmail    Delivery = "email"
	DeliveryNone     Delivery = "none"
	DeliveryInPerson Delivery = "in_person"
)

// Action is what a signer is asked to do.
type Action string

// With ActionApprove, the person reads and approves, and has no fields. Their status is then [SignerSigned] too.
const (
	ActionSign    Action = "sign"
	ActionApprove Action = "approve"
)

// Verification is what a signer must do, besides holding the link, to see the document.
type Verification string

// The verifications.
const (
	VerificationNone      Verification = "none"
	VerificationEmailCode Verification = "email_code"
)

// SignerOptions are choices for one signer. The zero value makes none.
type SignerOptions struct {
	Action Action `json:"action,omitempty"`
	// AllowForwarding lets the signer hand their turn to someone else.
	AllowForwarding bool `json:"allow_forwarding,omitempty"`
	// Group, if not zero, puts the signer on turn together with neighbours who have the same number.
	// The numbers must not fall along the list.
	Group        int          `json:"group,omitempty"`
	Verification Verification `json:"verification,omitempty"`
	// Language is one of ar, cs, de, en, es, fr, it, ja, ko, nl, pl, pt, sv, tr, uk and zh, for the signer's pages, mail and consent.
	Language string `json:"language,omitempty"`
	// RedirectURL is an https URL that the signer's browser goes to after signing.
	RedirectURL string `json:"redirect_url,omitempty"`
}

// Signer is a person who is asked to sign.
type Signer struct {
	ID       string       `json:"id"`
	Email    string       `json:"email"`
	Name     string       `json:"name"`
	Status   SignerStatus `json:"status"`
	Delivery Delivery     `json:"delivery"`
	// ExpiresAt is zero until the signer is on turn.
	ExpiresAt time.Time `json:"expires_at"`
	// ViewedAt is zero until the signer has opened the signing page.
	ViewedAt time.Time `json:"viewed_at"`
	// SignedAt is zero until the signer has signed.
	SignedAt      time.Time `json:"signed_at"`
	DeclineReason string    `json:"decline_reason"`
	// ForwardedBy names those who had this turn and handed it on, oldest first.
	ForwardedBy []Forward `json:"forwarded_by"`
	SignerOptions
}

// Forward is a person who handed their turn on.
type Forward struct {
	Email       string    `json:"email"`
	Name        string    `json:"name"`
	ForwardedAt time.Time `json:"forwarded_at"`
}

// SignerInput is a new signer. Only [Client.CreateAndSend] takes Fields.
type SignerInput struct {
	Email    string       `json:"email"`
	Name     string       `json:"name,omitempty"`
	Delivery Delivery     `json:"delivery,omitempty"`
	Fields   []FieldInput `json:"fields,omitempty"`
	SignerOptions
}

// SignerUpdate changes the members that are not nil. An empty Name removes the name.
type SignerUpdate struct {
	Email *string `json:"email,omitempty"`
	Name  *string `json:"name,omitempty"`

	// These can change only until sending is requested. A zero Group, Language or RedirectURL removes it.
	Action          *Action       `json:"action,omitempty"`
	AllowForwarding *bool         `json:"allow_forwarding,omitempty"`
	Delivery        *Delivery     `json:"delivery,omitempty"`
	Group           *int          `json:"group,omitempty"`
	Verification    *Verification `json:"verification,omitempty"`
	Language        *string       `json:"language,omitempty"`
	RedirectURL     *string       `json:"redirect_url,omitempty"`
}

// ReopenOptions govern a new deadline. The zero value gives the signer as long as before.
type ReopenOptions struct {
	ExpiryDays int `json:"expiry_days,omitempty"`
}

// OnTurn returns the signers who can sign now.
func (d Document) OnTurn() []Signer {
	var onTurn []Signer
	for _, signer := range d.Signers {
		if d.Status == Pending && signer.Status == SignerPending && !signer.ExpiresAt.IsZero() {
			onTurn = append(onTurn, signer)
		}
	}
	return onTurn
}

// Signers returns a document's signers in signing order.
func (c *Client) Signers(ctx context.Context, documentID string) ([]Signer, error) {
	return call[[]Signer](ctx, c, http.MethodGet, documentPath(documentID, "signers"), nil)
}

// AddSigner adds a signer to a draft, after the others.
func (c *Client) AddSigner(ctx context.Context, documentID string, in SignerInput, options ...Option) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPost, documentPath(documentID, "signers"), in, options...)
}

// ReorderSigners sets a draft's signing order. It takes every signer exactly once.
func (c *Client) ReorderSigners(ctx context.Context, documentID string, signerIDs []string) ([]Signer, error) {
	in := map[string][]string{"signer_ids": signerIDs}
	return call[[]Signer](ctx, c, http.MethodPut, documentPath(documentID, "signers", "order"), in)
}

// SigningLink makes a new link for a signer who is on turn. The signer's earlier link stops working, a mailed one too.
func (c *Client) SigningLink(ctx context.Context, documentID, signerID string, options ...Option) (Link, error) {
	return call[Link](ctx, c, http.MethodPost, documentPath(documentID, "signers", signerID, "link"), nil, options...)
}

// CurrentLink returns the link that a signer on turn already has, so that a mailed one keeps working.
func (c *Client) CurrentLink(ctx context.Context, documentID, signerID string, options ...Option) (Link, error) {
	return call[Link](ctx, c, http.MethodPost, documentPath(documentID, "signers", signerID, "link"), map[string]bool{"keep": true}, options...)
}

// Resend mails a signer a new link and extends the deadline. Within 15 minutes of a reminder, the error is [RateLimited].
func (c *Client) Resend(ctx context.Context, documentID, signerID string, options ...Option) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPost, documentPath(documentID, "signers", signerID, "resend"), nil, options...)
}

// UpdateSigner corrects a signer who has not signed. Their link ends; if they are on turn, they are invited afresh.
// Once sending is requested, the key needs the scope documents:send too.
func (c *Client) UpdateSigner(ctx context.Context, documentID, signerID string, in SignerUpdate) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPatch, documentPath(documentID, "signers", signerID), in)
}

// DeleteSigner removes a signer from a draft, with their fields.
func (c *Client) DeleteSigner(ctx context.Context, documentID, signerID string) error {
	_, err := c.api(ctx, http.MethodDelete, documentPath(documentID, "signers", signerID), nil)
	return err
}

// Reopen puts an expired signer on turn again, with a new link and a new invitation. The key needs the scope documents:send too.
func (c *Client) Reopen(ctx context.Context, documentID, signerID string, in ReopenOptions, options ...Option) (Signer, error) {
	return call[Signer](ctx, c, http.MethodPost, documentPath(documentID, "signers", signerID, "reopen"), in, options...)
}
