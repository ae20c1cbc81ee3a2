package text

import "math"

// Advance returns the width that one line of text takes at a size of 1, its spaces included.
func (f *Fonts) Advance(str string, face Face) (float64, error) {
	p, err := f.shapeParagraph([]rune(clean(str)), face, "")
	total := 0
	for _, c := range p.clusters {
		total += c.advance
	}
	return float64(total) / em, err
}

// Run returns operators that draw one line of text at the style's size, on a baseline from 0 0 to width 0.
// It is for a caller that joins text of several styles into lines.
func (s *Set) Run(str string, width float64, style Style) ([]byte, error) {
	p, err := s.fonts.shapeParagraph([]rune(clean(str)), style.Face, style.Language)
	if err != nil {
		return nil, err
	}
	b := block{lines: wrap([]paragraph{p}, math.Inf(1), false), size: style.Size}
	return s.draw(b, width, float64(b.lines[0].ascent)*b.size/em, style)
}

// Levels returns the level of bidirectional embedding of each character of a paragraph, and its direction.
// An odd level reads from right to left.
func Levels(paragraph []rune) (levels []int, rightToLeft bool) { return bidiLevels(paragraph) }
