package search

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// MaxQuery is how many characters a query can have.
const MaxQuery = 500

// Query is what someone has typed into a search. The zero Query matches every document.
type Query struct {
	typed            bool
	words, addresses []string
}

// ParseQuery reads a query. One of only punctuation matches nothing.
func ParseQuery(typed string) (Query, error) {
	if utf8.RuneCountInString(typed) > MaxQuery {
		return Query{}, problem.Invalid(lang.T("search.too_long").With(MaxQuery))
	}
	addresses, rest := takeAddresses(strings.ReplaceAll(typed, "mailto:", " ")) // as an address is copied from a link
	q := Query{typed: len(addresses)+len(rest) > 0, addresses: addresses}
	for _, r := range runsOf(strings.Join(rest, " ")) {
		q.words = append(q.words, withoutApostrophes(r.text))
	}
	return q, nil
}

// IsZero reports whether nothing was typed.
func (q Query) IsZero() bool { return !q.typed }

// Hopeless reports whether something was typed, but no word.
func (q Query) Hopeless() bool { return q.typed && len(q.words)+len(q.addresses) == 0 }

func (q Query) matches(d *document.Document) bool {
	if q.IsZero() || q.Hopeless() {
		return q.IsZero()
	}
	words, addresses := contentOf(d)
	for _, sought := range q.words {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, sought) }) {
			return false
		}
	}
	return !slices.ContainsFunc(q.addresses, func(sought string) bool { return !slices.Contains(addresses, sought) })
}

func textsOf(d *document.Document) []string {
	texts := []string{d.Filename, d.Subject}
	for _, s := range d.Signers {
		texts = append(texts, s.Name, s.Email)
	}
	return texts
}

func contentOf(d *document.Document) (words, addresses []string) {
	for _, text := range textsOf(d) {
		whole, _ := takeAddresses(text)
		words, addresses = append(words, wordsOf(text)...), append(addresses, whole...)
	}
	return words, addresses
}

// Filter says which documents are wanted. Every member that is set must hold.
type Filter struct {
	Query    Query
	Statuses []document.Status
	// ByOutcome lets an archived document also count under the status that it had before.
	ByOutcome bool
	// After and Before bound the time of creation, and are themselves outside.
	After, Before time.Time
	Metadata      map[string]string
}

// IsZero reports whether the filter lets every document through.
func (f Filter) IsZero() bool {
	return f.Query.IsZero() && len(f.Statuses)+len(f.Metadata) == 0 && f.After.IsZero() && f.Before.IsZero()
}

// Matches judges a whole document.
func (f Filter) Matches(d *document.Document) bool {
	return (f.allows(d.Status) || f.ByOutcome && f.allows(d.Outcome())) && f.MayMatch(d) && f.Query.matches(d)
}

// MayMatch judges a document as a list holds it, without its signers. It is true of every document that matches.
func (f Filter) MayMatch(d *document.Document) bool {
	for name, wanted := range f.Metadata {
		if value, has := d.Metadata[name]; !has || value != wanted {
			return false
		}
	}
	return (f.allows(d.Status) || f.ByOutcome && d.Status == document.Archived) &&
		d.CreatedAt.After(f.After) && (f.Before.IsZero() || d.CreatedAt.Before(f.Before))
}

func (f Filter) allows(status document.Status) bool {
	return len(f.Statuses) == 0 || slices.Contains(f.Statuses, status)
}

// Statuses returns every status that a filter can name.
func Statuses() []document.Status {
	return []document.Status{document.Draft, document.Pending, document.Signed, document.Declined, document.Cancelled, document.Failed, document.Archived}
}

// ParseStatuses reads statuses between commas.
func ParseStatuses(typed string) ([]document.Status, error) {
	var statuses []document.Status
	for name := range strings.SplitSeq(typed, ",") {
		switch status := document.Status(strings.ToLower(strings.TrimSpace(name))); {
		case slices.Contains(Statuses(), status):
			statuses = append(statuses, status)
		case status != "":
			var names []string
			for _, known := range Statuses() {
				names = append(names, string(known))
			}
			return nil, problem.Invalid(lang.T("search.unknown_status").With(strings.Join(names, ", ")))
		}
	}
	return statuses, nil
}
