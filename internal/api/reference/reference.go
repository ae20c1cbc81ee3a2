// Package reference renders an OpenAPI description as one page that needs no script and no other resource.
package reference

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

// Position is the key, in an operation's Metadata, of its place within its group: OpenAPI itself keeps no order.
const Position = "position"

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string

	page = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{"prose": prose, "json": indented}).Parse(markup))
	})
)

// Header returns the page's headers. The policy admits its one style sheet and nothing else.
func Header() http.Header {
	hash := sha256.Sum256([]byte(style))
	return http.Header{
		"Content-Type":    {"text/html; charset=utf-8"},
		"Referrer-Policy": {"no-referrer"},
		"Content-Security-Policy": {"default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) +
			"'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
	}
}

type group struct {
	Name       string
	Operations []operation
}

// Page renders the description. Every URL in it starts with that of the first server.
func Page(api *huma.OpenAPI) ([]byte, error) {
	var groups []group
	for _, tag := range api.Tags {
		g := group{Name: tag.Name}
		for _, op := range tagged(api, tag.Name) {
			g.Operations = append(g.Operations, showOperation(api, op))
		}
		groups = append(groups, g)
	}
	var out bytes.Buffer
	err := page().Execute(&out, map[string]any{
		"Info": api.Info, "Server": api.Servers[0].URL, "Groups": groups, "Style": template.CSS(style),
		"Problem": members(api, api.Components.Schemas.Map()["Problem"]), "Refusal": api.Components.Examples["validation_error"].Value,
	})
	return out.Bytes(), err
}

func tagged(api *huma.OpenAPI, tag string) []*huma.Operation {
	var all []*huma.Operation
	for _, path := range api.Paths {
		all = append(all, path.Get, path.Post, path.Put, path.Patch, path.Delete)
	}
	all = slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil || !slices.Contains(op.Tags, tag) })
	slices.SortFunc(all, func(a, b *huma.Operation) int {
		return cmp.Compare(a.Metadata[Position].(int), b.Metadata[Position].(int))
	})
	return all
}

// span is a run of a description, which is code if it stood between backticks.
type span struct {
	Text   string
	IsCode bool
}

func prose(text string) []span {
	var spans []span
	for i, part := range strings.Split(text, "`") {
		spans = append(spans, span{part, i%2 == 1})
	}
	return spans
}
