package signing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var errConsentChanged = problem.Invalid(lang.T("signing.consent_changed"), "consent_text")

// Language is the one that the link's holder or the sender chose, or "". It is known of a link that has stopped working too.
func (l Link) Language() lang.Language {
	if l.visit == nil {
		return ""
	}
	return l.visit.Document.PageLanguage(l.visit.link.SignerID)
}

// SeenIn has the language of the holder's page stored with what they do next, so that their mail can follow it.
func (l Link) SeenIn(language lang.Language) {
	if l.visit != nil {
		l.visit.seenIn = language
	}
}

// ChooseLanguage keeps a language for the later pages and mail of a link's holder. It needs no code, since the code's mail follows it too.
func (s *Service) ChooseLanguage(ctx context.Context, by audit.Actor, token, language string) error {
	link, err := s.keyring.OpenToken(ctx, token)
	if err != nil {
		return err
	}
	_, err = s.store.Update(ctx, store.Caller{Actor: by}, link.DocumentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.ChooseLanguage(link.SignerID, link.Generation, language, now)
	})
	if errors.Is(err, document.ErrNotFound) {
		return document.ErrLinkDeleted
	}
	return err
}

// consentShown returns the words that a signer has agreed to, and their language.
// Words that the entry names must be the consent in some language, or the trail would hold whatever a caller made up.
func consentShown(signer *document.Signer, entry Entry) (string, lang.Language, error) {
	consent, likely := ConsentOf(signer), cmp.Or(entry.Language, signer.Reads())
	if entry.ConsentText == "" {
		return consent.In(likely), likely, nil
	}
	for _, l := range slices.Insert(lang.All(), 0, likely) {
		if consent.In(l) == entry.ConsentText {
			return entry.ConsentText, l, nil
		}
	}
	return "", "", errConsentChanged
}
