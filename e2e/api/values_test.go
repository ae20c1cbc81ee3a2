package api

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// stacked places fields below each other on page 1.
func stacked(fields ...rig.J) []rig.J {
	for i, field := range fields {
		fields[i] = rig.With(rig.J{"page": 1, "x": 72, "y": 60 + 40*i, "width": 220, "height": 30}, field)
	}
	return fields
}

func TestValuesGoInAndComeBackOut(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	d := owner.Live.Pending(rig.J{"filename": "contract.pdf", "date_format": "dmy", "signers": []rig.J{
		{"email": "ada@example.com", "name": "=Ada", "fields": stacked(
			rig.J{"field_type": "custom_text", "name": "zip", "label": "<b>Postcode</b>", "max_length": 5},
			rig.J{"field_type": "custom_text", "name": "zip"},
			rig.J{"field_type": "number", "name": "salary", "value": json.Number("9007199254740993.10"), "read_only": true},
			rig.J{"field_type": "number", "name": "hours", "min": json.Number("0.10"), "max": "48"},
			rig.J{"field_type": "radio", "name": "plan", "option": "A", "value": true},
			rig.J{"field_type": "radio", "name": "plan", "option": "B"},
			rig.J{"field_type": "choice", "name": "office", "options": []string{"Leipzig", "Lyon"}, "value": "Lyon"},
			rig.J{"field_type": "date_input", "name": "start"},
			rig.J{"field_type": "custom_text", "required": false},
			rig.J{"field_type": "checkbox", "required": false},
			rig.J{"field_type": "signer_email"},
		)},
		{"email": rig.Address("second"), "fields": stacked(rig.J{"field_type": "signer_name"})},
	}})
	d.Read().Has("date_format", "dmy")
	link := d.Link(0)
	shown := link.Open().Has("document.date_format", "dmy", "fields.1.max_length", 5, "fields.2.value", "9007199254740993.10", "fields.2.read_only", true,
		"fields.3.min", 0.1, "fields.3.max", 48, "fields.4.value", true, "fields.5.value", nil, "fields.5.option", "B", "fields.6.options.1", "Lyon")
	owner.Live.Get(d.Path+"/values").Expect(http.StatusOK).Has("0", nil)

	entry := func(hours string) rig.J {
		return rig.J{"consent": true, "fields": []rig.J{
			{"id": shown.Text("fields.3.id"), "text": hours}, {"id": shown.Text("fields.0.id"), "text": "01067"},
			{"id": shown.Text("fields.5.id"), "checked": true}, {"id": shown.Text("fields.7.id"), "text": "2027-03-02"},
		}}
	}
	refusedAt(t, link.Submit(entry("49")), "body.fields.0.text")
	link.Submit(entry("37.5")).Expect(http.StatusOK)
	owner.Live.Get(d.Path+"/values").Has(
		"0.name", "zip", "0.value", "01067", "0.signer_id", d.Signer(0, "id"), "1.value", "01067", "2.value", "9007199254740993.10", "3.value", "37.5",
		"4.field_type", "radio", "4.field_id", shown.Text("fields.5.id"), "4.value", "B", "5.value", "Lyon", "6.value", "2027-03-02",
		"7.name", nil, "7.value", nil, "8.value", false, "9.value", "ada@example.com", "10", nil)

	user := rig.DashboardOwner(t, stack, owner.Email)
	rig.WantOnPage(t, user.Get("/app"+d.Path), "&lt;b&gt;Postcode&lt;/b&gt;", "01067", "Lyon")
	file := user.Do(http.MethodGet, "/app"+d.Path+"/download/entries", url.Values(nil), "Accept-Language", "en").Expect(http.StatusOK)
	want := "'=Ada,ada@example.com,zip,<b>Postcode</b>,custom_text,1,'01067\r\n'=Ada,ada@example.com,salary,,number,1,'9007199254740993.10\r\n"
	if !strings.Contains(string(file.Body), want) || !strings.Contains(file.Header.Get("Content-Disposition"), "contract-entries.csv") {
		t.Errorf("the CSV file is %q, as %s", file.Body, file.Header.Get("Content-Disposition"))
	}
	rig.DashboardOwner(t, stack, stack.NewAccount().Email).Get("/app" + d.Path + "/download/entries").Expect(http.StatusNotFound)
}

func TestAFieldsMembersCanBeChangedAndRemoved(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	d := rig.DraftOfOneField(c, rig.Field("signature", 1, 72, 200))
	first := c.Get(d.Path + "/signature-fields")
	if members := first.Get("0").(rig.J); len(members) != 9 || d.Read().Get("date_format") != nil {
		t.Errorf("a field that uses nothing new is %v", members)
	}
	patch := func(changes rig.J) *rig.Response {
		return c.Do(http.MethodPatch, d.Path+"/signature-fields/"+first.Text("0.id"), changes)
	}
	refusedAt(t, patch(rig.J{"value": "Ada"}), "body.value")
	refusedAt(t, patch(rig.J{"field_type": "choice"}), "body.options")
	patch(rig.J{"field_type": "number", "name": "hours", "value": 40, "min": 0, "max": 48}).Expect(http.StatusOK).Has("value", "40", "min", 0)
	asRead := patch(rig.J{"x": 80}).Expect(http.StatusOK).Has("name", "hours", "value", "40", "max", 48).Get("").(rig.J)
	patch(asRead).Expect(http.StatusOK).Has("name", "hours", "value", "40", "min", 0)
	for _, value := range []any{49, "many", true, json.Number("1e1"), []int{1}, rig.J{}} {
		refusedAt(t, patch(rig.J{"value": value}), "body.value")
	}
	refusedAt(t, patch(rig.J{"file": 2}), "body.file")
	refusedNaming(t, patch(rig.J{"readonly": true}), "body.readonly", "read_only")
	wantIgnored(t, patch(rig.J{"min": "", "title": "Hours", "tax": 1}).Expect(http.StatusOK).Has("min", nil, "max", 48), "tax, title")
	patch(rig.J{"field_type": "custom_text"}).Expect(http.StatusOK).Has("name", "hours", "value", "40", "max", nil)
	patch(rig.J{"name": "", "value": ""}).Expect(http.StatusOK).Has("name", nil, "value", nil)
}

func fileOfLines(lines ...string) []byte {
	var page pdftest.Page
	for i, line := range lines {
		page.Texts = append(page.Texts, pdftest.Text{X: 72, Y: float64(760 - 40*i), Value: line})
	}
	return pdftest.Document{Pages: []pdftest.Page{page}}.Bytes()
}

func TestNamedPlaceholdersTakeTheirMembersFromTheRequest(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Test
	d := c.Draft("contract.pdf")
	c.Post(d.Path+"/signers", rig.J{"email": rig.Address("signer")}).Expect(http.StatusCreated)
	d.Upload(fileOfLines(
		"{{svc:custom_text:1:optional:name=IBAN}}", "{{svc:choice:1:name=office}}", "{{svc:signer_name:1}}", "{{svc:number:1:name=hours}}",
		"{{svc:radio:1:name=plan:option=Full time}}", "{{svc:radio:1:name=plan:option=Part time}}", "{{svc:date_input:1}}",
	)).Prepared()
	members := rig.J{"IBAN": rig.J{"label": "Account"}, "office": rig.J{"options": []string{"Lyon"}}, "plan": rig.J{"value": "Part time"}, "hours": rig.J{"min": 10}}
	send := func(changes rig.J) *rig.Response {
		return c.Post(d.Path+"/send", rig.J{"anchors": rig.J{"fields": rig.With(members, changes)}})
	}
	for named, changes := range map[string]rig.J{
		"iban": {"iban": rig.J{}}, "name=office": {"office": rig.J{}}, "name=plan": {"plan": rig.J{"value": "Never"}}, "name=IBAN": {"IBAN": rig.J{"max": 1}},
	} {
		if r := send(changes).Refused(http.StatusUnprocessableEntity, "anchor_not_found"); !strings.Contains(r.Text("detail"), named) {
			t.Errorf("the refusal does not name %s: %s", named, r.Body)
		}
	}
	send(nil).Expect(http.StatusOK)
	c.Get(d.Path+"/signature-fields").Has("0.name", "IBAN", "0.label", "Account", "0.required", false, "1.options.0", "Lyon", "4.option", "Full time")
	c.Post(rig.HelperPath(d, 0, "sign"), nil).Expect(http.StatusOK)
	c.Get(d.Path+"/values").Has("0.value", nil, "1.value", "Lyon", "3.value", "10", "4.value", "Part time", "5.field_type", "date_input")

	waiting := editorDraft(c)
	first := rig.J{"anchors": rig.J{"fields": members}, "date_format": "mdy"}
	for range 2 {
		c.Post(waiting.Path+"/send", first).Expect(http.StatusAccepted)
	}
	for _, other := range []rig.J{{"date_format": "iso"}, {"anchors": rig.J{"fields": rig.With(members, rig.J{"hours": rig.J{"min": 11}})}}} {
		c.Post(waiting.Path+"/send", other).Refused(http.StatusConflict, "conflict")
	}
}
