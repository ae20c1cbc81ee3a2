package assets

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"testing"

	"github.com/go-text/typesetting/font"

	"github.com/paraph/paraph/internal/pdf/text"
)

func TestThePageKnowsTheLettersOfEachHandwriting(t *testing.T) {
	hexadecimal := func(digits string) rune {
		number, _ := strconv.ParseInt(digits, 16, 32) // the pattern admits only digits
		return rune(number)
	}
	for _, name := range text.HandwritingNames() {
		declaration := regexp.MustCompile(`"paraph-` + name + `"[^}]+/` + name + `\.ttf[^}]+`).Find(read(t, "sign-handwriting.css"))
		declared, has := map[rune]bool{}, map[rune]bool{}
		for _, ends := range regexp.MustCompile(`U\+([0-9A-F]+)-?([0-9A-F]*)`).FindAllStringSubmatch(string(declaration), -1) {
			for r := hexadecimal(ends[1]); r <= hexadecimal(cmp.Or(ends[2], ends[1])); r++ {
				declared[r] = true
			}
		}
		face, err := font.ParseTTF(bytes.NewReader(text.BuiltIn(text.Handwriting(name))))
		if err != nil {
			t.Fatal(err)
		}
		for letters := face.Cmap.Iter(); letters.Next(); {
			if r, glyph := letters.Char(); glyph != 0 {
				has[r] = true
			}
		}
		if !maps.Equal(declared, has) {
			t.Errorf("%s has %d letters, and its unicode-range lists %d or others", name, len(has), len(declared))
		}
	}
}
