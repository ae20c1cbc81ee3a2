package signing

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// inGrid gives each field a box of its own, 125 to a page.
func inGrid(fields ...rig.J) []rig.J {
	for i, field := range fields {
		fields[i] = rig.With(field, rig.J{"page": 1 + i/125, "x": 20 + 112*(i%5), "y": 150 + 26*(i%125/5), "width": 108, "height": 22})
	}
	return fields
}

func wantInText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

func TestStandInsMeetEveryRuleAndOnlyThePagesShowValues(t *testing.T) {
	t.Parallel()
	envelope := rig.With(rig.Envelope(2), rig.J{"date_format": "long"})
	second := envelope["signers"].([]rig.J)[1]
	second["name"], second["language"], second["fields"] = "", "de", inGrid(
		rig.J{"field_type": "custom_text", "name": "code"}, rig.J{"field_type": "custom_text", "name": "code", "max_length": 3},
		rig.J{"field_type": "number", "max": -12.5}, rig.J{"field_type": "number", "value": "52000.50", "read_only": true},
		rig.J{"field_type": "choice", "options": []string{"Portugal", "Spain"}}, rig.J{"field_type": "date_input"},
		rig.J{"field_type": "radio", "name": "pay", "option": "card"}, rig.J{"field_type": "radio", "name": "pay", "option": "cash"},
		rig.J{"field_type": "signer_name"}, rig.J{"field_type": "attachment"}, rig.J{"field_type": "signer_email"},
		rig.J{"field_type": "custom_text", "value": "Proposed"},
	)
	doc := rig.Shared(t).NewAccount().Test.Pending(envelope)
	download := rig.Request(t, http.MethodGet, doc.Link(0).URL+"/download", nil).Expect(http.StatusFound)
	unsigned := pdftest.ExtractText(t, rig.Request(t, http.MethodGet, download.Header.Get("Location"), nil).Expect(http.StatusOK).Body)
	if !strings.Contains(unsigned, "52000.50") || strings.Contains(unsigned, "Proposed") {
		t.Errorf("the first signer should see the read-only value alone, and sees %q", unsigned)
	}
	for i := range 2 {
		doc.Owner.Post(rig.HelperPath(doc, i, "sign"), nil).Expect(http.StatusOK)
	}
	sealed := doc.Sealed()
	if folder := os.Getenv("PARAPH_SCREENSHOTS"); folder != "" {
		rig.Must(t, os.WriteFile(filepath.Join(folder, "field-types.pdf"), sealed, 0o600))
	}
	values := []string{"-12.5", "52000.50", "Portugal", "31. Januar 2000", "Proposed"}
	pages := rig.TextBeforeCertificate(t, sealed)
	wantInText(t, pages, values...)
	certificate := strings.TrimPrefix(pdftest.ExtractText(t, sealed), pages)
	wantInText(t, certificate, "SHA-256 "+rig.LastEntry(t, doc, "signer.attached").Details["sha256"])
	for _, value := range values {
		if strings.Contains(certificate+string(doc.Owner.Get(doc.Path+"/audit-trail").Body), value) {
			t.Errorf("the certificate or the trail has %q", value)
		}
	}
	wantInReport(t, doc, "card", "Set by the sender", "Left as the sender proposed", "Uploaded and scanned")
}

func TestAValueThatCannotBeDrawnIsRefusedBeforeAnyoneIsInvited(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	doc := owner.Draft("a.pdf")
	signer := owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer")}).Text("id")
	for cause, value := range map[string]string{"does not fit": strings.Repeat("word ", 150), "no font": "\U0010FFFD"} {
		field := inGrid(rig.J{"field_type": "custom_text", "name": "note", "value": value})[0]
		for path, body := range map[string]rig.J{
			doc.Path + "/signature-fields": rig.With(field, rig.J{"signer_id": signer}),
			"/documents/create-and-send":   rig.EnvelopeOfFields(field),
		} {
			refusal := owner.Do(http.MethodPost, path, body, "Accept-Language", "en", "Idempotency-Key", rig.Address("key")).Refused(http.StatusUnprocessableEntity, "validation_error")
			wantInText(t, refusal.Text("errors.0.msg"), cause, "“note”")
		}
	}
	anchors := rig.J{"fields": rig.J{"note": rig.J{"value": strings.Repeat("word ", 150)}}}
	page := pdftest.Page{Texts: []pdftest.Text{{X: 72, Y: 600, Size: 11, Value: "{{svc:custom_text:1:name=note}}"}}}
	failed := owner.CreateAndSend(rig.With(rig.Envelope(1), rig.J{"anchors": anchors})).Upload(pdftest.Document{Pages: []pdftest.Page{page}}.Bytes()).Await("failed")
	wantInText(t, failed.Text("failure_detail"), "note")
}

func TestFiveHundredFieldsAreSavedSignedAndSealed(t *testing.T) {
	t.Parallel()
	var countries []string
	for i := range 250 {
		countries = append(countries, fmt.Sprint("Country ", i))
	}
	var fields []rig.J
	for i := range 500 {
		field := rig.J{"field_type": "custom_text", "name": fmt.Sprint("employee.address.line_", i), "label": strings.Repeat("Label ", 12), "value": "Proposed"}
		if i%4 == 1 {
			field = rig.With(field, rig.J{"field_type": "choice", "options": countries, "value": "Country 1"})
		}
		fields = append(fields, field)
	}
	doc := rig.Shared(t).NewAccount().Live.CreateAndSend(rig.EnvelopeOfFields(inGrid(fields...)...)).Upload(pdftest.Simple(4))
	doc.Await("pending")
	link := doc.Link(0)
	var entries []rig.J
	for i, field := range link.Open().List("fields") {
		entries = append(entries, rig.J{"id": field.(rig.J)["id"], "text": fmt.Sprint("Country ", i/2)})
	}
	link.Save(rig.J{"id": entries[0]["id"]}, rig.With(entries[1], rig.J{"text": "Coun"}))
	link.Submit(rig.J{"consent": true, "fields": []rig.J{rig.With(entries[1], rig.J{"text": "Coun"})}}).Refused(http.StatusUnprocessableEntity, "validation_error")
	link.Saved().Has("fields.0.id", entries[0]["id"], "fields.0.text", nil, "fields.1.text", "Coun")
	link.Submit(rig.J{"consent": true, "fields": entries}).Expect(http.StatusOK)
	if n := strings.Count(pdftest.ExtractText(t, doc.Sealed()), "Country "); n != 500 {
		t.Errorf("the sealed file has %d values", n)
	}
}

func TestEveryRouteThatTakesAValueHasTheFontsForIt(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Test
	field := rig.With(rig.Field("custom_text", 1, 72, 200), rig.J{"value": "山田"})
	signer := rig.J{"email": rig.Address("signer"), "fields": []rig.J{field}}
	owner.CreateAndSend(rig.J{"filename": "a.pdf", "signers": []rig.J{signer}}).Upload(pdftest.Simple(1)).Await("pending")

	draft := owner.Draft("b.pdf").Upload(pdftest.Simple(1))
	draft.Prepared()
	id := owner.Post(draft.Path+"/signers", rig.J{"email": rig.Address("signer")}).Expect(http.StatusCreated).Text("id")
	made := owner.Post(draft.Path+"/signature-fields", rig.With(field, rig.J{"signer_id": id})).Expect(http.StatusCreated)
	owner.Do(http.MethodPatch, draft.Path+"/signature-fields/"+made.Text("id"), rig.J{"value": "東京"}).Expect(http.StatusOK)
	owner.Post(draft.Path+"/send", nil).Expect(http.StatusOK)
}
