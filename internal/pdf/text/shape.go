package text

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"
)

// cluster is the smallest piece of text with a shape of its own: a letter with
// its marks, a ligature or a syllable.
type cluster struct {
	text []rune
	*form
	advance   int
	level     int  // of bidirectional embedding; odd is right to left
	wordStart bool // a line may break before it
}

// paragraph is the text between two line breaks, in logical order.
type paragraph struct {
	clusters    []cluster
	rightToLeft bool
}

// run is a stretch of text that one call can shape.
type run struct {
	start, end int
	font       *fontFile
	script     language.Script
	level      int
}

// label is fixed text in a face.
type label struct {
	text     string
	face     Face
	language string
}

// shapeFor shapes fixed text only once.
func (f *Fonts) shapeFor(str string, style Style) ([]paragraph, error) {
	if !style.Fixed {
		return f.shape(clean(str), style)
	}
	key := label{str, style.Face, style.Language}
	if known, ok := f.labels.Load(key); ok {
		return known.([]paragraph), nil
	}
	paragraphs, err := f.shape(clean(str), style)
	if err == nil {
		f.labels.Store(key, paragraphs)
	}
	return paragraphs, err
}

func (f *Fonts) shape(cleaned string, style Style) ([]paragraph, error) {
	face := style.Face.writing(cleaned)
	var paragraphs []paragraph
	for source := range strings.SplitSeq(cleaned, "\n") {
		p, err := f.shapeParagraph([]rune(source), face, style.Language)
		if err != nil {
			return nil, err
		}
		paragraphs = append(paragraphs, p)
	}
	return paragraphs, nil
}

// segmenters are reused for their buffers.
var segmenters = sync.Pool{New: func() any { return new(segmenter.Segmenter) }}

func (f *Fonts) shapeParagraph(text []rune, face Face, written string) (paragraph, error) {
	if len(text) == 0 {
		return paragraph{}, nil
	}
	seg := segmenters.Get().(*segmenter.Segmenter)
	defer segmenters.Put(seg)
	seg.Init(text)
	wordStarts := make([]bool, len(text))
	for words := seg.LineIterator(); words.Next(); {
		wordStarts[words.Line().Offset] = true
	}
	levels, rightToLeft := bidiLevels(text)
	runs, err := f.split(text, seg, levels, face)
	if err != nil {
		return paragraph{}, err
	}
	p := paragraph{clusters: make([]cluster, 0, len(text)), rightToLeft: rightToLeft}
	han := hanLanguage(text, written)
	for _, r := range runs {
		glyphs, err := r.font.shape(r.input(text, han))
		if err != nil {
			return paragraph{}, err
		}
		p.clusters = r.appendClusters(p.clusters, text, glyphs, wordStarts)
	}
	return p, nil
}

// bidiLevels returns the embedding level of each character and the paragraph's
// direction. The bidi package's runs merge levels of one direction, which puts
// a number after Hebrew or Arabic on the wrong side, so its levels are read directly.
func bidiLevels(text []rune) (levels []int, rightToLeft bool) {
	const firstRightToLeft = '\u0590'
	if !slices.ContainsFunc(text, func(r rune) bool { return r >= firstRightToLeft }) {
		return make([]int, len(text)), false
	}
	// A space at the end always takes the level of the paragraph.
	runs := new(bidi.Paragraph).Segment(append(slices.Clip(text), ' '), bidi.Neutral)
	resolved := reflect.ValueOf(runs).FieldByName("levels")
	levels = make([]int, len(text))
	for i := range levels {
		levels[i] = int(resolved.Index(i).Int())
	}
	return levels, resolved.Index(len(text)).Int()%2 == 1
}

// split cuts a paragraph where its font, script or level changes. Spaces and
// punctuation continue the script before them.
func (f *Fonts) split(text []rune, seg *segmenter.Segmenter, levels []int, face Face) ([]run, error) {
	script := scriptOf(text)
	if !slices.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) && builtIn[face].has(text) {
		return []run{{0, len(text), &builtIn[face], script, 0}}, nil // ASCII changes in none of the three
	}
	var runs []run
	for letters := seg.GraphemeIterator(); letters.Next(); {
		letter := letters.Grapheme()
		if len(letter.Text) > maxGrapheme {
			return nil, ErrTooManyMarks
		}
		if own := scriptOf(letter.Text); own.Strong() {
			script = own
		}
		whole := f.find(letter.Text, script, face)
		for i, r := range letter.Text {
			file := whole
			if file == nil {
				file = f.find(letter.Text[i:i+1], script, face)
			}
			if file == nil {
				return nil, missingGlyph(r, letter.Text)
			}
			at := letter.Offset + i
			runs = extend(runs, run{at, at + 1, file, script, levels[letter.Offset]})
		}
	}
	return runs, nil
}

func extend(runs []run, next run) []run {
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		if last.font == next.font && last.script == next.script && last.level == next.level {
			last.end = next.end
			return runs
		}
	}
	return append(runs, next)
}

// scriptOf returns the first script that text commits to.
func scriptOf(text []rune) language.Script {
	for _, r := range text {
		if script := language.LookupScript(r); script.Strong() {
			return script
		}
	}
	return language.Common
}

// hanLanguage chooses among the regional forms of Han characters by the company they keep, or else by the language that they are written in.
func hanLanguage(text []rune, written string) language.Language {
	for _, r := range text {
		switch language.LookupScript(r) {
		case language.Hiragana, language.Katakana:
			return "ja"
		case language.Hangul:
			return "ko"
		case language.Bopomofo:
			return "zh-hant"
		}
	}
	if written == "ja" || written == "ko" {
		return language.Language(written)
	}
	return "zh-hans"
}

func (r run) input(text []rune, han language.Language) shaping.Input {
	in := shaping.Input{Text: text, RunStart: r.start, RunEnd: r.end, Script: r.script, Direction: di.DirectionLTR}
	if r.level%2 == 1 {
		in.Direction = di.DirectionRTL
	}
	if r.script == language.Han {
		in.Language = han
	}
	return in
}

// appendClusters gathers the run's glyphs, given from left to right, into clusters in logical order.
func (r run) appendClusters(clusters []cluster, text []rune, glyphs []shapedGlyph, wordStarts []bool) []cluster {
	first := len(clusters)
	clusters = append(clusters, make([]cluster, r.end-r.start)...)
	byStart := clusters[first:]
	for _, g := range glyphs {
		c := &byStart[g.textIndex-r.start]
		if c.form == nil {
			*c = cluster{form: g.form, level: r.level, wordStart: wordStarts[g.textIndex]}
		} else {
			c.form = newForm(slices.Concat(c.outline, g.outline.moved(c.advance, 0)))
		}
		c.advance += g.advance
	}
	clusters = clusters[:first]
	start := 0
	for i, c := range byStart {
		if c.form != nil {
			c.advance, start = max(c.advance, 0), r.start+i
			clusters = append(clusters, c)
		}
		if len(clusters) > first {
			clusters[len(clusters)-1].text = text[start : r.start+i+1]
		}
	}
	return clusters
}

func (c cluster) isSpace() bool {
	return len(c.outline) == 0 && unicode.IsSpace(c.text[0])
}

func (c cluster) inked() glyph {
	return glyph{text: string(c.text), advance: c.advance, ink: c.ink, data: c.data}
}

// glyphs returns what stands for c in the embedded font. PDF readers reverse
// right-to-left text one character at a time, so there each character has a
// glyph: the leftmost holds the ink, and all share the width.
func (c cluster) glyphs() []glyph {
	inked := c.inked()
	if c.level%2 == 0 {
		return []glyph{inked}
	}
	share := c.advance / len(c.text)
	inked.text = string(c.text[len(c.text)-1])
	inked.advance -= share * (len(c.text) - 1)
	glyphs := []glyph{inked}
	for _, r := range slices.Backward(c.text[:len(c.text)-1]) {
		glyphs = append(glyphs, glyph{text: string(r), advance: share})
	}
	return glyphs
}
