package pdfium

import (
	"bytes"
	"errors"
	"image/png"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

var bracketed = Query{Pattern: `\[[^\]]*\]`, MaxPages: 3, MaxMatches: 5}

func onePage(page pdftest.Page) []byte { return pdftest.Document{Pages: []pdftest.Page{page}}.Bytes() }

func line(x, y float64, value string) []pdftest.Text {
	return []pdftest.Text{{X: x, Y: y, Value: value}}
}

func TestMatchIsPlacedOnTheDisplayedPage(t *testing.T) {
	for name, c := range map[string]struct {
		page        pdftest.Page
		x, baseline float64
	}{
		"plain":           {pdftest.Page{Texts: line(100, 700, "[here]")}, 100, 142},
		"cropped":         {pdftest.Page{Entries: "/CropBox [50 60 400 750]", Texts: line(100, 700, "[here]")}, 50, 50},
		"negative origin": {pdftest.Page{Entries: "/MediaBox [-200 -300 200 300]", Texts: line(-100, 0, "[here]")}, 100, 300},
		"user unit":       {pdftest.Page{Entries: "/UserUnit 2", Texts: line(100, 700, "[here]")}, 100, 142},
		"scaled":          {pdftest.Page{Content: "2 0 0 2 0 0 cm BT /Helv 6 Tf 50 350 Td ([here]) Tj ET"}, 100, 142},
		"after characters without meaning": {
			pdftest.Page{Content: `BT /Helv 12 Tf 100 750 Td (a\000\003\003b\223\224) Tj 0 -50 Td ([here]) Tj ( more) Tj ET`}, 100, 142,
		},
	} {
		matches, err := Find(t.Context(), onePage(c.page), bracketed)
		if err != nil || len(matches) != 1 {
			t.Fatalf("%s: %v, %v", name, matches, err)
		}
		// In 12 pt Helvetica the text is 30.7 pt wide, and reaches 8.7 pt above the baseline and 2.4 pt below.
		b := matches[0].Box
		if max(math.Abs(b.X-c.x), math.Abs(b.Width-30.7), math.Abs(c.baseline-b.Y-9.2), math.Abs(b.Y+b.Height-c.baseline-2.9)) > 0.6 {
			t.Errorf("%s: %+v", name, matches[0])
		}
	}
}

func TestSearchKeepsToItsLimitsAndToWhatIsShown(t *testing.T) {
	if matches, err := Find(t.Context(), onePage(pdftest.Page{Texts: line(9, 9, strings.Repeat("[x] ", 9))}), bracketed); len(matches) != 5 {
		t.Errorf("nine matches with a limit of five: %v, %v", matches, err)
	}
	if matches, err := Find(t.Context(), onePage(pdftest.Page{Texts: line(700, 9, "[x]")}), bracketed); len(matches) != 0 || err != nil {
		t.Errorf("beside the page: %v, %v", matches, err)
	}
	if _, err := Find(t.Context(), pdftest.Simple(4), bracketed); !errors.Is(err, ErrTooManyPages) {
		t.Errorf("four pages: %v", err)
	}
	if _, err := Find(t.Context(), []byte("not a PDF"), bracketed); !errors.Is(err, ErrUnreadable) {
		t.Errorf("junk: %v", err)
	}
}

func TestTextInSeveralRunsIsFoundOnARotatedPage(t *testing.T) {
	for _, degrees := range []string{"90", "180", "270"} {
		for _, turn := range []string{"1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"} {
			page := pdftest.Page{Entries: "/Rotate " + degrees, Content: "BT /Helv 12 Tf " + turn + " 300 400 Tm ([he) Tj (re]) Tj ET"}
			if matches, err := Find(t.Context(), onePage(page), bracketed); len(matches) != 1 || !matches[0].Rotated {
				t.Errorf("text at %s on a page at %s: %v, %v", turn, degrees, matches, err)
			}
		}
	}
}

func TestPageComesAsTextAndAsPicture(t *testing.T) {
	file := pdftest.Document{Pages: []pdftest.Page{
		{Entries: "/Rotate 90", Content: "0 0 100 100 re f"},
		{Texts: append(line(72, 700, "one"), line(72, 680, "two")...)},
	}}.Bytes()
	for page, want := range map[int]string{1: "", 2: "one\ntwo"} {
		if text, err := Text(t.Context(), file, page); text != want || err != nil {
			t.Errorf("page %d: %q, %v", page, text, err)
		}
	}
	if _, err := Text(t.Context(), file, 3); !errors.Is(err, ErrUnreadable) {
		t.Errorf("a page past the end: %v", err)
	}
	encoded, err := Render(t.Context(), file, 1, 421)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	ink, _, _, _ := picture.At(20, 20).RGBA()
	paper, _, _, _ := picture.At(200, 200).RGBA()
	if size := picture.Bounds().Size(); size.X != 421 || size.Y != 298 || ink != 0 || paper != 0xffff {
		t.Errorf("%v with ink %x on paper %x", size, ink, paper)
	}
}

func ownPool(t *testing.T, memoryLimit int) *pool {
	p := newPool(TimeLimit, memoryLimit)
	t.Cleanup(func() {
		for len(p.idle) > 0 {
			(<-p.idle).end()
		}
	})
	return p
}

func wantWorking(t *testing.T, p *pool) {
	t.Helper()
	if r, err := p.ask(t.Context(), request{Kind: textRequest, File: pdftest.Simple(1), Page: 1}); r.Text != "Agreement, page 1" {
		t.Fatalf("%q, %v", r.Text, err)
	}
}

func TestLimitsEndOnlyTheRequestThatReachedThem(t *testing.T) {
	crowded := onePage(pdftest.Page{Content: strings.Repeat("BT /Helv 1 Tf 9 9 Td (words) Tj ET\n", 400_000)})
	heavy := request{Kind: findRequest, File: crowded, Query: bracketed}
	p := ownPool(t, 64<<20)
	if _, err := p.ask(t.Context(), heavy); !errors.Is(err, ErrAborted) {
		t.Errorf("past the memory limit: %v", err)
	}
	wantWorking(t, p)
	p.timeLimit = time.Millisecond
	if _, err := p.ask(t.Context(), heavy); !errors.Is(err, ErrTimeLimit) || len(p.idle) != 0 {
		t.Errorf("past the time limit: %v, with %d children kept", err, len(p.idle))
	}
	p.timeLimit = TimeLimit
	wantWorking(t, p)
}

func TestChildThatDiedIsReplaced(t *testing.T) {
	p := ownPool(t, memoryLimit)
	wantWorking(t, p)
	c := <-p.idle
	if err := c.process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	p.idle <- c
	wantWorking(t, p)
}

func BenchmarkSearchOf200Pages(b *testing.B) {
	var d pdftest.Document
	for range 200 {
		var page pdftest.Page
		for i := range 45 {
			page.Texts = append(page.Texts, line(50, 790-16*float64(i), strings.Repeat("The parties agree. ", 4))...)
		}
		d.Pages = append(d.Pages, page)
	}
	d.Pages[199].Texts = line(50, 50, "[here]")
	file := d.Bytes()
	path := pdftest.Save(b, file)
	if err := Warm(b.Context()); err != nil {
		b.Fatal(err)
	}
	b.Run("pdfium", func(b *testing.B) {
		for b.Loop() {
			if matches, err := Find(b.Context(), file, Query{Pattern: bracketed.Pattern, MaxPages: 200, MaxMatches: 5}); len(matches) != 1 {
				b.Fatal(matches, err)
			}
		}
	})
	b.Run("pdftotext", func(b *testing.B) {
		for b.Loop() {
			pdftest.Run(b, "pdftotext", "-bbox", path, path+".html")
		}
	})
}
