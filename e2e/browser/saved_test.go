package browser

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

func leaseWithPlace(owner *rig.Caller) *rig.Document {
	return sendLease(owner, leaseSigner("Tenant", leaseSignature(1), leaseField("custom_text", "Place", 72, 330, 200, 24)))
}

func awaitSaved(t *testing.T, link rig.Link, parts ...string) {
	t.Helper()
	for _, part := range parts {
		rig.Eventually(t, part+" is saved", func() bool { return strings.Contains(string(link.Saved().Body), part) })
	}
}

func TestEntriesFollowTheSignerToOtherDevicesAndNewerLinksButNotToTheNextPerson(t *testing.T) {
	t.Parallel()
	doc := leaseWithPlace(rig.Shared(t).NewAccount().Live)
	link := doc.Link(0)
	phone, desktop := openSigning(t, tab.Phone, link), openSigning(t, tab.Desktop, link)
	phone.Latency(200 * time.Millisecond)
	phone.Click(signatureSpot)
	scribble(phone)
	phone.Click("#apply-mark")
	desktop.Click(textSpot)
	desktop.Type(textBox, "Leip")
	awaitSaved(t, link, "image_png", "Leip")
	// A return takes nothing in while the page still waits for the answer to its own save.
	desktop.Wait(`document.dispatchEvent(new Event("visibilitychange")) && document.querySelector("#filled").textContent === "1"`)
	desktop.WaitText("1 of 2 filled in")
	desktop.Check("sign-from-another-device")

	phone.Reload()
	phone.Click(textSpot)
	if draft := phone.Text("#text"); draft != "Leip" {
		t.Errorf("half-typed text comes back as %q", draft)
	}
	phone.Offline(true)
	phone.Type("#text", "Dresden")
	phone.Click("#apply-text")
	phone.WaitText("not saved yet")
	phone.Check("sign-not-saved")
	phone.Wait(`localStorage.length === 1 && !atob(Object.values(localStorage)[0]).includes("Dresden")`)

	link = doc.Link(0)
	desktop.Pass(10 * time.Second)
	desktop.WaitText("newer")
	phone.Offline(false)
	phone.WaitText("newer")
	phone.Go(link.URL)
	phone.WaitText("2 of 2 filled in")
	awaitSaved(t, link, "image_png", "Dresden")
	phone.Wait("localStorage.length === 0")

	phone.Offline(true)
	typeSignature(phone, "The first person")
	phone.WaitText("not saved yet")
	rig.CorrectSigner(doc, 0, rig.J{"email": rig.Address("successor"), "name": "Successor"}).Expect(http.StatusOK)
	phone.Offline(false)
	phone.Wait(`!document.querySelector("#viewer")`)
	phone.Go(doc.Link(0).URL)
	phone.Wait("localStorage.length === 0")
	phone.WaitText("0 of 2 filled in")
	phone.Click(signatureSpot)
	phone.Click("#way-type")
	if name := phone.Text("#typed"); name != "Successor" {
		t.Errorf("the corrected signer is offered %q", name)
	}
}

func TestAPageThatFailsShowsAtOnceThatTheLinkWasReplaced(t *testing.T) {
	t.Parallel()
	doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant", leaseSignature(1)))
	b := tab.Open(t, tab.Phone)
	picture := b.HangRequest(http.MethodGet, "/pages/1/content")
	b.Go(doc.Link(0).URL)
	picture.Wait()
	doc.Link(0)
	picture.Release()
	b.WaitText("newer")
}

// readyToSign returns a page whose next post is the signer's answer.
func readyToSign(t *testing.T, b *tab.Tab, link rig.Link) {
	t.Helper()
	enterText(b, textSpot, "Leipzig")
	typeSignature(b, "First")
	giveConsent(b)
	awaitSaved(t, link, "Leipzig", "First")
}

// signUnheard signs so that neither the reply nor a look at the link gets through, and closes the dialog.
func signUnheard(b *tab.Tab, link rig.Link) {
	b.Eval(`window.online = window.fetch; window.fetch = (url, init) => init.method && url === location.href ? online(url, init) : Promise.reject()`, nil)
	b.DropAnswer(http.MethodPost, link.URL)
	b.Click("#sign")
	b.WaitText("We cannot tell yet")
	b.Check("sign-unknown")
	b.Press(tab.Escape)
}

func TestAfterAFailureThePageSaysWhatCounted(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		owner, b := rig.Shared(t).NewAccount().Live, tab.Open(t, device)
		start := func() (*rig.Document, rig.Link) {
			doc := leaseWithPlace(owner)
			link := doc.Link(0)
			b.Go(link.URL)
			readyToSign(t, b, link)
			return doc, link
		}

		doc, link := start()
		b.DropRequest(http.MethodPost, link.URL)
		b.Click("#sign")
		b.WaitText("That did not go through")
		hang := b.HangRequest(http.MethodPost, link.URL)
		b.DoubleClick("#sign")
		hang.Wait()
		b.Pass(9 * time.Second)
		b.WaitText("taking longer than usual")
		b.Check("sign-slow")
		hang.Release()
		b.WaitText("Download the sealed PDF")
		if b.Count("#late") > 0 || doc.Count("signer.signed") != 1 {
			t.Error("a repeated signature must count once, with no notice")
		}

		doc, link = start()
		signUnheard(b, link)
		enterText(b, textSpot, "Dresden")
		b.Eval("window.fetch = online", nil)
		b.Pass(10 * time.Second)
		b.WaitText("Download the sealed PDF")
		b.WaitText("what you entered after it is not in the document")
		b.Check("sign-late-change")
		wantSealedText(t, doc, "Leipzig")

		_, link = start()
		signUnheard(b, link)
		b.Click("#decline")
		b.Type("#reason", "No")
		b.Click("#confirm-decline")
		b.WaitText("We cannot tell yet")
		b.Reload()
		b.WaitText("declining came too late")
		b.Check("sign-late-decline")
	})
}

func TestAFrameKeepsEntriesAndReportsASignatureWhoseReplyWasLost(t *testing.T) {
	t.Parallel()
	site := embedder(t)
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.EmbedOrigins = site }})
	doc := leaseWithPlace(stack.NewAccount().Test)
	link, b := doc.Link(0), tab.Open(t, tab.Desktop)
	b.Go(site + "?link=" + link.URL)
	b.InFrame(func() { readyToSign(t, b, link) })
	link = doc.Link(0)
	b.Go(site + "?link=" + link.URL)
	b.InFrame(func() {
		b.WaitText("2 of 2 filled in")
		b.Click("#next")
		b.Eval(`document.querySelector("#consent").checked = true;
			const online = fetch;
			window.fetch = (url, init) => online(url, init).then((reply) => (init.method ? Promise.reject() : reply))`, nil)
		b.Click("#sign")
		b.WaitText("Download the sealed PDF")
		if b.Count("#late") > 0 {
			t.Error("the signature counted as it was sent, so nothing came too late")
		}
	})
	b.Wait(`messages.length === 1 && messages[0].type === "paraph.signed"`)
}
