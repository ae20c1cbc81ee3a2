// Package search holds the rules by which documents are found: what a word is, which documents a filter matches,
// and under which terms an index must keep a document so that no filter misses it.
package search

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/account/address"
)

const apostrophes = "'’‘‛′ʼʻʹ`´＇"

// plainLetter spells the lower-case letters that Unicode does not take apart into a letter and an accent.
func plainLetter(r rune) string {
	for _, row := range [...]struct{ letters, plain string }{
		{"ß", "ss"}, {"æ", "ae"}, {"œ", "oe"}, {"þ", "th"}, {"ø", "o"}, {"ł", "l"}, {"đð", "d"}, {"ħ", "h"}, {"ŧ", "t"}, {"ı", "i"},
		{"ς", "σ"}, {"ٱ", "ا"}, {"ىی", "ي"}, {"ک", "ك"}, {"ـ", ""},
	} {
		if strings.ContainsRune(row.letters, r) {
			return row.plain
		}
	}
	return string(r)
}

// isAccent leaves out the voicing marks of kana and the vowels of Indic scripts, which make another syllable.
func isAccent(r rune) bool {
	return unicode.Is(unicode.Mn, r) && r != '\u3099' && r != '\u309a' &&
		unicode.In(r, unicode.Inherited, unicode.Arabic, unicode.Hebrew, unicode.Cyrillic)
}

// fold removes the differences that a search ignores.
func fold(text string) string {
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune(apostrophes, r) {
			return '\''
		}
		return r
	}, text)
	var folded strings.Builder
	for _, r := range norm.NFKD.String(text) {
		switch r = unicode.ToLower(r); {
		case r <= unicode.MaxASCII:
			folded.WriteRune(r)
		case r >= 'ァ' && r <= 'ヶ':
			folded.WriteRune(r - 'ァ' + 'ぁ')
		case !isAccent(r) && !unicode.Is(unicode.Cf, r):
			folded.WriteString(plainLetter(r))
		}
	}
	return norm.NFC.String(folded.String())
}

// isUnspaced reports whether a letter's script writes names or sentences without spaces.
func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// run is letters and digits in a row, with the apostrophes among them. All are of unspaced scripts, or none is.
type run struct {
	text     string
	unspaced bool
}

func runsOf(text string) []run {
	var runs []run
	open := false
	for _, r := range fold(text) {
		switch {
		case r == '\'' && open && !runs[len(runs)-1].unspaced:
		case !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			open = false
			continue
		case !open || runs[len(runs)-1].unspaced != isUnspaced(r):
			runs, open = append(runs, run{unspaced: isUnspaced(r)}), true
		}
		runs[len(runs)-1].text += string(r)
	}
	return runs
}

func withoutApostrophes(text string) string { return strings.ReplaceAll(text, "'", "") }

// wordsOf returns the words of a document's text. A word also starts after an apostrophe, and at every letter
// of an unspaced script. There it runs on past spaces, since a name is written both with and without one.
func wordsOf(text string) []string {
	var words []string
	for runs := runsOf(text); len(runs) > 0; runs = runs[1:] {
		rest := runs[0].text
		if !runs[0].unspaced {
			for ; withoutApostrophes(rest) != ""; _, rest, _ = strings.Cut(rest, "'") {
				words = append(words, withoutApostrophes(rest))
			}
			continue
		}
		for ; len(runs) > 1 && runs[1].unspaced; runs = runs[1:] {
			rest += runs[1].text
		}
		for i := range rest {
			words = append(words, rest[i:])
		}
	}
	return words
}

// takeAddresses returns the whole addresses in a text, and the rest of it.
func takeAddresses(text string) (addresses, rest []string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`<>()[],;:"“”„，、`, r) }) {
		if plain := norm.NFKC.String(part); strings.Contains(plain, "@") {
			if clean, err := address.Clean(strings.Trim(plain, ".'")); err == nil {
				addresses = append(addresses, clean)
				continue
			}
		}
		rest = append(rest, part)
	}
	return addresses, rest
}
