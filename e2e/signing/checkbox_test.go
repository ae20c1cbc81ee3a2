package signing

import (
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func checkboxAt(y float64, required bool) rig.J {
	return rig.J{"field_type": "checkbox", "page": 1, "x": 300, "y": y, "width": 20, "height": 20, "required": required}
}

// checkboxIn reads a square of a page as "absent", "empty" or "ticked".
func checkboxIn(page image.Image, square image.Rectangle) string {
	inked := func(area image.Rectangle) bool {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if red, _, _, _ := page.At(x, y).RGBA(); red < 0xa000 {
					return true
				}
			}
		}
		return false
	}
	switch {
	case inked(square.Inset(4)):
		return "ticked"
	case inked(square):
		return "empty"
	}
	return "absent"
}

func TestCheckboxesAndOptionalTextAreSealedAsTheSignerLeftThem(t *testing.T) {
	t.Parallel()
	envelope := rig.Envelope(1)
	envelope["signers"].([]rig.J)[0]["fields"] = []rig.J{
		rig.Field("signature", 1, 72, 400), checkboxAt(400, true), checkboxAt(440, false), checkboxAt(480, false),
		rig.With(rig.Field("custom_text", 1, 72, 500), rig.J{"required": false}),
	}
	doc := rig.Shared(t).NewAccount().Live.Pending(envelope)
	link := doc.Link(0)
	visit := link.Open().Has("fields.0.required", nil, "fields.1.required", true, "fields.2.required", false, "fields.4.required", false)
	signature := rig.J{"id": visit.Text("fields.0.id"), "text": "Buyer"}
	required, optional, note := visit.Text("fields.1.id"), visit.Text("fields.2.id"), visit.Text("fields.4.id")

	for cause, fields := range map[string][]rig.J{
		"must be checked":       {signature, {"id": optional, "checked": true}},
		"on page 1 must be":     {signature, {"id": required, "checked": false}},
		"takes only checked":    {signature, {"id": required, "text": "yes"}},
		"is not a checkbox":     {signature, {"id": required, "checked": true}, {"id": note, "checked": true}},
		"“Signature” on page 1": {{"id": required, "checked": true}},
	} {
		refusal := link.Submit(rig.J{"consent": true, "fields": fields}).Refused(http.StatusUnprocessableEntity, "validation_error")
		if !strings.Contains(refusal.Text("errors.0.msg"), cause) {
			t.Errorf("want %q in %s", cause, refusal.Body)
		}
	}
	unticked := link.Submit(rig.J{"consent": true, "fields": []rig.J{signature}})
	if strings.Contains(unticked.Text("errors.0.msg"), required) || !strings.Contains(unticked.Text("detail"), required) {
		t.Errorf("want the field's id in the detail alone, got %s", unticked.Body)
	}
	for id, refused := range map[string]bool{visit.Text("fields.0.id"): true, note: false} {
		checked := rig.Request(t, http.MethodPost, link.URL+"/check", rig.J{"id": id, "text": "\u200b"}).Expect(http.StatusOK)
		if (checked.Text("refusal") != "") != refused {
			t.Errorf("invisible text is answered with %s, want a refusal: %t", checked.Body, refused)
		}
	}
	link.Submit(rig.J{"consent": true, "fields": []rig.J{
		signature, {"id": required, "checked": true}, {"id": optional, "checked": true}, {"id": note, "text": " "},
	}}).Expect(http.StatusOK)

	sealed := doc.Sealed()
	page := pdftest.Render(t, sealed, 1)
	for y, want := range map[int]string{400: "ticked", 440: "ticked", 480: "empty", 520: "absent"} {
		if got := checkboxIn(page, image.Rect(300, y, 320, y+20)); got != want {
			t.Errorf("the box at y = %d is %s, want %s", y, got, want)
		}
	}
	if !pdftest.PyHanko(t, sealed, doc.Owner.Stack.CA).Accepted {
		t.Error("pyHanko rejects the seal")
	}
	wantInReport(t, doc, "Ticked", "Not ticked", "Left empty")
}

func TestAnchorsMakeCheckboxesAndOptionalFields(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	send := func(placeholders ...string) *rig.Document {
		var page pdftest.Page
		for i, placeholder := range placeholders {
			page.Texts = append(page.Texts, pdftest.Text{X: 72, Y: float64(600 - 80*i), Size: 11, Value: placeholder})
		}
		return owner.CreateAndSend(rig.J{"filename": "a.pdf", "anchors": rig.J{}, "signers": []rig.J{{"email": rig.Address("signer")}}}).
			Upload(pdftest.Document{Pages: []pdftest.Page{page}}.Bytes())
	}
	doc := send("{{svc:checkbox:1}}", "{{svc:checkbox:1:optional}}", "{{ SVC:custom_text:1:Optional }}")
	doc.Await("pending")
	fields := owner.Get(doc.Path+"/signature-fields").
		Has("0.field_type", "checkbox", "0.required", true, "1.field_type", "checkbox", "1.required", false, "2.required", false)
	doc.Link(0).Submit(rig.J{"consent": true, "fields": []rig.J{{"id": fields.Text("0.id"), "checked": true}}}).Expect(http.StatusOK)

	var boxes []struct{ X, Y, Width, Height float64 }
	fields.Into(&boxes)
	page := pdftest.Render(t, doc.Sealed(), 1)
	for i, want := range []string{"ticked", "empty", "absent"} {
		x, y, side := int(boxes[i].X+0.5), int(boxes[i].Y+0.5), int(boxes[i].Height)
		if got := checkboxIn(page, image.Rect(x, y, x+side, y+side)); got != want {
			t.Errorf("field %d is %s, want %s", i, got, want)
		}
		if checkboxIn(page, image.Rect(x+side+2, y, x+int(boxes[i].Width), y+side)) != "absent" {
			t.Errorf("placeholder %d shows in the seal", i)
		}
	}

	send("{{svc:signature:1:optional}}").Await("failed").Has("failure_code", "anchor_not_found")
}

func TestOnlyACheckboxOrFreeTextCanBeOptional(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	doc := owner.Draft("a.pdf")
	signer := owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer")}).Text("id")
	fields := doc.Path + "/signature-fields"
	for _, fieldType := range []string{"signature", "initials", "date"} {
		owner.Post(fields, rig.With(rig.FieldFor(signer), rig.J{"field_type": fieldType, "required": false})).
			Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []string{"body", "required"})
	}
	field := fields + "/" + owner.Post(fields, rig.With(checkboxAt(100, false), rig.J{"signer_id": signer})).Expect(http.StatusCreated).Text("id")
	owner.Do(http.MethodPatch, field, rig.J{"x": 10}).Expect(http.StatusOK).Has("required", false)
	owner.Do(http.MethodPatch, field, rig.J{"required": true}).Expect(http.StatusOK).Has("required", true)
}
