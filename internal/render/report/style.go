package report

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

var (
	ink       = sheet.Color{0.11, 0.13, 0.18}
	grey      = sheet.Color{0.37, 0.40, 0.46}
	hairline  = sheet.Color{0.84, 0.86, 0.90}
	blue      = sheet.Color{0x1f / 255.0, 0x3a / 255.0, 0x8a / 255.0}
	paleBlue  = sheet.Color{0.94, 0.95, 0.98}
	amber     = sheet.Color{0.55, 0.32, 0.02}
	paleAmber = sheet.Color{1, 0.96, 0.87}
	red       = sheet.Color{0.65, 0.11, 0.11}
	paleRed   = sheet.Color{0.99, 0.93, 0.93}

	// A SHA-256 in body type fits valueWidth, so that it can be copied in one piece.
	body   = text.Style{Size: 8.5, Color: ink}
	label  = text.Style{Size: 8.5, Color: grey}
	strong = text.Style{Size: 8.5, Color: ink, Face: text.Bold}
	small  = text.Style{Size: 7, Color: grey}
)

// Measures in points.
const (
	valueLeft  = 126.0
	valueWidth = sheet.Width - valueLeft
	gutter     = 8.0
	inset      = 10.0
)

func tinted(style text.Style, color sheet.Color) text.Style {
	style.Color = color
	return style
}

func flushRight(style text.Style) text.Style {
	style.Align = text.Right
	return style
}

func (r *report) say(t lang.Text) string { return t.In(r.language) }

var dateLayout = lang.T("report.date_layout")

// instant shows a time in its own zone.
func (r *report) instant(t time.Time) string {
	return r.language.FormatTime(t, dateLayout) + " " + t.Format(time.TimeOnly)
}

func (r *report) utc(t time.Time) string { return r.instant(t.UTC()) + " UTC" }

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func rule() sheet.Block { return sheet.Rectangle(sheet.Width, 0.4, hairline) }

func (r *report) heading(title lang.Text) sheet.Block {
	words := r.Text(r.say(title), sheet.Width, text.Style{Size: 11.5, Face: text.Bold, Color: blue}).As(sheet.Heading)
	return sheet.Stack(words.Padded(20, 4), sheet.Rectangle(sheet.Width, 0.8, blue))
}

func (r *report) remark(t lang.Text) sheet.Block {
	return r.Text(r.say(t), sheet.Width, small).Padded(6, 2)
}

// panel sets content, which is inset at both sides, on a tint with a bar at its left.
func panel(content sheet.Block, bar, tint sheet.Color) sheet.Block {
	content = content.Padded(7, 7).At(inset, 0)
	return sheet.Overlay(sheet.Rectangle(sheet.Width, content.Height, tint), sheet.Rectangle(2, content.Height, bar), content)
}

func (r *report) notice(title, explanation lang.Text, color, tint sheet.Color) sheet.Block {
	const width = sheet.Width - 2*inset
	content := sheet.Stack(r.Text(r.say(title), width, tinted(strong, color)), sheet.Gap(2), r.Text(r.say(explanation), width, body))
	return panel(content, color, tint).Padded(10, 0)
}

func (r *report) labelled(name string, value sheet.Block) sheet.Block {
	return sheet.Overlay(r.Text(name, valueLeft-gutter, label), value.At(valueLeft, 0))
}

// fact returns the rows of a labelled value, or none if it is empty. Each line is a row, so that pages can break between them.
func (r *report) fact(name lang.Text, value string) []sheet.Block {
	var rows []sheet.Block
	for line := range strings.Lines(value) {
		row := r.Text(strings.TrimSpace(line), valueWidth, body)
		if len(rows) == 0 {
			rows = append(rows, r.labelled(r.say(name), row).Padded(3.5, 0))
		} else {
			rows = append(rows, row.At(valueLeft, 0))
		}
	}
	if last := len(rows) - 1; last >= 0 {
		rows[last] = sheet.Stack(rows[last], sheet.Gap(3.5), rule())
	}
	return rows
}

// column is one column of a table. The widths of a table's columns add up to the page's.
type column struct {
	title lang.Text
	width float64
}

func (c column) room() float64 { return c.width - gutter }

func tableRow(columns []column, cells ...sheet.Block) sheet.Block {
	var row sheet.Block
	left := 0.0
	for i, cell := range cells {
		row = sheet.Overlay(row, cell.At(left, 0))
		left += columns[i].width
	}
	return sheet.Stack(row.Padded(4, 4), rule())
}

func (r *report) tableHead(columns []column) sheet.Block {
	var cells []sheet.Block
	for _, c := range columns {
		cells = append(cells, r.Text(r.say(c.title), c.room(), text.Style{Size: 7, Face: text.Bold, Color: grey}))
	}
	return tableRow(columns, cells...).Padded(2, 0)
}
