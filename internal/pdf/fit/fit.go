// Package fit is the rule for the size of a signer's text. It needs no PDF parser, whose start would slow every route of the API.
package fit

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/pdf/text"
)

// Page is the size of a page in points.
type Page struct{ Width, Height float64 }

// Box is an area of a page, measured from its top left corner.
type Box struct {
	Page                int
	X, Y, Width, Height float64
}

// Entry is text in a field.
type Entry struct {
	Box
	Text     string
	Script   bool // a typed signature or initials
	Date     bool // a date, which nobody can shorten
	Anchored bool // the field took a placeholder's place
	// Font names the handwriting of Script.
	Font string
	// Form is set for text in a box of the PDF's own form.
	Form *Form
}

// Sizes of text on a page of A4's size, in points.
const (
	smallestText  = 6
	bodyText      = 11
	largestLine   = 24
	typedNameText = 36
)

// Measures in multiples of the font size.
const (
	// tallLine is the height of a line in any script, with its accents.
	tallLine = 1.6
	// shortEntry is the width of a name or a place, and fewLetters that of initials or "Yes".
	shortEntry = 12
	fewLetters = 3
	dateWidth  = 6
)

// The shares of a field's height that the font size takes: those that fields of the default sizes have.
const (
	lineShare      = bodyText / 24.0
	typedNameShare = typedNameText / 50.0
)

// lineShape is how many times wider than high a field for one line is, at least. A higher one is for paragraphs.
const lineShape = 2.5

// Room is the rule for the size of text in one field. The seal, the check on entry and the signing page all follow it.
type Room struct {
	// Text on one line grows up to LargestLine, and text on several up to Largest. None is accepted below Smallest.
	Smallest, Largest, LargestLine float64
	// Spare is the field, or for one too small for any legible entry, the area around it that an entry may take.
	Spare Box
}

// Scale returns the factor between sizes on A4 and sizes on this page. Paper down to A6 is read from as near as A4 is.
func (p Page) Scale() float64 {
	factor := min(max(p.Width, p.Height)/842, min(p.Width, p.Height)/595)
	return max(factor, min(1, 2*factor))
}

// Room returns the rule for the entry's field on a page of this size. It does not depend on the entry's text.
func (e Entry) Room(page Page) Room {
	if e.Form != nil {
		return e.Form.room(e.Box, page)
	}
	scale := page.Scale()
	room := Room{Largest: bodyText * scale, LargestLine: bodyText * scale, Spare: e.Box}
	switch {
	case e.Script:
		room.Largest = max(typedNameText*scale, typedNameShare*e.Height)
		room.LargestLine = room.Largest
	case e.Date || e.Width >= lineShape*e.Height:
		room.LargestLine = max(room.Largest, min(lineShare*e.Height, largestLine*scale))
	}
	// A small field on a large page, such as the title block of a plan, is meant to be read from close by.
	room.Smallest = max(smallestText*min(scale, 1), min(smallestText*scale, e.Height/tallLine, e.Width/shortEntry))

	spare, across := &room.Spare, float64(fewLetters)
	if e.Date {
		across = dateWidth
	}
	spare.Width, spare.Height = max(e.Width, across*room.Smallest), max(e.Height, tallLine*room.Smallest)
	rise := (spare.Height - e.Height) / 2
	if e.standsOnLine() {
		rise *= 2
	}
	spare.X = max(0, min(e.X, page.Width-spare.Width))
	spare.Y = max(0, min(e.Y-rise, page.Height-spare.Height))
	return room
}

// standsOnLine reports whether the text is set in line with the sentence that held its placeholder.
func (e Entry) standsOnLine() bool { return e.Anchored && !e.Script }

// Fits reports whether the entry's text is legible in its field. The errors are those of [text.Fonts.Check].
func (e Entry) Fits(fonts *text.Fonts, page Page) (bool, error) {
	_, _, legible, err := e.LayOut(fonts, page)
	return legible, err
}

// LayOut returns the entry's text and the box that it is set in. Text that is not legible is still whole, and in its field.
func (e Entry) LayOut(fonts *text.Fonts, page Page) (_ text.Fitted, _ Box, legible bool, _ error) {
	room := e.Room(page)
	if e.Form != nil {
		return e.layOutInForm(fonts, room)
	}
	style := text.Style{
		Size: room.Largest, LineSize: room.LargestLine, Smallest: room.Smallest, Align: text.Start, AtBottom: e.standsOnLine(),
		Wrap: !e.Script && len(e.Text) > len(time.DateOnly), // a date shrinks instead of breaking at its hyphens
	}
	if e.Script {
		style.Face = text.Handwriting(e.Font)
	}
	inField, err := fonts.Fit(e.Text, e.Width, e.Height, style)
	if err != nil || inField.Size() >= room.Smallest {
		return inField, e.Box, err == nil, err
	}
	style.Size, style.LineSize = room.Smallest, 0
	around, err := fonts.Fit(e.Text, room.Spare.Width, room.Spare.Height, style)
	if err != nil || around.Size() < room.Smallest {
		return inField, e.Box, false, err
	}
	return around, room.Spare, true, nil
}

// Shortened returns a file's name as it is legible in the field. What goes is its middle, since the end says what kind of file it is.
func (e Entry) Shortened(fonts *text.Fonts, page Page) (string, error) {
	letters := lettersOf(e.Text)
	for keep := len(letters) * 7 / 8; ; keep = keep * 7 / 8 {
		if fits, err := e.Fits(fonts, page); err != nil || fits || keep == 0 {
			return e.Text, err
		}
		e.Text = strings.Join(letters[:keep-keep/2], "") + "…" + strings.Join(letters[len(letters)-keep/2:], "")
	}
}
