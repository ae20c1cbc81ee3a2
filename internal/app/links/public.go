package links

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/document"
)

// RequestPage is one of the pages about a visitor's request through a public link. No page's token opens another.
type RequestPage int

// The pages. A token holds the number, so it never changes.
const (
	// MailSent is where whoever typed the address learns what became of the mail.
	MailSent RequestPage = 1
	// Confirmation is where the mail leads.
	Confirmation RequestPage = 2
)

var requestPaths = map[RequestPage]string{MailSent: "/public/sent/", Confirmation: "/public/confirm/"}

// Public returns the URL of a template's public link.
func (l *Links) Public(templateID string, link *document.PublicLink) string {
	return l.baseURL + "/public/" + link.Token(templateID)
}

// Request returns the URL of a page about a request. Its token names the template where a signing link's names the signer,
// so neither works as the other.
func (l *Links) Request(ctx context.Context, page RequestPage, requestID, templateID string) (string, error) {
	token, err := l.keyring.Token(ctx, keyring.Link{DocumentID: requestID, SignerID: templateID, Generation: int(page)})
	if err != nil {
		return "", fmt.Errorf("making a visitor's link: %w", err)
	}
	return l.baseURL + requestPaths[page] + token, nil
}

// OpenRequest is the reverse of Request. A token that was not made for the page is document.ErrUnknownLink.
func (l *Links) OpenRequest(ctx context.Context, page RequestPage, token string) (requestID, templateID string, err error) {
	link, err := l.keyring.OpenToken(ctx, token)
	if err == nil && link.Generation != int(page) {
		err = document.ErrUnknownLink
	}
	return link.DocumentID, link.SignerID, err
}

// First returns the link that a signer got when their turn came, even if it has been replaced since.
func (l *Links) First(ctx context.Context, documentID, signerID string) (string, error) {
	return l.url(ctx, keyring.Link{DocumentID: documentID, SignerID: signerID, Generation: 1})
}
