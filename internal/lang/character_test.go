package lang

import "testing"

func TestACharacterIsShownAndOnlyAnInvisibleOneIsNumbered(t *testing.T) {
	for letter, want := range map[string]string{
		"ä": "“ä”", "👍🏽": "“👍🏽”", "👩\u200d💻": "“👩\u200d💻”", "\U0001FAFF": "“\U0001FAFF”", "\u0308": "“◌\u0308”", " ": "“ ” (a space)",
		"\u202e": "U+202E (invisible)", "\u00a0": "U+00A0 (invisible)", "\x07": "U+0007 (invisible)", "\ue000": "U+E000", "\u0378": "U+0378",
	} {
		if got := Character(letter).In(English); got != want {
			t.Errorf("%+q is named %s, want %s", letter, got, want)
		}
	}
}

func TestAStoredRuneIsShownAsACharacter(t *testing.T) {
	pretend(t, "qaa", `{"sample": "%#U, %d", "lang.character": "«%s»"}`)
	if got := reread(t, T("sample").With('😀', 3)).In("qaa"); got != "«😀», 3" {
		t.Errorf("got %s", got)
	}
}
