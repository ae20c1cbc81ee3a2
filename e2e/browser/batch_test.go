package browser

import (
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

func TestOwnerCorrectsAListAndSendsItFromANarrowPhoneInGerman(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Phone, tab.Language("de"))
	e.Resize(320, 640)
	named := func(fieldType, name string, y float64) rig.J {
		return rig.With(rig.Field(fieldType, 1, 72, y), rig.J{"name": name})
	}
	template := e.owner.Test.Template("Mietvertrag", []string{"Mieter"},
		named("custom_text", "Anschrift", 300), named("number", "Miete", 360), named("date_input", "Beginn", 420),
		rig.With(named("checkbox", "Haustiere", 480), rig.J{"width": 16, "height": 16}))
	const header = "E-Mail;Name;Anschrift;Miete;Beginn;Haustiere\n"
	e.Go(e.stack.BaseURL + "/app" + template.Path + "/batches")
	e.Upload("#rows-file", "Mieter.csv", []byte(header+"zoe;Zoë;;1.234;02/03/2027;vielleicht"))
	e.Click("#check-rows")
	checkDashboard(t, e.Tab, "batch-faults", "Zeile 2, Spalte „Miete“", "Zeile 2, Spalte „E-Mail“")

	e.Upload("#rows-file", "Mieter.csv", []byte(header+rig.Address("zoe")+";Zoë Müller;"+dashboardMarkup+";1.234,50;2.3.2027;x\n"+rig.Address("ben")))
	e.Click("#check-rows")
	checkDashboard(t, e.Tab, "batch-preview", "2 Dokumente senden", dashboardMarkup, "1234.50", "2027-03-02")
	e.DoubleClick("#send-batch")
	checkDashboard(t, e.Tab, "batch-done", "2 von 2 gesendet", "Alle gesendet")
	e.owner.Test.Get("/batches").Has("0.total", 2, "1", nil)
}
