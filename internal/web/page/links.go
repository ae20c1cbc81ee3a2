package page

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// MailedLink is a kind of link that travels in mail: a path, a token of at least a certain length, and perhaps more path.
type MailedLink struct {
	Prefix      string
	TokenLength int
}

var (
	tokenCharacters = regexp.MustCompile(`^[\w-]+$`)
	afterToken      = regexp.MustCompile(`^[[:alnum:]./][\w./-]*`)
)

// Clean sends a browser from a link as mail programs and people pass it on, to the link as it was made.
func (l MailedLink) Clean(baseURL string, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || WantsJSON(r) {
			handler.ServeHTTP(w, r)
			return
		}
		clean := url.URL{Path: l.cleanPath(r.URL.Path), RawQuery: r.URL.RawQuery}
		if clean.Path == r.URL.Path {
			handler.ServeHTTP(w, r)
			return
		}
		Private(http.RedirectHandler(baseURL+clean.RequestURI(), http.StatusFound)).ServeHTTP(w, r)
	})
}

// cleanPath drops what a wrapped line puts into the token, and what the sentence around the link adds to its end.
// A path without a whole token stays as it is.
func (l MailedLink) cleanPath(path string) string {
	rest, found := strings.CutPrefix(path, l.Prefix)
	if !found {
		return path
	}
	var token strings.Builder
	for i, c := range rest {
		if token.Len() >= l.TokenLength {
			return l.join(path, token.String(), rest[i:])
		}
		if !unicode.IsSpace(c) && !unicode.Is(unicode.Cf, c) {
			token.WriteRune(c)
		}
	}
	return l.join(path, token.String(), "")
}

func (l MailedLink) join(asked, token, rest string) string {
	if len(token) != l.TokenLength || !tokenCharacters.MatchString(token) {
		return asked
	}
	return l.Prefix + token + strings.TrimRight(afterToken.FindString(rest), "./")
}
