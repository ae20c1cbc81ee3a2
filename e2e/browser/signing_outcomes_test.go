package browser

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/local"
)

func TestSigningIsDeclinedInGermanWithAReasonAndMarkupStaysText(t *testing.T) {
	t.Parallel()
	const markup = `"><img id=x src=x onerror=alert(1)>`
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		doc := sendForSigning(rig.Shared(t).NewAccount().Test, markup+".pdf", leaseFile(),
			leaseSigner("Landlord", rig.Field("signature", 1, 72, 500)),
			leaseSigner(markup, leaseSignature(1), leaseField("custom_text", markup, 72, 330, 200, 24)))
		earlier := doc.Link(0)
		earlier.Sign("The Landlord").Expect(http.StatusOK)
		b := tab.Open(t, device, tab.Language("de-DE"))
		b.Go(earlier.URL)
		b.WaitText("1 von 2 Unterschriften")
		b.Check("sign-waiting")

		link := doc.Link(1)
		b.Go(link.URL)
		b.Wait(`document.querySelector(".sheet > img").naturalWidth > 0`)
		b.WaitText("TEST")
		b.Check("sign-start-german")
		shown := []string{b.Text("h1"), b.Text(".request h1 + p bdi") + ".pdf"}
		b.Click(textSpot)
		shown = append(shown, textName(b)+".pdf")
		if slices.ContainsFunc(shown, func(text string) bool { return text != markup+".pdf" }) || b.Count("#x") > 0 {
			t.Errorf("filename, name and label show as %q", shown)
		}
		b.Press(tab.Escape)

		b.Click("#decline")
		b.Click("#confirm-decline")
		b.WaitText("Bitte nennen Sie kurz Ihren Grund.")
		b.Type("#reason", "Zu <b>teuer</b>")
		b.Check("sign-decline")
		b.Click("#confirm-decline")
		b.WaitText("Sie haben abgelehnt")
		b.WaitText("Zu <b>teuer</b>")
		b.Check("sign-declined")
		doc.Read().Has("status", "declined")

		b.Go(earlier.URL)
		b.WaitText("Eine andere Person hat abgelehnt")
		b.Check("sign-declined-by-other")
		page := rig.Request(t, http.MethodGet, earlier.URL, nil).Body
		if bytes.Contains(page, []byte(doc.Signer(1, "email"))) || bytes.Contains(page, []byte("teuer")) {
			t.Error("the page shows the other signer's address or reason")
		}
	})
}

func TestSigningLinkIsNotUsedUpByAMailScannerAndNamesNoOtherSigner(t *testing.T) {
	t.Parallel()
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.Envelope(2))
	link := doc.Link(0)
	rig.Request(t, http.MethodHead, link.URL, nil).Expect(http.StatusOK)
	rig.Request(t, http.MethodGet, link.URL+"/download", nil).Expect(http.StatusFound)
	rig.Request(t, http.MethodGet, link.URL+"/decline", nil).Expect(http.StatusMethodNotAllowed)
	if shown := rig.Request(t, http.MethodGet, link.URL, nil).Expect(http.StatusOK).Body; bytes.Contains(shown, []byte(doc.Signer(1, "email"))) {
		t.Error("the page shows another signer's address")
	}

	b := tab.Open(t, tab.Desktop)
	tab.Call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `window.unseen = true; Object.defineProperty(document, "hidden", {get: () => window.unseen})`,
	})
	b.Go(link.URL)
	b.Wait(`document.querySelector(".sheet:not(.loading) > img")?.naturalWidth > 0`)
	b.Pass(5 * time.Second)
	for _, request := range b.Requests() {
		if request.Method != http.MethodGet {
			t.Errorf("a hidden page sends a %s", request.Method)
		}
	}
	doc.Read().Has("signers.0.status", "pending", "signers.0.viewed_at", nil)

	b.Eval(`window.unseen = false; document.dispatchEvent(new Event("visibilitychange"))`, nil)
	b.Pass(2 * time.Second)
	rig.Eventually(t, "the opening is recorded", func() bool { return doc.Count("signer.viewed") == 1 })
	link.Sign("Tenant").Expect(http.StatusOK)
}

func TestSigningADayLaterBehindAStageThenSealingReplacedAndExpiredPages(t *testing.T) {
	t.Parallel()
	const zoneName = "Pacific/Kiritimati"
	stack := rig.Own(t, local.Options{BasePath: "/prod"})
	owner := stack.NewAccount().Live
	doc := sendLease(owner, leaseSigner("Tenant", leaseSignature(1), leaseDate()))
	forgotten := sendLease(owner, leaseSigner("Tenant", leaseSignature(1)))
	replaced, link, expiring := doc.Link(0), doc.Link(0), forgotten.Link(0)
	phone, desktop := openSigning(t, tab.Phone, link, tab.TimeZone(zoneName)), tab.Open(t, tab.Desktop)
	onBoth := func(url, text, name string) {
		for _, b := range []*tab.Tab{desktop, phone} {
			b.Go(url)
			b.WaitText(text)
			b.Check(name)
		}
	}
	typeSignature(phone, "Tenant")
	phone.Check("sign-behind-a-stage")

	stack.Pass(rig.Day)
	// Without its certificate the seal waits, and so does the page.
	certificates := sealkey.New(stack.Backend().AWS, stack.Settings, stack.Now)
	rig.Must(t, certificates.Remove(t.Context(), sealkey.Live))
	giveConsent(phone)
	phone.Click("#sign")
	phone.WaitText("Sealing the document")
	onBoth(link.URL, "Sealing the document", "sign-sealing")
	_, err := certificates.IssueLocal(t.Context(), sealkey.Live)
	rig.Must(t, err)
	stack.Pass(time.Hour)
	phone.WaitText("Download the sealed PDF")

	signedAt, err := time.Parse(time.RFC3339, doc.Signer(0, "signed_at"))
	rig.Must(t, err)
	zone, err := time.LoadLocation(zoneName)
	rig.Must(t, err)
	wantSealedText(t, doc, signedAt.In(zone).Format(time.DateOnly))
	if signedAt.Before(time.Now().Add(23*time.Hour)) || !bytes.Contains(owner.Get(doc.Path+"/audit").Body, []byte(zoneName)) {
		t.Errorf("want tomorrow's instant and the zone in the trail, got %v", signedAt)
	}

	onBoth(replaced.URL, "replaced by a newer one", "sign-replaced")
	stack.Pass(60 * rig.Day)
	onBoth(expiring.URL, "This link has expired", "sign-expired")
}

func TestALinkUnderAnotherHostNameLeadsToAWorkingPage(t *testing.T) {
	t.Parallel()
	link := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant", leaseSignature(1))).Link(0)
	old := strings.Replace(link.URL, "127.0.0.1", "localhost", 1)
	rig.Request(t, http.MethodGet, old, nil, "Accept", "application/json").Expect(http.StatusOK)
	b := tab.Open(t, tab.Phone)
	b.Go(old)
	signLease(b, "Tenant")
	b.WaitText("Download the sealed PDF")
}
