package text_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/paraph/paraph/internal/pdf/text"
)

var builtInNames = []string{
	"Zażółć Gęślą-Jaźń", "Nguyễn Thị Phượng", "Nguye\u0302\u0303n Thi\u0323 Phu\u031Bo\u031B\u0323ng",
	"Γεώργιος Παπαδόπουλος", "Фёдор Їжакевич", `Jeff O’Duffield (AVA) \ <a> 100%`,
}

var names = append([]string{
	"王小明", "山田 さくら", "𠮷田", "김민준", "\u1100\u1175\u11B7", "محمد عبد السلام", "مُحَمَّد", "علی\u200Cرضا",
	"דוד כהן", "שָׂרָה", "क्षितिज द्विवेदी", "श्री कीर्ति शर्मा", "สมศักดิ์ น้ำใจ", "கோபால்", "সৌমিত্র", "ስላሴ",
	"Արամ", "გიორგი", "ស្រីពៅ", "ကျော်", "བསྟན་འཛིན", "Li 李 Ли",
}, builtInNames...)

var faces = []text.Face{text.Regular, text.Bold, text.Script}

func fit(t testing.TB, set *text.Set, s string, width, height float64, style text.Style) []byte {
	t.Helper()
	ops, err := set.Fit(s, width, height, style)
	must(t, err)
	return ops
}

func TestNamesAreCopiedAsTheyWereTyped(t *testing.T) {
	for _, face := range faces {
		set := noto(t).NewSet()
		var pages [][]byte
		for _, name := range names {
			must(t, noto(t).Check(name))
			pages = append(pages, fit(t, set, name, 200, 30, text.Style{Face: face}))
		}
		path := writePDF(t, set, pages...)
		tool(t, "qpdf", "--check", path)
		for i, got := range copiedText(t, path) {
			if got != names[i] {
				t.Errorf("face %d: copied %+q, want %+q", face, got, names[i])
			}
		}
	}
}

func TestMixedDirectionsAreCopiedInLogicalOrder(t *testing.T) {
	for _, name := range []string{"Anna דוד כהן Smith", "Signed by محمد عبد السلام for Example Ltd"} {
		set := noto(t).NewSet()
		got := copiedText(t, writePDF(t, set, fit(t, set, name, 200, 30, text.Style{})))[0]
		// Poppler moves a space at a change of direction to the other end of the run.
		if unspaced(got) != unspaced(name) {
			t.Errorf("copied %+q, want %+q", got, name)
		}
	}
}

func TestInkStaysInsideTheBox(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	samples := append([]string{"jf", "ff\njj", "A" + strings.Repeat("\u0302\u0323", 8), strings.Repeat("W", 80)}, names...)
	set := noto(t).NewSet()
	var pages [][]byte
	var boxes []image.Rectangle
	for _, s := range samples {
		width, height := 20+random.IntN(200), 8+random.IntN(100)
		style := text.Style{Face: faces[random.IntN(3)], Size: 200, Align: text.Align(random.IntN(4)), Wrap: random.IntN(2) == 0}
		pages = append(pages, fit(t, set, s, float64(width), float64(height), style))
		boxes = append(boxes, image.Rect(0, 0, width, height))
	}
	for i, ink := range inkBoxes(t, writePDF(t, set, pages...)) {
		// The renderer snaps glyphs to its pixels.
		if ink.Empty() || !ink.In(boxes[i].Inset(-1)) {
			t.Errorf("%q: ink %v, box %v", samples[i], ink, boxes[i])
		}
	}
}

func TestTextIsAlignedAndCentredVertically(t *testing.T) {
	set := noto(t).NewSet()
	at := func(s string, align text.Align) []byte {
		return fit(t, set, s, 200, 100, text.Style{Size: 20, Align: align})
	}
	ink := inkBoxes(t, writePDF(t, set, at("H", text.Left), at("H", text.Center), at("H", text.Right), at("ם", text.Start)))
	for i, x := range []int{7, 100, 193, 193} {
		centre := ink[i].Min.Add(ink[i].Max).Div(2)
		if !centre.In(image.Rect(x-2, 47, x+3, 53)) {
			t.Errorf("case %d: centre %v, want near (%d,50)", i, centre, x)
		}
	}
}

func TestLongTextIsWrappedAndLosesNothing(t *testing.T) {
	for _, s := range []string{strings.Repeat("Read and agreed. ", 20), strings.Repeat("0123456789", 20), strings.Repeat("同意します。", 20)} {
		set := noto(t).NewSet()
		path := writePDF(t, set, fit(t, set, s, 200, 100, text.Style{Size: 12, Wrap: true}))
		if got := copiedText(t, path)[0]; unspaced(got) != unspaced(s) {
			t.Errorf("copied %q, want %q", got, s)
		}
		if ink := inkBoxes(t, path)[0]; ink.Dy() < 30 || !ink.In(image.Rect(-1, -1, 201, 101)) {
			t.Errorf("%q: ink %v", s, ink)
		}
	}
}

func unspaced(s string) string { return strings.Join(strings.Fields(s), "") }

func TestPastedTextIsDrawnLikeCleanText(t *testing.T) {
	want := fit(t, noto(t).NewSet(), "one two\nthree\nfour", 200, 100, text.Style{})
	got := fit(t, noto(t).NewSet(), "\uFEFF one\ttwo \r\nth\u00ADree\u2028four\n", 200, 100, text.Style{})
	if string(got) != string(want) || strings.Count(string(got), "Tj") != 3 {
		t.Errorf("got %s, want three lines as in %s", got, want)
	}
}

func TestParagraphFlowsDownwardAndReportsItsHeight(t *testing.T) {
	set := noto(t).NewSet()
	ops, height, err := set.Paragraph("SHA-256\n"+strings.Repeat("0", 64), 150, text.Style{Size: 10})
	must(t, err)
	if height != 4*12.5 {
		t.Errorf("height %g, want four lines of 12.5", height)
	}
	ink := inkBoxes(t, writePDF(t, set, append([]byte("1 0 0 1 0 50 cm "), ops...)))[0]
	if !ink.In(image.Rect(0, 0, 150, 50)) || ink.Dy() < 42 {
		t.Errorf("ink %v", ink)
	}
}

func TestLatinGreekAndCyrillicNeedNoInstalledFont(t *testing.T) {
	fonts, err := text.Load(filepath.Join(t.TempDir(), "absent"))
	must(t, err)
	for _, name := range builtInNames {
		must(t, fonts.Check(name))
		for _, face := range faces {
			fit(t, fonts.NewSet(), name, 100, 20, text.Style{Face: face})
		}
	}
	var missing *text.MissingGlyphError
	if err := fonts.Check("Li 李"); !errors.As(err, &missing) || missing.Rune != '李' {
		t.Errorf("got %v, want 李 reported", err)
	}
}

func TestCharacterWithNoFontIsRefusedOrReplaced(t *testing.T) {
	for _, r := range []rune{0, 0x1B, 0x378, 0xF000, 0xFFFE} {
		s := "a" + string(r) + "b"
		_, fitErr := noto(t).NewSet().Fit(s, 100, 20, text.Style{})
		for _, err := range []error{noto(t).Check(s), fitErr} {
			var missing *text.MissingGlyphError
			if !errors.As(err, &missing) || missing.Rune != r {
				t.Errorf("%U: got %v", r, err)
			}
		}
		if got := noto(t).Printable(s); got != "a\uFFFDb" {
			t.Errorf("%U: printable is %+q", r, got)
		}
	}
	if err := noto(t).Check("a" + strings.Repeat("\u0301", 200)); !errors.Is(err, text.ErrTooManyMarks) {
		t.Errorf("a pile of marks: got %v", err)
	}
}

func TestWhatCheckAcceptsCanBeDrawn(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := []rune(strings.Join(names, "") + "\n\r\u200B\u200D\u200F\u202E\u202C\u2067\u2069\uFE0F\u00A0\u3000\u0600☺€")
	set := noto(t).NewSet()
	for range 1000 {
		s := make([]rune, random.IntN(12))
		for i := range s {
			s[i] = alphabet[random.IntN(len(alphabet))]
		}
		must(t, noto(t).Check(string(s)))
		if _, err := set.Fit(string(s), 40, 30, text.Style{Face: faces[random.IntN(3)], Wrap: true}); err != nil {
			t.Fatalf("%+q: %v", string(s), err)
		}
	}
}

func TestDamagedFontFileIsPassedOver(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "NotoSansThai-Regular.ttf"), []byte("not a font"), 0o600))
	fonts, err := text.Load(dir, "/usr/share/fonts")
	must(t, err)
	fit(t, fonts.NewSet(), "สมชาย", 100, 20, text.Style{})
}

func TestBoxWithoutAreaIsRefused(t *testing.T) {
	for _, width := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if _, err := noto(t).NewSet().Fit("a", width, 10, text.Style{}); err == nil {
			t.Errorf("width %g was accepted", width)
		}
	}
}

func TestGreyNeedsNoColourSpace(t *testing.T) {
	for want, color := range map[string][3]float64{"0.500 g ": {0.5, 0.5, 0.5}, "0 0 1 rg ": {0, 0, 1}} {
		if ops := fit(t, noto(t).NewSet(), "a", 10, 10, text.Style{Color: color}); !strings.Contains(string(ops), want) {
			t.Errorf("%s lacks %q", ops, want)
		}
	}
}

func TestOnlyTheGlyphsUsedAreEmbedded(t *testing.T) {
	set := noto(t).NewSet()
	info, err := os.Stat(writePDF(t, set, fit(t, set, "Wang 王小明", 100, 20, text.Style{})))
	must(t, err)
	if info.Size() > 5000 {
		t.Errorf("the PDF has %d bytes", info.Size())
	}
}

func TestFontsCanBeSharedBetweenGoroutines(t *testing.T) {
	fonts, err := text.Load("/usr/share/fonts")
	must(t, err)
	all := strings.Join(names, "\n")
	want := fit(t, noto(t).NewSet(), all, 200, 200, text.Style{})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got, err := fonts.NewSet().Fit(all, 200, 200, text.Style{}); err != nil || string(got) != string(want) {
				t.Errorf("the operators differ, error %v", err)
			}
		})
	}
	group.Wait()
}

func BenchmarkThreeLatinFields(b *testing.B) {
	for b.Loop() {
		fonts, err := text.Load("/usr/share/fonts")
		must(b, err)
		set := fonts.NewSet()
		fit(b, set, "Zażółć Gęślą-Jaźń", 180, 40, text.Style{Face: text.Script})
		fit(b, set, "2026-01-31", 80, 20, text.Style{})
		fit(b, set, "Read and agreed on behalf of the company", 120, 30, text.Style{Wrap: true})
		_, err = set.Embed(new(objects))
		must(b, err)
	}
}
