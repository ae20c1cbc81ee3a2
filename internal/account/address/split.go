package address

import (
	"net/mail"
	"regexp"
	"strings"
	"sync"
)

// named is what mail programs copy, which is often not RFC 5322: Berg, Tom <tom@example.com>;
var named = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^<>@]*)<(?:mailto:)?([^<>]+)>[\s\pZ\p{Cf},;]*$`) })

// Split takes the name off a pasted address. What it returns as the address is still to be cleaned.
func Split(typed string) (name, address string) {
	if parsed, err := mail.ParseAddress(typed); err == nil {
		name, address = parsed.Name, parsed.Address
	} else if parts := named().FindStringSubmatch(typed); parts != nil {
		name, address = parts[1], parts[2]
	} else {
		return "", typed
	}
	if name = strings.Trim(strings.TrimSpace(name), `"'`); strings.EqualFold(name, address) {
		name = ""
	}
	return name, address
}
