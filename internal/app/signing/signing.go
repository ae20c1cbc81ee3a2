// Package signing is what a signer does through their link.
package signing

import (
	"cmp"
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
)

// ConsentOf is what a signer agrees to. The audit trail records it in the language that they saw. Someone in cc is a nil signer.
func ConsentOf(signer *document.Signer) lang.Text {
	if signer != nil && signer.Approves() {
		return lang.T("signing.approval_consent")
	}
	return lang.T("signing.consent")
}

var errReadOnly = problem.New(problem.Conflict, "signing.read_only")

// Service runs the signer's use cases.
type Service struct {
	store   *store.Store
	files   *files.Files
	keyring *keyring.Keyring
	links   *links.Links
	fonts   *text.Fonts
	now     func() time.Time
}

// New makes a Service.
func New(table *store.Store, bucket *files.Files, keys *keyring.Keyring, codes *links.Links, fonts *text.Fonts, now func() time.Time) *Service {
	return &Service{table, bucket, keys, codes, fonts, now}
}

// Visit is a document as seen through one link. Of Signer and Copy, exactly one is set.
type Visit struct {
	Document *document.Document
	Signer   *document.Signer
	Copy     *document.Copy
	link     keyring.Link
	seenIn   lang.Language
}

// Open checks that a link works. It changes nothing, so a mail scanner cannot use a link up.
func (s *Service) Open(ctx context.Context, token string) (Link, error) {
	link, err := s.keyring.OpenToken(ctx, token)
	if err != nil {
		return Link{}, err
	}
	d, err := s.store.Document(ctx, store.System, link.DocumentID)
	if problem.Is(err, problem.NotFound) {
		return Link{}, document.ErrLinkDeleted
	}
	if err != nil {
		return Link{}, err
	}
	v := &Visit{Document: d, link: link}
	if d.Copy(link.SignerID) != nil {
		v.Copy, err = d.OpenCopy(link.SignerID, link.Generation, s.now())
	} else {
		v.Signer, err = d.OpenLink(link.SignerID, link.Generation, s.now())
	}
	return Link{v}, err
}

// Layout returns the sizes of the visited document's pages.
func (s *Service) Layout(ctx context.Context, v *Visit) (*document.Layout, error) {
	return s.files.Layout(ctx, v.Document)
}

// Sign stores the signer's marks and commits their signature or approval. What it accepts, the seal function can draw.
func (s *Service) Sign(ctx context.Context, by audit.Actor, v *Visit, entry Entry) (*Visit, error) {
	if v.Signer == nil {
		return nil, errReadOnly
	}
	if _, err := v.Document.MaySign(v.Signer.ID, s.now()); err != nil {
		return nil, err
	}
	rule, err := s.signature(ctx, v.Document, v.Signer, entry)
	if err != nil {
		return nil, err
	}
	return s.commit(ctx, by, v, rule)
}

// signature checks an entry, stores its marks, and returns the rule that signs with them.
func (s *Service) signature(ctx context.Context, d *document.Document, signer *document.Signer, entry Entry) (store.Rule, error) {
	switch {
	case !entry.Consents && signer.Approves():
		return nil, problem.Invalid(lang.T("signing.approval_needs_consent"), "consent")
	case !entry.Consents:
		return nil, problem.Invalid(lang.T("signing.signing_needs_your_consent"), "consent")
	}
	zone, err := document.CleanTimeZone(entry.TimeZone)
	if err != nil {
		return nil, err
	}
	consent, language, err := consentShown(signer, entry)
	if err != nil {
		return nil, err
	}
	if entry.Marks, err = s.withAttachments(ctx, d, signer, entry.Marks); err != nil {
		return nil, err
	}
	marks, err := s.cleanMarks(ctx, d, signer.ID, entry.Marks)
	if err != nil {
		return nil, err
	}
	hash, err := s.files.SaveMarks(ctx, d.ID, marks)
	act := document.Act{Consent: consent, Language: language, TimeZone: zone, MarksSHA256: hash, Marks: marks}
	return func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.Sign(signer.ID, act, now)
	}, err
}

// Decline commits the signer's refusal.
func (s *Service) Decline(ctx context.Context, by audit.Actor, v *Visit, reason string) (*Visit, error) {
	return s.commit(ctx, by, v, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.Decline(v.Signer.ID, reason, now)
	})
}

// commit applies a rule on condition that the link still works at that moment.
func (s *Service) commit(ctx context.Context, by audit.Actor, v *Visit, rule store.Rule) (*Visit, error) {
	if v.Signer == nil {
		return nil, errReadOnly
	}
	after := &Visit{link: v.link}
	var err error
	after.Document, err = s.store.Update(ctx, store.Caller{Actor: by}, v.Document.ID, func(d *document.Document, now time.Time) (_ []document.Event, err error) {
		if after.Signer, err = d.OpenLink(v.link.SignerID, v.link.Generation, now); err != nil {
			return nil, err
		}
		after.Signer.SeenIn = cmp.Or(v.seenIn, after.Signer.SeenIn)
		return rule(d, now)
	})
	return after, err
}
