package signing

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/document"
)

// PassLifetime is how long one entered code admits its holder.
const PassLifetime = 24 * time.Hour

// Link is a link that works, before it is known whether its holder needs a code and has entered it. It tells nothing of the document.
type Link struct {
	visit *Visit
}

// Signer returns whom the link is for, or nil if that is someone in cc.
func (l Link) Signer() *document.Signer { return l.visit.Signer }

// Owner says whose the document is, and in which mode.
func (l Link) Owner() document.Owner { return l.visit.Document.Owner }

// Enter admits the holder of a link. If it needs a code, one of the passes must be good for it.
func (s *Service) Enter(ctx context.Context, l Link, passes ...string) (*Visit, error) {
	if err := s.admit(ctx, l.visit.link, l.Signer(), passes); err != nil {
		return nil, err
	}
	return l.visit, nil
}

func (s *Service) admit(ctx context.Context, link keyring.Link, signer *document.Signer, passes []string) error {
	if signer == nil || !signer.NeedsCode() {
		return nil
	}
	for _, pass := range passes {
		if admitted, err := s.keyring.Admits(ctx, link, pass, s.now()); admitted || err != nil {
			return err
		}
	}
	return document.ErrCodeRequired
}

// RequestCode has a new code mailed to the signer, and returns where it stands.
func (s *Service) RequestCode(ctx context.Context, by audit.Actor, l Link) (document.Code, error) {
	after, err := s.commit(ctx, by, l.visit, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.RequestCode(l.visit.link.SignerID, now)
	})
	if err != nil {
		return document.Code{}, err
	}
	return after.Signer.Code, nil
}

// Pass admits its holder to one link, until a moment.
type Pass struct {
	Value string
	Until time.Time
}

// EnterCode trades the right code for a pass. Every guess is committed before it is answered, so guesses in parallel all count.
func (s *Service) EnterCode(ctx context.Context, by audit.Actor, l Link, typed string) (Pass, error) {
	link := l.visit.link
	after, err := s.commit(ctx, by, l.visit, func(d *document.Document, now time.Time) ([]document.Event, error) {
		signer, err := d.Signer(link.SignerID)
		if err != nil {
			return nil, err
		}
		expected, err := s.links.Code(ctx, d, signer)
		if err != nil {
			return nil, err
		}
		return d.EnterCode(signer.ID, typed, expected, now)
	})
	if err == nil {
		err = after.Signer.CodeVerdict()
	}
	if err != nil {
		return Pass{}, err
	}
	pass := Pass{Until: s.now().Add(PassLifetime)}
	pass.Value, err = s.keyring.Pass(ctx, link, pass.Until)
	return pass, err
}
