package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

var narrowPhone = tab.Device{Name: "narrow", Width: 320, Height: 640, Touch: true}

func TestAnEndedLinkSaysWhyAndNamesItsDocumentToTheRightPersonOnly(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	account := stack.NewAccount()
	owner, desktop, phone := account.Live, tab.Open(t, tab.Desktop), tab.Open(t, narrowPhone, tab.Language("de-DE"))
	want := func(name, url string, status int, says string, named bool) {
		t.Helper()
		for _, b := range []*tab.Tab{phone, desktop} {
			b.Go(url)
			text := b.Text("main")
			if got, _ := b.Response(); got != status || strings.Contains(text, "Studio lease.pdf") != named || strings.Contains(text, account.Email) != named {
				t.Errorf("%s: status %d, want %d and names %v:\n%s", name, got, status, named, text)
			}
		}
		desktop.WaitText(says)
		desktop.Screenshot("ended-" + name)
		phone.Check("ended-" + name)
	}
	send := func(options rig.J) (*rig.Document, rig.Link) {
		doc := sendLeaseWith(owner, options, leaseSigner("Tenant", leaseSignature(1)))
		return doc, doc.Link(0)
	}
	cancel := func(doc *rig.Document) {
		owner.Post(doc.Path+"/cancel", rig.J{"reason": "Let to someone else"}).Expect(http.StatusOK)
	}

	doc, wrongPerson := send(nil)
	rig.CorrectSigner(doc, 0, rig.J{"email": rig.Address("right")}).Expect(http.StatusOK)
	link := doc.Link(0)
	cancel(doc)
	want("replaced", wrongPerson.URL, http.StatusNotFound, "replaced by a newer one", false)
	want("cancelled", link.URL, http.StatusGone, "The document was cancelled", true)
	desktop.Check("ended-cancelled")
	owner.Do(http.MethodDelete, doc.Path, nil).Expect(http.StatusNoContent)
	want("deleted", link.URL, http.StatusNotFound, "has been deleted", false)
	want("unknown", link.URL[:len(link.URL)-3], http.StatusNotFound, "incomplete or mistyped", false)

	doc, link = send(rig.J{"verification": "email_code"})
	link.RequestCode().Expect(http.StatusOK)
	unlocked := link.Unlock(stack.CodeIn(stack.AwaitMail(doc.Signer(0, "email"), 1)))
	rig.DashboardOwner(t, stack, account.Email).Submit("/app"+doc.Path+"/archive", nil)
	want("locked", link.URL, http.StatusGone, "the person who sent you this link", false)
	want("archived", unlocked.URL, http.StatusGone, "closed the document", true)

	_, overdue := send(nil)
	_, declined := send(nil)
	declined.Decline("No").Expect(http.StatusOK)
	archive := rig.Address("archive")
	_, signed := send(rig.J{"cc": []string{archive}})
	signed.Sign("Tenant").Expect(http.StatusOK)
	copied := stack.LinkIn(stack.AwaitMail(archive, 1).Text)

	desktop.Go(copied.URL + "/).")
	desktop.WaitText("Download the sealed PDF")
	phone.Go(overdue.URL + ">,%20")
	phone.WaitText("Studio lease.pdf")
	if phone.URL() != overdue.URL {
		t.Errorf("the address bar shows %s", phone.URL())
	}
	desktop.Go(stack.BaseURL + rig.LoginPath(t, stack, account.Email) + ").")
	desktop.Click("main button")
	desktop.WaitText("Studio lease.pdf")

	phone.Go("about:blank")
	stack.Pass(61 * rig.Day)
	want("overdue", overdue.URL, http.StatusGone, "for a new deadline", true)
	want("declined", declined.URL, http.StatusGone, "was declined", true)
	want("outlived", signed.URL, http.StatusGone, "Links work for 30 days", true)
	want("copy", copied.URL+"/download", http.StatusGone, "Mail me a new link", true)

	phone.Click("main button")
	phone.WaitText("Sehen Sie in Ihr Postfach")
	phone.Check("new-link-asked")
	desktop.Click("main button")
	desktop.WaitText("no further mail was sent")
	desktop.Check("new-link-limit")
	phone.Go(stack.LinkIn(stack.AwaitMail(archive, 2).Text).URL)
	phone.WaitText("Studio lease.pdf")
}
