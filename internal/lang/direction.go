package lang

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
)

// RightToLeft reports whether the language is written from right to left.
func (l Language) RightToLeft() bool {
	if l == German || l == English { // spares the API the look-up
		return false
	}
	script, _ := language.Make(string(l)).Script()
	return slices.Contains([]string{"Arab", "Hebr", "Thaa"}, script.String())
}

// Direction is the value of HTML's attribute dir.
func (l Language) Direction() string {
	if l.RightToLeft() {
		return "rtl"
	}
	return "ltr"
}

// The characters of Unicode between which text has a direction of its own.
const (
	beginIsolate = '\u2068'
	endIsolate   = '\u2069'
)

// isolated is an argument of a sentence that runs from right to left. Left bare, "2027 offer.pdf" would lose its order there.
type isolated string

// Format cuts the text first, so that a verb such as %.80s keeps the closing character.
func (s isolated) Format(f fmt.State, verb rune) {
	if text := fmt.Sprintf(fmt.FormatString(f, verb), string(s)); text != "" {
		_, _ = fmt.Fprintf(f, "%c%s%c", beginIsolate, OnlyIsolates(text), endIsolate) // f is a buffer
	}
}

// OnlyIsolates removes every control that could turn the text around it. What stays are the isolates
// that messages put around their arguments, and each of those is closed.
func OnlyIsolates(text string) string {
	open := 0
	kept := strings.Map(func(r rune) rune {
		switch {
		case r == beginIsolate:
			open++
		case r == endIsolate && open > 0:
			open--
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	return kept + strings.Repeat(string(endIsolate), open)
}
