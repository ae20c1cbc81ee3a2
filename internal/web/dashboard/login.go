package dashboard

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

const (
	home       = "/app/documents"
	loginPath  = "/app/login"
	logoutPath = "/app/logout"
)

var errLinkRefused = problem.New(problem.LinkExpired, "sso.link_refused")

func (d *dashboard) loginRoutes() {
	d.ssoRoutes()
	for _, path := range []string{"/{$}", "/app", "/app/{$}"} {
		d.open("GET "+path, func(q *request) error { return q.redirect(home) })
	}
	d.open("GET /app/login", unlessLoggedIn(showLogin))
	d.open("POST /app/login", mailLoginLink)
	d.open("GET /app/login/sent", unlessLoggedIn(showLinkSent))
	d.open("GET /app/login/{token}", confirmLogin)
	d.open("POST /app/login/{token}", enter)
	// A repeat comes when the session is gone, so its answer is looked for before the session is.
	d.route("POST /app/logout", func(q *request) error {
		return q.once(cmp.Or(q.cookie(sessionCookie), q.cookie(endedCookie)), leave)
	})
}

func unlessLoggedIn(handle func(*request) error) func(*request) error {
	return func(q *request) error {
		switch err := q.authenticate(q.cookie(sessionCookie)); {
		case errors.Is(err, login.ErrNoSession):
			return handle(q)
		case err != nil:
			return err
		}
		return q.resume()
	}
}

// markVisitor comes before each form that is posted without a session, and before a single sign-on.
func (q *request) markVisitor() string {
	visitor := cmp.Or(q.cookie(visitorCookie), rand.Text())
	q.setCookie(visitorCookie, visitor, login.SessionLife)
	return visitor
}

// loginForm holds the ways to log in. SSO and AsAnother are paths, and empty where they are not offered.
type loginForm struct {
	Email          string
	ByMail         bool
	SSO, AsAnother string
}

func (q *request) loginForm(email string) loginForm {
	form := loginForm{Email: email, ByMail: q.SSO == nil || !q.SSO.Required}
	if q.SSO != nil {
		form.SSO = ssoLink(q.cookie(returnCookie), false)
	}
	return form
}

func showLogin(q *request) error {
	q.markVisitor()
	if q.isHandedOver() {
		return q.show("login", q.loginForm(q.cookie(addressCookie)))
	}
	return q.show("login", q.loginForm(""))
}

func mailLoginLink(q *request) error {
	email := q.r.PostFormValue("email")
	if err := q.Logins.MailLink(q.ctx, email); err != nil {
		return q.refuse(err, "login", q.loginForm(email))
	}
	q.setCookie(addressCookie, strings.TrimSpace(email), login.LinkLife)
	return q.redirect("/app/login/sent")
}

func showLinkSent(q *request) error {
	email := q.cookie(addressCookie)
	if email == "" || !q.loginForm(email).ByMail {
		return q.redirect(loginPath)
	}
	return q.show("login-sent", email)
}

// confirmLogin only shows buttons, so that a mail scanner that follows the link does not use it up.
func confirmLogin(q *request) error {
	q.markVisitor()
	return q.showOffer(q.r.PathValue("token"), nil, q.refuseLink)
}

func enter(q *request) error { return q.enterChosen(q.r.PathValue("token"), q.refuseLink) }

// accountChoice is one of the accounts that a login can enter.
type accountChoice struct {
	account.Membership
	Role lang.Text
}

// showOffer shows the accounts that a link opens, in a form that posts to the page's own path.
func (q *request) showOffer(link string, refusal *problem.Error, refuseLink func(error) error) error {
	offer, err := q.Logins.Peek(q.ctx, link)
	if err != nil {
		return refuseLink(err)
	}
	var choices []accountChoice
	for _, in := range offer.Choices {
		choices = append(choices, accountChoice{in, roleWords[in.Member.Role].Name})
	}
	p := page.Page{Name: "login-confirm", Data: map[string]any{"Email": offer.Email, "Path": q.r.URL.Path, "Choices": choices}}
	if offer.NeedsChoice() {
		p.Name = "login-choose"
	}
	return q.render(p, refusal)
}

// enterChosen answers the form of showOffer.
func (q *request) enterChosen(link string, refuseLink func(error) error) error {
	session, err := q.Logins.EnterAccount(q.ctx, link, q.r.PostFormValue("account"))
	switch {
	case errors.Is(err, login.ErrNoAccount):
		return q.showOffer(link, login.ErrNoAccount, refuseLink)
	case err != nil:
		return refuseLink(err)
	}
	return q.startSession(session, "")
}

// startSession gives the browser its session, and leads to the page wanted or else to where it was.
func (q *request) startSession(session, wanted string) error {
	if err := q.authenticate(session); err != nil {
		return err
	}
	handedFor, err := q.takeBack()
	if err != nil {
		return err
	}
	q.setCookie(sessionCookie, session, login.SessionLife)
	q.takeCookie(choiceCookie)
	if handedFor != "" {
		// What was asked for in the meantime was the signer's doing, or another tab's.
		q.takeCookie(returnCookie)
		q.takeCookie(undoneCookie)
		return q.redirect(handedFor)
	}
	return q.resumeAt(wanted)
}

// refuseLink offers a new login, except to someone who needs none.
func (q *request) refuseLink(err error) error {
	form := q.loginForm("")
	switch {
	case !errors.Is(err, login.ErrLinkSpent):
	case q.authenticate(q.cookie(sessionCookie)) == nil:
		q.notify(lang.T("login.link_spent_but_logged_in").With(q.by.Member().Email))
		return q.resume()
	case !form.ByMail:
		err = errLinkRefused
	}
	return q.refuse(err, "login", form)
}

func leave(q *request) error {
	session, everywhere := q.cookie(sessionCookie), q.r.PostFormValue("everywhere") != ""
	err := q.authenticate(session)
	if err == nil {
		err = q.Logins.Leave(q.ctx, q.by, session, everywhere)
	}
	// If only this session was to end, then that is so already.
	if err != nil && (everywhere || !errors.Is(err, login.ErrNoSession)) {
		return err
	}
	q.forgetSession()
	return q.done(loginPath, lang.T("dashboard.you_are_logged_out"))
}

// forgetSession takes an ended session from the browser. Without the visitor's cookie, no repeat of an earlier login brings back another.
func (q *request) forgetSession() {
	q.setCookie(endedCookie, q.takeCookie(sessionCookie), idempotency.FormLife)
	q.takeCookie(undoneCookie)
	q.takeCookie(visitorCookie)
	q.takeCookie(choiceCookie)
}
