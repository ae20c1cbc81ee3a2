package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

func TestATemplateIsSavedSentToThirtyRowsAndOneIsFinished(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	e := editorTab{tab.Open(t, narrowPhone), stack, stack.NewAccount()}
	e.LogIn(stack, e.owner.Email)
	e.ClickNamed("Templates")
	checkDashboard(t, e.Tab, "templates-empty", "No templates yet")

	rent := rig.With(leaseField("number", "Monthly rent", 72, 330, 120, 24), rig.J{"name": "rent", "min": "100", "read_only": true, "value": "640"})
	draft := e.owner.Live.Ready(rig.EnvelopeOfFields(leaseSignature(1), rent), leaseFile())
	e.Go(stack.BaseURL + "/app" + draft.Path + "/edit")
	e.Wait(editorSaved)
	e.Type(".signer [name=email]", "unfinished@")
	e.ClickNamed("Save as template")
	checkDashboard(t, e.Tab, "template-save", "Role of signer 1")
	e.Type("#name", "Lease")
	e.DoubleClick(tab.Named("Save the template"))
	e.WaitText("The template is saved.")
	page := e.URL()

	e.ClickNamed("Edit")
	e.Wait(editorSaved)
	e.Type(".signer [name=name]", " ")
	e.Click("#finish")
	e.Type(".signer [aria-invalid=true]", "Tenant")
	e.Check("template-editor")
	e.Click("#open-options")
	e.Type("#expiry", "soon")
	e.Click("#close-options")
	e.Text("#expiry-mistake")
	e.Check("template-options")
	e.Type("#expiry", "10")
	e.Click("#close-options")
	e.Click("#finish")
	checkDashboard(t, e.Tab, "template", "Send to many", "Tenant", "Monthly rent")

	e.Click("#use")
	e.Type("#email-0", "ada@example")
	e.Press(kb.Enter)
	e.Wait(`document.activeElement.id === "name-0"`)
	e.Click("#send")
	checkDashboard(t, e.Tab, "template-use-refused", "Nothing was sent.", "Tenant, E-mail address")

	e.Go(page)
	e.ClickNamed("Send to many")
	rows, addresses := []string{"email,name,rent"}, []string{}
	for i := range 30 {
		addresses = append(addresses, rig.Address("tenant"))
		rows = append(rows, fmt.Sprintf("%s,Tenant %d,%d", addresses[i], i+1, 701+i))
	}
	e.Text("#check-rows")
	e.Upload("#rows-file", "tenants.csv", []byte(strings.Join(rows, "\r\n")))
	e.Click("#check-rows")
	e.Click("#send-batch")
	rig.Eventually(t, "30 documents", func() bool {
		return strings.Count(string(e.owner.Live.Get("/documents?limit=100").Body), `"filename"`) == 1+30
	})
	e.Wait(`document.querySelector("#batch").dataset.state === "done"`)

	e.Go(stack.LinkIn(stack.AwaitMail(addresses[6], 1).Text).URL)
	typeSignature(e.Tab, "Tenant 7")
	giveConsent(e.Tab)
	e.Click("#sign")
	e.WaitText("Download the sealed PDF")
	rig.Eventually(t, "a signed document in the list", func() bool {
		return len(signedIDs(e.owner.Live)) == 1
	})
	wantSealedText(t, e.owner.Live.Document(signedIDs(e.owner.Live)[0]), "Tenant 7", "707")
}

func signedIDs(owner *rig.Caller) (ids []string) {
	var all []struct{ ID, Status string }
	owner.Get("/documents?limit=100").Into(&all)
	for _, d := range all {
		if d.Status == "signed" {
			ids = append(ids, d.ID)
		}
	}
	return ids
}
