package api

import (
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func refusedNaming(t *testing.T, r *rig.Response, place, hint string) {
	t.Helper()
	refusedAt(t, r, place)
	if !strings.Contains(r.Text("errors.0.msg"), hint) {
		t.Errorf("the refusal at %s does not name %s: %s", place, hint, r.Body)
	}
}

func wantIgnored(t *testing.T, r *rig.Response, want string) {
	t.Helper()
	if got := r.Header.Get("Paraph-Ignored"); got != want {
		t.Errorf("ignored is %q, want %q", got, want)
	}
}

func TestASlipInARequestSendsNothing(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	for place, hint := range map[string]string{
		"verfication": "verification", "expiryDays": "expiry_days", "signers.1.delivry": "delivery", inField + "requried": "required",
		"language": "signers[].language", "signers.1.expiry_days": "expiry_days", inField + "signer_id": "/signature-fields", "mode": "live",
	} {
		refusedNaming(t, c.Post(createAndSendPath, envelopeWith(place, "test")), "body."+place, hint)
	}
	refusedNaming(t, c.Post("/documents", rig.J{"filename": "a.pdf", "anchors": rig.J{}}), "body.anchors", "/send")
	refusedAt(t, c.Post("/documents", `{"filename": "a.pdf", "delivery": "none", "delivery": "email"}`), "body.delivery")
	refusedAt(t, c.Post("/documents?mode=test", rig.J{"filename": "a.pdf"}), "query.mode")
	refusedNaming(t, c.Post("/documents?delivry=none", rig.J{"filename": "a.pdf"}), "query.delivry", "delivery")
	refusedNaming(t, c.Get("/documents?limt=1"), "query.limt", "limit")
	expectDocumentCount(t, c, 0)

	d := c.Pending(rig.Envelope(1))
	refusedNaming(t, c.Post(d.Path+"/complete", rig.J{"delivery": "none"}), "body.delivery", "/send")
	refusedNaming(t, c.Post(d.SignerPath(0)+"/resend", rig.J{"email": "other@example.com"}), "body.email", "PATCH")
	refusedNaming(t, c.Post(d.SignerPath(0)+"/link", rig.J{"kepe": true}), "body.kepe", "keep")
	c.Post(d.Path+"/complete", "[]").Expect(http.StatusOK)
	link := d.Link(0)
	refusedNaming(t, link.Submit(rig.With(link.Entry("Buyer"), rig.J{"timezone": "Asia/Tokyo"})), "body.timezone", "time_zone")
	refusedNaming(t, link.Submit(rig.With(link.Entry("Buyer"), rig.J{"reason": "No"})), "body.reason", "/decline")
	signed := link.Submit(rig.With(link.Entry("Buyer"), rig.J{"device": "phone"})).Expect(http.StatusOK)
	wantIgnored(t, signed, "device")
	if exposed := signed.Header.Get("Access-Control-Expose-Headers"); !strings.Contains(exposed, "Paraph-Ignored") {
		t.Errorf("another origin can read only %q", exposed)
	}
}

func TestHarmlessMembersAreNamedInTheAnswerAndItsReplay(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	body := rig.With(envelopeWith(inField+"id", "f1"), rig.J{"mode": "live", "note": "x", "metadata": rig.J{"delivry": "x", "mode": "test"}})
	for range 2 {
		r := c.Do(http.MethodPost, createAndSendPath, body, "Idempotency-Key", "k").Expect(http.StatusAccepted)
		wantIgnored(t, r, "note, signers.1.fields.0.id")
	}
	wantIgnored(t, c.Get("/documents?mode=test&_=1").Expect(http.StatusOK), "?_")
	wantIgnored(t, c.Post("/documents?_=1", rig.J{"file": "a.pdf"}).Expect(http.StatusUnprocessableEntity), "?_, file")
	expectDocumentCount(t, c, 1)
}

func TestADraftsOptionsAreTheDefaultsOfEveryWayToSendIt(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	s := newEditorSession(t, stack, stack.NewAccount())
	draft := func() *rig.Document {
		d := s.Live.Adopt(s.Live.Post("/documents", rig.J{
			"filename": "a.pdf", "delivery": "none", "verification": "email_code", "expiry_days": 5, "reminder_days": 4, "certificate": false,
		}).Expect(http.StatusCreated))
		signer := s.Live.Post(d.Path+"/signers", rig.J{"email": rig.Address("signer")}).Text("id")
		s.Live.Post(d.Path+"/signature-fields", rig.FieldFor(signer)).Expect(http.StatusCreated)
		d.Upload(pdftest.Simple(1)).Prepared()
		return d
	}
	byAPI, byHand, overruled := draft(), draft(), draft()
	s.Live.Post(byAPI.Path+"/send", nil).Expect(http.StatusOK)
	editor := rig.Request(t, http.MethodGet, stack.BaseURL+"/app"+byHand.Path+"/edit", nil, "Cookie", s.cookie).Expect(http.StatusOK)
	if page := html.UnescapeString(string(editor.Body)); !strings.Contains(page, `"defaults":{"expiry_days":5,"reminder_days":4,`) {
		t.Error("the dialog for sending does not start with the draft's days")
	}
	s.send(byHand).Expect(http.StatusOK)
	for _, d := range []*rig.Document{byAPI, byHand} {
		d.Read().Has("signers.0.delivery", "none", "signers.0.verification", "email_code", "certificate", false)
		rig.WantEntryDetails(t, d, "document.send_requested", "expiry_days", "5", "certificate", "false")
	}
	refusedAt(t, s.Live.Post(overruled.Path+"/send", rig.J{"expiry_days": 2}), "body.reminder_days")
	s.Live.Post(overruled.Path+"/send", rig.J{"expiry_days": 2, "reminder_days": 0, "delivery": "email", "verification": "none", "certificate": true}).
		Expect(http.StatusOK)
	overruled.Read().Has("certificate", true, "signers.0.delivery", "email", "signers.0.verification", "none")
	refusedAt(t, s.Live.Post("/documents", rig.J{"filename": "a.pdf", "expiry_days": 2, "reminder_days": 2}), "body.reminder_days")
}

func TestADraftsSignerCanBeChangedWhollyOrRemoved(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	d := editorDraft(c)
	second := c.Post(d.Path+"/signers", rig.J{"email": rig.Address("second")}).Text("id")
	c.Post(d.Path+"/signature-fields", rig.FieldFor(second)).Expect(http.StatusCreated)
	rig.CorrectSigner(d, 1, rig.J{"delivery": "none", "group": 2, "verification": "email_code", "language": "de-AT", "redirect_url": "https://example.com/"}).
		Expect(http.StatusOK).Has("delivery", "none", "group", 2, "verification", "email_code", "language", "de", "redirect_url", "https://example.com/")
	rig.WantEntryDetails(t, d, "signer.changed", "delivery", "none", "group", "2")
	rig.CorrectSigner(d, 1, rig.J{"group": 0, "redirect_url": ""}).Expect(http.StatusOK).Has("group", nil, "redirect_url", nil, "language", "de")
	refusedAt(t, rig.CorrectSigner(d, 1, rig.J{"redirect_url": "http://example.com/"}), "body.redirect_url")

	first := d.SignerPath(0)
	c.Do(http.MethodDelete, first, nil).Expect(http.StatusNoContent)
	c.Do(http.MethodDelete, first, nil).Refused(http.StatusNotFound, "not_found")
	c.Get(d.Path+"/signature-fields").Has("0.signer_id", second, "1", nil)
	rig.WantEventCount(t, d, "signer.removed", 1)

	c.Post(d.Path+"/send", nil).Expect(http.StatusAccepted)
	c.Do(http.MethodDelete, d.SignerPath(0), nil).Refused(http.StatusConflict, "conflict")
	rig.CorrectSigner(d, 0, rig.J{"verification": "none"}).Refused(http.StatusConflict, "conflict")
	asRead := d.Read().Get("signers.0").(rig.J)
	rig.CorrectSigner(d, 0, rig.With(asRead, rig.J{"name": "Seller"})).Expect(http.StatusOK).Has("id", second, "name", "Seller")
}

func TestGroupNumbersCannotBeMadeToFall(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	refusedAt(t, c.Post(createAndSendPath, rig.EnvelopeInGroups(2, 0, 1)), "body.signers.2.group")
	d := c.Draft("a.pdf")
	add := func(group int) *rig.Response {
		return c.Post(d.Path+"/signers", rig.J{"email": rig.Address("signer"), "group": group})
	}
	first, second := add(2).Expect(http.StatusCreated).Text("id"), add(3).Expect(http.StatusCreated).Text("id")
	refusedAt(t, add(1), "body.group")
	refusedAt(t, rig.CorrectSigner(d, 0, rig.J{"group": 4}), "body.group")
	refusedAt(t, c.Do(http.MethodPut, d.Path+"/signers/order", rig.J{"signer_ids": []string{second, first}}), "body.signer_ids.1")
	d.Read().Has("signers.0.group", 2, "signers.1.group", 3, "signers.2", nil)
}

func TestASecondSendWithOtherOptionsIsAConflict(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	wide := func(width int) rig.J {
		return rig.J{"anchors": rig.J{"sizes": rig.J{"signature": rig.J{"width": width}}}}
	}
	d, first := editorDraft(c), rig.J{"delivery": "none", "expiry_days": 7, "reminder_days": 2, "anchors": rig.J{}}
	for _, same := range []any{first, first, nil, rig.J{"expiry_days": 7, "verification": "none", "certificate": true}, wide(180)} {
		c.Post(d.Path+"/send", same).Expect(http.StatusAccepted)
	}
	for _, other := range []rig.J{{"delivery": "email"}, {"expiry_days": 30}, {"reminder_days": 0}, {"reminder_days": 3}, {"certificate": false}, wide(200)} {
		c.Post(d.Path+"/send", other).Refused(http.StatusConflict, "conflict")
	}
	rig.WantEventCount(t, d, "document.send_requested", 1)
	c.Post(c.CreateAndSend(rig.Envelope(1)).Path+"/send", rig.J{"anchors": rig.J{}}).Refused(http.StatusConflict, "conflict")
}

func TestAKeyThatCannotSendCannotRedirectAnInvitation(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount()
	writer := owner.NewKey(admin.KeyRequest{Mode: account.Live, Scopes: []account.Scope{account.WriteDocuments}})
	elsewhere := rig.J{"email": rig.Address("elsewhere")}
	for _, d := range []*rig.Document{owner.Live.CreateAndSend(rig.Envelope(2)), owner.Live.Pending(rig.Envelope(2))} {
		for i := range 2 {
			writer.Do(http.MethodPatch, d.SignerPath(i), elsewhere).Refused(http.StatusForbidden, "insufficient_scope")
			writer.Post(d.SignerPath(i)+"/reopen", nil).Refused(http.StatusForbidden, "insufficient_scope")
		}
		rig.WantEventCount(t, d, "signer.corrected", 0)
	}
	writer.Do(http.MethodPatch, editorDraft(owner.Live).SignerPath(0), elsewhere).Expect(http.StatusOK)
}
