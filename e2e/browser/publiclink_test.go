package browser

import (
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

func TestAVisitorSignsThroughAPublicLinkOnAPhone(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, email := stack.NewAccount(), rig.Address("visitor")
	template := sendLease(owner.Live, leaseSigner("Tenant", leaseSignature(1))).SaveAsTemplate("Climbing hall waiver", "Guest")

	b := tab.Open(t, tab.Phone)
	b.LogIn(stack, owner.Email)
	b.Go(stack.BaseURL + "/app" + template.Path)
	b.ClickNamed("Create public link")
	b.WaitText("The public link is ready.")
	b.Check("public-link-card")

	b.Go(b.Text("#secret"))
	b.Type("[name=name]", "Ada Lovelace")
	b.Type("[name=email]", email)
	b.Check("public-form")
	b.ClickNamed("Mail me the link")
	b.WaitText("Check your mail")
	next := stack.ConfirmationIn(stack.AwaitMail(email, 1))
	b.WaitText("We have sent the link")
	b.Check("public-sent")

	b.Go(next)
	b.Check("public-confirm")
	b.ClickNamed("Go to the document")
	b.WaitURL("/sign/")
	b.Wait(`document.querySelector(".sheet > img")?.naturalWidth > 0 && !document.querySelector(".sheet.loading")`)
	b.Click(signatureSpot)
	scribble(b)
	b.Click("#apply-mark")
	giveConsent(b)
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")
	owner.Live.Document(owner.Live.Get("/documents").Text("0.id")).Read().Has("status", "signed", "signers.0.email", email)
}
