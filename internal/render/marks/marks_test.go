package marks

import (
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

func TestAFieldOfAnUnknownTypeIsNotDrawn(t *testing.T) {
	filled := []document.FilledField{{Field: document.Field{Type: "stamp"}, Mark: document.Mark{Text: "The Buyer"}}}
	if drawn, err := Described(&document.Document{}, lang.English, filled); err == nil {
		t.Errorf("it is drawn as %+v", drawn)
	}
}

func TestEachMarkIsDescribedInItsSignersLanguage(t *testing.T) {
	d := &document.Document{Signers: []document.Signer{
		{ID: "german", Name: "Jörg", SignerOptions: document.SignerOptions{Language: lang.German}},
		{ID: "nameless", Email: "buyer@example.com"},
	}}
	describe := func(field document.Field, ticked bool) string {
		all, err := Described(d, lang.English, []document.FilledField{{Field: field, Mark: document.Mark{FieldID: "field", Checked: ticked}}})
		if err != nil {
			t.Fatal(err)
		}
		return all[0].Language + " " + all[0].Description
	}
	for _, rules := range document.FieldTypes() {
		if got := describe(document.Field{SignerID: "german", Type: rules.Type}, true); !strings.HasPrefix(got, "de ") || !strings.HasSuffix(got, " von Jörg") {
			t.Errorf("%s is described as %q", rules.Type, got)
		}
	}
	const want = "en Box left unchecked by buyer@example.com (Newsletter)"
	if got := describe(document.Field{SignerID: "nameless", Type: document.Checkbox, Label: "Newsletter"}, false); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
