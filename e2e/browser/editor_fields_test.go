package browser

import (
	"fmt"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const formBoxes = 116

// longForm has its boxes on the first page, of which one is filled and has comb cells, and an empty second page.
func longForm() []byte {
	var fields []pdftest.Field
	for i := range formBoxes {
		x, y := float64(40+130*(i%4)), float64(790-26*(i/4))
		fields = append(fields, pdftest.Field{Name: fmt.Sprint("box", i), Rect: [4]float64{x, y, x + 120, y + 18}})
	}
	fields[0].Value, fields[0].Entries = "89073", "/Ff 16777216 /MaxLen 5"
	return pdftest.Document{Pages: []pdftest.Page{{Fields: fields}, {}}}.Bytes()
}

func TestAFormAndEveryTypeOfFieldAreSetUpInTheEditor(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Desktop, tab.Language("de-DE"))
	doc := e.openDraft(longForm())
	checkBoth := func(name string) {
		t.Helper()
		width, height := e.Device.Width, e.Device.Height
		e.Check(name)
		e.Resize(320, 640)
		e.Eval(`document.querySelector(".selected")?.scrollIntoView({block: "nearest"})`, nil)
		// A box is as large as its field, so here neighbours are closer than axe would have them.
		e.Screenshot(name + "-narrow")
		e.Wait(`document.documentElement.scrollWidth <= innerWidth`)
		e.Resize(width, height)
	}
	checkBoth("editor-form-offer")

	for i, rules := range document.FieldTypes() {
		e.place(string(rules.Type), "#sheet-2", 0.18+0.32*float64(i%3), 0.33+0.08*float64(i/3))
		want := fmt.Sprint(append([]document.Member{document.NameMember}, rules.Members...))
		e.Wait(fmt.Sprintf(`[...document.querySelectorAll("label:not([hidden]) > [data-member]")].map((e) => e.dataset.member).sort().join() ===
			%q.slice(1, -1).split(" ").sort().join()`, want))
		switch rules.Control {
		case document.RadioControl:
			e.Click("#add-button")
			e.Click("#field-ticked")
			e.Type("#field-name", "Vertrag")
			e.WaitText("Vertrag: 2 von 2")
			e.Screenshot("editor-group")
		case document.DecimalControl:
			e.Type("#field-min", "0,5")
			e.Type("#field-value-decimal", "1.234,50")
		}
	}
	e.Click("#open-send")
	e.WaitText("Optionen, eine pro Zeile: Bitte füllen Sie dies")
	checkBoth("editor-field-mistake")
	e.Type("#field-options", "Nord")
	e.Press(tab.Enter, tab.Enter, "Süd", tab.TabKey, "S")
	e.Wait(`document.querySelector(".selected").textContent === "Süd"`)
	e.Click("#tools [name=undo]")
	e.Wait(`document.querySelector("#field-value-select").value === ""`)
	e.Click("#tools [name=redo]")

	// The pictures lose the form's values while fields stand for them.
	const picture = `document.querySelector("#sheet-1 img").src`
	var withValues string
	e.Eval(picture, &withValues)
	e.Click("#use-form")
	e.Wait(fmt.Sprintf(`%s !== %q`, picture, withValues))
	e.Click("#tools [name=undo]")
	e.Wait(fmt.Sprintf(`%s === %q`, picture, withValues))
	e.Click("#tools [name=redo]")
	e.Click("#sheet-1 .box.filled")
	e.Type("#field-label", "PLZ")
	e.Wait(editorSaved)
	e.Screenshot("editor-form-in-use")

	e.Click("#open-send")
	e.Text("#send")
	e.TabTo("#date-format")
	e.Press(tab.Down)
	checkBoth("editor-date-format")
	e.Click("#send")
	doc.Await("pending").Has("date_format", "dmy")

	var fields []rig.J
	doc.Owner.Get(doc.Path + "/signature-fields").Into(&fields)
	if want := len(document.FieldTypes()) + 1 + formBoxes; len(fields) != want {
		t.Errorf("%d fields, want %d", len(fields), want)
	}
	got := map[string]bool{}
	for _, f := range fields {
		got[fmt.Sprintln(f["field_type"], f["name"], f["value"], f["option"], f["options"], f["min"], f["max_length"])] = true
	}
	for _, want := range []string{
		"radio Vertrag <nil> Option 1 <nil> <nil> <nil>", "radio Vertrag true Option 2 <nil> <nil> <nil>",
		"choice <nil> Süd <nil> [Nord Süd] <nil> <nil>", "number <nil> 1234.50 <nil> <nil> 0.5 <nil>", "custom_text box0 89073 <nil> <nil> <nil> 5",
	} {
		if !got[want+"\n"] {
			t.Errorf("no field is %s", want)
		}
	}
}
