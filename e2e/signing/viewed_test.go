package signing

import (
	"net/http"
	"slices"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
)

func reportView(t *testing.T, link rig.Link) *rig.Response {
	return rig.Request(t, http.MethodPost, link.URL+"/viewed", nil)
}

func TestOnlyTheFirstOpeningByASignerIsRecorded(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account, receiver, unaware := stack.NewAccount(), rig.NewReceiver(t), rig.NewReceiver(t)
	account.Live.Webhook(receiver.URL, "signer.viewed")
	account.Live.Webhook(unaware.URL)
	cc := rig.Address("copy")
	doc := account.Live.Pending(rig.With(rig.Envelope(2), rig.J{"cc": []string{cc}}))
	link := doc.Link(0)

	for _, method := range []string{http.MethodGet, http.MethodHead} {
		rig.Request(t, method, link.URL, nil, "Accept", "text/html").Expect(http.StatusOK)
		rig.Request(t, method, link.URL+"/viewed", nil).Expect(http.StatusMethodNotAllowed)
	}
	doc.Read().Has("signers.0.viewed_at", nil)

	reportView(t, link).Expect(http.StatusNoContent)
	first := doc.Read()
	reportView(t, link).Expect(http.StatusNoContent)
	entry := rig.LastEntry(t, doc, "signer.viewed")
	doc.Read().Has("signers.0.viewed_at", entry.CreatedAt, "signers.1.viewed_at", nil, "updated_at", first.Text("updated_at"))
	rig.WantEventCount(t, doc, "signer.viewed", 1)
	rig.AwaitHook(t, receiver, doc, "signer.viewed").Has("data", rig.J{"document_id": doc.ID, "status": "pending", "signer_id": doc.Signer(0, "id")})
	rig.WantOnPage(t, rig.DashboardOwner(t, stack, account.Email).Get("/app"+doc.Path), "First opened:", "Opened the document")

	rig.CorrectSigner(doc, 0, rig.J{"email": rig.Address("other")}).Expect(http.StatusOK).Has("viewed_at", nil)
	reportView(t, link).Refused(http.StatusNotFound, "not_found")
	reportView(t, doc.Link(0)).Expect(http.StatusNoContent)
	rig.WantEventCount(t, doc, "signer.viewed", 2)

	doc.Link(0).Sign("One").Expect(http.StatusOK)
	last := doc.Link(1)
	last.Sign("Two").Expect(http.StatusOK)
	for _, late := range []rig.Link{last, stack.LinkIn(stack.AwaitMail(cc, 1).Text)} {
		reportView(t, late).Expect(http.StatusNoContent)
	}
	doc.Read().Has("signers.1.viewed_at", nil)
	rig.WantEventCount(t, doc, "signer.viewed", 2)
	rig.AwaitHook(t, unaware, doc, "document.completed")
	if slices.ContainsFunc(unaware.Received(), func(r rig.Received) bool { return r.Header.Get("Svc-Event-Type") == "signer.viewed" }) {
		t.Error("an endpoint that did not name signer.viewed got it")
	}
}

func TestALinkThatNeedsACodeIsNotOpenedWithoutIt(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Test
	doc := owner.Pending(rig.With(rig.Envelope(1), rig.J{"verification": "email_code"}))
	link := doc.Link(0)
	reportView(t, link).Has("code", "code_required")
	rig.WantEventCount(t, doc, "signer.viewed", 0)
	link.RequestCode()
	reportView(t, link.Unlock(owner.Get(rig.HelperPath(doc, 0, "code")).Text("code"))).Expect(http.StatusNoContent)
	rig.WantEventCount(t, doc, "signer.viewed", 1)
}
