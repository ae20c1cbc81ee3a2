package address

import (
	"strings"

	"golang.org/x/net/idna"
)

// Mailbox gives the same text for the spellings of a cleaned address that commonly reach one person: with a +tag,
// with dots in other places, or with the domain written another way. It is for counting, never for sending.
func Mailbox(clean string) string {
	local, domain, _ := strings.Cut(clean, "@")
	local, _, _ = strings.Cut(local, "+")
	if ascii, err := idna.New(idna.MapForLookup(), idna.CheckHyphens(false)).ToASCII(domain); err == nil {
		domain = ascii
	}
	if domain == "googlemail.com" {
		domain = "gmail.com"
	}
	return strings.ReplaceAll(local, ".", "") + "@" + domain
}
