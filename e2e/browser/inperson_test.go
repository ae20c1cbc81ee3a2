package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

// choose picks an option of a list, whose popup is the system's and beyond a finger's reach here.
func choose(b *tab.Tab, selector, value string) {
	b.Eval(fmt.Sprintf(`{
		const menu = document.querySelector(%q);
		menu.value = %q;
		for (const type of ["input", "change"]) menu.dispatchEvent(new Event(type, {bubbles: true}));
	}`, selector, value), nil)
}

func TestAPhoneIsHandedOverAndNeitherBackNorAnotherTabShowsTheDashboard(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Phone)
	doc := e.owner.Live.Draft("Studio lease.pdf")
	doc.Owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("tenant"), "name": "Tenant"}).Expect(http.StatusCreated)
	agent := doc.Owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("agent"), "name": "Agent"}).Text("id")
	doc.Owner.Post(doc.Path+"/signature-fields", rig.With(leaseSignature(1), rig.J{"signer_id": agent})).Expect(http.StatusCreated)
	doc.Upload(leaseFile()).Prepared()
	e.Go(e.stack.BaseURL + "/app" + doc.Path + "/edit")
	e.Wait(editorSaved)

	choose(e.Tab, signerRow(1)+"[name=delivery]", "in_person")
	choose(e.Tab, signerRow(2)+"[name=action]", "approve")
	choose(e.Tab, "#approver-fields", doc.Signer(0, "id"))
	e.Check("editor-approver")
	e.Click("#confirm-approver")
	e.Click(".history [name=undo]")
	e.Wait(`document.querySelector("` + signerRow(2) + `[name=action]").value === "sign"`)
	e.Click(".history [name=redo]")
	e.Click(signerRow(2) + "summary")
	e.Click(signerRow(2) + "[name=forwarding]")
	e.Check("editor-ways")
	e.sendNow(doc)
	doc.Read().Has("signers.0.delivery", "in_person", "signers.1.action", "approve", "signers.1.allow_forwarding", true)

	e.WaitText("In person, hosted by")
	e.Check("in-person-document")
	e.Click(`a[href$="/in-person"]`)
	e.Text("#hand-over")
	e.Check("in-person-hand-over")
	e.DoubleClick("#hand-over button")
	e.Text("#viewer")

	// The browser would show its kept copy of a page without asking the server.
	e.Eval("history.back()", nil)
	e.Text("#handed-over")
	e.Check("in-person-back")
	e.Eval("history.forward()", nil)
	e.Text("#viewer")
	signLease(e.Tab, "Tenant")
	e.Text("#hand-back")
	e.Check("in-person-hand-back")
	e.Click("#host-login")
	e.Text("#handed-over")
	e.LogIn(e.stack, e.owner.Email)
	e.WaitURL(doc.Path)
	e.WaitText("Device handed over")

	// To a page that stays open, a hand-over in another tab is a cookie that appears.
	e.Eval(`addEventListener("pagehide", () => sessionStorage.setItem("hid", document.documentElement.hidden));
		document.cookie = document.querySelector("#device").dataset.cookie + "=elsewhere; path=/"`, nil)
	e.Wait(`sessionStorage.getItem("hid") === "true"`)
}
