package lang

import (
	"fmt"
	"strings"
	"unicode"
)

// Character names a character, which can be several code points, as a person sees it.
// Only one that has nothing to show is named by its code points. The verb %U does the same for a rune.
func Character(letter string) Text {
	switch {
	case letter == " ":
		return T("lang.character_space")
	case strings.ContainsFunc(letter, hasShape):
		if unicode.IsMark([]rune(letter)[0]) {
			letter = "◌" + letter // or it would sit on the quotation mark
		}
		return T("lang.character").With(letter)
	}
	var points []string
	for _, r := range letter {
		points = append(points, fmt.Sprintf("%U", r))
	}
	if strings.ContainsFunc(letter, isBlank) {
		return T("lang.character_invisible").With(strings.Join(points, " "))
	}
	return Verbatim(strings.Join(points, " "))
}

// hasShape is false for private and unassigned code points too, which a reader would see as an empty box.
func hasShape(r rune) bool {
	const firstEmoji, lastEmoji = 0x1F000, 0x1FAFF // phones know new ones before Go does
	return !isBlank(r) && (unicode.IsGraphic(r) || firstEmoji <= r && r <= lastEmoji)
}

func isBlank(r rune) bool {
	const brailleBlank = '\u2800'
	return r == brailleBlank || unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
