package public

import (
	"errors"
	"net/http"

	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

type formView struct {
	publiclinks.Offer
	Name, Email string
	// Mistakes is by the name of the input.
	Mistakes map[string]*lang.Text
	// Refusal is why no mail was sent, if no input is at fault.
	Refusal *lang.Text
}

type refusedView struct {
	publiclinks.Offer
	Heading, Cause lang.Text
	// Again is whether the form can help, and Retry whether this page may, later.
	Again, Retry bool
}

// refuse answers with a page that says why the visitor cannot go on. The offer is zero if they may learn nothing of it.
func (p pages) refuse(w http.ResponseWriter, r *http.Request, offer publiclinks.Offer, err error) {
	refusal := gateway.Report(r, err)
	if page.WantsJSON(r) {
		refusal.Write(w, r)
		return
	}
	view := refusedView{Offer: offer, Heading: lang.T("public.not_now"), Cause: refusal.Message(), Retry: true}
	switch {
	case errors.Is(err, publiclinks.ErrEnded):
		view.Heading, view.Retry = lang.T("public.ended_title"), false
	case errors.Is(err, publiclinks.ErrExpired):
		view.Heading, view.Again, view.Retry = lang.T("public.expired_title"), true, false
	case errors.Is(err, publiclinks.ErrNoDocument):
		view.Heading, view.Again, view.Retry = lang.T("public.no_document_title"), true, false
	}
	p.showRefusal(w, r, offer, refusal, "refused", view)
}

// refuseForm shows the form again with what was typed, unless there is no form any more.
func (p pages) refuseForm(w http.ResponseWriter, r *http.Request, offer publiclinks.Offer, typed document.Visitor, err error) {
	if offer.URL == "" {
		p.refuse(w, r, offer, err)
		return
	}
	refusal := gateway.Report(r, err)
	view := formView{Offer: offer, Name: typed.Name, Email: typed.Email, Mistakes: map[string]*lang.Text{}}
	for _, fault := range refusal.Faults {
		if input, named := fault.Place[0].(string); named {
			view.Mistakes[input] = &fault.Message
		}
	}
	if len(view.Mistakes) == 0 {
		view.Refusal = new(refusal.Message())
	}
	p.showRefusal(w, r, offer, refusal, "form", view)
}

func (p pages) showRefusal(w http.ResponseWriter, r *http.Request, offer publiclinks.Offer, refusal *problem.Error, name string, view any) {
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", problem.Seconds(refusal.RetryAfter))
	}
	p.render(w, r, offer, page.Page{Name: name, Status: refusal.Code.Status(), Data: view})
}
