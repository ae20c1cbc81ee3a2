package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
)

func sendLeaseWith(owner *rig.Caller, options rig.J, signers ...rig.J) *rig.Document {
	doc := owner.CreateAndSend(rig.With(rig.J{"filename": "Studio lease.pdf", "delivery": "none", "signers": signers}, options)).Upload(leaseFile())
	doc.Await("pending")
	return doc
}

func signLease(b *tab.Tab, name string) {
	b.Wait(`document.querySelector(".sheet > img").naturalWidth > 0`)
	typeSignature(b, name)
	giveConsent(b)
	b.Click("#sign")
}

func wantStep(t *testing.T, b *tab.Tab, want string) {
	t.Helper()
	if got := b.Text("#next"); got != want {
		t.Fatalf("the bar offers %q, want %q", got, want)
	}
}

func TestASignerEntersAMailedCodeBeforeSeeingTheDocument(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Shared(t)
		doc := sendLeaseWith(stack.NewAccount().Live, rig.J{"verification": "email_code"}, leaseSigner("Tenant", leaseSignature(1)))
		link, b := doc.Link(0), tab.Open(t, device)
		b.Go(link.URL)
		b.WaitText("t•••@example.com")
		b.Check("code-ask")
		b.ClickNamed("Send the code")
		b.WaitText("A code is on its way")
		code := stack.CodeIn(stack.AwaitMail(doc.Signer(0, "email"), 1))

		b.Reload()
		b.Type("#code", rig.WrongCode(code)+tab.Enter)
		b.WaitText("Attempts left: 4")
		b.Check("code-wrong")
		b.Type("#code", code[:3]+" "+code[3:])
		b.ClickNamed("Open the document")
		b.WaitText("Studio lease.pdf")
		if b.URL() != link.URL {
			t.Errorf("the address bar shows %s", b.URL())
		}
		signLease(b, "The Tenant")
		b.WaitText("Download the sealed PDF")
		b.Check("code-done")
		wantSealedText(t, doc, "The Tenant")

		other := tab.Open(t, device, tab.Language("de-DE"))
		other.Go(link.URL + "/download")
		other.WaitText("Code senden")
		other.Check("code-ask-german")
	})
}

func TestASignerTicksBoxesAndSkipsWhatIsOptional(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		optional := rig.J{"required": false}
		doc := sendLeaseWith(rig.Shared(t).NewAccount().Live,
			rig.J{"subject": "Your lease for the studio", "message": "Hello,\nplease sign by <b>Friday</b>."},
			leaseSigner("Tenant",
				leaseField("checkbox", "I have seen the studio", 72, 300, 16, 16),
				rig.With(leaseField("checkbox", "Send me news of other studios", 172, 300, 16, 16), optional),
				rig.With(leaseField("checkbox", "I would like a parking space", 272, 300, 16, 16), optional),
				rig.With(leaseField("custom_text", "Remarks", 72, 340, 200, 24), optional),
				leaseSignature(1)))
		b := openSigning(t, device, doc.Link(0))
		b.WaitText("Your lease for the studio")
		b.WaitText("please sign by <b>Friday</b>.")
		b.WaitText("0 of 2")
		b.Check("options-start")

		b.Click("#next")
		wantStep(t, b, "Tick the box")
		b.Click("#next")
		b.Click("#next")
		wantStep(t, b, "Skip")
		if caption := b.Text("#caption"); !strings.Contains(caption, "Send me news of other studios") || !strings.Contains(caption, "optional") {
			t.Errorf("the caption is %q", caption)
		}
		b.Check("options-optional-checkbox")
		for range 2 {
			b.ClickNamed("Send me news")
		}
		b.TabTo(tab.Named("I would like a parking space"))
		b.Press(tab.Space)
		for _, text := range []string{"Second thoughts", ""} {
			enterText(b, textSpot, text)
		}
		b.Reload()
		b.WaitText("1 of 2")
		typeSignature(b, "The Tenant")
		b.Check("options-filled")
		for b.Count("#finish-dialog[open]") == 0 {
			b.Click("#next")
		}
		b.Click("#consent")
		b.Click("#sign")
		b.WaitText("Download the sealed PDF")

		sealed := doc.Sealed()
		page := pdftest.Render(t, sealed, 1)
		for x, want := range map[int]bool{72: true, 172: false, 272: true} {
			ticked := false
			for i := range 64 {
				red, _, _, _ := page.At(x+4+i%8, 304+i/8).RGBA()
				ticked = ticked || red < 0x8000
			}
			if ticked != want {
				t.Errorf("the box at x = %d is ticked: %t", x, ticked)
			}
		}
		if strings.Contains(pdftest.ExtractText(t, sealed), "Second thoughts") {
			t.Error("text that was taken out is sealed")
		}
	})
}

func TestSigningInTheSignersLanguageEndsAtTheRedirectOnce(t *testing.T) {
	t.Parallel()
	// The tab resolves no outside name, so this is asked for and never reached.
	const onward = "https://app.example.com/done?order=1&x=%22"
	signer := rig.With(leaseSigner("Mieter", leaseSignature(1)), rig.J{"language": "de", "redirect_url": onward})
	owner := rig.Shared(t).NewAccount().Live
	link, declined := sendLeaseWith(owner, nil, signer).Link(0), sendLeaseWith(owner, nil, signer).Link(0)
	b := tab.Open(t, tab.Phone)
	redirects := func() (n int) {
		for _, request := range b.Requests() {
			if request.URL == onward {
				n++
			}
		}
		return n
	}
	b.Go(declined.URL)
	b.Click("#decline")
	b.Type("#reason", "Nein")
	b.Click("#confirm-decline")
	b.WaitText("Sie haben abgelehnt")
	if redirects() > 0 || b.Count("#continue") > 0 {
		t.Error("declining leads to the redirect")
	}

	b.Go(link.URL)
	signLease(b, "Mieter")
	rig.Eventually(t, "the redirect", func() bool { return redirects() > 0 })
	later := tab.Open(t, tab.Phone)
	later.Go(link.URL)
	later.WaitText("Weiter zur Website des Absenders")
	later.Check("options-continue")
}

func TestPagesOfACancelledDocumentACorrectedSignerAndACopy(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Shared(t)
		owner, archive := stack.NewAccount().Live, rig.Address("archive")
		group := rig.J{"group": 1}
		doc := sendLeaseWith(owner, rig.J{"cc": []string{archive}},
			rig.With(leaseSigner("Tennant", leaseSignature(1)), group), rig.With(leaseSigner("Guarantor", leaseSignature(2)), group))
		b := openSigning(t, device, doc.Link(0))
		signAfter := func(change func()) {
			typeSignature(b, "Tenant")
			giveConsent(b)
			change()
			b.Wait(`(document.querySelector("#sign")?.click(), true)`) // the page may have noticed by itself, and left
		}
		signAfter(func() { owner.Do(http.MethodPatch, doc.SignerPath(0), rig.J{"name": "Tenant"}).Expect(http.StatusOK) })
		b.WaitText("replaced by a newer one")
		b.Go(doc.Link(1).URL)
		signLease(b, "Guarantor")
		b.WaitText("1 of 2 have signed")
		doc.Link(0).Sign("Tenant").Expect(http.StatusOK)
		b.Go(stack.LinkIn(stack.AwaitMail(archive, 1).Text).URL)
		b.WaitText("Download the sealed PDF")
		b.Check("sign-copy")

		cancelled := sendLease(owner, leaseSigner("Tenant", leaseSignature(1)))
		b = openSigning(t, device, cancelled.Link(0))
		signAfter(func() {
			owner.Post(cancelled.Path+"/cancel", rig.J{"reason": "Let to someone else"}).Expect(http.StatusOK)
		})
		b.WaitText("The document was cancelled")
		b.Check("sign-cancelled")
	})
}

// embedder serves a page that frames the link in its query, and keeps the messages that it gets.
// Its name is localhost, which makes it another site than the stack's 127.0.0.1.
func embedder(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><meta name="viewport" content="width=device-width">
			<script>messages = []; onmessage = (e) => messages.push({origin: e.origin, ...e.data})</script>
			<iframe src=%q style="position: fixed; inset: 0; width: 100%%; height: 100%%; border: 0"></iframe>`, r.URL.Query().Get("link"))
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

func TestAListedSiteEmbedsThePageAndLearnsTheOutcome(t *testing.T) {
	t.Parallel()
	listed, unlisted := embedder(t), embedder(t)
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.EmbedOrigins = "https://app.example.com " + listed + "/" }})
	owner, b := stack.NewAccount().Test, tab.Open(t, tab.Desktop)
	wantMessage := func(doc *rig.Document, kind string) {
		t.Helper()
		var got []map[string]string
		b.Wait("messages.length")
		b.Eval("messages", &got)
		want := []map[string]string{{"origin": stack.BaseURL, "type": kind, "document_id": doc.ID, "signer_id": doc.Signer(0, "id")}}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("the site got %v, want %v", got, want)
		}
	}

	doc := sendLeaseWith(owner, rig.J{"verification": "email_code"}, leaseSigner("Tenant", leaseSignature(1)))
	b.Go(listed + "?link=" + doc.Link(0).URL)
	b.InFrame(func() {
		b.ClickNamed("Send the code")
		b.WaitText("A code is on its way")
		b.Type("#code", owner.Get("/test"+doc.SignerPath(0)+"/code").Text("code")+tab.Enter)
		signLease(b, "The Tenant")
		b.WaitText("Download the sealed PDF")
	})
	wantMessage(doc, "paraph.signed")

	doc = sendLease(owner, leaseSigner("Tenant", leaseSignature(1)))
	link := doc.Link(0)
	b.Go(unlisted + "?link=" + link.URL)
	b.InFrame(func() { b.WaitURL("chrome-error:") })
	b.Go(listed + "?link=" + link.URL)
	b.InFrame(func() {
		b.Click("#decline")
		b.Type("#reason", "No")
		b.Click("#confirm-decline")
		b.WaitText("You have declined")
	})
	wantMessage(doc, "paraph.declined")

	if policy := rig.Request(t, http.MethodGet, stack.BaseURL+"/app/login", nil).Header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("the dashboard can be framed: %s", policy)
	}
}
