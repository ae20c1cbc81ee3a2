package entry_test

import (
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/entry"
)

func TestSenderIsRefusedABoxTooSmallForItsAnswers(t *testing.T) {
	fonts, err := text.Load()
	if err != nil {
		t.Fatal(err)
	}
	narrow, wide, huge := strings.Repeat("i", 15), strings.Repeat("W", 14), strings.Repeat("9", 20)
	for name, c := range map[string]struct {
		fieldType document.FieldType
		members   document.FieldMembers
		refused   string
	}{
		"narrow letters":          {document.Choice, document.FieldMembers{Options: []string{narrow}}, ""},
		"fewer but wider letters": {document.Choice, document.FieldMembers{Options: []string{narrow, wide}}, wide},
		"bounds around zero":      {document.Number, document.FieldMembers{Min: "-" + huge, Max: huge}, ""},
		"a short least number":    {document.Number, document.FieldMembers{Min: "10", Max: huge}, ""},
		"a long least number":     {document.Number, document.FieldMembers{Min: huge}, huge},
		"a long greatest number":  {document.Number, document.FieldMembers{Max: "-" + huge}, huge},
	} {
		field := document.Field{ID: "f", SignerID: "s", Type: c.fieldType, FieldMembers: c.members, Box: document.Box{Page: 1, Width: 36, Height: 8}}
		d := document.Document{Signers: []document.Signer{{ID: "s"}}, Fields: []document.Field{field}}
		switch err := d.CheckStarts(d.Fields, nil, entry.With(fonts)); {
		case c.refused == "" && err != nil:
			t.Errorf("%s: refused with %v", name, err)
		case c.refused != "" && (!problem.Is(err, problem.ValidationError) || !strings.Contains(problem.From(err).Faults[0].Message.In(lang.English), c.refused)):
			t.Errorf("%s: got %v, want a refusal that names %s", name, err, c.refused)
		}
	}
}
