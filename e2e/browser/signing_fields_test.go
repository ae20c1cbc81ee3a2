package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
)

func TestTheSecondTapNeverActsOnWhatTheFirstBrought(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant",
			leaseField("checkbox", "I accept the rules", 72, 300, 16, 16),
			rig.With(leaseField("checkbox", "Send me news", 72, 340, 16, 16), rig.J{"required": false}),
			leaseSignature(1), leaseSignature(2)))
		b := openSigning(t, device, doc.Link(0))
		twice := func(target, offers string, filled, dialogs int) {
			t.Helper()
			b.DoubleClick(target)
			var got string
			if b.Eval(`document.querySelector("#next").textContent`, &got); got != offers || b.Count(".spot.filled") != filled || b.Count("dialog[open]") != dialogs {
				t.Fatalf("the bar offers %q with %d filled and %d dialogs, want %q, %d and %d",
					got, b.Count(".spot.filled"), b.Count("dialog[open]"), offers, filled, dialogs)
			}
		}
		twice("#next", "Tick the box", 0, 0)
		twice("#next", "Next field", 1, 0)
		twice("#next", "Skip", 1, 0)
		twice("#next", "Sign here", 1, 0)
		twice("#next", "Sign here", 1, 1)
		if b.Count("#mark-error:empty") != 1 {
			t.Error("the second tap reached the dialog's button")
		}
		scribble(b)
		twice("#apply-mark", "Next field", 2, 0)

		// Presses that are no double click to the browser: on the button, and on the field that has the focus by then.
		b.Eval(`for (const target of ["#next", "#next", ".spot.current"]) document.querySelector(target).click()`, nil)
		if b.Count(".spot.filled") != 2 {
			t.Error("a field was signed as it came")
		}
		twice("#next", "Finish", 3, 0)
		b.Click("#next")
		b.Click("#consent")
		b.Click("#finish-dialog [data-close]")
		twice("#next", "Finish", 3, 1)
		doc.Read().Has("signers.0.status", "pending")
	})
}

func TestAnchoredFieldsHaveTheirWordsAndRefuseACharacterAsItIsTyped(t *testing.T) {
	t.Parallel()
	form := pdftest.Document{Pages: []pdftest.Page{{Texts: []pdftest.Text{
		{X: 72, Y: 700, Value: "Place of birth: {{svc:custom_text:1}}"},
		{X: 72, Y: 650, Value: "{{svc:checkbox:1}} I have read the house rules."},
		{X: 72, Y: 550, Value: "Tenant: {{svc:signature:1}}"},
	}}}}.Bytes()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		doc := rig.Shared(t).NewAccount().Live.CreateAndSend(rig.J{
			"filename": "Form.pdf", "delivery": "none", "anchors": rig.J{}, "signers": []rig.J{{"email": rig.Address("tenant"), "name": "Tenant"}},
		}).Upload(form)
		doc.Await("pending")
		b := openSigning(t, device, doc.Link(0))
		b.ClickNamed("I have read the house rules.")
		b.Check("sign-words-beside")
		b.ClickNamed("Place of birth")
		if title := textName(b); title != "Place of birth" {
			t.Errorf("the text box is called %q", title)
		}
		b.Latency(200 * time.Millisecond)
		b.Type(textBox, "Leipzig ")
		b.Eval(`document.execCommand("insertText", false, "👍🏽")`, nil)
		b.WaitText("There is no font for the character “👍🏽”. Please leave it out, or replace it.")
		b.Eval(`document.querySelector("#text-dialog[open] form")?.requestSubmit()`, nil)
		b.Check("sign-no-font")
		b.Type(textBox, "")
		b.Eval(`document.execCommand("insertText", false, "Київ")`, nil)
		applyText(b)
		b.WaitText("2 of 3 filled in")

		b.Click(signatureSpot)
		b.Click("#way-type")
		b.Eval(`typed.focus(); document.execCommand("insertText", false, "👋🏽"); typed.form.requestSubmit()`, nil)
		b.WaitText("“👋🏽”. Please leave it out, or draw instead of typing.")
		b.Type("#typed", "Tenant")
		b.Click("#apply-mark")
		giveConsent(b)
		b.Click("#sign")
		b.WaitText("Download the sealed PDF")
		if sealed := pdftest.ExtractText(t, doc.Sealed()); strings.Count(sealed, "Place of birth") != 1 || !strings.Contains(sealed, "Київ") {
			t.Errorf("the sealed file says %q", sealed)
		}
		if answer := doc.Read().Body; strings.Contains(string(answer), "Place of birth") {
			t.Errorf("the API gives the words as a label: %s", answer)
		}
	})
}

func TestSigningOnSmallScreensInGerman(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) {
		s.BrandName = "Wohnungsbaugenossenschaftsverwaltung Nordwestmecklenburg"
	}})
	label := strings.Repeat("Ich habe die Datenschutzerklärung gelesen und stimme ihr zu. ", 4)[:240]
	slide := pdftest.Page{Entries: "/MediaBox [0 0 842 595]", Texts: []pdftest.Text{{X: 72, Y: 500, Size: 30, Value: "Hausordnung"}}}
	file := pdftest.Document{Pages: []pdftest.Page{slide, slide, slide, slide, slide, slide}}.Bytes()
	onPage := func(page int, kind string, y, width, height float64) rig.J {
		return rig.With(leaseField(kind, label, 72, y, width, height), rig.J{"page": page})
	}
	owner := stack.NewAccount().Live
	for _, size := range [][2]int{{320, 568}, {568, 320}, {390, 844}, {844, 390}} {
		doc := sendForSigning(owner, strings.Repeat("Mietvertragsergänzung", 4)+".pdf", file, leaseSigner(strings.Repeat("Wolfeschlegelsteinhausen", 3),
			onPage(5, "checkbox", 560, 16, 16), onPage(6, "custom_text", 200, 300, 24), onPage(6, "signature", 400, 300, 60)))
		device := tab.Device{Name: fmt.Sprintf("%dx%d", size[0], size[1]), Width: size[0], Height: size[1], Touch: true}
		b := tab.Open(t, device, tab.Language("de-DE"))
		b.Go(doc.Link(0).URL)
		b.Check("small-start")
		b.Eval(`scrollTo(0, document.documentElement.scrollHeight)`, nil)
		b.Wait(`document.querySelector("#page-number").value === "6"`)
		b.Eval(`document.querySelector("#page-3").scrollIntoView()`, nil)
		b.Wait(`document.querySelector("#page-number").value === "3"`)

		const boxAndLabelShow = `(() => {
			const box = document.querySelector('[role="checkbox"]').getBoundingClientRect(), caption = document.querySelector("#caption");
			return box.top >= 0 && box.bottom <= document.querySelector(".guide").getBoundingClientRect().top &&
				!caption.hidden && caption.scrollHeight <= caption.clientHeight;
		})()`
		b.Eval(`document.querySelector('[role="checkbox"]').scrollIntoView({block: "end"}); document.querySelector('[role="checkbox"]').click()`, nil)
		b.Wait(boxAndLabelShow)
		b.Click(`[role="checkbox"]`)
		b.Wait(boxAndLabelShow)
		b.Check("small-checkbox")
		b.Click("#next")
		b.Click("#next")
		b.Click("#next")
		b.Type("#text", "Leipzig")
		b.Check("small-text")
		b.Click("#apply-text")
		b.Click("#next")
		b.Click("#next")
		scribble(b)
		b.Check("small-draw")
		b.Click("#apply-mark")
		giveConsent(b)
		b.Check("small-finish")
		b.Click("#sign")
		b.WaitText("Versiegeltes PDF herunterladen")
		b.Check("small-done")
	}
}
