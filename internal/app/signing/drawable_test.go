package signing

import (
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
)

func TestACharacterWithNoFontSuggestsDrawingOnlyWhereOneCanDraw(t *testing.T) {
	fonts, err := text.Load()
	if err != nil {
		t.Fatal(err)
	}
	service := &Service{fonts: fonts}
	for kind, canDraw := range map[document.FieldType]bool{document.Signature: true, document.Initials: true, document.CustomText: false} {
		said := problem.From(service.checkText(kind, "Buyer 👍🏽")).Message()
		for sentence, advice := range map[string]string{said.In(lang.German): "zeichnen", said.In(lang.English): "draw"} {
			if !strings.Contains(sentence, "👍🏽") || strings.Contains(sentence, "U+") || strings.Contains(sentence, advice) != canDraw {
				t.Errorf("%s is refused with %q", kind, sentence)
			}
		}
	}
}

func TestWhatThePageDoesNotAskAboutCanBeDrawn(t *testing.T) {
	fonts, err := text.Load()
	if err != nil {
		t.Fatal(err)
	}
	sure := regexp.MustCompile(SurelyDrawable)
	if !sure.MatchString("Łucja Groß-Müller,\n2. Stock") {
		t.Error("a Latin name costs a request")
	}
	for r := range rune(0x3000) {
		if sure.MatchString(string(r)) && fonts.Check(string(r)) != nil {
			t.Errorf("%U has no font", r)
		}
	}
}
