package signing

import (
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestASignerInPersonIsMailedOnlyTheResultAndTheHostIsNamed(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	account := stack.NewAccount()
	doc := account.Live.Pending(rig.With(rig.Envelope(2), rig.J{"delivery": "in_person", "reminder_days": 1}))
	guest := doc.Signer(0, "email")
	account.Live.Post(doc.SignerPath(0)+"/resend", nil).Refused(http.StatusConflict, "conflict")
	stack.Pass(2 * rig.Day)
	rig.WantMailCount(t, stack, guest, 0)
	rig.WantMailCount(t, stack, account.Email, 0)

	link := doc.Link(0)
	link.Open().Has("signer.host", account.Email)
	wantWords(t, linkPage(t, link.URL), "in person, with "+account.Email+" as your host")
	link.Sign("One").Expect(http.StatusOK)
	wantWords(t, linkPage(t, link.URL+"?finished=1"), "hand the device back to "+account.Email)
	rig.WantEntryDetails(t, doc, "signer.signed", "host", account.Email)
	wantWords(t, stack.AwaitMail(account.Email, 1).Text, "the turn of Signer 2 to sign “contract.pdf” in person", "/app"+doc.Path)

	doc.Link(1).Sign("Two").Expect(http.StatusOK)
	wantWords(t, pdftest.ExtractText(t, doc.Sealed()), "In person, on the host's device", "Host")
	reportSays(t, englishReport(t, doc), "In person with", "Host: "+account.Email)
	wantWords(t, stack.AwaitMail(guest, 1).Text, "is attached", "in person, with "+account.Email)
	rig.WantMailCount(t, stack, guest, 1)
}
