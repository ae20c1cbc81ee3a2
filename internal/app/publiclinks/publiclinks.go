// Package publiclinks lets anyone ask for a document from a template. Service is the account's side of that, and Visits the visitor's.
package publiclinks

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// Service keeps the public links of an account's templates.
type Service struct {
	store     *store.Store
	templates *templates.Service
	links     *links.Links
}

// New makes a Service.
func New(table *store.Store, all *templates.Service, urls *links.Links) *Service {
	return &Service{table, all, urls}
}

// Link is a public link as its account sees it.
type Link struct {
	URL       string
	CreatedAt time.Time
	// Signers has the person in each role after the first.
	Signers   []document.RoleSigner
	Variables document.Variables
}

// Set gives a template a link. If it has one, that gets the new people and variables, and keeps its URL.
func (s *Service) Set(ctx context.Context, by access.Caller, templateID string, others []document.RoleSigner, variables document.Variables) (document.Template, error) {
	as, err := by.Authorise(access.WriteAndSend)
	if err != nil {
		return document.Template{}, err
	}
	return s.store.UpdateTemplate(ctx, as, templateID, func(t document.Template, now time.Time) ([]document.Event, error) {
		sender, err := s.templates.Open(ctx, by, templateID)
		if err == nil {
			err = t.CheckUsable()
		}
		if err != nil {
			return nil, err
		}
		if sender.Template.Version != t.Version {
			return nil, store.ErrConflict
		}
		return t.SetPublicLink(by.Makes(t.Mode), others, variables, func(use document.Use) error {
			_, err := sender.Check(use)
			return err
		}, now)
	})
}

// Of returns the link of a template that the caller has read.
func (s *Service) Of(by access.Caller, t document.Template) (Link, error) {
	// Whoever could read or change the template may see this much, and a key that can only write needs the answer to Set.
	if err := by.CheckOn(t.Document, access.Permission{}); err != nil {
		return Link{}, err
	}
	link := t.Reuse.Link
	if link == nil {
		return Link{}, document.ErrNoPublicLink
	}
	return Link{URL: s.links.Public(t.ID, link), CreatedAt: link.CreatedAt, Signers: t.LinkSigners(), Variables: link.Variables}, nil
}

// Trouble returns why the link of a template would turn a visitor away now, or nil. A viewer is not told.
func (s *Service) Trouble(ctx context.Context, by access.Caller, templateID string) (*problem.Error, error) {
	if by.Member() != nil && !by.May(access.WriteAndSend) { // the check is a trial of sending
		return nil, nil
	}
	sender, err := s.templates.Open(ctx, by, templateID)
	if err == nil && sender.Template.Reuse.Link != nil {
		err = checkReady(ctx, s.store, by.Account(), sender)
	}
	if err == nil || problem.Is(err, problem.Unauthenticated) || problem.From(err).Code == problem.Internal {
		return nil, err
	}
	return problem.From(err), nil
}

// End ends a template's link, and the mailed links that came of it. Documents that it has made stay as they are.
func (s *Service) End(ctx context.Context, by access.Caller, templateID string) error {
	as, err := by.Authorise(access.WriteDocuments)
	if err != nil {
		return err
	}
	_, err = s.store.UpdateTemplate(ctx, as, templateID, func(t document.Template, _ time.Time) ([]document.Event, error) {
		return t.EndPublicLink()
	})
	return err
}
