package pdfium

import (
	"math"
	"regexp"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

// A box reaches above and below the ink, since viewers smooth edges and substitute fonts.
// The margin is a share of the letters' height that stays clear of the next line, and at most maxMargin points.
const (
	marginShare = 0.06
	maxMargin   = 1.0
)

func (f file) find(r request) (reply, error) {
	q := r.Query
	pattern, err := regexp.Compile(q.Pattern)
	if err != nil {
		return reply{}, err
	}
	pages, err := f.pageCount()
	if err != nil {
		return reply{}, err
	}
	if pages > q.MaxPages {
		return reply{}, ErrTooManyPages
	}
	numbers := r.Pages
	if numbers == nil {
		numbers = f.candidates(r.File, q.Pattern, pages)
	}
	if r.MayHalve && len(numbers) >= manyPages {
		return reply{Pages: numbers}, nil
	}
	f.skipWidth = q.SkipWidth
	var matches []Match
	for _, number := range numbers {
		if len(matches) >= q.MaxMatches {
			break
		}
		found, err := f.findOnPage(number, pattern, q.MaxMatches-len(matches))
		if err != nil {
			return reply{}, err
		}
		matches = append(matches, found...)
	}
	return reply{Matches: matches}, nil
}

// findOnPage searches a rotated page unturned as well, since PDFium reverses the runs of text that is displayed upside down.
func (f file) findOnPage(number int, pattern *regexp.Regexp, limit int) ([]Match, error) {
	matches, err := f.findAsDisplayed(number, pattern, limit)
	if err != nil {
		return nil, err
	}
	rotation, err := f.engine.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: f.page(number)})
	if err != nil || rotation.PageRotation == enums.FPDF_PAGE_ROTATION_NONE {
		return matches, err
	}
	if len(matches) == 0 {
		if _, err := f.engine.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: f.page(number)}); err != nil {
			return nil, err
		}
		matches, err = f.findAsDisplayed(number, pattern, limit)
	}
	for i := range matches {
		matches[i].Rotated = true
	}
	return matches, err
}

func (f file) findAsDisplayed(number int, pattern *regexp.Regexp, limit int) ([]Match, error) {
	p, err := f.loadText(number)
	if err != nil {
		return nil, err
	}
	matches, err := p.find(pattern, limit)
	if err != nil {
		return nil, err
	}
	return matches, p.close()
}

func (p *textPage) find(pattern *regexp.Regexp, limit int) ([]Match, error) {
	found, err := p.search(pattern)
	if err == nil && p.skipWidth != 0 {
		found, err = p.withoutSkipped(found)
	}
	if err != nil || len(found) == 0 {
		return nil, err
	}
	words, err := p.words(found)
	if err != nil {
		return nil, err
	}
	var matches []Match
	for _, letters := range found {
		match, err := p.locate(letters)
		if err != nil {
			return nil, err
		}
		if match.Box.Width > 0 && match.Box.Height > 0 {
			if match.Beside, err = words.beside(letters); err != nil {
				return nil, err
			}
			matches = append(matches, match)
		}
		if len(matches) == limit {
			break
		}
	}
	return matches, nil
}

func (p *textPage) withoutSkipped(found []reading) (kept []reading, err error) {
	// Writers round a font's width to their own units.
	const tolerance = 0.015
	for _, letters := range found {
		skipped := false
		for _, l := range letters[:min(2, len(letters))] {
			got, err := p.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.handle, Index: l.index})
			if err != nil {
				return nil, err
			}
			// This is the width over the height, however the letter is turned or slanted.
			m := got.Matrix
			width := float64(m.A*m.A+m.B*m.B) / math.Abs(float64(m.A*m.D-m.B*m.C))
			skipped = skipped || math.Abs(width-p.skipWidth) < tolerance
		}
		if !skipped {
			kept = append(kept, letters)
		}
	}
	return kept, nil
}

// letters returns one letter for each character index.
// The page's text leaves out characters that have no meaning; only then is each one asked for.
func (p *textPage) letters() (reading, error) {
	if p.read != nil {
		return p.read, nil
	}
	units := utf16.Encode([]rune(p.text))
	letters := make(reading, p.count)
	for i := range letters {
		if len(units) == p.count {
			letters[i] = letter{rune(units[i]), i}
			continue
		}
		read, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.handle, Index: i})
		if err != nil {
			return nil, err
		}
		letters[i] = letter{rune(read.Unicode), i}
	}
	p.read = letters
	return letters, nil
}

func (p *textPage) locate(letters reading) (Match, error) {
	text := letters.String()
	ink, area, wrapped, err := p.measure(letters)
	if err != nil {
		return Match{}, err
	}
	bounds, err := p.engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: p.page(p.number)})
	if err != nil {
		return Match{}, err
	}
	shown := rect{float64(bounds.Rect.Left), float64(bounds.Rect.Bottom), float64(bounds.Rect.Right), float64(bounds.Rect.Top)}
	match := Match{Text: text, Box: area.on(shown, p.number)}
	if !wrapped {
		return match, nil
	}
	within, err := p.engine.FPDFText_GetBoundedText(&requests.FPDFText_GetBoundedText{
		TextPage: p.handle, Left: ink.left, Bottom: ink.bottom, Right: ink.right, Top: ink.top,
	})
	if err != nil {
		return Match{}, err
	}
	match.Entangled = countInked(within.Text) > countInked(text)
	return match, nil
}

// measure returns the rectangle around the text's ink, the one that is sure to hide it, and whether it changes lines.
func (p *textPage) measure(letters reading) (ink, area rect, wrapped bool, err error) {
	ink, area = nowhere, nowhere
	var previous rect
	var tallest float64
	for i, l := range letters {
		if !inked(l.character) {
			continue
		}
		tight, err := p.engine.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: p.handle, Index: l.index})
		if err != nil {
			return ink, area, false, err
		}
		cell, err := p.cell(l)
		if err != nil {
			return ink, area, false, err
		}
		wrapped = wrapped || i > 0 && cell.middle() < previous.bottom
		previous, tallest = cell, max(tallest, tight.Top-tight.Bottom)
		ink = ink.union(rect{tight.Left, tight.Bottom, tight.Right, tight.Top})
		area = area.union(cell)
	}
	margin := min(marginShare*tallest, maxMargin)
	area.bottom, area.top = ink.bottom-margin, ink.top+margin
	return ink, area.union(ink), wrapped, nil
}

// cell returns the room of a letter, which is as high as its font.
func (p *textPage) cell(l letter) (rect, error) {
	loose, err := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.handle, Index: l.index})
	if err != nil {
		return rect{}, err
	}
	return rect{float64(loose.Rect.Left), float64(loose.Rect.Bottom), float64(loose.Rect.Right), float64(loose.Rect.Top)}, nil
}

func inked(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) }

func countInked(text string) (n int) {
	for _, r := range text {
		if inked(r) {
			n++
		}
	}
	return n
}

// rect is in PDF coordinates, where y grows upward.
type rect struct{ left, bottom, right, top float64 }

// nowhere adds nothing to a union.
var nowhere = rect{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}

func (r rect) height() float64 { return r.top - r.bottom }

func (r rect) middle() float64 { return (r.top + r.bottom) / 2 }

func (r rect) union(o rect) rect {
	return rect{min(r.left, o.left), min(r.bottom, o.bottom), max(r.right, o.right), max(r.top, o.top)}
}

// on returns the part of r that is on a page. If there is none, a side of the box is not positive.
func (r rect) on(page rect, number int) Box {
	left, top := max(r.left, page.left), min(r.top, page.top)
	return Box{number, left - page.left, page.top - top, min(r.right, page.right) - left, top - max(r.bottom, page.bottom)}
}
