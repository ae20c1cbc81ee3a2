package pdf

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// annotationDrawers holds how to draw each kind of annotation that viewers draw by themselves, each in its own way or not at all.
var annotationDrawers = map[string]func(*sketch){
	"Line": (*sketch).line, "PolyLine": (*sketch).polyLine, "Polygon": (*sketch).polygon, "Ink": (*sketch).ink,
	"Square": (*sketch).square, "Circle": (*sketch).circle,
	"Highlight": (*sketch).highlight, "Underline": (*sketch).underline, "StrikeOut": (*sketch).strikeOut,
	"Squiggly": (*sketch).squiggly, "Redact": (*sketch).redaction, "Caret": (*sketch).caret,
	"Text": (*sketch).noteIcon, "FileAttachment": (*sketch).attachmentIcon, "Sound": (*sketch).soundIcon,
	"Stamp": (*sketch).rubberStamp, "FreeText": (*sketch).textBox,
}

// annotationPainter gives annotations the appearance that a file leaves to the viewer.
type annotationPainter struct {
	file     *object.File
	font     *embeddedFont
	archival bool // PDF/A, which allows only embedded fonts and calibrated colour
	opaque   bool // its first part, which allows no blending either
	// painted holds the areas that each new appearance changes, since pages may share an annotation.
	painted map[object.Ref][]rect
}

var firstPartOfPDFA = regexp.MustCompile(`pdfaid:part\s*(=\s*["']|>\s*)1`)

func newAnnotationPainter(f *object.File, font *embeddedFont) *annotationPainter {
	ap := &annotationPainter{file: f, font: font, archival: isPDFA(f), painted: map[object.Ref][]rect{}}
	if metadata, ok := f.Stream(f.Catalog()["Metadata"]); ok && ap.archival {
		decoded, _ := f.Decode(metadata) // isPDFA has read it
		ap.opaque = firstPartOfPDFA.Match(decoded)
	}
	return ap
}

// settleAnnotations makes each annotation look the same in every viewer, on screen and on paper.
func settleAnnotations(f *object.File, pages []*page, fonts *text.Fonts) error {
	painter := newAnnotationPainter(f, newEmbeddedFont(f, fonts))
	for i, p := range pages {
		if f.Err() != nil {
			return f.Err()
		}
		p.removeUnseen(f)
		if err := painter.paintPage(p, i+1); err != nil {
			return err
		}
	}
	return painter.font.embed()
}

// removeUnseen takes out what would show only on paper, or only under the pointer.
func (p *page) removeUnseen(f *object.File) {
	if p.dict["Annots"] == nil {
		return
	}
	p.dict["Annots"] = slices.DeleteFunc(slices.Clone(f.Array(p.dict["Annots"])), func(o object.Object) bool {
		annotation := f.Dict(o)
		delete(f.Dict(annotation["AP"]), "R")
		delete(f.Dict(annotation["AP"]), "D")
		if f.Name(annotation["Subtype"]) == "Popup" {
			annotation = f.Dict(annotation["Parent"])
		}
		return f.Int(annotation["F"])&(annotationNoView|annotationHidden) == annotationNoView
	})
}

// paintPage gives an appearance to each of the page's annotations that needs one.
func (ap *annotationPainter) paintPage(p *page, number int) error {
	f := ap.file
	for _, o := range f.Array(p.dict["Annots"]) {
		annotation := f.Dict(o)
		if needsAppearance(f, annotation) {
			if err := ap.paint(p, annotation); err != nil {
				return undrawable(err, number)
			}
		}
		if form, ok := f.Dict(annotation["AP"])["N"].(object.Ref); ok && ap.painted[form] != nil && f.Spend(drawingCost) {
			p.changed = append(p.changed, ap.painted[form]...)
		}
	}
	return nil
}

func needsAppearance(f *object.File, annotation object.Dict) bool {
	if annotationDrawers[f.Name(annotation["Subtype"])] == nil || !onScreen(f, annotation) {
		return false
	}
	_, stored := storedAppearance(f, annotation)
	return !stored
}

func undrawable(err error, page int) error {
	if missing, ok := errors.AsType[*text.MissingGlyphError](err); ok {
		return &UnusableError{Cause: AnnotationFontMissing, Page: page, Subject: missing.Letter}
	}
	return fmt.Errorf("drawing an annotation on page %d: %w", page, err)
}

func (ap *annotationPainter) paint(p *page, annotation object.Dict) error {
	f := ap.file
	before := readRect(f, annotation["Rect"])
	states := f.Dict(f.Dict(annotation["AP"])["N"])
	if len(states) == 1 && annotation["AS"] == nil {
		// Some viewers show the only state that there is, and others wait to be told.
		for _, only := range states {
			if form, ok := only.(object.Ref); ok && f.Dict(form) != nil {
				annotation["AP"], ap.painted[form] = object.Dict{"N": form}, []rect{before}
				return nil
			}
		}
	}
	s := newSketch(ap, p, annotation)
	if len(states) == 0 || annotation["AS"] == nil { // a state with no appearance is meant to show nothing
		annotationDrawers[f.Name(annotation["Subtype"])](s)
	}
	if s.err != nil {
		return s.err
	}
	// Lines and marked text are where their points say, whatever the rectangle is.
	if s.inked.empty() {
		s.inked = before
	}
	form := s.form()
	annotation["AP"], annotation["Rect"] = object.Dict{"N": form}, s.inked.array()
	delete(annotation, "AS")
	delete(annotation, "RD") // it is measured from the old rectangle
	ap.painted[form] = slices.DeleteFunc(append(s.otherPlaces(), before, s.inked), rect.empty)
	return nil
}

// otherPlaces returns where viewers show the annotation outside its rectangle, with the new appearance or without it.
func (s *sketch) otherPlaces() (places []rect) {
	f := s.file
	if f.Name(s.annotation["Subtype"]) == "Text" { // PDFium's own icon
		places = append(places, rect{s.area.left, s.area.bottom, s.area.left + iconSize, s.area.bottom + iconSize})
	}
	if degrees := f.Int(s.page.inherited["Rotate"]); degrees != 0 && f.Int(s.annotation["F"])&annotationNoRotate != 0 {
		for _, r := range []rect{s.area, s.inked} { // it swings round its top left corner
			swing := shift(-r.left, -r.top).then(turn(float64(degrees) * math.Pi / 180)).then(shift(r.left, r.top))
			places = append(places, swing.bounds(r))
		}
	}
	return places
}

// onScreen reports whether an annotation's flags let a viewer show it.
func onScreen(f *object.File, annotation object.Dict) bool {
	return f.Int(annotation["F"])&(annotationHidden|annotationNoView) == 0
}
