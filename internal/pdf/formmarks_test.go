package pdf_test

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/text"
)

// darkPart returns the rectangle around all ink in an area, from the area's own corner.
func darkPart(page image.Image, area image.Rectangle) (ink image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if red, _, _, _ := page.At(x, y).RGBA(); red < 0xc000 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ink.Sub(area.Min)
}

func TestMarksTakeTheirPlaceInTheBoxesOfAForm(t *testing.T) {
	sealer, _ := newSealer(t)
	cases := []struct {
		mark          pdf.Mark
		width, height int
		within        image.Rectangle
	}{
		{pdf.Mark{Text: "12 Mill Lane, 04109 Leipzig", Form: &fit.Form{}}, 150, 10, image.Rect(1, 0, 150, 10)},
		{pdf.Mark{Text: "1234.50", Form: &fit.Form{Align: text.Right}}, 150, 12, image.Rect(100, 0, 149, 12)},
		{pdf.Mark{Text: "One\nTwo", Form: &fit.Form{Multiline: true, Size: 9}}, 150, 80, image.Rect(1, 0, 30, 26)},
		{pdf.Mark{Text: "7", Form: &fit.Form{Comb: 5, Align: text.Right}}, 100, 14, image.Rect(85, 0, 95, 14)},
		{pdf.Mark{Square: true, Ticked: true, Form: &fit.Form{}}, 30, 20, image.Rect(7, 2, 23, 18)},
		{pdf.Mark{Square: true, Round: true, Ticked: true, Form: &fit.Form{}}, 20, 20, image.Rect(4, 4, 16, 16)},
		{pdf.Mark{Square: true, Round: true}, 30, 20, image.Rect(0, 0, 21, 20)},
		{pdf.Mark{Text: "DE8937", Form: &fit.Form{Comb: 8}}, 160, 14, image.Rect(4, 0, 116, 14)},
		{pdf.Mark{Text: "Scan \U0010FFFD" + strings.Repeat("n", 200) + ".pdf", Unchecked: true, Filename: true}, 120, 14, image.Rect(0, 0, 120, 14)},
	}
	var marks []pdf.Mark
	for i, c := range cases {
		c.mark.Box = pdf.Box{Page: 1, X: 50, Y: float64(20 + 90*i), Width: float64(c.width), Height: float64(c.height)}
		marks = append(marks, c.mark)
	}
	stamped, err := pdf.Stamp(pdftest.Document{Pages: []pdftest.Page{{}}}.Bytes(), sealer.Fonts, marks)
	must(t, err)
	if folder := os.Getenv("PARAPH_SCREENSHOTS"); folder != "" {
		must(t, os.WriteFile(filepath.Join(folder, "form-marks.pdf"), stamped, 0o600))
	}
	page := pdftest.Render(t, stamped, 1)
	for i, c := range cases {
		if ink := darkPart(page, image.Rect(50, 20+90*i, 300, 105+90*i)); ink.Empty() || !ink.In(c.within) {
			t.Errorf("mark %d takes %v, want it within %v", i+1, ink, c.within)
		}
	}
	if fits, err := marks[0].Entry().Fits(sealer.Fonts, fit.Page{Width: 595, Height: 842}); err != nil || !fits {
		t.Errorf("a line of 10 pt refuses an address: %v", err)
	}
	if all := pdftest.ExtractText(t, stamped); !strings.Contains(all, "…") || !strings.Contains(all, "n.pdf") {
		t.Errorf("the file's name is not shortened in its middle: %q", all)
	}
}
