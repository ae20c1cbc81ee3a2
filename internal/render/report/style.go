package report

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

// Measures in points. A SHA-256 in body type fits valueWidth, so that it can be copied in one piece.
const (
	valueLeft  = 126.0
	valueWidth = sheet.Width - valueLeft
	gutter     = 8.0
)

func (r *report) say(t lang.Text) string { return t.In(r.language) }

func (r *report) instant(t time.Time) string { return style.Instant(t, r.language) }

func (r *report) utc(t time.Time) string { return style.UTC(t, r.language) }

func (r *report) heading(title lang.Text) sheet.Block {
	return style.Heading(r.Document, r.say(title), r.accent).Padded(20, 0)
}

func (r *report) remark(t lang.Text) sheet.Block {
	return r.Text(r.say(t), sheet.Width, style.Small).Padded(6, 2)
}

func (r *report) notice(title, explanation lang.Text, color, tint sheet.Color) sheet.Block {
	const width = sheet.Width - 2*style.Inset
	content := sheet.Stack(r.Text(r.say(title), width, style.Tinted(style.Strong, color)), sheet.Gap(2), r.Text(r.say(explanation), width, style.Body))
	return style.Panel(content, color, tint).Padded(10, 0)
}

func (r *report) labelled(name string, value sheet.Block) sheet.Block {
	return sheet.Overlay(r.Text(name, valueLeft-gutter, style.Label), value.At(valueLeft, 0))
}

// fact returns the rows of a labelled value, or none if it is empty. Each line is a row, so that pages can break between them.
func (r *report) fact(name lang.Text, value string) []sheet.Block {
	var rows []sheet.Block
	for line := range strings.Lines(value) {
		row := r.Text(strings.TrimSpace(line), valueWidth, style.Body)
		if len(rows) == 0 {
			rows = append(rows, r.labelled(r.say(name), row).Padded(3.5, 0))
		} else {
			rows = append(rows, row.At(valueLeft, 0))
		}
	}
	if last := len(rows) - 1; last >= 0 {
		rows[last] = sheet.Stack(rows[last], sheet.Gap(3.5), style.Rule())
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
	return sheet.Stack(row.Padded(4, 4), style.Rule())
}

func (r *report) tableHead(columns []column) sheet.Block {
	var cells []sheet.Block
	for _, c := range columns {
		cells = append(cells, r.Text(r.say(c.title), c.room(), text.Style{Size: 7, Face: text.Bold, Color: style.Grey}))
	}
	return tableRow(columns, cells...).Padded(2, 0)
}
