package pdfium

import (
	"image/color"
	"testing"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestAPageIsDrawnInGreysUnlessItHasColour(t *testing.T) {
	for content, want := range map[string]color.Color{
		"0.2 g 0 0 100 842 re f":    color.Gray{Y: 51},
		"1 0 0 rg 0 0 100 842 re f": color.RGBA{R: 255, A: 255},
	} {
		picture, err := Draw(t.Context(), onePage(pdftest.Page{Content: content}), 1, 595)
		if err != nil {
			t.Fatal(err)
		}
		if paper, _, _, _ := picture.At(594, 841).RGBA(); picture.At(50, 800) != want || paper != 0xffff {
			t.Errorf("%s: %v on %x", content, picture.At(50, 800), paper)
		}
	}
}
