package fit

import (
	"cmp"
	"unicode"

	"github.com/paraph/paraph/internal/pdf/text"
)

// Form is how a PDF's own form sets text in a box that is printed on the page.
type Form struct {
	// Comb is the number of equal cells, each for one letter.
	Comb      int
	Multiline bool
	Align     text.Align
	// Size is the largest font size, or zero for that of body text.
	Size float64
}

// Measures in points. Real forms have smaller boxes than a sender would draw, and nobody can enlarge them.
const (
	smallestInForm = 4
	formInset      = 2
)

// room keeps text clear of the box's printed edge. A low box has no height to give away.
func (f Form) room(box Box, page Page) Room {
	largest := cmp.Or(max(f.Size, 0), bodyText*page.Scale())
	if f.Comb == 0 {
		inset := min(formInset, box.Width/10)
		box.X, box.Width = box.X+inset, box.Width-2*inset
	}
	if f.Multiline {
		inset := min(formInset, box.Height/20)
		box.Y, box.Height = box.Y+inset, box.Height-2*inset
	}
	return Room{Smallest: min(smallestInForm, largest, box.Height/tallLine), Largest: largest, LargestLine: largest, Spare: box}
}

// Cell is one letter of a comb.
type Cell struct {
	Letter text.Fitted
	// X is where the cell starts, from the left edge of the field.
	X float64
}

// Cells sets each letter in the middle of its cell, all at one size. It is nil for an entry that has no comb, or outruns it.
func (e Entry) Cells(fonts *text.Fonts, page Page) ([]Cell, error) {
	letters := lettersOf(e.Text)
	if e.Form == nil || len(letters) == 0 || len(letters) > e.Form.Comb {
		return nil, nil
	}
	width, first := e.Width/float64(e.Form.Comb), 0
	switch spare := e.Form.Comb - len(letters); e.Form.Align {
	case text.Right:
		first = spare
	case text.Center:
		first = spare / 2
	}
	style := text.Style{Size: e.Room(page).Largest, Align: text.Center}
	cells := make([]Cell, len(letters))
	// The first pass finds the size of the widest letter.
	for range 2 {
		for i, letter := range letters {
			fitted, err := fonts.Fit(letter, width, e.Height, style)
			if err != nil {
				return nil, err
			}
			cells[i], style.Size = Cell{fitted, float64(first+i) * width}, min(style.Size, fitted.Size())
		}
	}
	return cells, nil
}

// lettersOf keeps each accent with its letter.
func lettersOf(words string) (letters []string) {
	for _, r := range words {
		if unicode.IsMark(r) && len(letters) > 0 {
			letters[len(letters)-1] += string(r)
		} else {
			letters = append(letters, string(r))
		}
	}
	return letters
}

func (e Entry) layOutInForm(fonts *text.Fonts, room Room) (_ text.Fitted, _ Box, legible bool, _ error) {
	style := text.Style{Size: room.Largest, Smallest: room.Smallest, Align: e.Form.Align, Wrap: e.Form.Multiline}
	fitted, err := fonts.Fit(e.Text, room.Spare.Width, room.Spare.Height, style)
	return fitted, room.Spare, err == nil && fitted.Size() >= room.Smallest, err
}
