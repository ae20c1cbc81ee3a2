package preparation

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func fillable() []byte {
	var fields []pdftest.Field
	for i, f := range []pdftest.Field{
		{Name: "city", Value: "Oldtown", Entries: "/TU (Your city)"},
		{Name: "street", Value: "Keptstreet"},
		{Name: "note", Value: "Dropped"},
		{Name: "iban", Entries: "/Ff 2"},
		{Name: "country", Entries: "/FT /Ch /Ff 131072 /Opt [[(de) (Germany)] [(fr) (France)]]"},
		{Name: "employer", Entries: "/FT /Sig"},
	} {
		f.Rect = [4]float64{200, float64(700 - 40*i), 400, float64(720 - 40*i)}
		fields = append(fields, f)
	}
	return pdftest.Document{Pages: []pdftest.Page{{Fields: fields}}}.Bytes()
}

func withoutFields(signers int, form rig.J) rig.J {
	list := make([]rig.J, signers)
	for i := range list {
		list[i] = rig.J{"email": rig.Address("signer"), "delivery": "none"}
	}
	return rig.J{"filename": "form.pdf", "signers": list, "form": form}
}

// enter signs with these texts, by the fields' names.
func enter(doc *rig.Document, signer int, texts map[string]string) *rig.Response {
	var fields []struct{ ID, Name string }
	doc.Owner.Get(doc.Path + "/signature-fields").Into(&fields)
	marks := []rig.J{}
	for _, field := range fields {
		if text, given := texts[field.Name]; given {
			marks = append(marks, rig.J{"id": field.ID, "text": text})
		}
	}
	return doc.Link(signer).Submit(rig.J{"consent": true, "fields": marks})
}

func wantCounts(t *testing.T, shown string, counts map[string]int) {
	t.Helper()
	for word, want := range counts {
		if got := strings.Count(shown, word); got != want {
			t.Errorf("%q shows %d times, want %d", word, got, want)
		}
	}
}

func TestAFormIsFilledAndEachValueShowsOnce(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	form := rig.J{"signer": 1, "fields": rig.J{"employer": rig.J{"signer": 2, "required": true}}}
	doc := owner.CreateAndSend(withoutFields(2, form))
	owner.Get(doc.Path+"/form").Expect(http.StatusConflict).Has("code", "not_ready")
	owner.Post(doc.Path+"/send", rig.J{"form": form}).Expect(http.StatusAccepted)
	owner.Post(doc.Path+"/send", rig.J{"form": rig.J{"signer": 2}}).Expect(http.StatusConflict)
	doc.Upload(fillable()).Await("pending").Has("flattened_fields", nil)
	owner.Get(doc.Path+"/form").Expect(http.StatusOK).Has("0.name", "city", "0.label", "Your city", "0.value", "Oldtown", "0.y", 122,
		"3.required", true, "3.value", nil, "4.options.1", "France", "5.field_type", "signature", "6", nil)

	enter(doc, 0, map[string]string{"city": "Newtown"}).Expect(http.StatusUnprocessableEntity)
	enter(doc, 0, map[string]string{"city": "Newtown", "note": "", "iban": "DE02", "country": "France"}).Expect(http.StatusOK)
	enter(doc, 1, map[string]string{"employer": "Boss"}).Expect(http.StatusOK)
	wantCounts(t, rig.TextBeforeCertificate(t, doc.Sealed()),
		map[string]int{"Oldtown": 0, "Newtown": 1, "Keptstreet": 1, "Dropped": 0, "DE02": 1, "France": 1, "Boss": 1})
	if doc.Count("form.cleared") != 1 {
		t.Errorf("the trail does not name the other working file: %v", doc.Events())
	}
}

func TestAFormThatDoesNotFitTheRequestIsNamedAndOneNotAskedForIsCounted(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	unknown := rig.J{"fields": rig.J{"ibna": rig.J{"required": true}}}
	late := owner.CreateAndSend(withoutFields(1, unknown)).Upload(fillable()).Prepared().Has("failure_code", "validation_error")
	wantCounts(t, late.Text("failure_detail"), map[string]int{"form.fields.ibna": 1})

	doc := rig.DraftOfOneField(owner, rig.Field("signature", 1, 72, 600)).Upload(fillable())
	doc.Prepared()
	for place, form := range map[string]rig.J{
		"form.fields.ibna":          unknown,
		"form.signer":               {"signer": 2},
		"form.fields.iban.signer":   {"fields": rig.J{"iban": rig.J{"signer": 3}}},
		"form.fields.country.value": {"fields": rig.J{"country": rig.J{"value": "Spain"}}},
	} {
		refusal := owner.Post(doc.Path+"/send", rig.J{"form": form}).Expect(http.StatusUnprocessableEntity)
		wantCounts(t, fmt.Sprint(refusal.Get("detail")), map[string]int{place: 1})
	}
	owner.Post(doc.Path+"/send", nil).Expect(http.StatusOK).Has("flattened_fields", 6)
	wantCounts(t, rig.TextBeforeCertificate(t, doc.SignAll().Sealed()), map[string]int{"Oldtown": 1})
}

func TestTheFormsOfJoinedFilesKeepTheirOwnValues(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	form := rig.J{"fields": rig.J{"street (2)": rig.J{"value": "Otherstreet", "read_only": true}}}
	doc := owner.CreateAndSend(rig.With(withoutFields(1, form), rig.Named("a.pdf", "b.pdf", "c.pdf")))
	doc.UploadAll(fillable(), pdftest.Simple(2), fillable()).Await("pending")
	owner.Get(doc.Path+"/form").Has("0.page", 1, "6.name", "city (2)", "6.page", 4)
	enter(doc, 0, map[string]string{"city (2)": "Newtown", "iban": "DE02", "iban (2)": "FR14"}).Expect(http.StatusOK)
	pages := strings.Split(rig.TextBeforeCertificate(t, doc.Sealed()), "\f")
	wantCounts(t, pages[0], map[string]int{"Oldtown": 1, "Newtown": 0, "DE02": 1, "Keptstreet": 1})
	wantCounts(t, pages[3], map[string]int{"Oldtown": 0, "Newtown": 1, "FR14": 1, "Keptstreet": 0, "Otherstreet": 1})
}

func TestAFormWithAnEarlierSignatureIsFilledWhereItIsEmpty(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	ca := pdftest.NewCA(t)
	upload := pdftest.Earlier{}.Sign(t, ca, fillable())
	changed := rig.J{"fields": rig.J{"city": rig.J{"value": "Newtown"}}}
	refused := owner.CreateAndSend(withoutFields(1, changed)).Upload(upload).Prepared()
	wantCounts(t, refused.Text("failure_detail"), map[string]int{"form.fields.city": 1, "earlier signature": 1})

	doc := owner.CreateAndSend(withoutFields(1, rig.J{})).Upload(upload)
	doc.Await("pending")
	enter(doc, 0, map[string]string{"iban": "DE02", "country": "France", "employer": "Boss"}).Expect(http.StatusOK)
	sealed := doc.Sealed()
	wantCounts(t, pdftest.ExtractText(t, sealed), map[string]int{"Oldtown": 1, "DE02": 1, "France": 1, "Boss": 1})
	if signatures := pdftest.PyHanko(t, sealed, ca.PEM()).Signatures; len(signatures) != 2 || !signatures[0].Unharmed {
		t.Errorf("the earlier signature is harmed: %+v", signatures)
	}
}
