package signing

import (
	"context"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// Heading is what a link still tells of its document once it has ended.
type Heading struct {
	Filename string
	// Sender and Contact are nil in an empty heading. They differ once the sender has left the account.
	Sender, Contact *document.Person
	// ForwardedTo is the address that was given through this link.
	ForwardedTo string
}

// Heading is empty for a link that was replaced, which may be with the wrong person, and for one that needs a code and has no pass.
func (s *Service) Heading(ctx context.Context, l Link, passes ...string) (Heading, error) {
	if l.visit == nil {
		return Heading{}, nil
	}
	d, link := l.visit.Document, l.visit.link
	signer, unknown := d.Signer(link.SignerID)
	var forwardedTo string
	isOwn := unknown == nil && signer.LinkGeneration == link.Generation
	if unknown == nil && signer.ForwardThrough(link.Generation) != nil {
		isOwn, forwardedTo = true, signer.ForwardThrough(link.Generation).To
	}
	if !isOwn && d.Copy(link.SignerID) == nil {
		return Heading{}, nil
	}
	switch err := s.admit(ctx, link, signer, passes); {
	case problem.Is(err, problem.CodeRequired):
		return Heading{}, nil
	case err != nil:
		return Heading{}, err
	}
	return Heading{d.Filename, new(d.SentBy()), new(s.Contact(ctx, l.visit)), forwardedTo}, nil
}
