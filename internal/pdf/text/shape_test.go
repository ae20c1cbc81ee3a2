package text

import (
	"slices"
	"strings"
	"testing"
)

func shaped(t *testing.T, s string) paragraph {
	t.Helper()
	fonts, err := Load("/usr/share/fonts")
	if err != nil {
		t.Fatal(err)
	}
	p, err := fonts.shapeParagraph([]rune(s), Regular, "")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestMixedDirectionsAreOrderedAsUnicodeSays(t *testing.T) {
	// Capitals stand for Hebrew letters, so that this file reads the same in every editor.
	hebrew := strings.NewReplacer("A", "\u05D0", "B", "\u05D1", "C", "\u05D2")
	for logical, want := range map[string]string{
		"ABC":          "CBA",
		"AB xy C":      "C xy BA",
		"x AB 12 y":    "x 12 BA y",
		"x AB 12 C y.": "x C 12 BA y.",
		"AB 12.":       ".12 BA",
	} {
		got := ""
		for _, c := range visualOrder(shaped(t, hebrew.Replace(logical)).clusters) {
			got += string(c.text)
		}
		if got != hebrew.Replace(want) {
			t.Errorf("%s: got %+q, want %s", logical, got, want)
		}
	}
}

func TestArabicLettersJoin(t *testing.T) {
	const beh, medialBeh = "\u0628", "\uFE92"
	middle := shaped(t, beh+beh+beh).clusters[1].outline
	if !slices.Equal(middle, shaped(t, medialBeh).clusters[0].outline) {
		t.Error("the middle letter does not have its medial form")
	}
}

func TestDevanagariConjunctIsOneShape(t *testing.T) {
	conjunct, single := shaped(t, "क्ष").clusters, shaped(t, "क").clusters
	if len(conjunct) != 1 || conjunct[0].advance > single[0].advance*5/4 {
		t.Errorf("got %d clusters, the first %d wide", len(conjunct), conjunct[0].advance)
	}
}

func TestDecomposedLettersLookLikeComposedOnes(t *testing.T) {
	for composed, decomposed := range map[string]string{"\u1EC5": "e\u0302\u0303", "\uAE40": "\u1100\u1175\u11B7"} {
		if !slices.Equal(shaped(t, composed).clusters[0].outline, shaped(t, decomposed).clusters[0].outline) {
			t.Errorf("%+q differs from %+q", decomposed, composed)
		}
	}
}
