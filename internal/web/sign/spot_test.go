package sign

import (
	"testing"

	"github.com/paraph/paraph/internal/document"
)

func TestFieldsAreReadRowByRow(t *testing.T) {
	at := func(id string, page int, x, y, height float64) document.RuledField {
		return document.RuledField{Field: document.Field{ID: id, Box: document.Box{Page: page, X: x, Y: y, Width: 50, Height: height}}}
	}
	got := ""
	for _, field := range inReadingOrder([]document.RuledField{
		at("g", 2, 10, 10, 20), at("b", 1, 200, 99, 20), at("a", 1, 10, 101, 18),
		at("d", 1, 300, 150, 70), at("f", 1, 5, 200, 20), at("c", 1, 10, 152, 20), at("e", 1, 10, 176, 20),
	}) {
		got += field.ID
	}
	if got != "abcdefg" {
		t.Errorf("the order is %s", got)
	}
}

func TestARadioButtonsLabelNamesItsGroupUnlessTheLabelsDiffer(t *testing.T) {
	for labels, want := range map[[2]string][2]string{
		{"", ""}: {"shift", "a"}, {"", "Your shift"}: {"Your shift", "a"}, {"Your shift", "Your shift"}: {"Your shift", "a"},
		{"Early", "Late"}: {"shift", "Early"},
	} {
		group := []document.Field{
			{Label: labels[0], FieldMembers: document.FieldMembers{Name: "shift", Option: "a"}},
			{Label: labels[1], FieldMembers: document.FieldMembers{Name: "shift", Option: "b"}},
		}
		if title, choice := radioWords(group[0], group); [2]string{title, choice} != want {
			t.Errorf("the labels %q give %q and %q, want %q", labels, title, choice, want)
		}
	}
}
