// Package text sets text in any script for a PDF: it shapes, wraps and fits it,
// and embeds the glyphs used as one small TrueType font from which the text can
// be copied. It reads no PDF and writes objects through an [ObjectWriter].
package text

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
)

// Face selects a typeface. A script that lacks the face is set in Regular.
type Face int

// The faces. Script is an italic, and those after it look like handwriting.
const (
	Regular Face = iota
	Bold
	Script
	Flowing
	Formal
	Neat
)

// Align places each line between the left and the right edge.
type Align int

// The alignments. Start is Right for right-to-left text, and otherwise Left.
const (
	Left Align = iota
	Center
	Right
	Start
)

// Style says how text looks. The zero value is black, regular and left-aligned.
type Style struct {
	Face Face
	// Size is in points. Fit takes it as the largest size, and 0 as the size
	// that suits the box. Paragraph takes 0 as 10.
	Size float64
	// LineSize, if it is larger than Size, lets Fit set text that takes one line up to that size.
	LineSize float64
	// Smallest is the size that Fit breaks words to stay above. 0 means 6. Text that needs it still gets smaller.
	Smallest float64
	// Color is red, green and blue from 0 to 1. Equal values are written as
	// DeviceGray, which PDF/A allows with any output intent.
	Color [3]float64
	// ColorSpace names the resource in which any other Color is given. Without one it is DeviceRGB.
	ColorSpace string
	Align      Align
	// Language is a code such as "ja". Japanese and Korean write some Han characters in forms of their own.
	Language string
	// Wrap lets Fit break lines before it shrinks the text.
	Wrap bool
	// AtBottom makes Fit set the text on the bottom of the box, and not halfway up.
	AtBottom bool
	// Fixed makes Paragraph keep the text's shape for as long as the Fonts live. It is for labels, never for what users enter.
	Fixed bool
}

// Sizes in points.
const (
	largestFitSize = 36
	paragraphSize  = 10
	smallestSize   = 6
)

// Set collects the glyphs used in one PDF. It is not safe for concurrent use.
type Set struct {
	fonts  *Fonts
	glyphs []glyph
	codes  map[glyph]int
	// letters finds the code of most clusters without hashing their outlines.
	letters map[letter]int
}

// letter is a cluster of one character.
type letter struct {
	form      *form
	character rune
	advance   int32
}

// NewSet returns an empty set.
func (f *Fonts) NewSet() *Set {
	const few = 48 // glyphs, as a signer's marks have
	notdef := glyph{}
	return &Set{fonts: f, glyphs: append(make([]glyph, 0, few), notdef), codes: make(map[glyph]int, few), letters: make(map[letter]int, few)}
}

// Fit returns content-stream operators that draw str, vertically centred, with
// all of its ink inside the box from 0 0 to width height. It honours line
// breaks. The operators leave the graphics state as they found it.
func (s *Set) Fit(str string, width, height float64, style Style) ([]byte, error) {
	fitted, err := s.fonts.Fit(str, width, height, style)
	if err != nil {
		return nil, err
	}
	return s.Draw(fitted)
}

// Fitted is text that is laid out in a box.
type Fitted struct {
	block      block
	width, top float64
	style      Style
}

// Size returns the font size, in points.
func (f Fitted) Size() float64 { return f.block.size }

// Fit lays str out as [Set.Fit] draws it.
func (f *Fonts) Fit(str string, width, height float64, style Style) (Fitted, error) {
	style.Size, style.Smallest = cmp.Or(style.Size, largestFitSize), cmp.Or(style.Smallest, smallestSize)
	if !positive(width, height, style.Size) {
		return Fitted{}, fmt.Errorf("text: cannot fit size %g into a box of %g by %g", style.Size, width, height)
	}
	paragraphs, err := f.shape(strings.TrimSpace(clean(str)), style)
	if err != nil {
		return Fitted{}, err
	}
	b := fit(paragraphs, width, height, style)
	if style.AtBottom {
		return Fitted{b, width, b.height(), style}, nil
	}
	return Fitted{b, width, (height + b.height()) / 2, style}, nil
}

// Draw returns the operators that draw fitted text.
func (s *Set) Draw(f Fitted) ([]byte, error) { return s.draw(f.block, f.width, f.top, f.style) }

// Paragraph returns operators that draw str at a fixed size, wrapped to width,
// downward from y=0, and the height that they take. A word wider than width is
// broken. Empty text takes one line.
func (s *Set) Paragraph(str string, width float64, style Style) (ops []byte, height float64, err error) {
	size := cmp.Or(style.Size, paragraphSize)
	if !positive(width, size) {
		return nil, 0, fmt.Errorf("text: cannot set size %g in a width of %g", size, width)
	}
	paragraphs, err := s.fonts.shapeFor(str, style)
	if err != nil {
		return nil, 0, err
	}
	b := block{lines: wrap(paragraphs, width/size*em, true), size: size}
	ops, err = s.draw(b, width, 0, style)
	return ops, b.height(), err
}

func positive(values ...float64) bool {
	for _, v := range values {
		if v <= 0 || math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

func (s *Set) draw(b block, width, top float64, style Style) ([]byte, error) {
	shown := make([]byte, 0, 512)
	scale := b.size / em
	for _, l := range b.lines {
		baseline := top - float64(l.ascent)*scale
		top = baseline - float64(l.descent)*scale
		if len(l.clusters) == 0 {
			continue
		}
		slack := width - float64(l.right-l.left)*scale
		x := slack*style.Align.share(l.rightToLeft) - float64(l.left)*scale
		shown = append(AppendNumber(append(shown, "1 0 0 1 "...), x), ' ')
		shown = append(AppendNumber(shown, baseline), " Tm <"...)
		for _, c := range l.clusters {
			shown = s.appendCodes(shown, c)
		}
		shown = append(shown, "> Tj\n"...)
	}
	if len(s.glyphs) > math.MaxUint16 {
		return nil, errors.New("text: more than 65,535 different glyphs in one PDF")
	}
	if len(shown) == 0 {
		return nil, nil
	}
	const frame, framing = "q %s BT /%s %.5f Tf\n%sET Q\n", 64
	return fmt.Appendf(make([]byte, 0, len(shown)+framing), frame, FillColor(style.Color, style.ColorSpace), resourceName, b.size, shown), nil
}

// appendCodes appends the codes that show c.
func (s *Set) appendCodes(shown []byte, c cluster) []byte {
	if len(c.text) > 1 {
		for _, g := range c.glyphs() {
			shown = appendCode(shown, s.code(g))
		}
		return shown
	}
	key := letter{c.form, c.text[0], int32(c.advance)}
	code, known := s.letters[key]
	if !known {
		code = s.code(c.inked())
		s.letters[key] = code
	}
	return appendCode(shown, code)
}

// code returns the character code of g, which is also its index in the font.
func (s *Set) code(g glyph) int {
	code, known := s.codes[g]
	if !known {
		code = len(s.glyphs)
		s.codes[g] = code
		s.glyphs = append(s.glyphs, g)
	}
	return code
}

// share returns the part of a line's spare width that goes to its left.
func (a Align) share(rightToLeft bool) float64 {
	switch {
	case a == Center:
		return 0.5
	case a == Right, a == Start && rightToLeft:
		return 1
	default:
		return 0
	}
}
