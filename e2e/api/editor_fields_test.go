package api

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestUnfinishedFieldsAreSavedAndRefusedOnSending(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := newEditorSession(t, stack, stack.NewAccount())
	doc := readyEditorDraft(owner.Live)
	draft := owner.read(doc)
	signature := editorMember(draft, "fields")
	save := func(members ...rig.J) *rig.Response {
		t.Helper()
		fields := []any{signature}
		for _, m := range members {
			fields = append(fields, rig.With(rig.With(signature, rig.J{"id": uuid.NewString()}), m))
		}
		draft = owner.read(doc)
		draft["fields"] = fields
		return owner.save(doc, draft).Expect(http.StatusOK)
	}
	for _, c := range []struct {
		wrong  string
		fields []rig.J
	}{
		{"options", []rig.J{{"type": "choice"}}},
		{"value", []rig.J{{"type": "choice", "options": []string{"a"}, "value": "b"}}},
		{"value", []rig.J{{"type": "custom_text", "max_length": 2, "value": "abc"}}},
		{"min", []rig.J{{"type": "number", "min": "-", "max": "3"}}},
		{"max", []rig.J{{"type": "number", "min": "4", "max": "3"}}},
		{"name", []rig.J{{"type": "radio", "option": "a"}}},
		{"option", []rig.J{{"type": "radio", "name": "g", "option": "a"}, {"type": "radio", "name": "g", "option": "a"}}},
		{"name", []rig.J{{"type": "number", "name": "n"}, {"type": "checkbox", "name": "n"}}},
	} {
		last := len(c.fields)
		save(c.fields...).Has("mistakes.0.loc.1", last, "mistakes.0.loc.2", c.wrong)
		if kept := owner.read(doc)["fields"]; fmt.Sprint(kept) != fmt.Sprint(draft["fields"]) {
			t.Errorf("saved %v, and read %v", draft["fields"], kept)
		}
		owner.Live.Get(doc.Path + "/signature-fields").Expect(http.StatusOK)
		owner.Live.Post(doc.Path+"/send", rig.J{}).Expect(http.StatusUnprocessableEntity).Has("errors.0.loc.2", last, "errors.0.loc.3", c.wrong)
	}
	save(rig.J{"type": "number", "name": " age ", "min": "18"}).Has("mistakes.0", nil)
	owner.send(doc).Expect(http.StatusOK)
	owner.Live.Get(doc.Path+"/signature-fields").Has("1.name", "age", "1.min", 18)
}

func TestAFieldFromTheAPIKeepsItsFileAndMembersInTheEditor(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := newEditorSession(t, stack, stack.NewAccount())
	created := owner.Live.Post("/documents", rig.J{"filename": "a.pdf", "more_files": []rig.J{{"filename": "b.pdf"}}})
	doc := owner.Live.Document(created.Text("id"))
	signer := owner.Live.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer"), "delivery": "none"}).Text("id")
	members := rig.J{"signer_id": signer, "file": 2, "name": "iban", "value": "DE", "max_length": 22}
	owner.Live.Post(doc.Path+"/signature-fields", rig.With(rig.Field("custom_text", 1, 72, 200), members)).Expect(http.StatusCreated)
	for _, target := range []string{"upload_url", "more_uploads.0.upload_url"} {
		rig.Request(t, http.MethodPut, created.Text(target), pdftest.Simple(2), "Content-Type", "application/pdf").Expect(http.StatusOK)
	}
	owner.Do(http.MethodPost, doc.Path+"/complete", rig.J{}).Expect(http.StatusOK)
	doc.Prepared()

	draft := owner.read(doc)
	field := editorMember(draft, "fields")
	if field["page"] != 3.0 {
		t.Errorf("the editor has it on page %v, want 3", field["page"])
	}
	field["page"] = 4
	owner.save(doc, draft).Expect(http.StatusOK)
	owner.send(doc).Expect(http.StatusOK)
	owner.Live.Get(doc.Path+"/signature-fields").Has("0.file", 2, "0.page", 2, "0.name", "iban", "0.value", "DE", "0.max_length", 22)
}
