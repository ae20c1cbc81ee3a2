package pdfium

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func linesOf(t *testing.T, file []byte, hidden string) []Line {
	t.Helper()
	_, lines, err := Read(t.Context(), file, 1, hidden)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// wantPlace checks where a line's baseline starts, which is about four fifths down its left side.
func wantPlace(t *testing.T, name string, l Line, x, y, angle, width float64) {
	t.Helper()
	sin, cos := math.Sincos(l.Angle * math.Pi / 180)
	off := math.Hypot(l.X-sin*0.8*l.Height-x, l.Y+cos*0.8*l.Height-y)
	if off > 1.5 || math.Abs(l.Angle-angle) > 0.1 || math.Abs(l.Width-width) > 1.5 {
		t.Errorf("%s: %+v", name, l)
	}
}

func TestLinesAreWhereTheDisplayedPageHasThem(t *testing.T) {
	for name, c := range map[string]struct {
		entries, matrix string
		x, y, angle     float64
	}{
		"plain":                    {"", "1 0 0 1", 200, 442, 0},
		"slanted":                  {"", "1 0 0.05 1", 200, 442, 0},
		"cropped":                  {"/CropBox [50 60 400 750]", "1 0 0 1", 150, 350, 0},
		"upright on a turned page": {"/Rotate 90", "0 1 -1 0", 400, 200, 0},
		"turned with its page":     {"/Rotate 90", "1 0 0 1", 400, 200, 90},
		"upside down":              {"/Rotate 180", "1 0 0 1", 395, 400, 180},
		"turned and cropped":       {"/Rotate 270 /CropBox [50 60 400 750]", "1 0 0 1", 350, 200, 270},
		"up the page":              {"", "0 1 -1 0", 200, 442, 270},
		"oblique":                  {"", "0.7071 0.7071 -0.7071 0.7071", 200, 442, 315},
	} {
		content := "BT /Helv 12 Tf " + c.matrix + " 200 400 Tm (No pets ) Tj (allowed) Tj 0 -20 Td (at all) Tj ET"
		lines := linesOf(t, onePage(pdftest.Page{Entries: c.entries, Content: content}), "")
		if got := joined(lines); got != "No pets allowed\nat all\n" || len(lines) != 2 {
			t.Errorf("%s reads %q in %d lines", name, got, len(lines))
			continue
		}
		wantPlace(t, name, lines[0], c.x, c.y, c.angle, 85.4)
	}
}

func TestLinesKeepColumnsApartAndLeaveOutWhatIsNotShown(t *testing.T) {
	texts := slices.Concat(line(72, 700, "Rent"), line(300, 700, "640 EUR"), line(72, 680, "By [here] today"), line(700, 660, "beside the page"))
	lines := linesOf(t, onePage(pdftest.Page{Texts: texts}), bracketed.Pattern)
	if got := joined(lines); got != "Rent 640 EUR\nBy today\n" || len(lines) != 4 {
		t.Fatalf("%q in %d lines", got, len(lines))
	}
	wantPlace(t, "the second column", lines[1], 300, 142, 0, 48.7)
}

func TestRightToLeftLinesComeInReadingOrder(t *testing.T) {
	letters := strings.NewReplacer("H", "א", "A", "ب")
	for printed, want := range map[string]string{
		".HHH HH H":                "H HH HHH.",
		".AAA 1,250.50 AA ,A":      "A, AA 1,250.50 AAA.",
		"HHH big oak co HH H":      "H HH big oak co HHH",
		"signed by HH H on monday": "signed by H HH on monday",
		"HHH (HH) H":               "H (HH) HHH",
		`HHH \)HH\( H`:             "H (HH) HHH",
		"HHH        HH H":          "H HH HHH",
		"HH {{svc:date:1}} H":      "H HH",
	} {
		lines := linesOf(t, mixedLine(printed), `\{\{svc:date:1\}\}`)
		if got := joined(lines); got != letters.Replace(want)+"\n" || lines[0].RightToLeft == strings.HasPrefix(want, "signed") {
			t.Errorf("%q reads %q", printed, got)
		}
	}
	wantPlace(t, "a line from the right", linesOf(t, mixedLine(".HHH HH H"), "")[0], 100, 142, 0, 54)
}

func TestJapaneseRunsAcrossOrDownWithoutSpaces(t *testing.T) {
	for encoding, angle := range map[string]float64{"UniJIS-UCS2-H": 0, "UniJIS-UCS2-V": 90} {
		lines := linesOf(t, pdftest.Document{
			Objects: []string{fmt.Sprintf(`<< /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /%s /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0
				/BaseFont /Mincho /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
				/FontDescriptor << /Flags 4 /Ascent 880 /Descent -120 /FontBBox [0 -120 1000 880] >> >>] >>`, encoding)},
			Pages: []pdftest.Page{{Entries: "/Resources << /Font << /F 5 0 R >> >>", Content: "BT /F 20 Tf 100 700 Td <65E5672C8A9E306E59517D04> Tj ET"}},
		}.Bytes(), "")
		if joined(lines) != "日本語の契約\n" || len(lines) != 1 || lines[0].Angle != angle || math.Abs(lines[0].Width-120) > 3 {
			t.Errorf("%s: %+v", encoding, lines)
		}
	}
}

func TestTextsEndWithTheirTimeButAfterOnePage(t *testing.T) {
	for limit, want := range map[time.Duration][]string{0: {"Agreement, page 2\n"}, time.Hour: {"Agreement, page 2\n", "Agreement, page 3\n"}} {
		if got, err := Texts(t.Context(), pdftest.Simple(4), Span{2, 3, limit}, ""); !slices.Equal(got, want) {
			t.Errorf("within %v: %q, %v", limit, got, err)
		}
	}
}

func TestAPageWithVeryMuchTextHasNoLinesButCanBeSearched(t *testing.T) {
	row := "(" + strings.Repeat("word ", 200) + ") ' "
	page := pdftest.Page{Content: "BT /Helv 1 Tf 2 TL 9 830 Td " + strings.Repeat(row, 400) + "ET"}
	file := pdftest.Document{Pages: []pdftest.Page{page, {}}}.Bytes()
	texts, err := Texts(t.Context(), file, Span{1, 2, time.Hour}, "")
	if err != nil || len(texts) != 1 || len(texts[0]) != maxTextBytes || len(linesOf(t, file, "")) != 0 {
		t.Errorf("%d texts, %v", len(texts), err)
	}
}
