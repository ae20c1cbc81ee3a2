package dashboard

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/lang"
)

const (
	home       = "/app/documents"
	loginPath  = "/app/login"
	logoutPath = "/app/logout"
)

func (d *dashboard) loginRoutes() {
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

// markVisitor comes before each form that is posted without a session.
func (q *request) markVisitor() {
	q.setCookie(visitorCookie, cmp.Or(q.cookie(visitorCookie), rand.Text()), login.SessionLife)
}

func showLogin(q *request) error {
	q.markVisitor()
	if q.isHandedOver() {
		return q.show("login", q.cookie(addressCookie))
	}
	return q.show("login", "")
}

func mailLoginLink(q *request) error {
	email := q.r.PostFormValue("email")
	if err := q.Logins.MailLink(q.ctx, email); err != nil {
		return q.refuse(err, "login", email)
	}
	q.setCookie(addressCookie, strings.TrimSpace(email), login.LinkLife)
	return q.redirect("/app/login/sent")
}

func showLinkSent(q *request) error {
	email := q.cookie(addressCookie)
	if email == "" {
		return q.redirect(loginPath)
	}
	return q.show("login-sent", email)
}

// confirmLogin only shows a button, so that a mail scanner that follows the link does not use it up.
func confirmLogin(q *request) error {
	q.markVisitor()
	token := q.r.PathValue("token")
	owner, err := q.Logins.Peek(q.ctx, token)
	if err != nil {
		return q.refuseLink(err)
	}
	return q.show("login-confirm", map[string]string{"Email": owner.Email, "Token": token})
}

func enter(q *request) error {
	session, err := q.Logins.Enter(q.ctx, q.r.PathValue("token"))
	if err != nil {
		return q.refuseLink(err)
	}
	if err := q.authenticate(session); err != nil {
		return err
	}
	handedFor, err := q.takeBack()
	if err != nil {
		return err
	}
	q.setCookie(sessionCookie, session, login.SessionLife)
	if handedFor != "" {
		// What was asked for in the meantime was the signer's doing, or another tab's.
		q.takeCookie(returnCookie)
		q.takeCookie(undoneCookie)
		return q.redirect(handedFor)
	}
	return q.resume()
}

// refuseLink offers a new link, except to someone who needs none.
func (q *request) refuseLink(err error) error {
	if errors.Is(err, login.ErrLinkSpent) && q.authenticate(q.cookie(sessionCookie)) == nil {
		q.notify(lang.T("login.link_spent_but_logged_in").With(q.by.Account().Email))
		return q.resume()
	}
	return q.refuse(err, "login", "")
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
}
