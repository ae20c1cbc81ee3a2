package pdfium

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	library "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

var ownEngines = sync.OnceValues(func() (library.Pool, error) {
	folder, err := CacheFolder()
	if err != nil {
		return nil, err
	}
	return compileInto(folder, &memory{limit: memoryLimit})
})

// inspect opens a file in the test's own process, and reports whether PDFium can.
func inspect(t *testing.T, source []byte, look func(f file, pages int)) bool {
	t.Helper()
	engines, err := ownEngines()
	if err != nil {
		t.Fatal(err)
	}
	engine, err := engines.GetInstanceWithContext(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = engine.Kill() }()
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &source})
	if err != nil {
		return false
	}
	f := file{engine: engine, document: opened.Document}
	pages, err := f.pageCount()
	if err != nil {
		t.Fatal(err)
	}
	look(f, pages)
	return true
}

// wantNoBraceSkipped returns how many pages a search skips, and how many have a brace.
func wantNoBraceSkipped(t *testing.T, source []byte, describe func(page int) string) (skipped, braced int) {
	t.Helper()
	opened := inspect(t, source, func(f file, pages int) {
		candidates := f.candidates(source, `\{`, pages)
		skipped = pages - len(candidates)
		for page := 1; page <= pages; page++ {
			text, err := f.text(page)
			if err != nil {
				t.Fatal(err)
			}
			if strings.ContainsAny(text, "{}｛｝") {
				if braced++; !slices.Contains(candidates, page) {
					t.Errorf("page %d is skipped, and reads %q: %s", page, text, describe(page))
				}
			}
		}
	})
	if !opened {
		t.Fatal("PDFium cannot open the file")
	}
	return skipped, braced
}

func toUnicode(entries string) string {
	return pdftest.Stream("", "begincmap 1 begincodespacerange <00> <FF> endcodespacerange "+entries+" endcmap")
}

func simpleFont(entries string) string { return "<< /Type /Font /Subtype /Type1 " + entries + " >>" }

func compositeFont(entries, ordering string) string {
	return `<< /Type /Font /Subtype /Type0 /BaseFont /Arial ` + entries + ` /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2
		/BaseFont /Arial /CIDSystemInfo << /Registry (Adobe) /Ordering (` + ordering + `) /Supplement 0 >> >>] >>`
}

// oddFonts make a brace of one code or another. They refer to oddObjects.
var oddFonts = []string{
	"3 0 R",
	simpleFont("/BaseFont /Symbol"),
	simpleFont("/BaseFont /ZapfDingbats"),
	simpleFont("/BaseFont /Helvetica /Encoding << /Differences [65 /braceleft /uni007D /uniFF5B /braceleft.alt 123 /a] >>"),
	simpleFont("/BaseFont /Helvetica /FirstChar 65 /LastChar 66 /Widths [0 0] /Encoding << /Differences [65 /u007B /bracerightsmall] >>"),
	simpleFont("/BaseFont /Times-Roman /ToUnicode 5 0 R"),
	simpleFont("/BaseFont /Courier /ToUnicode 6 0 R"),
	simpleFont("/BaseFont /Helvetica /ToUnicode 7 0 R"),
	"<< /Type /Font /Subtype /TrueType /BaseFont /Arial /Encoding /MacRomanEncoding >>",
	"<< /Type /Font /Subtype /TrueType /BaseFont /#CB#CE#CC#E5 >>",
	`<< /Type /Font /Subtype /Type3 /FontBBox [0 0 1 1] /FontMatrix [1 0 0 1 0 0] /FirstChar 65 /LastChar 66 /Widths [1 1]
		/Encoding << /Differences [65 /braceleft /b] >> /CharProcs << /braceleft 8 0 R /b 8 0 R >> >>`,
	compositeFont("/Encoding /Identity-H", "Identity"),
	compositeFont("/Encoding /Identity-H /ToUnicode 5 0 R", "Identity"),
	compositeFont("/Encoding /Identity-H", "Japan1"),
	compositeFont("/Encoding /Identity-V /ToUnicode 6 0 R", "Identity"),
	compositeFont("/Encoding /90ms-RKSJ-H", "Japan1"),
	"<< /Type /Font /Subtype /Type0 /Encoding /Identity-H >>",
	"<< /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 5 0 R >>",
	"null",
	"9 0 R",
}

var oddObjects = []string{
	toUnicode("3 beginbfchar <41> <007B> <42> <0061007D> <7B> <0062> endbfchar"),
	toUnicode("2 beginbfrange <41> <44> <0079> <61> <62> [<05D0> <05D1FE5B>] endbfrange"),
	toUnicode("7 beginbfchar <7B> <0061> <43> <FF5B> endbfchar"), // the count is wrong
	pdftest.Stream("", "1 0 0 0 1 1 d1 0 0 1 1 re f"),
	pdftest.Stream("/Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [123 /a 125 /b] >>", ""),
}

// oddContent writes a few operations, of which some are malformed.
func oddContent(random *rand.Rand, forms int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := func() string {
		return pick("(xy)", "(xy)", "(mn)", "<0078>", "(Ax)", "(BB)", "(CD)", "(ab)", "({x)", `(\173x)`, "(x\\\n})", "<7B7>", "<78 7>",
			"<0041>", "<0042>", "<007B>", "<005C>", "<02A2>", "<816F>", "<A3FB>", "<00>", "()", "((x))")
	}
	font := func() string { return fmt.Sprintf("/F%d 12 Tf", random.IntN(len(oddFonts))) }
	source := "BT 72 700 Td " + pick(font(), font(), font(), "")
	for range 1 + random.IntN(4) {
		ordinary := pick(text()+" Tj", text()+" Tj", "["+text()+" -20 "+text()+"] TJ", text()+" '", "1 2 "+text()+` "`, font(),
			"q "+font()+" Q", "q "+font(), "Q", "ET BT 72 600 Td", "% "+font()+"\n", fmt.Sprintf("ET /X%d Do BT", random.IntN(forms)))
		odd := pick("/WithFont gs", "/Plain gs", "/Span /Braced BDC (xy) Tj EMC",
			"/Span << /Actual#54ext "+pick("(x)", "({)", "<FEFFFF5B>", "<FFFE7B00>", "<EFBBBFEFBD9B>", "<FEFF05D0FE37>")+" >> BDC (xy) Tj EMC",
			"/F3 ) 12 Tf", "/F3 12Tf", "/F#33 12 Tf", "/F3\x8012 Tf", "/F3 12 \xFFTf", "({x) Tjunk", "[[1] ({x) Tj ]", "<< 1 ({x) Tj >> n",
			"<41 (> ({x) Tj ) n", "<< /A >> ({x) Tj >> n", "[({x)] Tj", "({x) TJ", "({x) (xy) Tj", "[(xy) [({x)]] TJ", "/{x Tj", "[/A] TJ", "/A Tj",
			"BI /W 1 /H 1 /BPC 8 /CS /G ID ( EI ({x) Tj", "(", "]", "}")
		source += " " + pick(ordinary, ordinary, ordinary, ordinary, odd)
	}
	return source + " " + pick("(xy)", text()) + " Tj ET"
}

func TestNoPageWithABraceIsSkippedWhateverItsEncoding(t *testing.T) {
	const seeds, pages, forms = 8, 250, 12
	resources := "<< /ExtGState << /WithFont << /Font [/F3 12] >> /Plain << /LW 1 >> >> /Properties << /Braced << /ActualText ({) >> >> /Font <<"
	for i, font := range oddFonts {
		resources += fmt.Sprintf(" /F%d %s", i, font)
	}
	resources += " >> /XObject <<"
	shared := pdftest.FirstObject + len(oddObjects)
	for i := range forms {
		resources += fmt.Sprintf(" /X%d %d 0 R", i, shared+1+i)
	}
	objects := append(slices.Clone(oddObjects), resources+" >> >>")
	resources = fmt.Sprintf("/Resources %d 0 R", shared)

	var skipped, braced int
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		d := pdftest.Document{Objects: slices.Clone(objects)}
		for i := range forms {
			own := []string{resources, resources, ""}[i%3]
			d.Objects = append(d.Objects, pdftest.Stream("/Subtype /Form /BBox [0 0 595 842] "+own, oddContent(random, i+1)))
		}
		for range pages {
			d.Pages = append(d.Pages, pdftest.Page{Entries: resources, Content: oddContent(random, forms)})
		}
		s, b := wantNoBraceSkipped(t, d.Bytes(), func(page int) string { return fmt.Sprintf("seed %d, %q", seed, d.Pages[page-1].Content) })
		skipped, braced = skipped+s, braced+b
	}
	if least := seeds * pages / 10; skipped < least || braced < least {
		t.Errorf("this proves little: %d pages were skipped, and %d have a brace", skipped, braced)
	}
}

func TestPDFiumMakesABraceOfNoOtherCharacter(t *testing.T) {
	// Without a map to Unicode, a code is its own character. Each stands between two alefs.
	d := pdftest.Document{Objects: []string{compositeFont("/Encoding /Identity-H", "Identity")}}
	const perPage = 4096
	for first := 0; first <= 0xFFFF; first += perPage {
		source := []byte("BT /F 1 Tf 2 TL 1 Tc")
		for r := rune(first); r < rune(first+perPage); r++ {
			if !mayBecomeBrace(r) {
				source = fmt.Appendf(source, "<05D0%04X05D0>'", r)
			}
		}
		d.Pages = append(d.Pages, pdftest.Page{Entries: "/Resources << /Font << /F 5 0 R >> >>", Content: string(source)})
	}
	d.Pages = append(d.Pages, pdftest.Page{Entries: d.Pages[0].Entries, Content: "BT /F 1 Tf <05D0FF5B05D0> Tj"})
	if _, braced := wantNoBraceSkipped(t, d.Bytes(), func(int) string { return "" }); braced != 1 {
		t.Errorf("%d pages have a brace, and only the last one should", braced)
	}
}

func TestOnlyPagesWithABraceAreSearchedForPlaceholders(t *testing.T) {
	d := pdftest.Numbered(6)
	d.Pages[1].Texts = line(72, 700, "{{svc:signature:1}}")
	d.Pages[4].Content = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
	source, every := d.Bytes(), []int{1, 2, 3, 4, 5, 6}
	placeholders := document.PlaceholderPattern("svc")
	for name, c := range map[string]struct {
		source  []byte
		pattern string
		want    []int
	}{
		"placeholders":            {source, placeholders, []int{2, 5}},
		"an optional brace":       {source, `\{?svc`, every},
		"a brace or a bracket":    {source, `[{\[]svc`, every},
		"either of two patterns":  {source, `\{svc|page`, every},
		"a page with two parents": {[]byte(strings.Replace(string(source), "/Parent 2", "/Parent 3", 1)), placeholders, every},
		"a wrong offset":          {[]byte(strings.Replace(string(source), "\n1 0 obj", "\n%\n%\n1 0 obj", 1)), placeholders, every},
	} {
		var got []int
		if inspect(t, c.source, func(f file, pages int) { got = f.candidates(c.source, c.pattern, pages) }); !slices.Equal(got, c.want) {
			t.Errorf("%s: pages %v", name, got)
		}
	}
	matches, err := Find(t.Context(), source, Query{Pattern: placeholders, MaxPages: 6, MaxMatches: 5})
	if err != nil || len(matches) != 1 || matches[0].Box.Page != 2 {
		t.Errorf("%v, %v", matches, err)
	}
}
