package sign

import (
	"errors"
	"net/http"
	"strings"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

func (p signingPages) newLinkRoutes(mux *http.ServeMux) {
	mux.HandleFunc("POST /sign/{token}/new-link", p.requestLink)
	mux.HandleFunc("/sign/{token}/new-link", func(w http.ResponseWriter, r *http.Request) {
		if wantsJSON(r) {
			p.allowOnly("POST").ServeHTTP(w, r)
			return
		}
		// A browser that was refused keeps this address, and may open it again.
		http.Redirect(w, r, page.KeepingLanguage(r, p.linkAsAsked(r)), http.StatusSeeOther)
	})
}

// requestLink answers the form of an ended link with a page, and anything else with JSON.
func (p signingPages) requestLink(w http.ResponseWriter, r *http.Request) {
	refusal := p.signing.RequestLink(r.Context(), gateway.Actor(r, "signer"), tokenOf(r))
	fromForm := strings.Contains(r.Header.Get("Accept"), "text/html")
	if fromForm && (refusal == nil || errors.Is(refusal, document.ErrLinkWorks)) {
		http.Redirect(w, r, page.KeepingLanguage(r, p.linkAsAsked(r)), http.StatusSeeOther)
		return
	}
	if refusal == nil {
		_ = writeJSON(w, object{"requested": true}) // the writer is a buffer
		return
	}
	link, end := p.open(r)
	switch {
	case !fromForm:
		p.refuse(w, r, link, refusal)
	case end != nil && problem.Is(refusal, problem.RateLimited):
		p.showRefusal(w, r, link, end, gateway.Report(r, refusal))
	default:
		p.showRefusal(w, r, link, refusal, nil)
	}
}
