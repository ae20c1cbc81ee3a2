package document

import (
	"testing"

	"github.com/paraph/paraph/internal/lang"
)

func TestReadOnlyDateIsSealedAsItWasShown(t *testing.T) {
	d := Document{Signers: []Signer{{ID: "s"}}, Fields: []Field{
		{ID: "given", SignerID: "s", Type: DateInput, FieldMembers: FieldMembers{Value: "2027-03-02", ReadOnly: true}},
		{ID: "picked", SignerID: "s", Type: DateInput},
	}}
	d.DateFormat = "long"
	shown, err := d.Starts()
	if err != nil {
		t.Fatal(err)
	}
	d.Signers[0].SignedIn = lang.German
	sealed, err := d.Filled(&d.Signers[0], []Mark{shown[0].Mark, {FieldID: "picked", Text: "2027-03-02"}})
	if err != nil {
		t.Fatal(err)
	}
	if sealed[0].Text() != shown[0].Text() || sealed[1].Text() != "2. März 2027" {
		t.Errorf("shown as %q and sealed as %q, beside the signer's own %q", shown[0].Text(), sealed[0].Text(), sealed[1].Text())
	}
}
