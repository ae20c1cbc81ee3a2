package pdfium

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf16"
)

// piece is a word with its room.
type piece struct {
	text string
	// end is the space or line end after it, and gap the distance to the next.
	end string
	gap float64
	extent
}

// run is a Line, measured along its heading.
type run struct {
	heading  heading
	leftward bool
	words    []piece
}

func (r run) extent() extent {
	all := r.words[0].extent
	for _, w := range r.words {
		all = all.with(w.extent)
	}
	return all
}

// takes reports whether a word goes on where the run ends.
func (r run) takes(next extent) bool {
	last := r.words[len(r.words)-1]
	gap := next.from - last.to
	return last.isLevelWith(next) && gap > -last.height()/2 && gap < widestSpace*last.height()
}

// isUnspaced reports whether a letter is of a script that sets its letters one by one, in a row or in a column.
func isUnspaced(r rune) bool {
	return r >= 0x3000 && (r <= 0x30FF || r >= 0xFE30 && r <= 0xFFEF && (r < 0xFE70 || r > 0xFEFF) || unicode.Is(unicode.Han, r))
}

// nextWord returns a row's first word, whether a space follows it, and the rest.
func nextWord(row reading) (word reading, spaced bool, rest reading) {
	for len(row) > 0 && unicode.IsSpace(row[0].character) {
		row = row[1:]
	}
	length := min(1, len(row))
	for ; length < len(row) && !unicode.IsSpace(row[length].character); length++ {
		before, at := row[length-1].character, row[length].character
		belongs := unicode.IsMark(at) || utf16.IsSurrogate(before) && utf16.IsSurrogate(at)
		if !belongs && (isUnspaced(before) || isUnspaced(at)) {
			break
		}
	}
	return row[:length], length < len(row) && unicode.IsSpace(row[length].character), row[length:]
}

// runs splits one of PDFium's lines wherever its words do not follow each other. It leaves out those that are off the page.
func (p *displayedPage) runs(row reading) (runs []run, err error) {
	if slices.ContainsFunc(row, func(l letter) bool { return runsLeftward(l.character) }) {
		return p.twoWayRuns(row)
	}
	for word, spaced, rest := nextWord(row); len(word) > 0; word, spaced, rest = nextWord(rest) {
		next := piece{text: word.text()}
		if spaced {
			next.end = " "
		}
		if runs, err = p.extended(runs, word, next); err != nil {
			return nil, err
		}
	}
	return ended(runs), nil
}

// extended adds a word to the last run, or starts another with it.
func (p *displayedPage) extended(runs []run, word reading, next piece) (_ []run, err error) {
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		if joined, err := p.join(last, word, next); joined || err != nil {
			return runs, err
		}
	}
	h, err := p.headingOf(word[0])
	if err != nil {
		return nil, err
	}
	if next.extent, err = p.measureWord(word, h); err != nil || !p.holds(next.extent, h) || next.height() <= 0 {
		return runs, err
	}
	return append(runs, run{heading: h, words: []piece{next}}), nil
}

func (p *displayedPage) join(r *run, word reading, next piece) (joined bool, err error) {
	if next.extent, err = p.measureWord(word, r.heading); err != nil || !p.holds(next.extent, r.heading) {
		return false, err
	}
	if !r.takes(next.extent) {
		// In vertical writing the letters are upright, so only the second one tells where the line goes.
		column := run{heading: r.heading.turned(), words: []piece{r.words[0]}}
		column.words[0].extent, next.extent = r.words[0].turned(), next.turned()
		if len(r.words) > 1 || !isUnspaced(word[0].character) || !column.takes(next.extent) {
			return false, nil
		}
		*r = column
	}
	last := &r.words[len(r.words)-1]
	last.gap = next.from - last.to
	r.words = append(r.words, next)
	return true, nil
}

// turned returns the same room along the turned heading.
func (e extent) turned() extent { return extent{e.top, e.bottom, -e.to, -e.from} }

// measureWord asks only for the first letter and the last, since each question is slow.
func (p *displayedPage) measureWord(word reading, h heading) (extent, error) {
	first, err := p.extentOf(word[0], h)
	if err != nil || len(word) == 1 {
		return first, err
	}
	last, err := p.extentOf(word[len(word)-1], h)
	return first.with(last), err
}

// ended puts a line end after a row, and wherever PDFium has missed one, as it does in turned text.
func ended(runs []run) []run {
	for i, r := range runs {
		last := &r.words[len(r.words)-1]
		if i+1 == len(runs) {
			last.end = "\n"
		} else if next := runs[i+1]; math.Abs(r.heading.toText(next.heading.toPage(next.words[0].centre())).y-last.centre().y) > 0.8*last.height() {
			last.end = "\n"
		}
	}
	return runs
}
