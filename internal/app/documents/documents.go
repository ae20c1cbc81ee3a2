// Package documents is what an account does with its documents, by API or in the dashboard.
// Each use case takes the caller, and authorises before it reads anything.
package documents

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/entry"
)

// Service runs the use cases of documents.
type Service struct {
	store    *store.Store
	files    *files.Files
	links    *links.Links
	sealKeys *sealkey.Keys
	fonts    func() (*text.Fonts, error)
	site     Site
	now      func() time.Time
}

// Site is what a certificate or a report needs to know of the stack.
type Site struct {
	VerifyURL string
	Language  lang.Language
	Brands    *brand.Brands
}

// New makes a Service. Only the audit report, the certificate and a field with a value ask for the fonts.
func New(table *store.Store, buckets *files.Files, signerLinks *links.Links, sealKeys *sealkey.Keys, fonts func() (*text.Fonts, error), site Site, now func() time.Time) *Service {
	return &Service{store: table, files: buckets, links: signerLinks, sealKeys: sealKeys, fonts: fonts, site: site, now: now}
}

// change is a rule of package document, with the permission that it takes.
type change struct {
	needs access.Permission
	rule  store.Rule
}

func (s *Service) commit(ctx context.Context, by access.Caller, id string, c change) (*document.Document, error) {
	as, err := by.Authorise(c.needs)
	if err != nil {
		return nil, err
	}
	return s.store.Update(ctx, as, id, c.rule)
}

// layoutRule is a rule that needs to know the pages. The layout is nil while the file is not ready.
type layoutRule func(d *document.Document, layout *document.Layout, now time.Time) ([]document.Event, error)

func (s *Service) withLayout(ctx context.Context, rule layoutRule) store.Rule {
	return func(d *document.Document, now time.Time) ([]document.Event, error) {
		layout, err := s.files.Layout(ctx, d)
		if err != nil {
			return nil, err
		}
		if layout != nil {
			withFonts := *layout
			withFonts.Typesetter, layout = entry.Typesetter(s.fonts), &withFonts
		}
		return rule(d, layout, now)
	}
}

// drawable is a rule that also refuses a value or option which cannot be drawn, in a field that it makes or changes.
func (s *Service) drawable(rule layoutRule) layoutRule {
	return func(d *document.Document, layout *document.Layout, now time.Time) ([]document.Event, error) {
		before := map[string]document.Field{}
		for _, f := range d.Fields {
			before[f.ID] = f
		}
		events, err := rule(d, layout, now)
		if err != nil {
			return nil, err
		}
		changed := slices.DeleteFunc(slices.Clone(d.Fields), func(f document.Field) bool { return reflect.DeepEqual(f, before[f.ID]) })
		return events, d.CheckStarts(changed, layout, entry.Typesetter(s.fonts))
	}
}

var unavailable = map[account.Mode]*problem.Error{
	account.Live: problem.New(problem.SealUnavailable, "documents.unavailable.live"),
	account.Test: problem.New(problem.TestModeUnavailable, "documents.unavailable.test"),
}

// CanSeal refuses a mode in which a document could be signed but never sealed.
func (s *Service) CanSeal(ctx context.Context, by access.Caller, mode account.Mode) error {
	if err := by.Check(access.SendDocuments); err != nil {
		return err
	}
	return s.canSeal(ctx, mode)
}

// canSeal refuses work that could be signed but never sealed.
func (s *Service) canSeal(ctx context.Context, mode account.Mode) error {
	return refuseUnavailable(ctx, mode, s.sealKeys.Check(ctx, string(mode)))
}

// refuseUnavailable tells the caller of a missing certificate, and the operator of its cause.
func refuseUnavailable(ctx context.Context, mode account.Mode, err error) error {
	if errors.Is(err, sealkey.ErrUnavailable) {
		slog.ErrorContext(ctx, "a request needs the seal certificate", "mode", mode, "error", err)
		return unavailable[mode]
	}
	return err
}
