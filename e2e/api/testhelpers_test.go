package api

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestHelpersReachEveryOutcomeWithTheRealWebhooks(t *testing.T) {
	t.Parallel()
	account, receiver := rig.Shared(t).NewAccount(), rig.NewReceiver(t)
	account.Live.Webhook(receiver.URL)
	owner := account.Test

	doc := owner.Pending(rig.With(rig.Envelope(2), rig.J{"verification": "email_code"}))
	link := doc.Link(0)
	owner.Post(rig.HelperPath(doc, 0, "expire"), nil).Expect(http.StatusOK).Has("status", "expired")
	link.Open().Refused(http.StatusGone, "link_expired")
	rig.AwaitHook(t, receiver, doc, "signer.expired").Has("livemode", false, "data.signer_id", doc.Signer(0, "id"), "data.status", "pending")
	owner.Post(rig.HelperPath(doc, 0, "sign"), nil).Refused(http.StatusConflict, "conflict")
	owner.Post(doc.SignerPath(0)+"/reopen", nil).Expect(http.StatusOK)
	owner.Post(rig.HelperPath(doc, 0, "sign"), nil).Expect(http.StatusOK).Has("status", "signed")
	owner.Post(rig.HelperPath(doc, 1, "sign"), nil).Expect(http.StatusOK)
	rig.AwaitHook(t, receiver, doc, "signer.signed")
	rig.AwaitHook(t, receiver, doc, "document.completed")
	if text := pdftest.ExtractText(t, doc.Sealed()); !strings.Contains(text, "Signer 1") || !strings.Contains(text, "Signer 2") {
		t.Errorf("the seal lacks a name: %q", text)
	}
	if actor := rig.LastEntry(t, doc, "signer.signed").Actor; !strings.HasPrefix(actor, "api_key:svc_test_") {
		t.Errorf("the trail says that %s signed", actor)
	}

	declined := owner.Pending(rig.Envelope(1))
	owner.Post(rig.HelperPath(declined, 0, "decline"), rig.J{"reason": "Wrong price"}).Expect(http.StatusOK).Has("status", "declined", "decline_reason", "Wrong price")
	rig.AwaitHook(t, receiver, declined, "signer.declined").Has("data.status", "declined")
}

func TestHelperSignsWithGivenValuesAndFillsTheRest(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Test
	envelope := rig.Envelope(1)
	signer := envelope["signers"].([]rig.J)[0]
	var fields []rig.J
	for i, fieldType := range strings.Fields("signature signature initials date checkbox custom_text custom_text custom_text") {
		fields = append(fields, rig.Field(fieldType, 1, 300, float64(200+60*i)))
	}
	fields[7]["required"] = false
	signer["name"], signer["fields"] = "\u200bQuality (Zone)", fields
	doc := owner.Pending(envelope)
	ids, sign := owner.Get(doc.Path+"/signature-fields"), rig.HelperPath(doc, 0, "sign")

	for _, body := range []rig.J{
		{"time_zone": "Mars"},
		{"fields": []rig.J{{"id": uuid.NewString(), "text": "Stray"}}},
		{"fields": []rig.J{{"id": ids.Text("4.id"), "checked": false}}},
		{"fields": []rig.J{{"id": ids.Text("0.id"), "image_png": "AAAA"}}},
	} {
		owner.Post(sign, body).Refused(http.StatusUnprocessableEntity, "validation_error")
	}
	body := rig.J{"fields": []rig.J{{"id": ids.Text("1.id"), "text": "Chosen"}, {"id": ids.Text("5.id"), "text": "Remark"}}}
	for range 2 {
		owner.Do(http.MethodPost, sign, body, "Idempotency-Key", "once").Expect(http.StatusOK).Has("status", "signed")
	}
	text := rig.TextBeforeCertificate(t, doc.Sealed())
	for mark, want := range map[string]int{"Chosen": 2, "QZ": 1, "Remark": 1, "Test": 1} {
		if got := strings.Count(text, mark); got != want {
			t.Errorf("the seal has %s %d times, want %d: %q", mark, got, want, text)
		}
	}
}

func TestHelpersKeepToTestKeysAndToTheRules(t *testing.T) {
	t.Parallel()
	account := rig.Shared(t).NewAccount()
	envelope := rig.With(rig.Envelope(2), rig.J{"verification": "email_code"})
	live, doc, draft := account.Live.Pending(envelope), account.Test.Pending(envelope), account.Test.CreateAndSend(envelope)
	for action, method := range map[string]string{"sign": "POST", "decline": "POST", "expire": "POST", "code": "GET"} {
		account.Live.Do(method, rig.HelperPath(live, 0, action), nil).Refused(http.StatusForbidden, "forbidden")
		account.Test.Do(method, rig.HelperPath(live, 0, action), nil).Refused(http.StatusNotFound, "not_found")
		account.Test.Do(method, "/test"+doc.Path+"/signers/"+uuid.NewString()+"/"+action, nil).Refused(http.StatusNotFound, "not_found")
		account.Test.Do(method, rig.HelperPath(doc, 1, action), nil).Refused(http.StatusConflict, "conflict")
		account.Test.Do(method, rig.HelperPath(draft, 0, action), nil).Refused(http.StatusConflict, "conflict")
	}
	live.Read().Has("status", "pending", "signers.0.status", "pending")

	code := account.Test.Get(rig.HelperPath(doc, 0, "code")).Expect(http.StatusOK).Text("code")
	account.Test.Get(rig.HelperPath(doc, 0, "code")).Has("code", code)
	rig.WantEventCount(t, doc, "signer.code_requested", 1)
	account.Test.Get(rig.HelperPath(account.Test.Pending(rig.Envelope(1)), 0, "code")).Refused(http.StatusConflict, "conflict")

	account.Test.Post(rig.HelperPath(doc, 0, "sign"), nil).Expect(http.StatusOK)
	for _, action := range []string{"sign", "decline", "expire"} {
		account.Test.Post(rig.HelperPath(doc, 0, action), nil).Refused(http.StatusConflict, "conflict")
	}
}
