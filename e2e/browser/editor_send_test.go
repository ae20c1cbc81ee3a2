package browser

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/program/services"
)

// sendableDraft opens a draft with a signer for each field. All have one address, and get mail.
func (e editorTab) sendableDraft(fieldTypes ...string) *rig.Document {
	doc, email := e.owner.Live.Draft("lease.pdf"), rig.Address("tenant")
	for i, fieldType := range fieldTypes {
		signer := doc.Owner.Post(doc.Path+"/signers", rig.J{"email": email}).Text("id")
		field := rig.With(rig.Field(fieldType, 1, 72, 120), rig.J{"signer_id": signer, "y": 120 + 80*i})
		doc.Owner.Post(doc.Path+"/signature-fields", field).Expect(http.StatusCreated)
	}
	doc.Upload(pdftest.Simple(1)).Prepared()
	e.Go(e.stack.BaseURL + "/app" + doc.Path + "/edit")
	e.Wait(editorSaved)
	return doc
}

// lastDay lets the server's own rules run until a signer who never signs has expired.
func lastDay(t *testing.T, how document.Sending) time.Time {
	t.Helper()
	now := time.Now()
	d, _, err := document.New(document.Owner{}, document.File{Filename: "a.pdf", ContentType: document.PDF}, now)
	rig.Must(t, err)
	field := document.FieldSpec{Type: document.Signature, Box: document.Box{Page: 1, Width: 9, Height: 9}}
	_, err = d.AddSigner(document.SignerSpec{Email: "a@example.com", Fields: []document.FieldSpec{field}}, nil)
	rig.Must(t, err)
	_, err = d.RequestSend(how, &document.Layout{Pages: []document.Size{{Width: 99, Height: 99}}}, now)
	rig.Must(t, err)
	for len(d.OnTurn()) > 0 {
		_, now = d.NextStep(now)
		d.Tick(now)
	}
	return d.Signers[0].ExpiresAt
}

func TestTheSendDialogKeepsWhatIsUnfinishedAndChecksItOnSending(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device, tab.Language("de-DE"))
		if device.Touch {
			e.Resize(320, 640)
		}
		doc := e.sendableDraft("signature", "date")
		e.Latency(100 * time.Millisecond)
		e.Click("#open-send")
		e.WaitText("Die Personen 1 und 2 haben dieselbe Adresse")
		e.WaitText("hat kein Unterschriftsfeld")
		e.Type("#expiry", "5")
		e.Type("#reminder", "4")
		var date string
		end := lastDay(t, document.Sending{ExpiryDays: 5, ReminderDays: 4}).UTC().Format(time.RFC3339)
		e.Eval(`new Date("`+end+`").toLocaleDateString("de-DE", {dateStyle: "long"})`, &date)
		e.WaitText("Letzter Tag des ersten Schritts: " + date)
		e.WaitText("Hat bis zu 17 Tage Zeit")
		e.Check("send-last-day")
		e.Click("#certificate:checked")

		typed := [][2]string{{"#expiry", "400"}, {"#message", "Guten Tag,"}, {"#cc", "\"Berg, Tom\" <tom@example.com>\nann@\neva@example.com"}, {"#subject", "Miet"}}
		e.Click("#send-details summary")
		for _, entry := range typed {
			e.Type(entry[0], strings.ReplaceAll(entry[1], "\n", "; "))
		}
		e.Press(tab.Enter)
		e.Click("#close-send")
		e.Type(".signer [name=email]", "tom@exa")
		e.Pass(3 * time.Second)
		e.Wait(editorSaved)

		// Without what the browser has kept, this is another device.
		e.Eval(`localStorage.clear()`, nil)
		e.Reload()
		e.Click("#open-send")
		e.WaitText("„tom@exa“:")
		e.Check("send-half-address")
		e.Type(".signer [aria-invalid=true]", rig.Address("tom"))
		e.Click("#open-send")
		for _, entry := range typed {
			if got := e.Text(entry[0]); !slices.Equal(strings.Fields(got), strings.Fields(entry[1])) {
				t.Errorf("%s came back as %q, want %q", entry[0], got, entry[1])
			}
		}
		e.ClickNamed("Trotzdem senden")
		e.Text("#expiry[aria-invalid=true]:focus")
		e.Type("#expiry", "7")
		if got := e.Text("#cc-mistake"); !strings.HasPrefix(got, "„ann@“:") || strings.Contains(got, "eva@") {
			t.Errorf("the mistake in cc reads %q", got)
		}
		e.Check("send-wrong-cc")
		e.Type("#cc", "Berg, Tom <tom@example.com>; eva@example.com")
		e.DoubleClick("#send")
		e.Wait(`location.href.endsWith("` + doc.Path + `")`)
		doc.Read().Has("status", "pending", "certificate", false, "subject", "Miet", "message", "Guten Tag,", "cc", []string{"tom@example.com", "eva@example.com"})
	})
}

func TestSendingSaysWhatCountedWhenAnswersFail(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Phone)
	wantSent := func(doc *rig.Document) {
		t.Helper()
		e.Wait(`location.href.endsWith("` + doc.Path + `")`)
		e.WaitText("The document has been sent")
		if sends := slices.DeleteFunc(doc.Events(), func(event string) bool { return event != "document.sent" }); len(sends) != 1 {
			t.Errorf("it was sent %d times", len(sends))
		}
	}

	doc := e.sendableDraft("signature")
	hung := e.HangAnswer(http.MethodPost, "/draft")
	e.Click("#open-send")
	hung.Wait()
	e.Pass(10 * time.Second)
	e.WaitText("The server is slow to answer")
	hung.Release()
	e.DropRequest(http.MethodPost, "/send")
	e.Click("#send")
	e.WaitText("has not been sent: the server did not answer")
	e.Check("send-failed")
	e.DropAnswer(http.MethodPost, "/send")
	e.Click("#send")
	wantSent(doc)

	doc = e.sendableDraft("signature")
	e.Click("#open-send")
	hung = e.HangRequest(http.MethodPost, "/send")
	e.Click("#send")
	hung.Wait()
	e.Pass(10 * time.Second)
	e.WaitText("keeps checking whether the document was sent")
	e.Check("send-slow")
	hung.Release()
	wantSent(doc)

	doc = e.sendableDraft("signature")
	editor := e.URL()
	e.Click("#open-send")
	e.Text("#send")
	owner, err := e.stack.Admin().Account(t.Context(), e.owner.Email)
	rig.Must(t, err)
	rig.Must(t, services.Logins(e.stack.Backend()).EndAll(t.Context(), owner))
	e.Type("#expiry", "9")
	e.Click("#send")
	e.WaitText("The document has not been sent.")
	e.Text("#send-dialog #trouble")
	e.Check("send-logged-out")
	e.LogIn(e.stack, e.owner.Email)
	_, err = e.stack.Admin().SetQuota(t.Context(), e.owner.Email, new(0))
	rig.Must(t, err)
	e.Go(editor)
	e.WaitText("is used up")
	e.Check("editor-quota-ahead")
	e.Click("#open-send")
	if got := e.Text("#expiry"); got != "9" {
		t.Errorf("the days came back as %q", got)
	}

	doc.Owner.Post(doc.Path+"/send", rig.J{}).Expect(http.StatusOK)
	e.Click("#send")
	e.WaitText("has been sent in the meantime")
	e.Check("send-elsewhere")

	for pasted, want := range map[string]string{
		"Tom Berg <t@x.de>":                          "Tom Berg|t@x.de",
		"\"Berg, Tom\" <t@x.de>;\r\na@x.de,":         "Berg, Tom|t@x.de + |a@x.de",
		"Berg, Tom <t@x.de>; 'Li' <l@x.de>":          "Berg, Tom|t@x.de + Li|l@x.de",
		"a@x.de b@x.de\tmailto:c@x.de":               "|a@x.de + |b@x.de + |c@x.de",
		"ann.x.de, Tom <t@x.de> Li <l@x.de>":         "|ann.x.de + Tom|t@x.de + Li|l@x.de",
		`a@x.de (Ann), "Tom \"T\"" <t@x.de>, Eva <e`: `Ann|a@x.de + Tom "T"|t@x.de + |Eva <e`,
	} {
		literal, err := json.Marshal(pasted)
		rig.Must(t, err)
		var got string
		e.Eval(`import(new URL("addresses.js", document.querySelector("script[src*='editor.js']").src)).then((module) =>
			module.parseAddresses(`+string(literal)+`).map(({name, email}) => name + "|" + email).join(" + "))`, &got)
		if got != want {
			t.Errorf("%q is read as %q, want %q", pasted, got, want)
		}
	}
}
