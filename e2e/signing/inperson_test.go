package signing

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
)

func handOverPath(doc *rig.Document, signer int) string {
	return "/app" + doc.SignerPath(signer) + "/in-person"
}

func handOver(stack *rig.Stack, host *rig.DashboardUser, path string, form url.Values) rig.Link {
	return stack.LinkIn(host.Post(path, form).Expect(http.StatusSeeOther).Header.Get("Location"))
}

func wantHandBackPage(t *testing.T, link rig.Link, title string) {
	t.Helper()
	link.Open().Refused(http.StatusGone, "link_expired")
	link.Saved().Refused(http.StatusGone, "link_expired")
	page := rig.Request(t, http.MethodGet, link.URL, nil, "Accept", "text/html", "Accept-Language", "en").Expect(http.StatusOK)
	rig.WantOnPage(t, page, title, "Please hand the device back.")
	if strings.Contains(string(page.Body), "@example.com") {
		t.Errorf("the last page on the device names someone: %s", page.Body)
	}
}

func TestTwoPeopleTakePartOnTheHostsDevice(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account := stack.NewAccount()
	tenant, guarantor := rig.Address("tenant"), rig.Address("guarantor")
	doc := account.Live.Pending(rig.With(rig.Envelope(1), rig.J{"delivery": "in_person", "signers": []rig.J{
		{"email": tenant, "fields": []rig.J{rig.Field("signature", 1, 72, 400)}},
		{"email": guarantor, "action": "approve"},
	}}))
	host, elsewhere := rig.DashboardOwner(t, stack, account.Email), rig.DashboardOwner(t, stack, account.Email)
	logInAgain := func() *rig.Response { return host.Submit(rig.LoginPath(t, stack, account.Email), nil) }
	rig.WantOnPage(t, host.Get("/app/documents"), "Waits for you, in person", "0 of 2 signed or approved")
	rig.WantOnPage(t, host.Get("/app"+doc.Path), "In person, hosted by "+account.Email, handOverPath(doc, 0), "Approves")
	rig.WantOnPage(t, host.Get(handOverPath(doc, 0)), "logs you out")

	// Neither someone out of turn nor another account's owner is handed anything, and nobody is logged out by trying.
	host.Post(handOverPath(doc, 1), nil).Expect(http.StatusConflict)
	rig.DashboardOwner(t, stack, stack.NewAccount().Email).Post(handOverPath(doc, 0), nil).Expect(http.StatusNotFound)
	host.WantLoggedIn(true)

	before, form := maps.Clone(host.Cookies), url.Values{"once": {"first"}}
	left := handOver(stack, host, handOverPath(doc, 0), form)
	if again := handOver(stack, host, handOverPath(doc, 0), form); again.URL != left.URL {
		t.Error("a second tap made another link")
	}
	rig.WantEntryDetails(t, doc, "signer.handed_over", "host", account.Email)
	host.WantLoggedIn(false)
	oldCookies := rig.DashboardVisitor(t, stack)
	oldCookies.Cookies = before
	oldCookies.WantLoggedIn(false)
	elsewhere.WantLoggedIn(true)

	// The signer walks away.
	left.Open().Expect(http.StatusOK)
	rig.WantOnPage(t, host.Get("/app/login"), "was handed over", account.Email)
	rig.WantOnPage(t, logInAgain(), handOverPath(doc, 0))
	wantHandBackPage(t, left, "This page is closed")

	first := handOver(stack, host, handOverPath(doc, 0), nil)
	first.Sign("Tenant").Expect(http.StatusOK)
	wantHandBackPage(t, first, "you have signed")
	wantHandBackPage(t, left, "This page is closed")
	rig.WantOnPage(t, logInAgain(), "Approve in person")

	second := handOver(stack, host, handOverPath(doc, 1), nil)
	second.Submit(rig.J{"consent": true}).Expect(http.StatusOK)
	wantHandBackPage(t, second, "you have approved")
	for _, address := range []string{tenant, guarantor} {
		mailed := stack.LinkIn(stack.AwaitMail(address, 1).Text)
		mailed.URL = strings.TrimSuffix(mailed.URL, "/download")
		rig.WantOnPage(t, mailed.Open().Expect(http.StatusOK), `"sealed":true`)
	}
	rig.WantOnPage(t, logInAgain(), "Approved:")
	rig.WantEventCount(t, doc, "signer.handed_over", 3)
	rig.WantEventCount(t, doc, "signer.handed_back", 1)
	rig.WantMailCount(t, stack, tenant, 1)
}

func TestOnlyASignerInPersonIsHandedTheDeviceAndMayDeclineOnIt(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account := stack.NewAccount()
	host := rig.DashboardOwner(t, stack, account.Email)
	host.Post(handOverPath(account.Live.Pending(rig.Envelope(1)), 0), nil).Expect(http.StatusConflict)

	doc := account.Live.Pending(rig.With(rig.Envelope(1), rig.J{"delivery": "in_person"}))
	link := handOver(stack, host, handOverPath(doc, 0), nil)
	link.Decline("Too dear").Expect(http.StatusOK)
	wantHandBackPage(t, link, "You have declined")

	// A document that has gone in the meantime does not keep the host out.
	account.Live.Do(http.MethodDelete, doc.Path, nil).Expect(http.StatusNoContent)
	host.Submit(rig.LoginPath(t, stack, account.Email), nil)
	host.WantLoggedIn(true)
}
