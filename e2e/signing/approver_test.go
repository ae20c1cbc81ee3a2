package signing

import (
	"crypto/x509"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

var (
	wordsOfSigning = regexp.MustCompile(`(?i).{0,30}(\bsign(s|ed|ing|atures?)?\b|unterschr).{0,30}`)
	notRead        = regexp.MustCompile(`(?s)<template id="prompts">.*?</template>|<dialog id="mark-dialog".*?</dialog>|<[^>]*>|https?://\S+`)
)

func approver(name string) rig.J {
	return rig.J{"email": rig.Address("approver"), "name": name, "action": "approve"}
}

func envelopeOf(signers ...rig.J) rig.J { return rig.J{"filename": "budget.pdf", "signers": signers} }

func linkPage(t *testing.T, url string) string {
	t.Helper()
	return html.UnescapeString(string(rig.Request(t, http.MethodGet, url, nil, "Accept", "text/html", "Accept-Language", "en").Body))
}

func wantWords(t *testing.T, text string, wanted ...string) {
	t.Helper()
	text = strings.Join(strings.Fields(text), " ")
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("no %q in: %s", words, text)
		}
	}
}

// wantApproversWords looks at what a person reads of a page or a mail.
func wantApproversWords(t *testing.T, text string, wanted ...string) {
	t.Helper()
	text = notRead.ReplaceAllString(text, " ")
	wantWords(t, text, wanted...)
	if found := wordsOfSigning.FindAllString(text, -1); found != nil {
		t.Errorf("an approver reads of signing: %q", found)
	}
}

func wholeMail(m rig.Mail) string { return m.Subject + "\n" + m.Text + "\n" + m.HTML }

func TestAnApproverHasNoFieldByAnyRoute(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	refusedAt := func(r *rig.Response, place ...any) {
		t.Helper()
		r.Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", append([]any{"body"}, place...))
	}
	create := func(envelope rig.J) *rig.Response { return owner.Post("/documents/create-and-send", envelope) }
	refusedAt(create(envelopeOf(rig.With(approver("A"), rig.J{"fields": []rig.J{rig.Field("signature", 1, 72, 200)}}))), "signers", 0, "fields")
	refusedAt(create(envelopeOf(rig.With(approver("A"), rig.J{"action": "witness"}))), "signers", 0, "action")
	refusedAt(create(rig.With(envelopeOf(approver("A")), rig.J{"form": rig.J{"signer": 1}})), "form", "signer")

	draft := owner.Draft("budget.pdf").Upload(pdftest.Simple(1))
	id := owner.Post(draft.Path+"/signers", approver("A")).Expect(http.StatusCreated).Has("action", "approve").Text("id")
	field := rig.With(rig.Field("signature", 1, 72, 200), rig.J{"signer_id": id})
	refusedAt(owner.Post(draft.Path+"/signature-fields", field), "signer_id")
	rig.CorrectSigner(draft, 0, rig.J{"action": "sign"}).Expect(http.StatusOK).Has("action", "sign")
	owner.Post(draft.Path+"/signature-fields", field).Expect(http.StatusCreated)
	refusedAt(rig.CorrectSigner(draft, 0, rig.J{"action": "approve"}), "action")

	anchored := func(placeholder string) *rig.Document {
		page := pdftest.Page{Texts: []pdftest.Text{{X: 72, Y: 600, Value: placeholder}}}
		envelope := rig.With(envelopeOf(approver("A"), rig.J{"email": rig.Address("signer")}), rig.J{"anchors": rig.J{}})
		return owner.CreateAndSend(envelope).Upload(pdftest.Document{Pages: []pdftest.Page{page}}.Bytes())
	}
	sent := anchored("{{svc:signature:2}}")
	sent.Await("pending")
	sent.Link(0).Open().Has("fields", []any{}, "signer.action", "approve")
	rig.CorrectSigner(sent, 0, rig.J{"action": "sign"}).Refused(http.StatusConflict, "conflict")
	wantWords(t, anchored("{{svc:signature:1}}").Await("failed").Has("failure_code", "anchor_not_found").Text("failure_detail"), "only approves")
}

func TestADocumentOfApproversAloneIsSealedAndNeverCalledSigned(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{AllowLocalWebhooks: true})
	account, receiver := stack.NewAccount(), rig.NewReceiver(t)
	account.Live.Webhook(receiver.URL)
	together := rig.J{"group": 1}
	doc := account.Live.Pending(envelopeOf(rig.With(approver("Ada"), together), rig.With(approver("Bo"), rig.With(together, rig.J{"language": "de"}))))
	ada, bo := doc.Signer(0, "email"), doc.Signer(1, "email")
	wantApproversWords(t, wholeMail(stack.AwaitMail(ada, 1)), "Please approve budget.pdf", "Read and approve")
	wantApproversWords(t, wholeMail(stack.AwaitMail(bo, 1)), "Lesen und freigeben")
	account.Live.Post(doc.SignerPath(0)+"/resend", nil).Expect(http.StatusOK)
	wantApproversWords(t, wholeMail(stack.AwaitMail(ada, 2)), "Your approval is still needed")

	first, second := stack.LinkIn(stack.AwaitMail(ada, 2).Text), stack.LinkIn(stack.AwaitMail(bo, 1).Text)
	const consent = "I have read the document and approve it."
	wantApproversWords(t, linkPage(t, first.URL), "asks for your approval", "Approve now", "Decline to approve?", consent)
	wantApproversWords(t, linkPage(t, second.URL), "Jetzt freigeben")
	first.Open().Has("consent_text", consent)
	first.Submit(rig.J{"consent": false}).Refused(http.StatusUnprocessableEntity, "validation_error")
	second.Approve().Expect(http.StatusOK).Has("signer.status", "signed", "document.status", "pending")
	wantApproversWords(t, linkPage(t, second.URL+"?late=decline"), "Sie haben freigegeben", "1 von 2 erledigt", "Ihre Freigabe gilt")
	first.Approve().Expect(http.StatusOK)
	wantApproversWords(t, first.Approve().Refused(http.StatusConflict, "conflict").Text("detail"), "already approved")

	sealed := doc.Sealed()
	wantApproversWords(t, linkPage(t, first.URL), "Approved and sealed")
	wantApproversWords(t, wholeMail(stack.AwaitMail(ada, 3)), "which you approved")
	wantApproversWords(t, wholeMail(stack.AwaitMail(account.Email, 1)), "is approved and sealed")
	rig.WantEventCount(t, doc, "signer.signed", 0)
	rig.WantEntryDetails(t, doc, "signer.approved", "email", ada, "consent", consent)
	rig.AwaitHook(t, receiver, doc, "signer.signed").Has("data.action", "approve")
	for name, file := range map[string][]byte{"certificate": sealed, "report": englishReport(t, doc)} {
		if text := pdftest.ExtractText(t, file); !strings.Contains(text, "Approved") || strings.Contains(text, "Signed") {
			t.Errorf("the %s says:\n%s", name, text)
		}
	}
	verdict, err := pdf.VerifySeal(sealed, x509.NewCertPool())
	rig.Must(t, err)
	if signers, approvers := verdict.Record.People(); len(signers) != 0 || len(approvers) != 2 || approvers[0].Email != ada || approvers[0].SignedAt.IsZero() {
		t.Errorf("the seal has the signers %v and the approvers %v", signers, approvers)
	}
	rig.Request(t, http.MethodPost, stack.BaseURL+"/verify", rig.J{"sha256": files.Hash(sealed)}).Has("signer_count", 0, "approver_count", 2)
	account.Live.Get(doc.Path+"/values").Expect(http.StatusOK).Has("0", nil)
	account.Live.Get(doc.Path + "/evidence").Expect(http.StatusOK)

	// An approver beside a signer, through the test helper.
	trial := account.Test.Pending(envelopeOf(approver("Ada"), rig.Envelope(1)["signers"].([]rig.J)[0]))
	for i := range 2 {
		account.Test.Post(rig.HelperPath(trial, i, "sign"), nil).Expect(http.StatusOK).Has("status", "signed")
	}
	rig.Request(t, http.MethodPost, stack.BaseURL+"/verify", rig.J{"sha256": files.Hash(trial.Sealed())}).Has("signer_count", 1, "approver_count", 1)
	reportSays(t, englishReport(t, trial), "Approval simulated", "Signature simulated")
}

func TestAnApproversRequestEndsInTheirOwnWords(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	account := stack.NewAccount()
	send := func() *rig.Document {
		together := rig.J{"group": 1}
		doc := account.Live.Pending(envelopeOf(rig.With(approver("Ada"), together), rig.With(approver("Bo"), together), rig.With(approver("Cy"), together)))
		stack.Settle()
		doc.Link(0).Approve().Expect(http.StatusOK)
		return doc
	}
	declined, cancelled, expired := send(), send(), send()
	link := declined.Link(1)
	link.Decline("Too dear").Expect(http.StatusOK).Has("document.status", "declined")
	wantApproversWords(t, linkPage(t, link.URL), "You have declined")
	wantApproversWords(t, wholeMail(stack.AwaitMail(account.Email, 1)), "Bo has declined to approve", "Too dear")
	reportSays(t, englishReport(t, declined), "Declined to approve", "Not approved")
	account.Live.Post(cancelled.Path+"/cancel", rig.J{"reason": "Outdated"}).Expect(http.StatusOK)
	for _, doc := range []*rig.Document{declined, cancelled} {
		wantApproversWords(t, wholeMail(stack.AwaitMail(doc.Signer(0, "email"), 2)), "which you had approved")
		wantApproversWords(t, wholeMail(stack.AwaitMail(doc.Signer(2, "email"), 2)), "approval is no longer needed")
	}

	link = expired.Link(1)
	stack.Pass(31 * rig.Day)
	wantApproversWords(t, linkPage(t, link.URL), "The deadline has passed")
	for _, mail := range []rig.Mail{stack.AwaitMail(expired.Signer(1, "email"), 2), stack.AwaitMail(account.Email, 2)} {
		wantApproversWords(t, wholeMail(mail), "The time to approve has run out")
	}
}
