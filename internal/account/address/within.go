package address

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Within reports whether a text holds a cleaned address as a whole, in any case.
// The text can be a list, or what someone has not finished typing.
func Within(text, clean string) bool {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(text)), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(`,;:<>()[]"`, r)
	})
	clean = norm.NFC.String(clean)
	return slices.ContainsFunc(words, func(word string) bool { return word == clean || strings.Trim(word, ".'") == clean })
}
