package dashboard

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"

	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/app/sso"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

const (
	ssoPath       = "/app/sso"
	ssoChoicePath = "/app/sso/accounts"
)

var errNoSSO = problem.New(problem.NotFound, "sso.not_offered")

func (d *dashboard) ssoRoutes() {
	// A link starts it. Browsers hold a form's redirects to form-action, and a provider can redirect anywhere.
	d.open("GET "+ssoPath, withSSO(beginSSO))
	d.open("GET "+settings.OIDCCallbackPath, withSSO(finishSSO))
	d.open("GET "+ssoChoicePath, withSSO(unlessLoggedIn(showSSOChoice)))
	d.open("POST "+ssoChoicePath, withSSO(enterBySSO))
}

func withSSO(handle func(*request) error) func(*request) error {
	return func(q *request) error {
		if q.SSO == nil {
			return q.refuse(errNoSSO, "login", q.loginForm(""))
		}
		return handle(q)
	}
}

// ssoLink starts a login that leads to the page wanted. That is in the link, so that each tab keeps its own.
func ssoLink(wanted string, asAnother bool) string {
	query := url.Values{}
	if isOwnPage(wanted) {
		query.Set("next", wanted)
	}
	if asAnother {
		query.Set("another", "1")
	}
	return (&url.URL{Path: ssoPath, RawQuery: query.Encode()}).String()
}

func beginSSO(q *request) error {
	wanted := q.r.FormValue("next")
	if !isOwnPage(wanted) {
		wanted = ""
	}
	switch err := q.authenticate(q.cookie(sessionCookie)); {
	case err == nil:
		return q.resumeAt(wanted)
	case !errors.Is(err, login.ErrNoSession):
		return err
	}
	provider, err := q.SSO.Begin(q.ctx, q.markVisitor(), wanted, q.isHandedOver() || q.r.FormValue("another") != "")
	if err != nil {
		return q.refuseSSO(err, wanted)
	}
	http.Redirect(q.w, q.r, provider, http.StatusSeeOther)
	return nil
}

// finishSSO gets its cookies although another site has sent the browser, since they are Lax and this is a GET.
// Logging out and handing over drop the visitor's cookie, and with it every login that was begun before.
func finishSSO(q *request) error {
	answer := q.r.URL.Query()
	attempt, err := q.SSO.Recall(q.ctx, q.cookie(visitorCookie), answer)
	if q.authenticate(q.cookie(sessionCookie)) == nil {
		q.notify(lang.T("sso.logged_in_already").With(q.by.Member().Email))
		return q.resumeAt(attempt.Wanted)
	}
	if err != nil {
		return q.refuseSSO(err, "")
	}
	link, offer, err := q.SSO.Finish(q.ctx, attempt, answer, q.isHandedOver())
	if err != nil {
		return q.refuseSSO(err, attempt.Wanted)
	}
	if offer.NeedsChoice() {
		q.setCookie(choiceCookie, link, login.LinkLife)
		if attempt.Wanted != "" {
			q.setCookie(returnCookie, attempt.Wanted, resumeLife)
		}
		return q.redirect(ssoChoicePath)
	}
	session, err := q.Logins.EnterAccount(q.ctx, link, "")
	if err != nil {
		return q.refuseSSO(err, attempt.Wanted)
	}
	return q.startSession(session, attempt.Wanted)
}

func showSSOChoice(q *request) error {
	return q.showOffer(q.cookie(choiceCookie), nil, func(err error) error { return q.refuseSSO(err, "") })
}

func enterBySSO(q *request) error {
	return q.enterChosen(q.cookie(choiceCookie), func(err error) error {
		if errors.Is(err, login.ErrLinkSpent) && q.authenticate(q.cookie(sessionCookie)) == nil {
			return q.done(home, lang.T("sso.logged_in_already").With(q.by.Member().Email))
		}
		return q.refuseSSO(err, "")
	})
}

// refuseSSO shows the login page again, whatever has failed, since that has every way on.
func (q *request) refuseSSO(err error, wanted string) error {
	if errors.Is(err, login.ErrLinkSpent) {
		err = sso.ErrSpent
	}
	wanted = cmp.Or(wanted, q.cookie(returnCookie))
	form := q.loginForm("")
	form.SSO = ssoLink(wanted, false)
	// The provider's session would bring the same person back, again and again.
	if problem.Is(err, problem.Forbidden) {
		form.AsAnother = ssoLink(wanted, true)
	}
	q.markVisitor()
	return q.render(page.Page{Name: "login", Data: form}, gateway.Report(q.r, err))
}
