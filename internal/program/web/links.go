package webprogram

import (
	"crypto/rand"
	"net/http"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/web/page"
)

// cleanLinks lets every link that Paraph mails work, whatever has stuck to it on the way.
func cleanLinks(baseURL string, handler http.Handler) http.Handler {
	for _, link := range []page.MailedLink{
		{Prefix: "/sign/", TokenLength: keyring.TokenLength},
		{Prefix: "/public/confirm/", TokenLength: keyring.TokenLength},
		{Prefix: "/public/", TokenLength: document.PublicTokenLength},
		{Prefix: "/app/login/", TokenLength: len(rand.Text())},
		{Prefix: "/app/documents/", TokenLength: len(uuid.Nil.String())},
	} {
		handler = link.Clean(baseURL, handler)
	}
	return handler
}
