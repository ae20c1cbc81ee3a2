package document

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/lang"
)

func TestEveryFieldTypeHasACompleteRow(t *testing.T) {
	for i, r := range fieldTypes {
		entered, handwritten := r.FilledBySigner(), r.Input == HandwritingInput
		for what, holds := range map[string]bool{
			"a name of its own":                 r.Type != "" && slices.IndexFunc(fieldTypes, func(o FieldRules) bool { return o.Type == r.Type }) == i,
			"an input":                          slices.Contains([]Input{NoInput, HandwritingInput, TextInput, TickInput, FileInput}, r.Input),
			"a look":                            slices.Contains([]Look{ScriptLook, TextLook, DateLook, SquareLook, CircleLook}, r.Look),
			"a limit on text":                   r.MaxText > 0,
			"a size for anchors":                r.AnchorSize.Width >= 1 && r.AnchorSize.Height >= 1,
			"Fill just if it has no input":      (r.Fill != nil) == !entered,
			"a stand-in just if it has input":   (r.StandIn != nil) == (entered && r.Input != FileInput || r.AsksIfUnknown),
			"a control for text or a tick":      (r.Control != "") == (r.Input == TextInput || r.Input == TickInput || r.AsksIfUnknown),
			"an order just if it has bounds":    (r.Compare != nil) == r.Takes(MinMember),
			"words for an empty box":            r.Input != TickInput || translated(r.Unticked),
			"an input if optional or repeating": entered || !r.CanBeOptional && !r.Repeats,
			"both names":                        translated(r.Name) && translated(r.LongName),
			"a prompt and a refusal":            !entered || translated(r.Prompt) && translated(r.Missing),
			"the texts of the drawing dialog":   !handwritten || translated(r.TypedLabel) && translated(r.UseEverywhere),
		} {
			if !holds {
				t.Errorf("the row of %q needs %s", r.Type, what)
			}
		}
	}
}

// translated is false for no message, and for an id that the catalogues lack, which reads as itself.
func translated(text lang.Text) bool {
	said := text.In(lang.English)
	return said != "" && lang.T(said) != text
}

func TestEveryFieldTypeAcceptsItsStandIn(t *testing.T) {
	for _, r := range fieldTypes {
		if r.StandIn == nil {
			continue
		}
		field := RuledField{Field{FieldMembers: FieldMembers{Options: []string{"Red"}}}, r}
		if mark, err := r.StandIn(field.FieldMembers, "The Buyer").clean(field); err != nil || mark.empty() {
			t.Errorf("the stand-in of %s becomes %+v, %v", r.Type, mark, err)
		}
	}
}

func TestRefusalsThatListFieldTypesAgreeWithTheTable(t *testing.T) {
	for _, language := range []lang.Language{lang.German, lang.English} {
		words := func(text lang.Text) []string {
			return strings.FieldsFunc(text.In(language), func(r rune) bool { return strings.ContainsRune(" ,.", r) })
		}
		for _, r := range fieldTypes {
			if all := words(errUnknownType.Detail); !slices.Contains(all, string(r.Type)) {
				t.Errorf("%s is not in %q", r.Type, all)
			}
			if optional := words(textOnlyOptional); slices.Contains(optional, string(r.Type)) != r.CanBeOptional {
				t.Errorf("%q is wrong about %s", optional, r.Type)
			}
		}
	}
}

func TestAStoredFieldOfAnUnknownTypeIsNeitherSignedNorFilled(t *testing.T) {
	signer := &Signer{ID: "signer", DecidedAt: time.Unix(0, 0)}
	d := &Document{Fields: []Field{{ID: "field", SignerID: signer.ID, Type: "stamp"}}}
	marks := []Mark{{FieldID: "field", Text: "The Buyer"}}
	_, signing := d.CleanMarks(signer.ID, marks, func(_ []Field, m Mark) (Mark, error) { return m, nil })
	_, filling := d.Filled(signer, marks)
	for _, err := range []error{signing, filling} {
		if err == nil || !strings.Contains(err.Error(), `unknown field type "stamp"`) {
			t.Errorf("got %v", err)
		}
	}
}
