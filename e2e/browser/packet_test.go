package browser

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func offerFile() []byte {
	line := func(text string) string {
		return strings.Repeat(docxtest.Paragraph(""), 4) + docxtest.Paragraph(text)
	}
	return docxtest.Document{Body: line("We offer you the post of {{svc:var:post}}, for {{svc:var:salary}} a year.") +
		line("First day: {{svc:date_input:1:name=first_day}}") + line("Employee: {{svc:signature:1}}") + line("Employer: {{svc:signature:2}}"),
	}.Bytes()
}

func payrollForm() []byte {
	page := pdftest.Page{Texts: []pdftest.Text{{X: 72, Y: 760, Size: 22, Value: "Payroll details"}}}
	for i, field := range []pdftest.Field{
		{Name: "iban", Entries: "/TU (IBAN) /Ff 16777218 /MaxLen 22"},
		{Name: "tax_class", Entries: "/TU (Tax class) /FT /Ch /Ff 131074 /Opt [(One) (Three) (Five)]"},
		{Name: "country", Value: "Germany", Entries: "/TU (Country)"},
		{Name: "remarks", Entries: "/TU (Remarks)"},
		{Name: "former_name", Entries: "/TU (Former name)"},
	} {
		y := float64(700 - 50*i)
		field.Rect = [4]float64{200, y, 520, y + 24}
		page.Fields = append(page.Fields, field)
		page.Texts = append(page.Texts, pdftest.Text{X: 72, Y: y + 8, Value: field.Name})
	}
	return pdftest.Document{Pages: []pdftest.Page{page}}.Bytes()
}

func sendPacket(t *testing.T) *rig.Document {
	t.Helper()
	inTerms := func(kind, name string, y float64, more rig.J) rig.J {
		return rig.With(rig.With(leaseField(kind, name, 72, y, 240, 24), rig.J{"file": 2, "name": name}), more)
	}
	shift := func(option string, x float64) rig.J {
		return inTerms("radio", "shift", 260, rig.J{"option": option, "x": x, "width": 14, "height": 14})
	}
	doc := rig.Shared(t).NewAccount().Live.CreateAndSend(rig.J{
		"filename": "Offer.docx", "more_files": []rig.J{{"filename": "Terms.pdf"}, {"filename": "Payroll.pdf"}},
		"variables": rig.J{"post": "joiner", "salary": "52,000 EUR"}, "anchors": rig.J{}, "form": rig.J{"signer": 1},
		"date_format": "dmy", "delivery": "none",
		"signers": []rig.J{
			{"email": rig.Address("employee"), "fields": []rig.J{
				inTerms("signer_name", "employee", 160, nil), inTerms("number", "balance", 210, rig.J{"min": -5000}),
				shift("Early", 72), shift("Late", 172), inTerms("custom_text", "site", 310, rig.J{"value": "Leipzig", "read_only": true}),
			}},
			leaseSigner("The Manager", inTerms("checkbox", "references_seen", 400, rig.J{"width": 16, "height": 16})),
		},
	})
	var uploads struct {
		More []json.RawMessage `json:"more_uploads"`
	}
	doc.Created.Into(&uploads)
	for i, file := range [][]byte{pdftest.Simple(1), payrollForm()} {
		upload := *doc
		upload.Created = rig.Answered(t, "more_uploads", http.StatusOK, nil, uploads.More[i])
		upload.Put(file).Expect(http.StatusOK)
	}
	doc.Upload(offerFile()).Await("pending")
	return doc
}

// wantValues compares the named fields' values. Those of signatures are left out.
func wantValues(t *testing.T, doc *rig.Document, want map[string]any) {
	t.Helper()
	var rows []struct {
		Name  string
		Value any
	}
	doc.Owner.Get(doc.Path + "/values").Expect(http.StatusOK).Into(&rows)
	got := map[string]any{}
	for _, row := range rows {
		if row.Name != "" {
			got[row.Name] = row.Value
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the values are %v, want %v", got, want)
	}
}

func TestAPacketGoesThroughTwoSignersOnAPhoneAndEveryValueComesBack(t *testing.T) {
	t.Parallel()
	doc := sendPacket(t)
	b := openSigning(t, tab.Device{Name: "small phone", Width: 320, Height: 568, Touch: true}, doc.Link(0), tab.Language("de-DE"))
	b.Wait(`document.querySelector(".page-text").textContent.includes("joiner, for 52,000 EUR")`)
	pick := func(spot, value, screen string) {
		t.Helper()
		b.Click(spot)
		b.Eval(`text.value = "`+value+`"; text.dispatchEvent(new Event("input"))`, nil) // the picker is the system's
		b.Check(screen)
		b.Click("#apply-text")
	}
	pick(`[data-kind="date_input"].spot`, "2027-03-02", "packet-date")
	b.WaitText("02.03.2027")
	enterText(b, `.spot[data-name="employee"]`, "Jo Neumann")

	b.Click(`.spot[data-name="balance"]`)
	b.Type("#text", "6.000")
	b.Click("#minus")
	b.Click("#apply-text")
	b.WaitText("Die Zahl muss mindestens -5000 sein.")
	b.Check("packet-number")
	b.Type("#text", "1.234,50")
	b.Click("#minus")
	b.Click("#apply-text")

	b.Click(`.spot[data-option="Early"]`)
	b.Click("#list label:last-child")
	b.Check("packet-radio")
	b.Click("#apply-list")
	b.Screenshot("packet-terms")

	enterText(b, `.spot[data-name="IBAN"]`, "DE021203000000002020519")
	b.WaitText("höchstens 22 Zeichen")
	b.Type("#text", "DE02120300000000202051")
	b.Click("#apply-text")
	pick(`.spot[data-name="Tax class"]`, "Three", "packet-choice")
	b.Click(`.spot[data-name="Country"]`)
	b.Click("#clear-text")
	b.Check("packet-form")
	b.Click("#shortcut")
	b.ClickNamed("Hier unterschreiben")
	scribble(b)
	b.Click("#apply-mark")
	b.ClickNamed("Rest überspringen")
	b.Click("#consent")
	b.Click("#sign")
	b.WaitText("1 von 2 Unterschriften")

	b = openSigning(t, tab.Phone, doc.Link(1))
	b.ClickNamed("references_seen")
	typeSignature(b, "The Manager")
	giveConsent(b)
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")
	wantValues(t, doc, map[string]any{
		"first_day": "2027-03-02", "employee": "Jo Neumann", "balance": "-1234.50", "shift": "Late", "site": "Leipzig",
		"iban": "DE02120300000000202051", "tax_class": "Three", "country": nil, "remarks": nil, "former_name": nil, "references_seen": true,
	})
	wantSealedText(t, doc, "52,000 EUR", "02.03.2027", "Jo Neumann", "Three")
}
