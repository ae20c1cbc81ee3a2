package sign

import (
	"math"
	"net/http"
	"strconv"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

// ending is how a page tells that a link does not work. Its Advice takes whom to ask.
type ending struct {
	Icon          string
	Title, Advice lang.Text
}

var (
	nothingToDo = lang.T("sign.ended.nothing_to_do")

	endings = map[*problem.Error]ending{
		document.ErrUnknownLink:     {"alert", lang.T("sign.link_does_not_work"), lang.T("sign.ended.copy_whole")},
		document.ErrLinkReplaced:    {"mail", lang.T("sign.ended.replaced"), lang.T("sign.ended.latest_mail")},
		document.ErrLinkForwarded:   {"check", lang.T("sign.forward.done"), lang.T("sign.forward.advice")},
		document.ErrLinkDeleted:     {"cross", lang.T("sign.ended.deleted"), nothingToDo},
		document.ErrCancelled:       {"cross", lang.T("sign.the_document_was_cancelled"), nothingToDo},
		document.ErrLinkOverdue:     {"clock", lang.T("sign.this_link_has_expired"), lang.T("sign.ended.ask_for_time")},
		document.ErrLinkArchived:    {"cross", lang.T("sign.ended.closed"), nothingToDo},
		document.ErrLinkDeclined:    {"cross", lang.T("sign.ended.closed"), nothingToDo},
		document.ErrRenewalOutlived: {"clock", lang.T("sign.this_link_has_expired"), lang.T("sign.ended.ask_for_copy")},
		document.ErrLinkOutlived:    {"clock", lang.T("sign.this_link_has_expired"), lang.T("sign.ended.ask_for_copy")},
	}
)

type endedView struct {
	ending
	Cause lang.Text
	signing.Heading
	NewLink signing.Offer
	// AskURL is where the form asks for a new link.
	AskURL string
	// Limit is why the request for a new link that this page answers was refused.
	Limit *problem.Error
}

// refuse is fail for a link that was opened, and whose holder may learn which document it was for.
func (p signingPages) refuse(w http.ResponseWriter, r *http.Request, link signing.Link, err error) {
	if wantsJSON(r) {
		gateway.Report(r, problem.Within(err, "body")).WriteIn(w, r, page.RefusalLanguage(r))
		return
	}
	p.showRefusal(w, r, link, err, nil)
}

// showRefusal answers with a page. With a limit, it is the page of the ended link under the limit's status.
func (p signingPages) showRefusal(w http.ResponseWriter, r *http.Request, link signing.Link, err error, limit *problem.Error) {
	refusal := gateway.Report(r, err)
	if p.askForDevice(w, r, link, refusal) {
		return
	}
	own := p.brands.ForPage(r.Context(), link.AccountID())
	shown := page.Page{Name: "refused", Status: refusal.Code.Status(), Data: refusal, Brand: p.brands.Unnamed(own)}
	if end, found := endings[refusal]; found {
		heading, err := p.signing.Heading(r.Context(), link, passesOf(r)...)
		if err != nil {
			p.fail(w, r, err)
			return
		}
		shown.Name, shown.Data = "ended", endedView{end, refusal.Message(), heading, p.signing.Offer(link), page.KeepingLanguage(r, p.linkAsAsked(r)+"/new-link"), limit}
		if heading.Sender != nil {
			shown.Brand = own
		}
	}
	if limit != nil {
		shown.Status = gateway.Report(r, limit).Code.Status()
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(limit.RetryAfter.Seconds()))))
	}
	p.render(w, r, shown)
}
