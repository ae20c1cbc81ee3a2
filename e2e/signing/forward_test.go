package signing

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func forwarder(options rig.J) rig.J {
	signer := rig.J{"email": rig.Address("first"), "name": "Ada", "allow_forwarding": true, "fields": []rig.J{rig.Field("signature", 1, 72, 200)}}
	return rig.With(signer, options)
}

func TestForwardingHandsTheTurnOnWithNothingOfThePersonBefore(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{AllowLocalWebhooks: true})
	account, receiver := stack.NewAccount(), rig.NewReceiver(t)
	account.Live.Webhook(receiver.URL, "signer.forwarded")
	doc := account.Live.Pending(envelopeOf(forwarder(rig.J{
		"delivery": "none", "verification": "email_code", "redirect_url": "https://app.example.com/done?session=ada",
		"fields": []rig.J{rig.Field("signature", 1, 72, 200), rig.With(rig.Field("attachment", 1, 72, 300), rig.J{"required": false})},
	})))
	ada, bo := doc.Signer(0, "email"), rig.Address("second")
	bare := doc.Link(0)
	bare.Forward(bo, "Bo").Refused(http.StatusForbidden, "code_required")
	bare.RequestCode().Expect(http.StatusOK)
	old := bare.Unlock(stack.CodeIn(stack.AwaitMail(ada, 1)))
	visit := old.Open().Has("signer.allow_forwarding", true)
	signature, attachment := visit.Text("fields.0.id"), visit.Text("fields.1.id")
	old.Save(rig.J{"id": signature, "text": "Ada's own"}).Expect(http.StatusOK)
	upload := old.Attach(attachment, "passport.pdf", pdftest.Simple(1)).Text("attachment_id")
	stack.Settle()

	first := old.Forward(" "+strings.ToUpper(bo), "Bo").Expect(http.StatusOK).Has("forwarded_to", bo)
	old.Forward(bo, "Bo").Expect(http.StatusOK).Has("forwarded_to", bo, "forwarded_at", first.Text("forwarded_at"))
	bare.Forward(bo, "Bo").Refused(http.StatusForbidden, "code_required")
	for _, refused := range []*rig.Response{old.Forward(rig.Address("third"), ""), old.Open(), old.Decline("No"), old.Saved()} {
		wantWords(t, refused.Refused(http.StatusNotFound, "not_found").Text("detail"), "was forwarded")
	}
	rig.Request(t, http.MethodPost, old.URL+"/new-link", nil).Refused(http.StatusNotFound, "not_found")
	wantWords(t, linkPage(t, old.URL), "You have forwarded this request", bo, "budget.pdf")
	if page := linkPage(t, bare.URL); strings.Contains(page, bo) || strings.Contains(page, "budget.pdf") {
		t.Error("the ended link tells of the document without its code")
	}
	doc.Read().Has("signers.0.email", bo, "signers.0.name", "Bo", "signers.0.delivery", "email", "signers.0.redirect_url", nil, "signers.0.forwarded_by.0.email", ada)
	rig.WantEventCount(t, doc, "signer.forwarded", 1)
	rig.WantEntryDetails(t, doc, "signer.forwarded", "email", bo, "name", "Bo", "previous_email", ada, "previous_name", "Ada")
	rig.AwaitHook(t, receiver, doc, "signer.forwarded").Has("data.signer_id", doc.Signer(0, "id"))
	wantWords(t, stack.AwaitMail(account.Email, 1).Text, "Ada ("+ada+") has forwarded “budget.pdf” to "+bo)
	invitation := stack.AwaitMail(bo, 1).Text
	wantWords(t, invitation, "Hello Bo,", "Ada ("+ada+") has forwarded this request to you", account.Email+" asks you to sign")
	rig.WantMailCount(t, stack, bo, 1)
	rig.WantMailCount(t, stack, account.Email, 1)

	link := stack.LinkIn(invitation)
	withOldPass := link
	withOldPass.URL += strings.TrimPrefix(old.URL, bare.URL)
	withOldPass.Open().Refused(http.StatusForbidden, "code_required")
	link.RequestCode().Expect(http.StatusOK)
	link = link.Unlock(stack.CodeIn(stack.AwaitMail(bo, 2)))
	link.Open().Has("signer.forwarded_by.email", ada)
	link.Saved().Has("fields", []any{})
	entry := []rig.J{{"id": signature, "text": "Bo"}, {"id": attachment, "attachment_id": upload}}
	link.Submit(rig.J{"consent": true, "fields": entry}).Refused(http.StatusUnprocessableEntity, "validation_error")
	link.Submit(rig.J{"consent": true, "fields": entry[:1]}).Expect(http.StatusOK)
	link.Forward(rig.Address("third"), "").Refused(http.StatusConflict, "conflict")

	wantWords(t, pdftest.ExtractText(t, doc.Sealed()), "By Ada ("+ada+") to "+bo, "Link sent by email")
	wantWords(t, pdftest.ExtractText(t, englishReport(t, doc)), "Forwarded to someone else", "by Ada ("+ada+")")
	old.Forward(bo, "Bo").Expect(http.StatusOK)
	rig.WantMailCount(t, stack, ada, 1)
}

func TestForwardingIsRefusedWithACause(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Test
	owner.Pending(rig.Envelope(1)).Link(0).Forward(rig.Address("other"), "").Refused(http.StatusForbidden, "forbidden")

	doc := owner.Pending(envelopeOf(forwarder(nil)))
	link, other := doc.Link(0), rig.Address("other")
	for _, test := range []struct{ email, name, member, cause string }{
		{"", "", "email", "address"},
		{"bo@example", "", "email", "address"},
		{other + ", " + rig.Address("more"), "", "email", "address"},
		{"Ada <" + strings.ToUpper(doc.Signer(0, "email")) + ">", "", "email", "your own address"},
		{other, "Pay at HTTPS://example.com", "name", "only the person's name"},
		{other, strings.Repeat("ü", 101), "name", "100"},
	} {
		refused := link.Forward(test.email, test.name).Refused(http.StatusUnprocessableEntity, "validation_error")
		wantWords(t, refused.Has("errors.0.loc", []string{"body", test.member}).Text("errors.0.msg"), test.cause)
	}
	for range 3 {
		doc.Link(0).Forward(rig.Address("next"), "").Expect(http.StatusOK)
	}
	last := doc.Link(0)
	wantWords(t, last.Forward(other, "").Refused(http.StatusForbidden, "forbidden").Text("detail"), "any further")
	if strings.Contains(linkPage(t, last.URL), "Forward…") {
		t.Error("the page offers what would be refused")
	}
	last.Sign("Last").Expect(http.StatusOK)
}
