// Package links derives what lets someone into a document: a signer's link and one-time code, and the link of someone in cc.
// None is stored, so each can be made again from the document and the server secret.
package links

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/document"
)

// Links makes the links of one stack.
type Links struct {
	keyring *keyring.Keyring
	baseURL string
}

// New makes Links that start with baseURL.
func New(keys *keyring.Keyring, baseURL string) *Links { return &Links{keys, baseURL} }

// Signing returns a signer's current link.
func (l *Links) Signing(ctx context.Context, d *document.Document, s *document.Signer) (string, error) {
	return l.url(ctx, linkOf(d, s))
}

// Copy returns the read-only link of someone in cc.
func (l *Links) Copy(ctx context.Context, d *document.Document, c *document.Copy) (string, error) {
	return l.url(ctx, keyring.Link{DocumentID: d.ID, SignerID: c.ID, Generation: d.CopyGeneration(c.ID)})
}

// Code returns the digits of a signer's latest one-time code.
func (l *Links) Code(ctx context.Context, d *document.Document, s *document.Signer) (string, error) {
	return l.keyring.Code(ctx, linkOf(d, s), s.Code.Serial)
}

func linkOf(d *document.Document, s *document.Signer) keyring.Link {
	return keyring.Link{DocumentID: d.ID, SignerID: s.ID, Generation: s.LinkGeneration}
}

func (l *Links) url(ctx context.Context, link keyring.Link) (string, error) {
	token, err := l.keyring.Token(ctx, link)
	if err != nil {
		return "", fmt.Errorf("making a link: %w", err)
	}
	return l.baseURL + "/sign/" + token, nil
}
