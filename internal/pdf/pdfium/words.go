package pdfium

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"
)

// word is letters with no space between them, or a whole match.
type word struct {
	letters reading
	rect
	isMatch, isMirrored bool
}

func (w word) text() string { return w.letters.text() }

func (w word) runsLeftward() bool { return strings.ContainsFunc(w.text(), runsLeftward) }

func (w word) mirrored() word {
	w.left, w.right, w.isMirrored = -w.right, -w.left, !w.isMirrored
	return w
}

// pageWords is a page's words, line by line. Asking PDFium for a letter's place is slow, so only words near a match are measured.
type pageWords struct {
	*textPage
	lines []row
	cells map[int]rect
	// turns is the number of quarter turns to the left that make the match upright.
	turns int
}

// words splits the page's text at spaces and around the matches.
func (p *textPage) words(matches []reading) (*pageWords, error) {
	letters, err := p.letters()
	if err != nil {
		return nil, err
	}
	matchAt := map[int]reading{}
	for _, match := range matches {
		for _, l := range match {
			matchAt[l.index] = match
		}
	}
	lines, inWord := []row{nil}, false
	for _, l := range letters {
		line := &lines[len(lines)-1]
		hyphenated := l.character == '\x02' || l.character == '\uFFFE'
		if hyphenated {
			l.character = '-'
		}
		match := matchAt[l.index]
		printed := match == nil && inked(l.character) && !unicode.IsControl(l.character) && l.character != '_' // a line to write on
		switch {
		case match != nil && match[0].index == l.index:
			*line = append(*line, word{letters: match, isMatch: true})
		case printed && inWord:
			last := &(*line)[len(*line)-1]
			last.letters = append(last.letters, l)
		case printed:
			*line = append(*line, word{letters: reading{l}})
		}
		if inWord = printed && !hyphenated; hyphenated || l.character == '\n' {
			lines = append(lines, nil)
		}
	}
	lines = slices.DeleteFunc(lines, func(line row) bool { return len(line) == 0 })
	return &pageWords{textPage: p, lines: lines, cells: map[int]rect{}}, nil
}

// faceAs turns the page so that a match runs along it.
func (w *pageWords) faceAs(match reading) error {
	angle, err := w.engine.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: w.handle, Index: match[0].index})
	if err != nil {
		return err
	}
	w.turns = int(math.Round(float64(angle.CharAngle)/(math.Pi/2))) % 4
	return nil
}

// place returns the room of a letter on the turned page.
func (w *pageWords) place(l letter) (rect, error) {
	cell, known := w.cells[l.index]
	if !known {
		var err error
		if cell, err = w.cell(l); err != nil {
			return cell, err
		}
		w.cells[l.index] = cell
	}
	for range w.turns {
		cell = rect{-cell.top, cell.left, -cell.bottom, cell.right}
	}
	return cell, nil
}

// measured returns a word with its place. Of a match that is broken across lines, the first line's height counts.
func (w *pageWords) measured(found word) (_ word, err error) {
	if found.rect, err = w.place(found.letters[0]); err != nil {
		return found, err
	}
	others := found.letters[len(found.letters)-1:]
	if found.runsLeftward() { // its punctuation can be at either end
		others = found.letters
	}
	for _, l := range others {
		cell, err := w.place(l)
		if err != nil {
			return found, err
		}
		found.left, found.right = min(found.left, cell.left), max(found.right, cell.right)
	}
	return w.punctuated(found)
}

// punctuated puts signs at the end of a right-to-left word that stand to its left. In a mostly Latin line, PDFium gives them first.
func (w *pageWords) punctuated(found word) (word, error) {
	start := slices.IndexFunc(found.letters, func(l letter) bool { return !unicode.IsPunct(l.character) })
	if start <= 0 || !found.runsLeftward() {
		return found, nil
	}
	sign, err := w.place(found.letters[0])
	if sign.left == found.left {
		found.letters = slices.Concat(found.letters[start:], found.letters[:start])
	}
	return found, err
}

// between returns the words of the lines that start between two heights.
func (w *pageWords) between(low, high float64) (near row, err error) {
	for _, line := range w.lines {
		start, err := w.place(line[0].letters[0])
		if err != nil {
			return nil, err
		}
		// PDFium does not end the lines of turned text reliably.
		if w.turns == 0 && (start.top < low || start.bottom > high) {
			continue
		}
		for _, unmeasured := range line {
			found, err := w.measured(unmeasured)
			if err != nil {
				return nil, err
			}
			near = append(near, found)
		}
	}
	return near, nil
}
