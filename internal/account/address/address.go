// Package address reads e-mail addresses as people type them.
package address

import (
	"net/mail"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	maxLength = 254
	beforeAt  = "A-Za-z0-9.!#$%&'*+/=?^_`{|}~-"
)

// deliverable is narrower than RFC 5322: SES takes only ASCII before the @, and a host without a dot is a typo.
var deliverable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[` + beforeAt + `]{1,64}@([\pL\pM\pN-]+\.)+[\pL\pM\pN-]{2,}$`)
})

var (
	strayBeforeAt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^` + beforeAt + `]`) })
	strayAfterAt  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pM\pN.-]`) })
)

var errInvalid = problem.Invalid(lang.T("address.invalid"))

// Clean returns the address in lower case, without the spaces, invisible characters or display name
// that copying leaves around it.
func Clean(typed string) (string, error) {
	trimmed := strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	parsed, err := mail.ParseAddress(trimmed)
	if err != nil {
		return "", refusal(trimmed)
	}
	clean := strings.ToLower(parsed.Address)
	if len(clean) > maxLength || !deliverable().MatchString(clean) {
		return "", refusal(parsed.Address)
	}
	return clean, nil
}

// refusal names the character at fault, if what was typed is one address but for that.
func refusal(typed string) error {
	if _, bracketed, found := strings.Cut(typed, "<"); found && strings.Count(typed, "@") == 1 {
		typed = strings.TrimSuffix(bracketed, ">")
	}
	before, after, _ := strings.Cut(norm.NFC.String(typed), "@")
	if strings.Count(typed, "@") != 1 {
		return errInvalid
	}
	if stray := []rune(strayBeforeAt().FindString(before)); len(stray) > 0 {
		return problem.Invalid(lang.T("address.bad_local_character").With(stray[0]))
	}
	if stray := []rune(strayAfterAt().FindString(after)); len(stray) > 0 {
		return problem.Invalid(lang.T("address.bad_domain_character").With(stray[0]))
	}
	return errInvalid
}
