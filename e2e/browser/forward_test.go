package browser

import (
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

func TestAnApproverForwardsOnAPhoneAndTheNextApproves(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	first, next := rig.Address("assistant"), rig.Address("director")
	doc := sendLease(stack.NewAccount().Live, rig.J{"email": first, "name": "Ada Lind", "action": "approve", "allow_forwarding": true})
	b := openSigning(t, tab.Phone, doc.Link(0))
	b.Click("#forward")
	b.Type("#forward-email", first)
	b.Click("#confirm-forward")
	b.WaitText("That is your own address")
	b.Check("forward-dialog")

	b.Eval(`document.querySelector("#forward-email").value = ""`, new(string))
	b.Type("#forward-email", next)
	b.Type("#forward-name", "Bo Meyer")
	lost := b.DropAnswer(http.MethodPost, "/forward")
	b.Click("#confirm-forward")
	lost.Wait()
	b.WaitText("You have forwarded this request")
	b.Screenshot("forwarded")

	b = openSigning(t, tab.Phone, stack.LinkIn(stack.AwaitMail(next, 1).Text))
	b.WaitText("Forwarded to you by Ada Lind (" + first + ")")
	b.Check("approve-page")
	giveConsent(b)
	b.Check("approve-dialog")
	b.Click("#sign")
	b.WaitText("Approved and sealed")
	b.Check("approved")
	rig.WantEventCount(t, doc, "signer.forwarded", 1)
}
