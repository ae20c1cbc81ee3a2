package search

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/document"
)

// Terms are stored. Whoever changes how they are made, or how text is folded, must rename the walk that fills the index.
const (
	// A word is cut to this many letters. What it is cut from is checked on the document.
	termLetters, unspacedTermLetters = 20, 4
	// maxTerms bounds the writes for one document. It has room for 50 signers with ordinary names.
	maxTerms = 400
	// maxSought bounds the look-ups for one filter.
	maxSought = 12
)

// Wordy is the only term of a document that would have too many. Such a document is a candidate in every search.
const Wordy = "*"

func wordTerm(word string) string {
	letters, most := []rune(word), termLetters
	if isUnspaced(letters[0]) {
		most = unspacedTermLetters
	}
	return string(letters[:min(len(letters), most)])
}

// exactTerm stands for a whole value. No word starts with its mark, and none of them begins another.
func exactTerm(kind string, values ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s%q", kind, values))
	return fmt.Sprintf("=%x", sum[:8])
}

// SenderTerm is the term of the documents that a member has made.
func SenderTerm(memberID string) string { return exactTerm("sender", memberID) }

func termsFor(words, addresses []string, metadata map[string]string) []string {
	var terms []string
	for _, word := range words {
		terms = append(terms, wordTerm(word))
	}
	for _, address := range addresses {
		terms = append(terms, exactTerm("address", address))
	}
	for name, value := range metadata {
		terms = append(terms, exactTerm("metadata", name, value))
	}
	slices.Sort(terms)
	// A term that begins another adds nothing, in a document or in a filter.
	var needed []string
	for i, term := range terms {
		if i+1 == len(terms) || !strings.HasPrefix(terms[i+1], term) {
			needed = append(needed, term)
		}
	}
	return needed
}

func findable(d *document.Document) bool { return d.ID != "" && d.Deletion == nil && !d.IsTemplate() }

// Terms returns what an index keeps a document under. A tombstone and a template have none.
func Terms(d *document.Document) []string {
	if !findable(d) {
		return nil
	}
	words, addresses := contentOf(d)
	terms := termsFor(words, addresses, d.Metadata)
	if len(terms) > maxTerms {
		return []string{Wordy}
	}
	if d.SenderID() != "" {
		terms = append(terms, SenderTerm(d.SenderID()))
	}
	return terms
}

// Source is all that Terms depends on and that can change. It is much quicker to make, so every commit compares it.
func Source(d *document.Document) string {
	if !findable(d) {
		return ""
	}
	return fmt.Sprintf("%q%q%s", slices.Sorted(slices.Values(textsOf(d))), d.Metadata, d.SenderID())
}

// Sought returns beginnings of terms. Every document that matches the filter has a term for each of them, or is Wordy.
func (f Filter) Sought() []string {
	terms := termsFor(f.Query.words, f.Query.addresses, f.Metadata)
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // the longer, the rarer
	return terms[:min(len(terms), maxSought)]
}
