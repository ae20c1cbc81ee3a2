package text

import (
	"encoding/binary"

	"github.com/go-text/typesetting/font/opentype"
)

// glyph is a glyph of the embedded font. It holds a whole cluster, and its
// advance includes kerning, so each code maps to exact text and readers find
// no gaps inside a word.
type glyph struct {
	text    string
	advance int
	ink     bounds
	data    string // its entry in the glyf table
}

// appendWords appends values as TrueType's 16-bit integers, signed or not.
func appendWords(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// encodeOutline returns o as a simple glyph with no hinting.
func encodeOutline(o outline, ink bounds) string {
	if len(o) == 0 {
		return ""
	}
	var contourEnds []int
	var flags, xs, ys []byte
	var previous point
	for i, p := range o {
		last := i == len(o)-1 || o[i+1].first
		if !last && !p.first && implied(o[i-1], p, o[i+1]) {
			continue
		}
		var flag, xFlags, yFlags byte
		if p.onCurve {
			flag = 1
		}
		xs, xFlags = appendStep(xs, p.x-previous.x)
		ys, yFlags = appendStep(ys, p.y-previous.y)
		flags, previous = append(flags, flag|xFlags|yFlags<<1), p
		if last {
			contourEnds = append(contourEnds, len(flags)-1)
		}
	}
	const instructionLength = 0
	b := appendWords(nil, len(contourEnds), ink.left, ink.bottom, ink.right, ink.top)
	b = appendWords(b, contourEnds...)
	b = appendWords(b, instructionLength)
	return string(padded(append(append(append(b, flags...), xs...), ys...)))
}

// implied reports whether p lies halfway between two control points, to the nearest unit, where TrueType needs no point.
func implied(before, p, after point) bool {
	halfway := func(a, middle, b int) bool { return a+b-2*middle >= -1 && a+b-2*middle <= 1 }
	return p.onCurve && !before.onCurve && !after.onCurve && halfway(before.x, p.x, after.x) && halfway(before.y, p.y, after.y)
}

// appendStep appends the distance from one point to the next in as few bytes as it takes, and returns the flags
// that say so for x. Those for y are one bit higher.
func appendStep(b []byte, step int) ([]byte, byte) {
	const oneByte, sameOrPositive = 0x02, 0x10
	switch {
	case step == 0:
		return b, sameOrPositive
	case step > 0 && step < 256:
		return append(b, byte(step)), oneByte | sameOrPositive
	case step < 0 && step > -256:
		return append(b, byte(-step)), oneByte
	default:
		return appendWords(b, step), 0
	}
}

func padded(b []byte) []byte {
	for len(b)%4 != 0 {
		b = append(b, 0)
	}
	return b
}

// trueType returns a font with the tables that PDF requires of a CIDFontType2 program.
func trueType(glyphs []glyph, ink bounds) []byte {
	size := 0
	for _, g := range glyphs {
		size += len(g.data)
	}
	glyf, hmtx := make([]byte, 0, size), make([]byte, 0, 4*len(glyphs))
	loca := make([]byte, 4)
	var widest, mostPoints, mostContours int
	for _, g := range glyphs {
		glyf = append(glyf, g.data...)
		loca = binary.BigEndian.AppendUint32(loca, uint32(len(glyf)))
		hmtx = appendWords(hmtx, g.advance, g.ink.left)
		contours, points := g.counts()
		widest, mostContours, mostPoints = max(widest, g.advance), max(mostContours, contours), max(mostPoints, points)
	}
	return opentype.WriteTTF([]opentype.Table{
		{Tag: opentype.MustNewTag("glyf"), Content: glyf},
		{Tag: opentype.MustNewTag("head"), Content: padded(headTable(ink))},
		{Tag: opentype.MustNewTag("hhea"), Content: hheaTable(ink, widest, len(glyphs))},
		{Tag: opentype.MustNewTag("hmtx"), Content: hmtx},
		{Tag: opentype.MustNewTag("loca"), Content: loca},
		{Tag: opentype.MustNewTag("maxp"), Content: maxpTable(len(glyphs), mostPoints, mostContours)},
	})
}

func (g glyph) counts() (contours, points int) {
	if g.data == "" {
		return 0, 0
	}
	word := func(i int) int { return int(g.data[2*i])<<8 | int(g.data[2*i+1]) }
	const headerWords = 5
	contours = word(0)
	return contours, word(headerWords+contours-1) + 1
}

func headTable(ink bounds) []byte {
	return appendWords(nil,
		1, 0, 1, 0, // version, revision
		0, 0, // checksum adjustment
		0x5F0F, 0x3CF5, // magic number
		3, em, // flags: the baseline and the left side bearing are at 0
		0, 0, 0, 0, 0, 0, 0, 0, // created, modified
		ink.left, ink.bottom, ink.right, ink.top,
		0, 6, 2, // style, smallest readable size, direction hint
		1, 0, // long offsets in loca, glyph format
	)
}

func hheaTable(ink bounds, widest, glyphs int) []byte {
	return appendWords(nil,
		1, 0, // version
		lineAscent, -lineDescent, 0,
		widest, ink.left, 0, ink.right,
		1, 0, 0, // an upright caret
		0, 0, 0, 0, 0, // reserved, metric format
		glyphs,
	)
}

func maxpTable(glyphs, mostPoints, mostContours int) []byte {
	return appendWords(nil,
		1, 0, // version
		glyphs, mostPoints, mostContours,
		0, 0, // no composite glyphs
		1, 0, 0, 0, 0, 0, 0, 0, 0, // one zone, no hinting
	)
}
