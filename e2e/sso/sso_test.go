// Package sso tests single sign-on, and the choice between accounts, over HTTP.
package sso

import (
	"crypto/rand"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/admin/doctor"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/settings"
	webpage "github.com/paraph/paraph/internal/web/page"
)

func TestMain(m *testing.M) { rig.Main(m) }

// world is a stack below a base path, with its provider.
type world struct {
	*rig.Stack
	*provider
}

func newWorld(t *testing.T, required bool) world {
	p := newProvider(t)
	return world{rig.Own(t, local.Options{
		BasePath: "/prod", OIDCClientSecret: clientSecret + "\n",
		ChangeSettings: func(s *settings.Settings) { s.OIDCIssuer, s.OIDCClientID, s.OIDCRequired = p.url, clientID, required },
	}), p}
}

// invite returns the id of the owner's account.
func (w world) invite(t *testing.T, owner, email string, role account.Role) string {
	a, err := w.Admin().Account(t.Context(), owner)
	rig.Must(t, err)
	by := access.AsMember(a, a.FirstMember(), access.Origin{})
	_, err = services.Members(w.Backend()).Invite(t.Context(), by, account.NewMember{Email: email, Role: string(role)})
	rig.Must(t, err)
	return a.ID
}

type browser struct {
	*rig.DashboardUser
	t    *testing.T
	base string
}

func (w world) browser(t *testing.T) browser {
	return browser{rig.DashboardVisitor(t, w.Stack), t, w.BaseURL}
}

// link returns the path behind a link on a page.
func (b browser) link(page *rig.Response, id string) string {
	b.t.Helper()
	found := regexp.MustCompile(`id="` + id + `" href="([^"]+)"`).FindSubmatch(page.Body)
	if found == nil {
		b.t.Fatalf("the page has no link %s: %s", id, page.Body)
	}
	return strings.TrimPrefix(html.UnescapeString(string(found[1])), b.base)
}

// begin returns what the provider is asked.
func (b browser) begin(path string) url.Values {
	b.t.Helper()
	target, err := url.Parse(b.Get(path).Expect(http.StatusSeeOther).Header.Get("Location"))
	rig.Must(b.t, err)
	return target.Query()
}

func (b browser) wantLed(answer *rig.Response, path string) {
	b.t.Helper()
	if got := answer.Expect(http.StatusSeeOther).Header.Get("Location"); got != b.base+path {
		b.t.Errorf("led to %s, want %s", got, path)
	}
}

// wantRefused also checks that there is a way on.
func (b browser) wantRefused(path string, status int, words string) *rig.Response {
	b.t.Helper()
	page := b.Get(path).Expect(status)
	rig.WantOnPage(b.t, page, words)
	b.link(page, "sso")
	b.Get("/app/login").Expect(http.StatusOK) // someone who is logged in is led away from it
	return page
}

func TestLoggingIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, false)
	email := w.NewAccount().Email

	t.Run("each of two tabs returns to its own page, and a reload does no harm", func(t *testing.T) {
		b := w.browser(t)
		var links []string
		for _, wanted := range []string{"/app/documents?q=a%26b&status=pending", "/app/webhooks"} {
			b.wantLed(b.Get(wanted), "/app/login")
			links = append(links, b.link(b.Get("/app/login"), "sso"))
		}
		first, second := b.begin(links[0]), b.begin(links[1])
		if first.Get("redirect_uri") != w.BaseURL+"/app/sso/callback" || first.Has("prompt") || first.Get("nonce") == second.Get("nonce") {
			t.Errorf("the provider is asked %v, and then %v", first, second)
		}
		back := w.admit(first, strings.ToUpper(email), rig.J{"email_verified": "true"})
		before := maps.Clone(b.Cookies)
		b.wantLed(b.Get(back), "/app/documents?q=a%26b&status=pending")
		b.wantLed(b.Get(back), "/app/documents?q=a%26b&status=pending")
		b.wantLed(b.Get(w.admit(second, email, nil)), "/app/webhooks")
		rig.WantOnPage(t, b.Get("/app/webhooks"), "already logged in as "+email)

		lostAnswer := w.browser(t)
		lostAnswer.Cookies = before
		lostAnswer.wantRefused(back, http.StatusGone, "used already")
		b.Post("/app/logout", nil).Expect(http.StatusSeeOther)
		b.wantRefused(w.admit(second, email, nil), http.StatusBadRequest, "has ended since")
	})

	t.Run("no login leads out of the dashboard", func(t *testing.T) {
		for _, next := range []string{"https://example.org/app/", "//example.org", "@example.org/app/", "/app/../x", `/app/..\x`, "/app/%2e%2e/x", "/app/\r\nx"} {
			b := w.browser(t)
			b.wantLed(b.Get(w.admit(b.begin("/app/sso?next="+url.QueryEscape(next)), email, nil)), "/app/documents")
		}
	})

	t.Run("a wrong state", func(t *testing.T) {
		b, other := w.browser(t), w.browser(t)
		back := w.admit(b.begin("/app/sso"), email, nil)
		other.wantRefused(back, http.StatusBadRequest, "not started in this browser")
		other.begin("/app/sso")
		other.wantRefused(back, http.StatusBadRequest, "not started in this browser")
		b.wantRefused(strings.Replace(back, "state=", "state=AAAA", 1), http.StatusBadRequest, "not started in this browser")
		b.wantRefused("/app/sso/callback", http.StatusBadRequest, "not started in this browser")
		b.wantLed(b.Get(back), "/app/documents")
	})

	t.Run("a bad token", func(t *testing.T) {
		b := w.browser(t)
		for _, changes := range []rig.J{
			{"nonce": "another"}, {"nonce": nil}, {"aud": "another"}, {"aud": []string{clientID, "another"}}, {"azp": "another"},
			{"iss": w.url + "/another"}, {"exp": time.Now().Add(-time.Hour).Unix()},
		} {
			b.wantRefused(w.admit(b.begin("/app/sso"), email, changes), http.StatusUnauthorized, "could not be verified")
		}
		published := w.key
		w.change(func() { w.key = newKey(t) })
		b.wantRefused(w.admit(b.begin("/app/sso"), email, nil), http.StatusUnauthorized, "could not be verified")
		w.change(func() { w.key = published })
		for _, verified := range []any{false, "false", nil} {
			b.wantRefused(w.admit(b.begin("/app/sso"), email, rig.J{"email_verified": verified}), http.StatusForbidden, "did not confirm")
		}
	})

	t.Run("a stranger is not created, and can log in as someone else", func(t *testing.T) {
		b, stranger := w.browser(t), rig.Address("stranger")
		page := b.wantRefused(w.admit(b.begin("/app/sso?next=/app/keys"), stranger, nil), http.StatusForbidden, stranger+" is not a member")
		if _, err := w.Admin().Account(t.Context(), stranger); err == nil {
			t.Error("the stranger has an account")
		}
		asked := b.begin(b.link(page, "sso-another"))
		if asked.Get("prompt") != "login" {
			t.Errorf("the provider is asked %v", asked)
		}
		b.wantLed(b.Get(w.admit(asked, email, nil)), "/app/keys")
	})

	t.Run("the provider refuses, is down or has another secret, and the doctor says so", func(t *testing.T) {
		wantFinding := func(status doctor.Status, detail string) {
			t.Helper()
			for _, f := range adminprogram.Examine(t.Context(), w.Backend(), true) {
				if f.Check == "single sign-on" && f.Status == status && strings.Contains(f.Detail, detail) {
					return
				}
			}
			t.Errorf("the doctor does not find %s: %s", status, detail)
		}
		b := w.browser(t)
		asked := b.begin("/app/sso")
		b.wantRefused(callback(asked, "error", "access_denied"), http.StatusUnauthorized, "refused it")
		b.wantRefused(callback(asked, "error", "server_error"), http.StatusUnauthorized, "reported an error")
		wantFinding(doctor.OK, w.BaseURL+"/app/sso/callback")

		w.change(func() { w.secret = "another" })
		b.wantRefused(w.admit(asked, email, nil), http.StatusInternalServerError, "not set up correctly")
		wantFinding(doctor.Wrong, "invalid_client")

		back := w.admit(asked, email, nil)
		w.change(func() { w.secret, w.down = clientSecret, true })
		b.wantRefused("/app/sso", http.StatusInternalServerError, "cannot be reached")
		rig.WantOnPage(t, b.wantRefused(back, http.StatusInternalServerError, "cannot be reached"), `name="email"`)
		wantFinding(doctor.Wrong, "503")
		w.change(func() { w.down = false })
		b.wantLed(b.Get(back), "/app/documents")
	})

	t.Run("someone in two accounts chooses, after a login link too", func(t *testing.T) {
		both, host := w.NewAccount().Email, w.NewAccount().Email
		hosts := w.invite(t, host, both, account.Viewer)
		b := w.browser(t)
		b.wantLed(b.Get(w.admit(b.begin("/app/sso?next=/app/account"), both, nil)), "/app/sso/accounts")
		rig.WantOnPage(t, b.Get("/app/sso/accounts"), "Choose an account", both, host, "Accept the invitation, as Viewer")
		rig.WantOnPage(t, b.Post("/app/sso/accounts", url.Values{"account": {"another"}}).Expect(http.StatusNotFound), "Choose an account")
		b.wantLed(b.Post("/app/sso/accounts", url.Values{"account": {hosts}}), "/app/account")
		b.Get("/app/keys").Expect(http.StatusForbidden)
		w.browser(t).wantRefused("/app/sso/accounts", http.StatusGone, "took too long")

		b, link := w.browser(t), rig.LoginPath(t, w.Stack, both)
		rig.WantOnPage(t, b.Get(link), "Choose an account", `value="`+hosts+`"`)
		b.wantLed(b.Post(link, url.Values{"account": {hosts}}), "/app/documents")
		b.Get("/app/keys").Expect(http.StatusForbidden)
	})

	t.Run("after a hand-over only a new login at the provider counts", func(t *testing.T) {
		host, viewer := w.NewAccount(), rig.Address("viewer")
		w.invite(t, host.Email, viewer, account.Viewer)
		doc := host.Live.Pending(rig.With(rig.Envelope(1), rig.J{"delivery": "in_person"}))
		b := w.browser(t)
		leftOpen := b.begin("/app/sso")
		b.Get(w.admit(b.begin("/app/sso"), host.Email, nil)).Expect(http.StatusSeeOther)
		handOver := func() { b.Post("/app"+doc.SignerPath(0)+"/in-person", nil).Expect(http.StatusSeeOther) }
		handOver()

		b.wantRefused(w.admit(leftOpen, host.Email, nil), http.StatusBadRequest, "has ended since")
		asked := b.begin("/app/sso")
		if asked.Get("prompt") != "login" || asked.Get("max_age") != "0" {
			t.Errorf("the provider is asked %v", asked)
		}
		for _, when := range []any{time.Now().Add(-10 * time.Minute).Unix(), nil} {
			b.wantRefused(w.admit(asked, host.Email, rig.J{"auth_time": when}), http.StatusUnauthorized, "did not confirm a new login")
		}
		b.wantLed(b.Get(w.admit(asked, host.Email, nil)), "/app"+doc.Path)
		rig.WantEntryDetails(t, doc, "signer.handed_back", "host", host.Email)

		handOver()
		b.Post(rig.LoginPath(t, w.Stack, viewer), nil).Expect(http.StatusSeeOther)
		b.WantLoggedIn(true)
	})

	t.Run("a login that took too long", func(t *testing.T) {
		b := w.browser(t)
		asked := b.begin("/app/sso")
		w.Pass(16 * time.Minute)
		b.wantRefused(w.admit(asked, email, nil), http.StatusGone, "took too long")
	})
}

func TestWhereItIsRequiredOnlyTheOperatorsLinkWorksBesideIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, true)
	email := w.NewAccount().Email
	b := w.browser(t)
	page := b.Get("/app/login")
	if rig.WantOnPage(t, page, "No login links are mailed"); strings.Contains(string(page.Body), `name="email"`) {
		t.Error("the page asks for an address to mail")
	}
	rig.WantOnPage(t, b.Post("/app/login", url.Values{"email": {email}}).Expect(http.StatusForbidden), "No link was sent")

	// A link and a session from before it was required.
	earlier := *w.Backend()
	earlier.Settings.OIDCRequired = false
	in, err := earlier.Store.Memberships(t.Context(), email)
	rig.Must(t, err)
	mailed := func() string {
		token := rand.Text()
		rig.Must(t, earlier.Store.CreateLogin(t.Context(), token, store.NewPass(in[0], earlier.Now().Add(time.Hour))))
		return token
	}
	link := "/app/login/" + mailed()
	b.wantRefused(link, http.StatusGone, "Single sign-on is required")
	b.Post(link, nil).Expect(http.StatusGone)
	session, err := services.Logins(&earlier).EnterAccount(t.Context(), mailed(), "")
	rig.Must(t, err)
	b.Cookies[webpage.CookieName(w.BaseURL, "session")] = session
	b.WantLoggedIn(false)

	b.Get(w.admit(b.begin("/app/sso"), email, nil)).Expect(http.StatusSeeOther)
	b.WantLoggedIn(true)
	w.change(func() { w.down = true })
	rig.DashboardOwner(t, w.Stack, email).WantLoggedIn(true)

	colleague := rig.Address("colleague")
	w.invite(t, email, colleague, account.Sender)
	if text := w.AwaitMail(colleague, 1).Text; !strings.Contains(text, "single sign-on") || rig.LoginLinkPattern.MatchString(text) {
		t.Errorf("the invitation reads: %s", text)
	}
}
