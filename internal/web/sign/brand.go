package sign

import (
	"maps"
	"net/http"
	"strings"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/web/page"
)

// unnamed is the brand of a page that does not give the sender's address, and so must not name them either.
func (p signingPages) unnamed(r *http.Request, link signing.Link) brand.Brand {
	return p.brands.Unnamed(p.brands.ForPage(r.Context(), link.AccountID()))
}

// render answers with a page that the origins of its brand can frame.
func (p signingPages) render(w http.ResponseWriter, r *http.Request, shown page.Page) {
	if origins := shown.Brand.EmbedOrigins; len(origins) > 0 {
		policy := map[string]string{"frame-ancestors": strings.Join(origins, " ")}
		maps.Copy(policy, shown.Policy)
		shown.Policy = policy
	}
	p.site.Render(w, r, shown)
}
