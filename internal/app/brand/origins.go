package brand

import (
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/settings"
)

const (
	// maxOrigins keeps the longest list within a header of 6 KB.
	maxOrigins = 20
	// maxQuoted is how much of a wrong entry a message repeats.
	maxQuoted = 80
)

// cleanOrigins reads addresses between spaces, line ends or commas, and returns each origin once.
func cleanOrigins(typed string) ([]string, error) {
	var origins []string
	for entry := range strings.FieldsSeq(strings.ReplaceAll(typed, ",", " ")) {
		origin, ok := originOf(entry)
		if !ok {
			quoted := strings.ToValidUTF8(entry[:min(len(entry), maxQuoted)], "")
			return nil, problem.Invalid(lang.T("brand.bad_origin").With(quoted), "embed_origins")
		}
		if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
		if len(origins) > maxOrigins {
			return nil, problem.Invalid(lang.T("brand.too_many_origins").With(maxOrigins), "embed_origins")
		}
	}
	return origins, nil
}

// originOf takes any address on a site. What it returns has passed the check of the operator's own list.
func originOf(typed string) (origin string, ok bool) {
	hasScheme := strings.Contains(typed, "://")
	if !hasScheme {
		typed = "https://" + typed
	}
	address, err := url.Parse(typed)
	if err != nil || address.User != nil {
		return "", false
	}
	host, err := idna.New(idna.MapForLookup(), idna.CheckHyphens(false), idna.VerifyDNSLength(true)).ToASCII(address.Hostname())
	switch {
	case err != nil:
		return "", false
	case !hasScheme && (host == "localhost" || host == "127.0.0.1"):
		address.Scheme = "http"
	case !hasScheme && !strings.Contains(host, "."): // a stray word
		return "", false
	}
	if port := address.Port(); port != "" {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return "", false
		}
		host = net.JoinHostPort(host, port)
	}
	origins, err := settings.Settings{EmbedOrigins: address.Scheme + "://" + host}.Embedders()
	if err != nil || len(origins) != 1 {
		return "", false
	}
	return origins[0], true
}
