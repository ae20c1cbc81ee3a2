package lang

import "testing"

func TestPreferredTakesTheHigherRankedOfTheTwoLanguages(t *testing.T) {
	const fallback Language = "fallback"
	for header, want := range map[string]Language{
		"": fallback, "*": fallback, "fi": fallback, ";;;": fallback, "en;q=0": fallback,
		"de-AT": German, "EN-us": English, "en_US": English, "de;q=0.4, en;q=0.9": English, "fi, de;q=0.8, en;q=0.7": German,
	} {
		if got := Preferred(header, fallback); got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
}

func TestWithPutsANestedTextInTheMatchingLanguage(t *testing.T) {
	got := T("problem.at_place").With("2", Written("Seiten (100%)", "pages (100%)"))
	if got.In(German) != "2: Seiten (100%)" || got.In(English) != "2: pages (100%)" {
		t.Errorf("got %v", got)
	}
}
