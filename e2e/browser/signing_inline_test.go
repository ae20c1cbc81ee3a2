package browser

import (
	"fmt"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// numberReadings holds typed text, the decimal marks that the signer may be used to, and what the text can mean.
var numberReadings = [][3]string{
	{"1.234,50", ".", "1234.50"}, {"1,234.50", ",", "1234.50"}, {"52.000", ",", "52000"}, {"52,000", ".", "52000"},
	{"1,234", ",", "1.234"}, {"1,234", ".,", "1234 1.234"}, {"0,125", ".,", "0.125"}, {"1.234.567", ".", "1234567"},
	{"− 1 234,5", ".", "-1234.5"}, {"1'000.-", ",", "1000"}, {",5", ".", "0.5"}, {"１２", ".", "12"},
	{"1,2,3", ".", ""}, {"12.34,5", ",", ""}, {"1e3", ".", ""}, {"-", ".", ""},
}

func TestOnAWideScreenASignerTypesIntoThePageAndTabsOn(t *testing.T) {
	t.Parallel()
	named := func(kind, name string, x, y float64, more rig.J) rig.J {
		return rig.With(rig.With(leaseField(kind, name, x, y, 200, 22), rig.J{"name": name}), more)
	}
	floor := func(option string, x float64) rig.J {
		return named("radio", "floor", x, 220, rig.J{"option": option, "width": 14, "height": 14})
	}
	fields := []rig.J{
		// The right one of a row starts a little higher, as on a real form.
		named("custom_text", "street", 72, 101, nil), named("custom_text", "town", 320, 100, rig.J{"value": "Halle"}),
		named("custom_text", "unit", 72, 140, rig.J{"value": "B 12", "read_only": true}), named("custom_text", "street", 320, 140, nil),
		named("number", "rent", 72, 180, rig.J{"max": 2000}), named("choice", "term", 320, 180, rig.J{"options": []string{"Month", "Year"}}),
		floor("First", 72), floor("Second", 112), named("date_input", "from", 320, 220, nil), rig.Field("signature", 1, 72, 260),
		named("custom_text", "remark", 72, 340, rig.J{"value": "None", "required": false}),
	}
	for i := range 105 {
		fields = append(fields, rig.With(leaseField("custom_text", "", float64(30+108*(i%5)), float64(380+21*(i/5)), 100, 18), rig.J{"required": false}))
	}
	blank := pdftest.Document{Pages: []pdftest.Page{{}}}.Bytes()
	doc := rig.Shared(t).NewAccount().Live.CreateAndSend(rig.J{
		"filename": "Form.pdf", "delivery": "none", "date_format": "long", "signers": []rig.J{leaseSigner("Tenant", fields...)},
	}).Upload(blank)
	doc.Await("pending")
	link := doc.Link(0)
	b := openSigning(t, tab.Desktop, link)
	for _, reading := range numberReadings {
		var got string
		b.Eval(fmt.Sprintf(`import(new URL("sign-numbers.js", document.querySelector('script[src$="/sign.js"]').src))
			.then(({readNumber}) => readNumber(%q, [...%q]).join(" "))`, reading[0], reading[1]), &got)
		if got != reading[2] {
			t.Errorf("%q with the decimal marks %q is read as %q, want %q", reading[0], reading[1], got, reading[2])
		}
	}

	b.Click(textSpot)
	b.Press("Mill Lane 4", tab.TabKey, "Leipzig", tab.TabKey, "2,500.00", tab.TabKey)
	b.WaitText("The number must be at most 2000.")
	if copied := b.Text(`.spot[data-name="street"] ~ .spot[data-name="street"] .box`); copied != "Mill Lane 4" {
		t.Errorf("the second field of a name shows %q", copied)
	}
	b.Check("inline-broken-rule")
	b.PressShifted(tab.TabKey)
	b.Press("1,234.50", tab.TabKey, "Y", tab.TabKey, tab.Right, tab.TabKey, "03022027")
	b.Check("inline-date")
	b.TabTo(signatureSpot)
	b.WaitText("2 March 2027")
	b.Press(tab.Enter)
	b.Wait(`document.querySelector("#mark-dialog").open`)
	b.Press(tab.Enter)
	b.WaitText("7 of 7 filled in")
	b.Press(tab.TabKey, tab.Backspace, tab.TabKey, "Last")
	b.Check("inline-filled")
	b.Press(tab.TabKey)
	awaitSaved(t, link, `"Last"`)
	b.Reload()
	b.WaitText("7 of 7 filled in")
	b.ClickNamed("Skip the rest and finish")
	b.Click("#consent")
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")
	wantValues(t, doc, map[string]any{
		"street": "Mill Lane 4", "town": "Leipzig", "unit": "B 12", "rent": "1234.50", "term": "Year", "floor": "Second", "from": "2027-03-02", "remark": nil,
	})
	wantSealedText(t, doc, "2 March 2027", "Last")
}
