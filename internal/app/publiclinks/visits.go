package publiclinks

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// Why a visitor cannot go on.
var (
	// ErrEnded is a link that is unknown, or has been deleted by itself or with its template.
	ErrEnded = problem.New(problem.NotFound, "public.ended")
	// ErrExpired is a mailed link that is too old.
	ErrExpired = problem.New(problem.LinkExpired, "public.expired")
	// ErrNoDocument is a mailed link whose document has failed or been deleted.
	ErrNoDocument = problem.New(problem.LinkExpired, "public.no_document")

	// errPaused stands for every cause that is the account's own business.
	errPaused = problem.New(problem.Conflict, "public.paused")
)

// Visits runs the visitor's use cases. Each takes the token of the URL that was opened.
// With a refusal, each returns as much of the Offer as the visitor may know.
type Visits struct {
	store     *store.Store
	templates *templates.Service
	links     *links.Links
	queues    func() *bus.Queues
	now       func() time.Time
}

// NewVisits makes Visits. It asks for the queues only when it queues a mail.
func NewVisits(table *store.Store, all *templates.Service, urls *links.Links, queues func() *bus.Queues, now func() time.Time) *Visits {
	return &Visits{table, all, urls, queues, now}
}

// Offer is what a visitor is told of a link.
type Offer struct {
	// URL is the public link.
	URL    string
	Title  string
	Sender document.Person
	Mode   account.Mode
	// AccountID chooses the pages' brand.
	AccountID string
	// Approves is whether the visitor is asked for an approval, and not a signature.
	Approves bool
}

// visit is a link that has not ended.
type visit struct {
	Offer
	template document.Template
	link     *document.PublicLink
	account  *account.Account
	// member is in whose name the link sends: whoever made it, or else the account's contact.
	member account.Person
}

// find returns a template's link if it is the one with this id. An empty id takes any.
func (v *Visits) find(ctx context.Context, templateID, linkID string) (visit, error) {
	t, err := v.store.Template(ctx, store.System, templateID)
	if problem.Is(err, problem.NotFound) || err == nil && (t.Reuse.Link == nil || linkID != "" && t.Reuse.Link.ID != linkID) {
		return visit{}, ErrEnded
	}
	if err != nil {
		return visit{}, err
	}
	a, err := v.store.Account(ctx, t.AccountID)
	if errors.Is(err, store.ErrNotFound) {
		return visit{}, ErrEnded
	}
	if err != nil {
		return visit{}, err
	}
	link := t.Reuse.Link
	member, err := v.store.LinkSender(ctx, a, link.Sender.Email)
	if err != nil {
		return visit{}, err
	}
	sender := access.PublicLink(a, member, access.Origin{}).Person()
	return visit{Offer{v.links.Public(t.ID, link), t.PublicTitle(), sender, t.Mode, a.ID, t.VisitorApproves()}, t, link, a, member}, nil
}

func (v *Visits) findByToken(ctx context.Context, token string) (visit, error) {
	templateID, linkID, ok := document.ReadPublicToken(token)
	if !ok {
		return visit{}, ErrEnded
	}
	return v.find(ctx, templateID, linkID)
}

func (v *Visits) findRequest(ctx context.Context, page links.RequestPage, token string) (visit, *store.LinkRequest, error) {
	id, templateID, err := v.links.OpenRequest(ctx, page, token)
	if errors.Is(err, document.ErrUnknownLink) {
		err = ErrEnded
	}
	if err != nil {
		return visit{}, nil, err
	}
	request, err := v.store.LinkRequest(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		at, err := v.find(ctx, templateID, "")
		if err != nil {
			return at, nil, err
		}
		return at, nil, ErrExpired
	}
	if err != nil {
		return visit{}, nil, err
	}
	at, err := v.find(ctx, templateID, request.LinkID)
	return at, request, err
}

// sender opens the template for sending, if the link could make a document now.
func (v *Visits) sender(ctx context.Context, at visit, from access.Origin) (*templates.Sender, error) {
	sender, err := v.templates.Open(ctx, access.PublicLink(at.account, at.member, from), at.template.ID)
	if problem.Is(err, problem.NotFound) || err == nil && (sender.Template.Reuse.Link == nil || sender.Template.Reuse.Link.ID != at.link.ID) {
		return nil, ErrEnded
	}
	if err == nil {
		err = checkReady(ctx, v.store, at.account, sender)
	}
	return sender, paused(ctx, err)
}

// paused keeps the account's limits and its template's faults from a visitor.
func paused(ctx context.Context, err error) error {
	if err == nil || problem.From(err).Code == problem.Internal {
		return err
	}
	slog.InfoContext(ctx, "a public link turned a visitor away", "code", problem.From(err).Code)
	return errPaused
}

// Open returns what a public link offers, and refuses one that could make no document now.
func (v *Visits) Open(ctx context.Context, token string) (Offer, error) {
	at, err := v.findByToken(ctx, token)
	if err == nil {
		_, err = v.sender(ctx, at, access.Origin{})
	}
	return at.Offer, err
}
