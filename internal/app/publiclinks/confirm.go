package publiclinks

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Progress is how far the holder of a mailed link has come.
type Progress struct {
	Offer
	ConfirmURL string
	// Name and Email are set until the document is made.
	Name, Email string
	// Language is that of the form which the visitor filled in.
	Language lang.Language
	// DocumentID is set once it is made, and SigningURL once it is ready too.
	DocumentID, SigningURL string
}

// Peek changes nothing, which is all that a mail scanner's visit may do.
func (v *Visits) Peek(ctx context.Context, token string) (Progress, error) {
	at, request, err := v.findRequest(ctx, links.Confirmation, token)
	if err != nil {
		return Progress{Offer: at.Offer}, err
	}
	return v.progress(ctx, at, request)
}

// Confirm makes the request's document, once however often it is called.
func (v *Visits) Confirm(ctx context.Context, token string, from access.Origin) (Progress, error) {
	at, request, err := v.findRequest(ctx, links.Confirmation, token)
	if err == nil && request.SignerID == "" {
		err = v.fulfil(ctx, at, request, from)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = ErrExpired
	}
	if err != nil {
		return Progress{Offer: at.Offer}, err
	}
	return v.progress(ctx, at, request)
}

// fulfil takes three steps, each of which can be repeated: it counts the request, makes the document, and notes that in the request.
func (v *Visits) fulfil(ctx context.Context, at visit, request *store.LinkRequest, from access.Origin) error {
	d, err := v.send(ctx, at, request, from)
	if err != nil {
		// An earlier or a parallel call may have made it, and with that have taken the last room.
		if d, _ = v.store.Document(ctx, store.System, request.ID); d == nil {
			return err
		}
	}
	if d.Deletion != nil {
		return ErrNoDocument
	}
	request.SignerID = d.Signers[0].ID
	// The visitor gets no invitation, so this link stays their way back.
	return v.store.FinishLinkRequest(ctx, request.ID, request.SignerID, d.CreatedAt.Add(document.VisitorDays*day))
}

func (v *Visits) send(ctx context.Context, at visit, request *store.LinkRequest, from access.Origin) (*document.Document, error) {
	sender, err := v.sender(ctx, at, from)
	if err != nil {
		return nil, err
	}
	link := sender.Template.Reuse.Link
	if err := v.store.AdmitLinkRequest(ctx, request.ID, limitsFor(documentLimits, link, request.Email)); err != nil {
		return nil, err
	}
	use := sender.Template.VisitorUse(document.Visitor{Name: request.Name, Email: request.Email, Language: request.Language})
	d, err := sender.Send(ctx, use, templates.Order{
		DocumentID: request.ID, NoQuota: !usesQuota(at.account, link),
		Adjust: func(d *document.Document, _ time.Time) []document.Event { return d.TakeVisitor(link) },
	})
	if problem.Is(err, problem.RateLimited) { // test mode's limit, which an integrator needs to hear of
		return nil, err
	}
	return d, paused(ctx, err)
}

func (v *Visits) progress(ctx context.Context, at visit, request *store.LinkRequest) (p Progress, err error) {
	p = Progress{Offer: at.Offer, Name: request.Name, Email: request.Email, Language: request.Language}
	if p.ConfirmURL, err = v.links.Request(ctx, links.Confirmation, request.ID, request.TemplateID); err != nil || request.SignerID == "" {
		return p, err
	}
	d, err := v.store.Document(ctx, store.System, request.ID)
	if problem.Is(err, problem.NotFound) || err == nil && d.Status == document.Failed {
		return p, ErrNoDocument
	}
	if err != nil {
		return p, err
	}
	if p.DocumentID = d.ID; d.Status == document.Draft {
		return p, nil
	}
	// Only the first: a later link may be meant for someone else, after the sender has corrected the address.
	p.SigningURL, err = v.links.First(ctx, d.ID, request.SignerID)
	return p, err
}
