package signing

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// Successor is whom a signer names to take their place.
type Successor struct {
	Email string `json:"email"`
	Name  string `json:"name,omitempty"`
}

// Forward hands the signer's turn on. It also takes the link that a forward has ended, so that a repeat gets the first answer.
func (s *Service) Forward(ctx context.Context, by audit.Actor, l Link, to Successor, passes ...string) (*document.Forward, error) {
	link := l.visit.link
	signer, notSigner := l.visit.Document.Signer(link.SignerID)
	if notSigner != nil {
		return nil, errReadOnly
	}
	if err := s.admit(ctx, link, signer, passes); err != nil {
		return nil, err
	}
	d, err := s.store.Update(ctx, store.Caller{Actor: by}, link.DocumentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.Forward(link.SignerID, link.Generation, to.Email, to.Name, now)
	})
	if err != nil {
		return nil, err
	}
	if signer, err = d.Signer(link.SignerID); err != nil {
		return nil, err
	}
	return signer.ForwardThrough(link.Generation), nil
}
