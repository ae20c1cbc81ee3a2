package signing

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// Offer is what the holder of a link that has ended is told of a new one.
type Offer struct {
	Open bool
	// Asked is whether one was asked for a short while ago, and Undelivered whether that mail is known to be lost.
	Asked, Undelivered bool
}

// Offer says whether a link can ask for a new one.
func (s *Service) Offer(l Link) Offer {
	if l.visit == nil {
		return Offer{}
	}
	d, link := l.visit.Document, l.visit.link
	if d.MayRequestLink(link.SignerID, link.Generation, s.now()) != nil {
		return Offer{}
	}
	links := d.NewLinks[link.SignerID]
	asked := links.JustAsked(s.now())
	return Offer{Open: true, Asked: asked, Undelivered: asked && links.Undelivered}
}

// RequestLink has a new link mailed to the person whose link has ended. It needs no code: the new link asks for that.
func (s *Service) RequestLink(ctx context.Context, by audit.Actor, token string) error {
	link, err := s.keyring.OpenToken(ctx, token)
	if err != nil {
		return err
	}
	_, err = s.store.Update(ctx, store.Caller{Actor: by}, link.DocumentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.RequestLink(link.SignerID, link.Generation, now)
	})
	if errors.Is(err, document.ErrNotFound) {
		return document.ErrLinkDeleted
	}
	return err
}
