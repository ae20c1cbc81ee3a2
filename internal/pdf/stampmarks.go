package pdf

import (
	"fmt"

	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// drawText also returns the box that the text takes, which is larger than a tiny field.
func (s *stamper) drawText(mark Mark, page Page) (_ []byte, _ object.Dict, _ Box, err error) {
	entry := mark.Entry()
	if mark.Otherwise != "" && s.font.fonts.Check(entry.Text) != nil {
		entry.Text = mark.Otherwise
	}
	if mark.Unchecked {
		entry.Text = s.font.fonts.Printable(entry.Text)
	}
	if mark.Filename {
		if entry.Text, err = entry.Shortened(s.font.fonts, fit.Page(page)); err != nil {
			return nil, nil, mark.Box, err
		}
	}
	operators, taken, err := s.setText(entry, fit.Page(page))
	if err != nil || len(operators) == 0 {
		return nil, nil, Box(taken), err
	}
	return operators, s.font.resources(), Box(taken), nil
}

func (s *stamper) setText(entry fit.Entry, page fit.Page) (operators []byte, _ fit.Box, _ error) {
	cells, err := entry.Cells(s.font.fonts, page)
	for _, cell := range cells {
		letter, err := s.font.set.Draw(cell.Letter)
		if err != nil {
			return nil, entry.Box, err
		}
		operators = fmt.Appendf(operators, "q %s\n%sQ\n", shift(cell.X, 0).concat(), letter)
	}
	if err != nil || cells != nil {
		return operators, entry.Box, err
	}
	fitted, taken, _, err := entry.LayOut(s.font.fonts, page)
	if err != nil || entry.Text == "" {
		return nil, taken, err
	}
	if entry.Form != nil && entry.Form.Multiline {
		// A form's paragraphs start on its first printed line.
		lines, height, err := s.font.set.Paragraph(entry.Text, taken.Width, text.Style{Size: fitted.Size(), Align: entry.Form.Align})
		if err != nil || height <= taken.Height {
			return fmt.Appendf(nil, "%s\n%s", shift(0, taken.Height).concat(), lines), taken, err
		}
	}
	operators, err = s.font.set.Draw(fitted)
	return operators, taken, err
}

// frameLine is the width of the line around a checkbox or a radio button.
func frameLine(side float64, page Page) float64 { return min(side/14, 1.5*fit.Page(page).Scale()) }

// drawCheckbox draws the largest square that fits at the box's bottom left corner, with its line inside the box.
// It has no fill, so a box that is printed on the page stays visible. A form's box gets only the tick, in its middle.
func drawCheckbox(mark Mark, page Page) (operators []byte) {
	square := Page{mark.Width, mark.Height}
	if mark.Form == nil {
		side := min(mark.Width, mark.Height)
		line := frameLine(side, page)
		square, operators = Page{side, side}, fmt.Appendf(nil, "0 G %.3f w %.3f %.3f %.3f %.3f re S\n", line, line/2, line/2, side-line, side-line)
	}
	if mark.Ticked {
		operators = append(operators, "0 G "+tick(square)...)
	}
	return operators
}

// drawRadio is drawCheckbox with a circle and a dot.
func drawRadio(mark Mark, page Page) (operators []byte) {
	side := min(mark.Width, mark.Height)
	x, y := mark.Width/2, mark.Height/2
	if mark.Form == nil {
		line := frameLine(side, page)
		x, y = side/2, side/2
		operators = fmt.Appendf(nil, "0 G %.3f w %s S\n", line, circlePath(x, y, (side-line)/2))
	}
	if mark.Ticked {
		operators = fmt.Appendf(operators, "0 g %s f\n", circlePath(x, y, side/4))
	}
	return operators
}

func circlePath(x, y, radius float64) string {
	const handle = 0.5523 // of a Bézier curve that is a quarter circle
	path := fmt.Sprintf("%.3f %.3f m", x+radius, y)
	for dx, dy, i := radius, 0.0, 0; i < 4; dx, dy, i = -dy, dx, i+1 {
		path += fmt.Sprintf(" %.3f %.3f %.3f %.3f %.3f %.3f c", x+dx-handle*dy, y+dy+handle*dx, x-dy+handle*dx, y+dx+handle*dy, x-dy, y+dx)
	}
	return path + " h"
}
