package document

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// LanguageChosen is committed without an audit entry: the trail has the words that were agreed to, and needs no line for each switch.
const LanguageChosen EventType = "language.chosen"

// CleanLanguage takes a tag with a region or a script, such as pt-BR or zh-Hans, for its language.
func CleanLanguage(typed string) (lang.Language, error) {
	l, known := lang.Parse(typed)
	if !known && strings.TrimSpace(typed) != "" {
		return "", problem.Invalid(lang.T("document.expected_language").With(lang.Choices()), "language")
	}
	return l, nil
}

// Reads is the language of the signer's mail, or "" if nothing is known of it.
func (s *Signer) Reads() lang.Language {
	return cmp.Or(s.ChosenLanguage, s.Language, s.SignedIn, s.SeenIn)
}

// Language is that of most signers, in which the certificate and the mail to those in cc are written.
// A signer of whom none is known counts for the stack's. That wins a tie, and then the earlier signer's does.
func (d *Document) Language(stack lang.Language) lang.Language {
	count, candidates := map[lang.Language]int{}, []lang.Language{stack}
	for _, s := range d.Signers {
		own := cmp.Or(s.Reads(), stack)
		count[own]++
		candidates = append(candidates, own)
	}
	return slices.MaxFunc(candidates, func(a, b lang.Language) int { return count[a] - count[b] })
}

// PageLanguage is the language of the pages of a signer or of someone in cc, or "" if their browser decides.
func (d *Document) PageLanguage(id string) lang.Language {
	if c := d.Copy(id); c != nil {
		return c.ChosenLanguage
	}
	if s, err := d.Signer(id); err == nil {
		return cmp.Or(s.ChosenLanguage, s.Language)
	}
	return ""
}

// ChooseLanguage keeps the choice that someone made through their link. A link that has ended
// can choose as long as it can ask for a new one, which is then mailed in that language.
func (d *Document) ChooseLanguage(id string, generation int, typed string, now time.Time) ([]Event, error) {
	chosen, err := d.chooser(id, generation, now)
	if err != nil {
		return nil, err
	}
	l, err := CleanLanguage(typed)
	switch {
	case err != nil:
		return nil, err
	case l == "":
		return nil, problem.Invalid(textRequired, "language")
	case l == *chosen:
		return nil, nil
	}
	*chosen = l
	return happened(LanguageChosen, ""), nil
}

// chooser returns where the choice of a link's holder is kept.
func (d *Document) chooser(id string, generation int, now time.Time) (chosen *lang.Language, end error) {
	if c := d.Copy(id); c != nil {
		chosen = &c.ChosenLanguage
		_, end = d.OpenCopy(id, generation, now)
	} else if s, err := d.Signer(id); err == nil {
		chosen, end = &s.ChosenLanguage, d.linkEnd(s, generation, now)
	} else {
		return nil, ErrUnknownLink
	}
	if end != nil && d.MayRequestLink(id, generation, now) != nil {
		return nil, end
	}
	return chosen, nil
}

// forgetLanguage is for a turn that goes to another person.
func (s *Signer) forgetLanguage() { s.ChosenLanguage, s.SeenIn = "", "" }
