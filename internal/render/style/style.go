// Package style holds the look that the audit report and the certificate of completion share.
package style

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

// The colours.
var (
	Ink       = sheet.Color{0.11, 0.13, 0.18}
	Grey      = sheet.Color{0.37, 0.40, 0.46}
	Hairline  = sheet.Color{0.84, 0.86, 0.90}
	Blue      = sheet.Color{0x1f / 255.0, 0x3a / 255.0, 0x8a / 255.0}
	PaleBlue  = sheet.Color{0.94, 0.95, 0.98}
	Amber     = sheet.Color{0.55, 0.32, 0.02}
	PaleAmber = sheet.Color{1, 0.96, 0.87}
	Red       = sheet.Color{0.65, 0.11, 0.11}
	PaleRed   = sheet.Color{0.99, 0.93, 0.93}
)

// The kinds of text.
var (
	Title  = text.Style{Size: 24, Face: text.Bold}
	Body   = text.Style{Size: 8.5, Color: Ink}
	Label  = text.Style{Size: 8.5, Color: Grey}
	Strong = text.Style{Size: 8.5, Color: Ink, Face: text.Bold}
	Small  = text.Style{Size: 7, Color: Grey}
	// Typed is for a typed signature, fitted to a box.
	Typed = text.Style{Size: 17, Color: Blue, Face: text.Script, Wrap: true}
)

// Inset is the room at each side of a panel's content, in points.
const Inset = 10.0

// TestWarning is on every page about a test document.
var TestWarning = lang.T("report.test_not_legally_binding")

// Tinted returns a style in another colour.
func Tinted(style text.Style, color sheet.Color) text.Style {
	style.Color = color
	return style
}

// FlushRight returns a style that is aligned to the right.
func FlushRight(style text.Style) text.Style {
	style.Align = text.Right
	return style
}

// Instant shows a time in its own zone.
func Instant(t time.Time, l lang.Language) string {
	return l.FormatTime(t, lang.T("report.date_layout")) + " " + t.Format(time.TimeOnly)
}

// UTC shows a time in UTC, and says so.
func UTC(t time.Time, l lang.Language) string { return Instant(t.UTC(), l) + " UTC" }

// OneLine makes each run of spaces and line ends one space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Rule is a thin line from margin to margin.
func Rule() sheet.Block { return sheet.Rectangle(sheet.Width, 0.4, Hairline) }

// Heading opens a section.
func Heading(d *sheet.Document, title string, accent sheet.Color) sheet.Block {
	words := d.Text(title, sheet.Width, text.Style{Size: 11.5, Face: text.Bold, Color: accent}).As(sheet.Heading)
	return sheet.Stack(words, sheet.Gap(4), sheet.Rectangle(sheet.Width, 0.8, accent))
}

// Panel sets content, which is inset at both sides, on a tint with a bar at its left.
func Panel(content sheet.Block, bar, tint sheet.Color) sheet.Block {
	content = content.Padded(7, 7).At(Inset, 0)
	return sheet.Overlay(sheet.Rectangle(sheet.Width, content.Height, tint), sheet.Rectangle(2, content.Height, bar), content)
}

// Margins returns the header and footer of each page of a paper about a document.
func Margins(d *sheet.Document, l lang.Language, title lang.Text, documentID string, header sheet.Block) func(page, pages int) (header, footer sheet.Block) {
	return func(page, pages int) (_, footer sheet.Block) {
		name := d.Text(lang.T("report.on_document").With(title, documentID).In(l), sheet.Width, Small)
		number := d.Text(lang.T("report.page_of").With(page, pages).In(l), sheet.Width, FlushRight(Small))
		return header, sheet.Stack(Rule(), sheet.Gap(5), sheet.Overlay(name, number))
	}
}
