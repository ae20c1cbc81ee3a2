package pdf

import (
	"math"

	"github.com/paraph/paraph/internal/pdf/object"
)

// Page is the size of a page as displayed, in points: its crop box, turned by /Rotate, without /UserUnit.
type Page struct{ Width, Height float64 }

// Box is an area of a displayed page. Pages count from 1, and X and Y from the top left corner.
type Box struct {
	Page                int
	X, Y, Width, Height float64
}

// rect is an upright rectangle in PDF coordinates, where y grows upward.
type rect struct{ left, bottom, right, top float64 }

// readRect accepts any two opposite corners. Anything else gives an empty rectangle.
func readRect(f *object.File, o object.Object) rect {
	items := f.Array(o)
	if len(items) < 4 {
		return rect{}
	}
	n := [...]float64{f.Number(items[0]), f.Number(items[1]), f.Number(items[2]), f.Number(items[3])}
	return rect{min(n[0], n[2]), min(n[1], n[3]), max(n[0], n[2]), max(n[1], n[3])}
}

func (r rect) width() float64  { return r.right - r.left }
func (r rect) height() float64 { return r.top - r.bottom }
func (r rect) empty() bool     { return !(r.width() > 0 && r.height() > 0) }

func (r rect) intersect(o rect) rect {
	return rect{max(r.left, o.left), max(r.bottom, o.bottom), min(r.right, o.right), min(r.top, o.top)}
}

func (r rect) array() object.Array { return object.Numbers(r.left, r.bottom, r.right, r.top) }

// upright returns the size of r when it is shown turned clockwise by degrees,
// and the matrix that takes coordinates in that view back to those of r.
func (r rect) upright(degrees int) (Page, matrix) {
	switch (degrees%360 + 360) % 360 {
	case 90:
		return Page{r.height(), r.width()}, matrix{0, 1, -1, 0, r.right, r.bottom}
	case 180:
		return Page{r.width(), r.height()}, matrix{-1, 0, 0, -1, r.right, r.top}
	case 270:
		return Page{r.height(), r.width()}, matrix{0, -1, 1, 0, r.left, r.top}
	}
	return Page{r.width(), r.height()}, shift(r.left, r.bottom)
}

// matrix is a PDF transformation: a b c d e f.
type matrix [6]float64

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func scale(x, y float64) matrix { return matrix{x, 0, 0, y, 0, 0} }

func turn(radians float64) matrix {
	sin, cos := math.Sincos(radians)
	return matrix{cos, sin, -sin, cos, 0, 0}
}

// then returns the matrix that applies m first and n after it.
func (m matrix) then(n matrix) matrix {
	x, y := n.apply(m[4], m[5])
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		x, y,
	}
}

// inverse returns the matrix that undoes m.
func (m matrix) inverse() matrix {
	det := m[0]*m[3] - m[1]*m[2]
	return shift(-m[4], -m[5]).then(matrix{m[3] / det, -m[1] / det, -m[2] / det, m[0] / det, 0, 0})
}

func (m matrix) apply(x, y float64) (float64, float64) {
	return m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]
}

// bounds returns the smallest rectangle around r once it is transformed.
func (m matrix) bounds(r rect) rect {
	x1, y1 := m.apply(r.left, r.bottom)
	x2, y2 := m.apply(r.left, r.top)
	x3, y3 := m.apply(r.right, r.bottom)
	x4, y4 := m.apply(r.right, r.top)
	return rect{min(x1, x2, x3, x4), min(y1, y2, y3, y4), max(x1, x2, x3, x4), max(y1, y2, y3, y4)}
}
