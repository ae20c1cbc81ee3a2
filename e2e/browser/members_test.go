package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

// wantTexts checks the words of everything that a selector finds.
func wantTexts(t *testing.T, b *tab.Tab, selector string, want ...string) {
	t.Helper()
	var got []string
	b.Eval(`[...document.querySelectorAll("`+selector+`")].map((element) => element.textContent.trim())`, &got)
	if !slices.Equal(got, want) {
		t.Errorf("%s at %s: %q, want %q", selector, b.URL(), got, want)
	}
}

func TestAnAdminInvitesASenderAndAViewerWhoEachSeeWhatTheyShould(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, sender, viewer := stack.NewAccount(), rig.Address("sender"), rig.Address("viewer")
	lease := sendLease(owner.Live, leaseSigner("Tenant", leaseSignature(1)))
	template := owner.Live.Template("Standard lease", []string{"Tenant"})
	app := stack.BaseURL + "/app"
	b := tab.Open(t, tab.Device{Name: "small-phone", Width: 320, Height: 640, Touch: true}, tab.Language("de"))
	const offers = "main a.button, main button"
	join := func(email string) {
		b.Go(rig.LoginLinkPattern.FindString(stack.AwaitMail(email, 1).Text))
		b.Click("main form button")
		b.WaitURL("/app/documents")
	}

	b.LogIn(stack, owner.Email)
	wantTexts(t, b, ".menu a", "Dokumente", "Vorlagen", "Mitglieder", "Marke", "Schlüssel", "Webhooks", "Konto")
	b.ClickNamed("Mitglieder")
	b.WaitText("Sie sind der einzige Admin")
	for _, invited := range [][3]string{{sender, "Sam Sender", "sender"}, {viewer, "Vera Viewer", "viewer"}} {
		b.Type("#invite [name=email]", invited[0])
		b.Type("#invite [name=name]", invited[1])
		b.Click("#invite [value=" + invited[2] + "]")
		b.DoubleClick("#invite button")
		b.WaitText("Die Einladung an " + invited[0])
	}
	b.Check("members")

	join(sender)
	wantTexts(t, b, ".menu a", "Dokumente", "Vorlagen", "Konto")
	wantTexts(t, b, "#who bdi", "Sam Sender", owner.Email)
	wantTexts(t, b, "main a.name")
	b.Go(app + template.Path)
	wantTexts(t, b, offers, "Verwenden", "An viele senden")
	b.Check("members-colleagues-template")
	b.ClickNamed("Verwenden")
	tenant := rig.Address("tenant")
	b.Type("#email-0", tenant)
	b.Click("#send")
	own := b.WaitURL("/app/documents/")
	if text := stack.AwaitMail(tenant, 1).Text; !strings.Contains(text, "Sam Sender ("+sender+")") {
		t.Errorf("the invitation does not name the sender:\n%s", text)
	}
	b.WaitText("Sam Sender (" + sender + ")")
	b.Go(app + "/members")
	b.WaitText("In Ihrer Rolle nicht verfügbar")
	b.Check("members-refused")

	join(viewer)
	wantTexts(t, b, ".menu a", "Dokumente", "Konto")
	if rows, creates := b.Count("main a.name"), b.Count("a[href$='/documents/new']"); rows != 2 || creates != 0 {
		t.Errorf("the viewer sees %d documents and %d ways to make one, want 2 and 0", rows, creates)
	}
	for _, page := range []string{app + lease.Path, own} {
		b.Go(page)
		wantTexts(t, b, offers, "PDF ohne Unterschriften", "Prüfbericht")
	}
	b.Check("members-viewer")
	b.ClickNamed("Konto")
	b.WaitText("Konto verlassen")
	b.Check("members-account")
}
