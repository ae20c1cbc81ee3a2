package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestOwnerCorrectsReopensAndCancels(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		doc := sendLeaseWith(e.owner.Test,
			rig.J{"subject": "Your lease", "message": "Hello,\n" + editorMarkup, "cc": []string{"files@example.com"}, "metadata": rig.J{"lease": "L-2041"}},
			rig.With(leaseSigner("Tennant", leaseSignature(1)), rig.J{"group": 1, "verification": "email_code"}),
			rig.With(leaseSigner("Guarantor", leaseSignature(2)), rig.J{"group": 1, "language": "de"}))
		doc.Owner.Post("/test"+doc.SignerPath(0)+"/expire", nil).Expect(http.StatusOK)
		e.Go(e.stack.BaseURL + "/app" + doc.Path)
		checkDashboard(t, e.Tab, "change-expired", "Give that signer a new deadline", "In parallel, group 1", "Code by mail", "L-2041", editorMarkup)

		e.ClickNamed("Correct")
		e.Type("[name=email]", "tenant@example")
		e.Type("[name=name]", "Tenant")
		e.ClickNamed("Save")
		checkDashboard(t, e.Tab, "change-correct", "Expected exactly one e-mail address")
		e.Type("[name=email]", "tenant@example.com"+tab.Enter)
		e.WaitText("No invitation goes out until you set a new deadline.")
		e.ClickNamed("New deadline")
		checkDashboard(t, e.Tab, "change-deadline", "Last day to sign")
		e.ClickNamed("Set the deadline")
		e.WaitText("The signer is on turn again")
		doc.Read().Has("signers.0.email", "tenant@example.com", "signers.0.name", "Tenant", "signers.0.status", "pending")

		e.ClickNamed("Correct")
		e.Type("[name=email]", "Tom Berg <tom@example.com>"+tab.Enter)
		e.WaitText("fetch the new link by API")
		doc.Read().Has("signers.0.email", "tom@example.com", "signers.0.name", "Tom Berg")

		e.ClickNamed("Archive")
		e.WaitText("Archiving tells nobody")
		e.ClickNamed("Cancel the document")
		e.Type("[name=reason]", " ")
		e.Click("main button")
		checkDashboard(t, e.Tab, "change-cancel", "A value is required")
		e.Type("[name=reason]", "Let to <b>someone</b> else")
		e.Click("main button")
		checkDashboard(t, e.Tab, "change-cancelled", "The document is cancelled.", "Let to <b>someone</b> else")
		doc.Read().Has("status", "cancelled")
		if n := e.Count(`a[href$="/correct"], a[href$="/cancel"], a[href*="/evidence/"]`); n > 0 {
			t.Errorf("a cancelled document offers %d steps that it would refuse", n)
		}
		e.Go(e.stack.BaseURL + "/app" + doc.Path + "/cancel")
		e.WaitText("the document has been cancelled")

		sealed := sendLease(e.owner.Live, leaseSigner("Tenant", leaseSignature(1))).SignAll()
		sealed.Sealed()
		e.Go(e.stack.BaseURL + "/app/documents")
		checkDashboard(t, e.Tab, "change-list", "Cancelled")
		e.Go(e.stack.BaseURL + "/app" + sealed.Path)
		e.Text(`main a[href$="/verify"]`)
		var bundle string
		e.Eval(`fetch(document.querySelector('a[href*="/evidence/"]').href).then((r) => r.text())`, &bundle)
		if !strings.HasPrefix(bundle, "PK") {
			t.Errorf("the evidence link gives %.100q", bundle)
		}
	})
}

func TestTheEditorSetsOptionsAndKeepsThoseItDoesNotShow(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		owner := e.owner.Live
		doc := owner.Adopt(owner.Post("/documents", rig.J{"filename": "lease.pdf", "message": "From the API", "metadata": rig.J{"lease": "L-1"}}))
		for _, options := range []rig.J{{"redirect_url": "https://app.example.com/done", "language": "de"}, {}} {
			signer := owner.Post(doc.Path+"/signers", rig.With(rig.J{"email": rig.Address("signer")}, options)).Text("id")
			owner.Post(doc.Path+"/signature-fields", rig.With(rig.Field("signature", 1, 72, float64(300+len(options)*40)), rig.J{"signer_id": signer}))
		}
		doc.Upload(pdftest.Simple(1)).Prepared()
		e.Go(e.stack.BaseURL + "/app" + doc.Path + "/edit")
		e.Click(".signer:last-child [name=together]")
		e.Click(".signer:last-child summary")
		e.Click(".signer:last-child [name=code]")
		e.Check("editor-options")
		e.place("checkbox", "#sheet-1", 0.6, 0.45)
		checkbox := e.Box(".box.selected")
		e.Drag(checkbox.At(0.5, 0.5), checkbox.At(2, 0.5), checkbox.At(4, 0.5))
		if device.Touch {
			e.Click("#toggle-details")
		}
		e.Click("#field-optional")
		e.Wait(editorSaved)
		e.Screenshot("editor-checkbox")

		e.Click("#open-send")
		e.WaitText("at the same time as the one before")
		e.Type("#subject", "Your lease")
		e.Type("#cc", "files@example.com; nobody")
		e.Click("#send")
		e.Text("#cc[aria-invalid=true]")
		e.Check("editor-send-cover")
		e.Type("#cc", `files@example.com; "Files, Legal" <legal@example.com>, `)
		e.Click("#send")
		doc.Await("pending").Has(
			"subject", "Your lease", "message", "From the API", "metadata.lease", "L-1", "cc", []string{"files@example.com", "legal@example.com"},
			"signers.0.group", 1, "signers.0.language", "de", "signers.0.redirect_url", "https://app.example.com/done", "signers.0.verification", nil,
			"signers.1.group", 1, "signers.1.verification", "email_code")
		owner.Get(doc.Path+"/signature-fields").Has("2.field_type", "checkbox", "2.required", false, "2.width", 16)
	})
}
