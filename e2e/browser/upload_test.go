package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestSeveralFilesAreOrderedAndGetTheirMissingVariables(t *testing.T) {
	t.Parallel()
	offer := docxtest.Document{Body: docxtest.Paragraph("{{svc:var:name}} earns {{svc:var:salary}}.")}.Bytes()
	e := newEditorTab(t, tab.Phone, tab.Language("de-DE"))
	e.Resize(320, 640)
	add := func(name string, file []byte) {
		t.Helper()
		e.Upload("#file", name, file)
		e.WaitText(name)
	}
	e.Go(e.stack.BaseURL + "/app/documents/new")
	e.Check("upload-empty")
	e.Click("#several")
	add("Hausordnung.pdf", pdftest.Simple(2))
	add("Versehen.pdf", pdftest.Simple(1))
	e.Drop("#drop", "Angebot.docx", offer)
	e.WaitText("Angebot.docx")
	add("Notiz.txt", []byte("no document"))
	e.Click("#files li:nth-child(2) [name=remove]")
	e.PressShifted(tab.TabKey)
	e.Press(tab.Enter)
	e.WaitText("Angebot.docx ist jetzt Datei 1 von 2.")
	e.Click("#variables summary")
	e.Type(".variable input", "name?")
	e.Type(".variable textarea", "Erika")
	e.Click("#start")
	e.Text(".variable .mistake")
	e.Check("upload-list")
	e.Type(".variable input", "name")

	e.DropRequest(http.MethodPut, "")
	e.Click("#start")
	e.WaitText("Angebot.docx: Die Übertragung wurde unterbrochen")
	e.Click("#retry")
	e.WaitText("keinen Wert: salary")
	e.ClickNamed("Erneut hochladen")
	e.WaitText("Angebot.docx, Hausordnung.pdf")
	e.Wait(`[...document.querySelectorAll(".variable :is(input, textarea)")].map((e) => e.value).join() === "salary,,name,Erika"`)
	add("Offer.docx", offer)
	add("Rules.pdf", pdftest.Simple(2))
	e.Type(".variable textarea", "52.000 EUR")
	e.Check("upload-variables")
	e.Resize(1280, 900)
	e.Screenshot("upload-variables-wide")
	e.DoubleClick("#start")
	doc := e.edited()
	e.Wait(`document.querySelector("#file-2").nextElementSibling.contains(document.querySelector("#sheet-2"))`)
	e.WaitText("Datei 2 von 2: Rules.pdf")
	e.Check("editor-files")
	if list := string(e.owner.Live.Get("/documents").Body); strings.Contains(list, "Angebot") || strings.Count(list, `"created_at"`) != 1 {
		t.Errorf("a draft was left behind: %s", list)
	}
	doc.Read().Has("page_count", 3)
}
