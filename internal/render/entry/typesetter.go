package entry

import (
	"errors"
	"strings"
	"unicode"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Typesetter is a [document.Typesetter]. It asks for the fonts only when there is text to check.
type Typesetter func() (*text.Fonts, error)

// With returns a Typesetter for fonts that are loaded.
func With(fonts *text.Fonts) Typesetter { return func() (*text.Fonts, error) { return fonts, nil } }

// Missing returns the first letter that cannot be drawn, or "". For one under too many accents, that is an accent.
func (load Typesetter) Missing(words string) (string, error) {
	fonts, err := load()
	if err != nil {
		return "", err
	}
	err = fonts.Check(words)
	if missing, ok := errors.AsType[*text.MissingGlyphError](err); ok {
		return missing.Letter, nil
	}
	if errors.Is(err, text.ErrTooManyMarks) {
		return string([]rune(strings.TrimLeftFunc(words, func(r rune) bool { return !unicode.IsMark(r) }) + "\uFFFD")[0]), nil
	}
	return "", err
}

// Fits reports whether the words are legible in the field.
func (load Typesetter) Fits(field document.Field, words string, page document.Size) (bool, error) {
	fonts, err := load()
	if err != nil {
		return false, err
	}
	set, err := In(field, words)
	if err != nil {
		return false, err
	}
	return set.Fits(fonts, fit.Page(page))
}
