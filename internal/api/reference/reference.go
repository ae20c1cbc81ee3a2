// Package reference makes the page at /api/v1/docs: a guide and a curl command for each call that takes a key, as plain HTML.
// In a browser, assets/reference.js hands both to Redoc, with the OpenAPI file.
package reference

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/web/assets"
)

//go:embed *.html
var templates embed.FS

// The hashes of the style elements that Redoc adds. A nonce would keep the page from being cached.
const (
	// emptyStyle is the element that it then fills with rules through the CSSOM.
	emptyStyle     = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"
	scrollbarStyle = "'sha256-QMIg+bpjm3JdElJ388KYke01izlUW0UoNOeKjpMxdgc='"
)

// Redoc's search runs in a worker that it makes from a blob.
const policy = "default-src 'none'; script-src 'self'; worker-src blob:; connect-src 'self'; img-src 'self' data:; " +
	"style-src 'self' " + emptyStyle + " " + scrollbarStyle + "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Header returns the page's headers.
func Header() http.Header {
	return http.Header{"Content-Type": {"text/html; charset=utf-8"}, "Referrer-Policy": {"no-referrer"}, "Content-Security-Policy": {policy}}
}

// Page renders the page of a stack, whose API has that description.
func Page(s settings.Settings, api *huma.OpenAPI) ([]byte, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"local": local, "asset": func(name string) string { return local(assets.Path(name)) }, "command": command,
	}).ParseFS(templates, "*.html")
	if err != nil {
		return nil, fmt.Errorf("parsing the reference: %w", err)
	}
	var out bytes.Buffer
	err = page.ExecuteTemplate(&out, "page.html", map[string]any{
		"Name": s.BrandName, "BaseURL": s.BaseURL, "Server": s.BaseURL + topology.APIPrefix, "RedocPath": assets.RedocPath(),
		"Prefix": s.Prefix, "SignatureHeader": http.CanonicalHeaderKey(s.Prefix + "-Signature"), "Samples": samples(api),
	})
	return out.Bytes(), err
}

// local makes a path below the base URL relative to the page, so that the policy admits it under any of the stack's host names.
func local(path string) string { return "../.." + path }

// command leaves quotes as they are, for those who read the page's source.
func command(text string) template.HTML {
	return template.HTML(strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(text))
}
