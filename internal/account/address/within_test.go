package address

import "testing"

func TestWithinFindsOnlyTheWholeAddress(t *testing.T) {
	for text, want := range map[string]bool{
		"ann@example.com": true, "Ann@Example.COM.": true, "Berg, Ann <mailto:ann@example.com": true, "bo@example.com;ann@example.com, x": true,
		"joann@example.com": false, "jo.ann@example.com": false, "ann@example.com.au": false, "ann@example": false, "": false,
	} {
		if Within(text, "ann@example.com") != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
