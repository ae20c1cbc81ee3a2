package pdf

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/raster"
)

type point struct{ x, y float64 }

func (p point) plus(o point) point    { return point{p.x + o.x, p.y + o.y} }
func (p point) minus(o point) point   { return point{p.x - o.x, p.y - o.y} }
func (p point) times(n float64) point { return point{p.x * n, p.y * n} }
func (p point) length() float64       { return math.Hypot(p.x, p.y) }

// towards returns the matrix whose origin is p and whose x axis points at o.
func (p point) towards(o point) matrix {
	return turn(math.Atan2(o.y-p.y, o.x-p.x)).then(shift(p.x, p.y))
}

func readPoints(f *object.File, o object.Object) (points []point) {
	for n := f.Numbers(o); len(n) >= 2; n = n[2:] {
		points = append(points, point{n[0], n[1]})
	}
	return points
}

func (r rect) corners() []point {
	return []point{{r.left, r.bottom}, {r.right, r.bottom}, {r.right, r.top}, {r.left, r.top}}
}

func (r rect) inset(by float64) rect {
	return rect{r.left + by, r.bottom + by, r.right - by, r.top - by}
}

// sketch is the appearance of one annotation, while it is drawn in the page's own coordinates.
type sketch struct {
	*annotationPainter
	page       *page
	annotation object.Dict
	area       rect

	// at places the points that are drawn next. It leaves the width of lines as it is.
	at              matrix
	width           float64
	stroked, filled bool
	multiplied      bool
	operators       bytes.Buffer
	resources       object.Dict
	inked           rect
	started         bool // inked holds a point
	err             error
}

func newSketch(ap *annotationPainter, p *page, annotation object.Dict) *sketch {
	return &sketch{
		annotationPainter: ap, page: p, annotation: annotation, area: readRect(ap.file, annotation["Rect"]),
		at: shift(0, 0), resources: object.Dict{},
	}
}

func (s *sketch) printf(format string, arguments ...any) {
	fmt.Fprintf(&s.operators, format, arguments...)
}

// colour returns one of the annotation's colours. One that is stated and empty is transparent.
func (s *sketch) colour(key string, otherwise ...float64) []float64 {
	if s.file.Resolve(s.annotation[key]) == nil {
		return otherwise
	}
	return s.file.Numbers(s.annotation[key])
}

// pen sets the width of lines, and the colours for stroking and filling. No colour means that nothing is painted.
func (s *sketch) pen(width float64, stroke, fill []float64) {
	stroking, filling := strings.ToUpper(fillColour(stroke)), fillColour(fill)
	s.width, s.stroked, s.filled = max(width, 0), stroking != "" && width > 0, filling != ""
	s.printf("%.3f w %s %s\n", s.width, stroking, filling)
}

// borderPen is pen with the annotation's own width and dashes.
func (s *sketch) borderPen(stroke, fill []float64) {
	f := s.file
	width, dashes := 1.0, []float64(nil)
	if style := f.Dict(s.annotation["BS"]); style != nil {
		if f.Resolve(style["W"]) != nil {
			width = f.Number(style["W"])
		}
		if dashes = f.Numbers(style["D"]); f.Name(style["S"]) != "D" && style["S"] != nil {
			dashes = nil
		} else if dashes == nil && f.Name(style["S"]) == "D" {
			dashes = []float64{3}
		}
	} else if border := f.Array(s.annotation["Border"]); len(border) >= 3 {
		if width = f.Number(border[2]); len(border) > 3 {
			dashes = f.Numbers(border[3])
		}
	}
	s.pen(width, stroke, fill)
	// Dashes too fine to see would only cost the viewer time.
	if len(dashes) > 0 && slices.Min(dashes) >= 0 && slices.Max(dashes) >= 0.1 {
		s.printf("%.3f 0 d\n", dashes)
	}
}

func (s *sketch) solid() { s.printf("[] 0 d\n") }

// cover places a point, and makes room for the pen around it.
func (s *sketch) cover(p point) point {
	x, y := s.at.apply(p.x, p.y)
	around := rect{x, y, x, y}.inset(-1.1*s.width - 0.5) // as far as a corner reaches, by the mitre limit that form sets
	if r := s.inked; s.started {
		around = rect{min(r.left, around.left), min(r.bottom, around.bottom), max(r.right, around.right), max(r.top, around.top)}
	}
	s.inked, s.started = around, true
	return point{x, y}
}

// segment adds to the path, with the operator m, l or c.
func (s *sketch) segment(operator string, points ...point) {
	for _, p := range points {
		p = s.cover(p)
		s.printf("%.3f %.3f ", p.x, p.y)
	}
	s.printf("%s\n", operator)
}

func (s *sketch) trace(points ...point) {
	operator := "m"
	for _, p := range points {
		s.segment(operator, p)
		operator = "l"
	}
}

// stroke draws an open line.
func (s *sketch) stroke(points ...point) {
	if s.stroked && len(points) > 1 {
		s.trace(points...)
		s.printf("S\n")
	}
}

// shape draws a closed one.
func (s *sketch) shape(points ...point) {
	if len(points) > 1 {
		s.trace(points...)
		s.closePath()
	}
}

func (s *sketch) closePath() {
	switch {
	case s.stroked && s.filled:
		s.printf("b\n")
	case s.stroked:
		s.printf("s\n")
	case s.filled:
		s.printf("f\n")
	default:
		s.printf("n\n")
	}
}

func (s *sketch) ellipse(r rect) {
	const handle = 0.5523 // how far toward a corner a Bézier curve's handles reach to make a quarter circle
	corners := r.corners()
	middle := func(i int) point { return corners[i%4].plus(corners[(i+1)%4]).times(0.5) }
	s.segment("m", middle(0))
	for i := range corners {
		from, corner, to := middle(i), corners[(i+1)%4], middle(i+1)
		s.segment("c", from.plus(corner.minus(from).times(handle)), to.plus(corner.minus(to).times(handle)), to)
	}
	s.closePath()
}

// form adds the appearance to the file. It holds the opacity, which viewers ignore on an annotation that has an appearance.
func (s *sketch) form() object.Ref {
	f := s.file
	state := object.Dict{}
	if opacity := f.Resolve(s.annotation["CA"]); opacity != nil && f.Number(opacity) < 1 {
		state["CA"], state["ca"] = opacity, opacity
	}
	if opacity := f.Resolve(s.annotation["ca"]); opacity != nil {
		state["ca"] = opacity
	}
	if s.multiplied {
		state["BM"] = object.Name("Multiply")
	}
	start := "2.2 M\n"
	if len(state) > 0 {
		s.resources["ExtGState"], start = object.Dict{"Blend": state}, start+"/Blend gs\n"
	}
	if s.archival {
		s.resources["ColorSpace"] = object.Dict{"DefaultRGB": f.Parse(raster.SRGB)}
	}
	return f.Add(object.Stream{Raw: append([]byte(start), s.operators.Bytes()...), Dict: object.Dict{
		"Type": object.Name("XObject"), "Subtype": object.Name("Form"), "BBox": s.inked.array(), "Resources": s.resources,
	}})
}
