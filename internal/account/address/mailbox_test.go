package address

import "testing"

func TestSpellingsOfOneMailboxCountAsOne(t *testing.T) {
	for typed, want := range map[string]string{
		"Ada.Lovelace+waiver+2@Example.com": "adalovelace@example.com",
		"a.da@googlemail.com":               "ada@gmail.com",
		"ada@ｅxample.com":                   "ada@example.com",
		"ada@bücher.example":                "ada@xn--bcher-kva.example",
		"ada-2@example.com":                 "ada-2@example.com",
	} {
		clean, err := Clean(typed)
		if got := Mailbox(clean); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", typed, got, err, want)
		}
	}
}
