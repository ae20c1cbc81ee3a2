package document

import (
	"testing"
	"time"

	"github.com/paraph/paraph/internal/lang"
)

func TestADocumentsLanguageIsThatOfMostSigners(t *testing.T) {
	for want, signers := range map[lang.Language][]Signer{
		"fr": {{SeenIn: "fr"}, {}, {ChosenLanguage: "fr"}},
		"de": {{SeenIn: "fr"}, {}},
		"pl": {{SeenIn: "pl"}, {SeenIn: "fr"}},
	} {
		if got := (&Document{Signers: signers}).Language(lang.German); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAVisitorIsToldOfTheEndInTheLanguageOfTheirMail(t *testing.T) {
	deadline := time.Date(2030, 3, 2, 0, 0, 0, 0, time.UTC)
	d := &Document{Status: Pending, PublicLinkID: "link", Signers: []Signer{{ExpiresAt: deadline, ChosenLanguage: "fr"}}}
	d.Signers[0].Language = "pl"
	d.PassDeadlines(deadline)
	if d.CancelReason != lang.T("public.abandoned").In("fr") {
		t.Errorf("the reason is %q", d.CancelReason)
	}
}
