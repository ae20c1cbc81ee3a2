package pdfium

import (
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

// point is on the displayed page, where y grows downward.
type point struct{ x, y float64 }

// heading is the direction in which text runs on the displayed page, with a length of 1.
type heading point

// toText returns how far a point lies along the heading, and how far below it.
func (h heading) toText(p point) point { return point{p.x*h.x + p.y*h.y, p.y*h.x - p.x*h.y} }

func (h heading) toPage(p point) point { return point{p.x*h.x - p.y*h.y, p.x*h.y + p.y*h.x} }

func (h heading) degrees() float64 { return math.Mod(math.Atan2(h.y, h.x)*180/math.Pi+360, 360) }

// turned is a quarter turn clockwise.
func (h heading) turned() heading { return heading{-h.y, h.x} }

func (h heading) isOblique() bool { return math.Abs(h.x*h.y) > 0.02 }

// extent is the room of some letters, along a heading and across it.
type extent struct{ from, to, top, bottom float64 }

func (e extent) width() float64 { return e.to - e.from }

func (e extent) height() float64 { return e.bottom - e.top }

func (e extent) centre() point { return point{(e.from + e.to) / 2, (e.top + e.bottom) / 2} }

func (e extent) with(o extent) extent {
	return extent{min(e.from, o.from), max(e.to, o.to), min(e.top, o.top), max(e.bottom, o.bottom)}
}

// isLevelWith reports whether two extents can be in one line.
func (e extent) isLevelWith(o extent) bool {
	low, high := min(e.height(), o.height()), max(e.height(), o.height())
	return math.Abs(e.centre().y-o.centre().y) <= high/2 && high <= 2.5*low
}

// displayedPage places a page's letters as a viewer shows them.
type displayedPage struct {
	*textPage
	bounds rect
	// turns are quarter turns clockwise.
	turns int
}

// loadUpright reads a page turned so that most of its text is upright, since PDFium orders only such text well.
// Places are still those of the page as it is displayed.
func (f file) loadUpright(number int) (*displayedPage, error) {
	rotation, err := f.rotation(number)
	if err != nil {
		return nil, err
	}
	bounds, err := f.engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: f.page(number)})
	if err != nil {
		return nil, err
	}
	b := bounds.Rect
	p := &displayedPage{bounds: rect{float64(b.Left), float64(b.Bottom), float64(b.Right), float64(b.Top)}, turns: int(rotation)}
	if p.textPage, err = f.loadText(number); err != nil {
		return nil, err
	}
	turns, err := p.usualTurns()
	if err != nil || turns == 0 {
		return p, err
	}
	if err := p.close(); err != nil {
		return nil, err
	}
	upright := enums.FPDF_PAGE_ROTATION((p.turns + 4 - turns) % 4)
	if err := f.turn(number, upright); err != nil {
		return nil, err
	}
	p.textPage, err = f.loadText(number)
	return p, err
}

// usualTurns returns the quarter turns clockwise by which most of a sample of the letters is displayed.
func (p *displayedPage) usualTurns() (int, error) {
	const samples = 9
	letters, err := p.letters()
	if err != nil {
		return 0, err
	}
	votes := make([]int, 4)
	for i := 0; i < len(letters); i += len(letters)/samples + 1 {
		if !inked(letters[i].character) {
			continue
		}
		h, err := p.headingOf(letters[i])
		if err != nil {
			return 0, err
		}
		votes[int(math.Round(h.degrees()/90))%4]++
	}
	return slices.Index(votes, slices.Max(votes)), nil
}

// shown takes a place in the file's coordinates to the displayed page.
func (p *displayedPage) shown(x, y float64) point {
	at, size := point{x - p.bounds.left, p.bounds.top - y}, point{p.bounds.right - p.bounds.left, p.bounds.height()}
	for range p.turns {
		at, size = point{size.y - at.y, at.x}, point{size.y, size.x}
	}
	return at
}

// holds reports whether the middle of an extent is on the page.
func (p *displayedPage) holds(e extent, h heading) bool {
	a, b, at := p.shown(p.bounds.left, p.bounds.top), p.shown(p.bounds.right, p.bounds.bottom), h.toPage(e.centre())
	return at.x >= 0 && at.y >= 0 && at.x <= max(a.x, b.x) && at.y <= max(a.y, b.y)
}

// headingOf asks for the letter's matrix, since PDFium's own angle takes a slant for a turn.
func (p *displayedPage) headingOf(l letter) (heading, error) {
	got, err := p.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.handle, Index: l.index})
	if err != nil {
		return heading{}, err
	}
	a, b := float64(got.Matrix.A), float64(got.Matrix.B)
	h := heading{1, 0}
	if length := math.Hypot(a, b); length > 0 && !math.IsInf(length, 0) {
		h = heading{a / length, -b / length}
	}
	for range p.turns {
		h = h.turned()
	}
	return h, nil
}

// extentOf returns the room of a letter that runs along a heading.
func (p *displayedPage) extentOf(l letter, h heading) (extent, error) {
	cell, err := p.cell(l)
	if err != nil {
		return extent{}, err
	}
	a, b := h.toText(p.shown(cell.left, cell.top)), h.toText(p.shown(cell.right, cell.bottom))
	if !h.isOblique() {
		return extent{min(a.x, b.x), max(a.x, b.x), min(a.y, b.y), max(a.y, b.y)}, nil
	}
	// PDFium gives the upright box around the turned letter. Both have one centre, and the letter starts at its origin.
	origin, err := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.handle, Index: l.index})
	if err != nil {
		return extent{}, err
	}
	centre := point{(a.x + b.x) / 2, (a.y + b.y) / 2}
	width := 2 * math.Abs(centre.x-h.toText(p.shown(origin.X, origin.Y)).x)
	height := math.Abs((cell.right-cell.left+cell.height())/(math.Abs(h.x)+math.Abs(h.y)) - width)
	return extent{centre.x - width/2, centre.x + width/2, centre.y - height/2, centre.y + height/2}, nil
}
