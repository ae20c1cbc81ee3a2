package documents

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// Send sends a document, at once if it is ready and otherwise when it is.
func (s *Service) Send(ctx context.Context, by access.Caller, id string, how document.Sending) (*document.Document, error) {
	rule := func(d *document.Document, layout *document.Layout, now time.Time) ([]document.Event, error) {
		return s.requestSend(ctx, by, d, how, layout, now)
	}
	return s.commit(ctx, by, id, change{access.SendDocuments, s.withLayout(ctx, rule)})
}

// SendNow is the dashboard's way to send: at once or not at all, as the editor has saved it, and only the revision that
// the owner has seen. Sending that revision again succeeds and changes nothing. A live document uses the account's quota.
func (s *Service) SendNow(ctx context.Context, by access.Caller, id, revision string) (*document.Document, error) {
	how := document.Sending{ViaDashboard: true, Revision: revision}
	rule := func(d *document.Document, layout *document.Layout, now time.Time) ([]document.Event, error) {
		if d.SentAs(revision) {
			return nil, nil
		}
		if err := d.Usable(); err != nil {
			return nil, err
		}
		if err := d.CheckRevision(revision); err != nil {
			return nil, err
		}
		return s.requestSend(ctx, by, d, how, layout, now)
	}
	return s.commit(ctx, by, id, change{access.SendDocuments, s.withLayout(ctx, rule)})
}

func (s *Service) requestSend(ctx context.Context, by access.Caller, d *document.Document, how document.Sending, layout *document.Layout, now time.Time) ([]document.Event, error) {
	how = how.From(by.Person())
	events, err := d.RequestSend(how, layout, now)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	return events, s.canSeal(ctx, d.Mode)
}

// IssueLink records that the link of a signer on turn is handed out. Without keep, it ends the link before it.
func (s *Service) IssueLink(ctx context.Context, by access.Caller, id, signerID string, keep bool) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.LinkSigners, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if keep {
			return d.RevealLink(signerID, now)
		}
		return d.RenewLink(signerID, now)
	}})
}

// Link returns a signer's link, in a document that IssueLink has returned.
func (s *Service) Link(ctx context.Context, by access.Caller, d *document.Document, signer *document.Signer) (string, error) {
	if err := by.CheckOn(d, access.LinkSigners); err != nil {
		return "", err
	}
	return s.links.Signing(ctx, d, signer)
}
