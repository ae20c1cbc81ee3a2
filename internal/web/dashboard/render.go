package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

// view is what a dashboard template sees. The template "messages" shows Notice and Refusal.
type view struct {
	// Account and Member are nil without a session.
	Account *account.Account
	Member  *account.Member
	May     abilities
	// Section is the part of the path after /app/, for the menu.
	Section         string
	Notice, Refusal *lang.Text
	// Undone is shown until the first page after the login.
	Undone *undoneStep
	// HandedOver is whether a signer has been given this device.
	HandedOver bool
	Data       any
}

// show answers with a page.
func (q *request) show(name string, data any) error {
	return q.render(page.Page{Name: name, Data: data}, nil)
}

// refuse shows a page again, with why its form was refused and that refusal's status. An internal error is passed on.
func (q *request) refuse(err error, name string, data any) error {
	refusal := problem.From(err)
	if refusal.Code == problem.Internal {
		return err
	}
	return q.render(page.Page{Name: name, Data: data}, refusal)
}

func (q *request) render(p page.Page, refusal *problem.Error) error {
	section, _, _ := strings.Cut(strings.TrimPrefix(q.r.URL.Path, "/app/"), "/")
	v := view{Account: q.by.Account(), Member: q.by.Member(), May: q.may(), Section: section, Undone: q.undone(), HandedOver: q.isHandedOver(), Data: p.Data}
	if notice := new(lang.Text); q.value(noticeCookie, notice) {
		v.Notice = notice
	}
	q.takeCookie(noticeCookie)
	if v.Account != nil {
		q.takeCookie(undoneCookie)
	}
	if refusal != nil {
		p.Status, v.Refusal = status(refusal), new(refusal.Message())
	}
	p.Data, p.Brand = v, q.Brands.Of(v.Account)
	q.site.Render(q.w, q.r, p)
	return nil
}

// status is the API's, except that the dashboard asks for payment where a key is forbidden.
func status(refusal *problem.Error) int {
	if refusal.Code == problem.PlanRequired {
		return http.StatusPaymentRequired
	}
	return refusal.Code.Status()
}

// question is the page before a step that cannot be undone. Its button posts to the page's own path.
type question struct {
	Title, Consequence, Button lang.Text
	// Subject names what the step is done to, and Back is where cancelling leads.
	Subject, Back string
	Path          string
}

func (q *request) ask(about question) error {
	about.Path = q.r.URL.Path
	return q.show("question", about)
}

// paging holds the paths of a list's first and next page. Each is empty where there is none to go to.
type paging struct{ Newest, Older string }

const pageSize = 25

// turn cuts a list, read with one item more than pageSize, down to a page.
func turn[T any](q *request, path string, items []T, cursor func(T) string) ([]T, paging) {
	var links paging
	target := url.URL{Path: path}
	query := q.r.URL.Query()
	if query.Has("cursor") {
		query.Del("cursor")
		target.RawQuery = query.Encode()
		links.Newest = target.String()
	}
	if len(items) > pageSize {
		items = items[:pageSize]
		query.Set("cursor", cursor(items[pageSize-1]))
		target.RawQuery = query.Encode()
		links.Older = target.String()
	}
	return items, links
}

func (q *request) fail(err error) {
	switch {
	case page.WantsJSON(q.r):
		gateway.Fail(q.w, q.r, err)
	case errors.Is(err, login.ErrNoSession):
		_ = q.askForLogin()
	default:
		forRole := q.by.Member() != nil && problem.Is(err, problem.Forbidden)
		_ = q.render(page.Page{Name: "refused", Data: forRole}, gateway.Report(q.r, err))
	}
}

// redirect sends the browser to a path below the base URL.
func (q *request) redirect(path string) error {
	http.Redirect(q.w, q.r, q.baseURL+path, http.StatusSeeOther)
	return nil
}

// done ends a form: the next page says what happened.
func (q *request) done(path string, notice lang.Text) error {
	q.notify(notice)
	return q.redirect(path)
}

// notify leaves a notice for the next page.
func (q *request) notify(notice lang.Text) {
	q.setValue(noticeCookie, notice, noticeLife)
}
