package dashboard

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/web/page"
)

const (
	// resumeLife leaves time to ask for a login link, and for another.
	resumeLife = time.Hour
	// ownerLife is how long after a login the browser still knows whose steps its open pages are.
	ownerLife = 30 * 24 * time.Hour
	// maxWantedBytes keeps the state of a single sign-on within what providers take.
	maxWantedBytes = 1000
)

// undoneStep is a form that was posted without a session. It is shown again after the login, and never carried out unasked.
type undoneStep struct {
	Path  string     `json:"path"`
	Typed url.Values `json:"typed,omitempty"`
}

// Words says what was not done.
func (s undoneStep) Words() lang.Text {
	if s.Path == logoutPath {
		return lang.T("dashboard.undone.logout")
	}
	return lang.T("dashboard.undone.step")
}

// Values is what was typed, for the script that fills the form in again.
func (s undoneStep) Values() (string, error) {
	encoded, err := json.Marshal(s.Typed)
	return string(encoded), err
}

// askForLogin remembers the step or page that was asked for, but not a picture that an open editor loads as it scrolls.
func (q *request) askForLogin() error {
	switch {
	case q.r.Method == http.MethodPost:
		_ = q.r.ParseForm() // of a broken form, what could be read is kept
		q.r.PostForm.Del(page.OnceField)
		if !q.setValue(undoneCookie, undoneStep{q.r.URL.Path, q.r.PostForm}, resumeLife) {
			q.setValue(undoneCookie, undoneStep{Path: q.r.URL.Path}, resumeLife)
		}
	case q.r.Header.Get("Sec-Fetch-Dest") != "image":
		q.setCookie(returnCookie, q.r.URL.RequestURI(), resumeLife)
	}
	return q.redirect(loginPath)
}

func (q *request) undone() *undoneStep {
	var step undoneStep
	if !q.value(undoneCookie, &step) || !strings.HasPrefix(step.Path, "/app/") {
		return nil
	}
	return &step
}

// isOwnPage reports whether a path, with its query, stays in the dashboard.
func isOwnPage(wanted string) bool {
	target, err := url.ParseRequestURI(wanted)
	return err == nil && len(wanted) <= maxWantedBytes && strings.HasPrefix(wanted, "/app/") &&
		strings.HasPrefix(path.Clean(target.Path), "/app/") && !strings.Contains(target.Path, `\`)
}

// resume leads someone who is logged in to where they were.
func (q *request) resume() error { return q.resumeAt("") }

// resumeAt is resume for a tab that knows which page it wanted. What another member has typed is dropped.
func (q *request) resumeAt(wanted string) error {
	wanted, step := cmp.Or(wanted, q.takeCookie(returnCookie)), q.undone()
	last, owner := q.cookie(ownerCookie), q.by.Member().ID
	q.setCookie(ownerCookie, owner, ownerLife)
	switch {
	case step != nil && (last == "" || last == owner):
		return q.redirect(q.pageOf(step.Path))
	case step != nil:
		q.takeCookie(undoneCookie)
	}
	if isOwnPage(wanted) {
		return q.redirect(wanted)
	}
	return q.redirect(home)
}

// pageOf finds the page that has the form for a step: the one at the step's own path, or the nearest above it.
func (d *dashboard) pageOf(step string) string {
	if step == logoutPath {
		return accountPath
	}
	for at := path.Clean(step); strings.HasPrefix(at, "/app/"); at = path.Dir(at) {
		target := &url.URL{Path: at}
		if _, pattern := d.mux.Handler(&http.Request{Method: http.MethodGet, URL: target}); strings.HasPrefix(pattern, "GET ") {
			return target.EscapedPath()
		}
	}
	return home
}
