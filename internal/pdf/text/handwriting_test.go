package text_test

import (
	"bytes"
	"image"
	"testing"

	"github.com/paraph/paraph/internal/pdf/text"
)

// likeItalic reports whether a name is drawn in a face exactly as it is in the italic.
func likeItalic(t *testing.T, name string, face text.Face) bool {
	t.Helper()
	set := noto(t).NewSet()
	return bytes.Equal(fit(t, set, name, 200, 40, text.Style{Face: face}), fit(t, set, name, 200, 40, text.Style{Face: text.Script}))
}

func TestHandwritingIsWholeOrNotAtAll(t *testing.T) {
	for _, font := range text.HandwritingNames() {
		for name, written := range map[string]bool{
			"Zażółć Gęślą-Jaźń": true, "Jiří Dvořák-Růžička": true, "İpek Çağrı Şahin": true, "Nguyễn Thị Phượng": true, "Seán O’Groß": true,
			"Фёдор Їжакевич": font != "flowing", "Γεώργιος": false, "Li 李": false, "Kɔfi Mensah": false,
		} {
			if likeItalic(t, name, text.Handwriting(font)) == written {
				t.Errorf("%q in %s: want handwriting to be %t", name, font, written)
			}
		}
	}
	if !likeItalic(t, "Ada", text.Handwriting("")) {
		t.Error("a mark that names no font has lost its italic")
	}
}

func TestHandwritingStaysInItsBoxAndCanBeCopied(t *testing.T) {
	samples := []string{"Jeff Quigly", "fjZ", "Ẩn Ỹgj Lưỡng", "Zażółć Gęślą-Jaźń", "Фёдор Їжакевич"}
	set := noto(t).NewSet()
	var pages [][]byte
	for _, font := range text.HandwritingNames() {
		for _, name := range samples {
			pages = append(pages, fit(t, set, name, 200, 60, text.Style{Face: text.Handwriting(font), Size: 200}))
		}
	}
	path := writePDF(t, set, pages...)
	copied := copiedText(t, path)
	for i, ink := range inkBoxes(t, path) {
		if name := samples[i%len(samples)]; copied[i] != name || ink.Empty() || !ink.In(image.Rect(0, 0, 200, 60).Inset(-1)) {
			t.Errorf("page %d: %q is copied as %q, and drawn in %v", i+1, name, copied[i], ink)
		}
	}
}
