package text

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/segmenter"
)

// maxGrapheme bounds the code points of one letter, so that it fits one glyph.
const maxGrapheme = 24

// ErrTooManyMarks reports a letter under a pile of marks that no language writes.
var ErrTooManyMarks = errors.New("a letter has too many combining marks")

// MissingGlyphError reports a character that no font can draw.
type MissingGlyphError struct {
	Rune rune
	// Letter is what a person would point to: Rune with all that is joined to it, such as a thumb and its skin tone.
	Letter string
}

func missingGlyph(r rune, letter []rune) *MissingGlyphError {
	if unicode.Is(unicode.Cf, r) && !unicode.IsSymbol(letter[0]) { // it does not show in the letter, which is not at fault
		letter = []rune{r}
	}
	return &MissingGlyphError{Rune: r, Letter: string(letter)}
}

func (e *MissingGlyphError) Error() string {
	return fmt.Sprintf("no font has the character %#U", e.Rune)
}

// Check returns nil if s can be drawn in every face. Otherwise it returns a
// [*MissingGlyphError] for the first character with no font, or
// [ErrTooManyMarks].
func (f *Fonts) Check(s string) error {
	var seg segmenter.Segmenter
	seg.Init([]rune(clean(s)))
	for letters := seg.GraphemeIterator(); letters.Next(); {
		if err := f.checkLetter(letters.Grapheme().Text); err != nil {
			return err
		}
	}
	return nil
}

// Printable returns s with U+FFFD in place of each letter that Check refuses.
// It is for text that nobody can be asked to correct, such as a user agent.
func (f *Fonts) Printable(s string) string {
	var out strings.Builder
	var seg segmenter.Segmenter
	seg.Init([]rune(clean(s)))
	for letters := seg.GraphemeIterator(); letters.Next(); {
		letter := letters.Grapheme().Text
		if f.checkLetter(letter) != nil {
			letter = []rune{unicode.ReplacementChar}
		}
		out.WriteString(string(letter))
	}
	return out.String()
}

// BuiltInOnly returns s with U+FFFD in place of each character that could need an installed font.
func BuiltInOnly(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || builtInScript(language.LookupScript(r)) && builtIn[Regular].has([]rune{r}) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}

func (f *Fonts) checkLetter(letter []rune) error {
	if len(letter) > maxGrapheme {
		return ErrTooManyMarks
	}
	for i, r := range letter {
		if r != '\n' && f.find(letter[i:i+1], scriptOf(letter), Regular) == nil {
			return missingGlyph(r, letter)
		}
	}
	return nil
}

// clean makes every line break "\n" and a tab a space, and drops the byte order
// marks and soft hyphens that come along with pasted text.
func clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\t':
			return ' '
		case '\uFEFF', '\u00AD':
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// invisible reports whether r only steers shaping or direction, and so needs no glyph.
func invisible(r rune) bool {
	const graphemeJoiner, zeroWidthSpace, wordJoiner = '\u034F', '\u200B', '\u2060'
	if r < graphemeJoiner {
		return false
	}
	return r == graphemeJoiner || r == zeroWidthSpace || r == wordJoiner ||
		unicode.In(r, unicode.Join_Control, unicode.Bidi_Control, unicode.Variation_Selector)
}
