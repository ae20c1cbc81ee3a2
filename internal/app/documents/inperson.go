package documents

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// HandOver records that the caller gives their device to a signer. Link then returns the link to open on it.
func (s *Service) HandOver(ctx context.Context, by access.Caller, id, signerID string) (*document.Document, error) {
	return s.commit(ctx, by, id, handingOver(by, signerID))
}

// TakeBack ends the link of a hand-over, if the signer has left it open.
func (s *Service) TakeBack(ctx context.Context, by access.Caller, id, signerID string, generation int) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.LinkSigners, func(d *document.Document, _ time.Time) ([]document.Event, error) {
		return d.TakeBack(signerID, generation), nil
	}})
}

func handingOver(by access.Caller, signerID string) change {
	return change{access.LinkSigners, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.HandOver(signerID, by.Person(), now)
	}}
}

// HandOver tries a hand-over, and returns the signer as it would leave them.
func (t Trial) HandOver(signerID string) (*document.Signer, error) {
	return t.tryOn(signerID, handingOver(t.by, signerID))
}
