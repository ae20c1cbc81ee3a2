package dashboard

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/paraph/paraph/internal/web/page"
)

const (
	sessionCookie = "session"
	noticeCookie  = "notice"
	// returnCookie holds the page that was asked for before the login.
	returnCookie = "return"
	// undoneCookie holds the step that was asked for before the login.
	undoneCookie = "undone"
	// ownerCookie holds the id of the member who logged in last.
	ownerCookie = "owner"
	// visitorCookie tells browsers apart before they have a session, and endedCookie just after.
	visitorCookie = "visitor"
	endedCookie   = "ended"
	// addressCookie holds the address that a login link was asked for, or the host's while the device is handed over.
	addressCookie = "address"
	// choiceCookie holds the login link that a single sign-on has earned, until an account is chosen. In a URL, Back would find it.
	choiceCookie = "choice"
	// secretCookie carries a new secret, encrypted, to the page that shows it.
	secretCookie = "secret"

	noticeLife = time.Minute
	// maxCookieBytes leaves room for the name within what browsers keep.
	maxCookieBytes = 4000
)

func (q *request) cookie(name string) string {
	cookie, err := q.r.Cookie(page.CookieName(q.baseURL, name))
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(cookie.Value)
	return value
}

// setCookie removes the cookie if its life is negative.
func (q *request) setCookie(name, value string, life time.Duration) {
	http.SetCookie(q.w, q.newCookie(name, value, life))
}

func (q *request) newCookie(name, value string, life time.Duration) *http.Cookie {
	base, _ := url.Parse(q.baseURL + "/app") // every link is made of it
	return &http.Cookie{
		Name: page.CookieName(q.baseURL, name), Value: url.QueryEscape(value), Path: base.Path, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: base.Scheme == "https", SameSite: http.SameSiteLaxMode,
	}
}

// takeCookie reads a cookie and removes it.
func (q *request) takeCookie(name string) string {
	value := q.cookie(name)
	if value != "" {
		q.setCookie(name, "", -time.Second)
	}
	return value
}

// setValue puts a value into a cookie, and reports whether it fits.
func (q *request) setValue(name string, value any, life time.Duration) bool {
	plain, err := json.Marshal(value)
	encoded := base64.RawURLEncoding.EncodeToString(plain)
	if err != nil || len(encoded) > maxCookieBytes {
		return false
	}
	q.setCookie(name, encoded, life)
	return true
}

// value reads what setValue wrote, and reports whether it was there.
func (q *request) value(name string, into any) bool {
	plain, err := base64.RawURLEncoding.DecodeString(q.cookie(name))
	return err == nil && json.Unmarshal(plain, into) == nil
}

// reveal ends a form whose result is a secret. The page at the path shows it once, and reloading that page makes no second one.
func (q *request) reveal(path, secret string) error {
	encrypted, err := q.Logins.Conceal(q.ctx, q.by, path, secret)
	if err != nil {
		return err
	}
	q.setCookie(secretCookie, base64.RawURLEncoding.EncodeToString(encrypted), noticeLife)
	return q.redirect(path)
}

// revealed returns the secret that was left for this page and account, or "".
func (q *request) revealed() string {
	encrypted, _ := base64.RawURLEncoding.DecodeString(q.cookie(secretCookie)) // what is not ours does not decrypt
	secret, err := q.Logins.Reveal(q.ctx, q.by, q.r.URL.Path, encrypted)
	if err != nil {
		return ""
	}
	q.takeCookie(secretCookie)
	return secret
}
