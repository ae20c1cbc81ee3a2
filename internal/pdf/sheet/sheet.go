// Package sheet sets tagged A4 pages from blocks of text, rules and pictures, as a new PDF or for the end of another.
// It reads no PDF, so a program that only writes one does not pay for starting a parser.
package sheet

import (
	"time"

	"github.com/paraph/paraph/internal/pdf/text"
)

// The page, in points. The left margin leaves room for punched holes.
const (
	pageWidth  = 595.28
	pageHeight = 841.89
	left       = 68.0
	top        = 68.0
	bodyHeight = 704.0
	headerTop  = 36.0
	footerTop  = top + bodyHeight + 20

	// Width is the room between the margins.
	Width = 480.0

	// shortTable is the height up to which a table moves to the next page whole.
	shortTable = bodyHeight * 0.45
)

// Document is a PDF being written. It keeps the first error until it is written, and is not safe for concurrent use.
type Document struct {
	About About
	// RightToLeft mirrors the layout, so that left means right throughout. It must be set before any text is.
	RightToLeft bool
	// Margins returns what is drawn above and below a page. Pages count from 1.
	Margins func(page, pages int) (header, footer Block)

	fonts      *text.Fonts
	glyphs     *text.Set
	paragraphs map[paragraph]Block
	pictures   []picture
	pages      []Block
	err        error
}

// New starts a document with one empty page.
func New(fonts *text.Fonts) *Document {
	return &Document{fonts: fonts, glyphs: fonts.NewSet(), paragraphs: map[paragraph]Block{}, pages: []Block{{}}}
}

func (d *Document) fits(height float64) bool {
	return d.pages[len(d.pages)-1].Height+height <= bodyHeight
}

// Add puts a block below the last, or on a new page if there is no room. One higher than a page is shrunk, never cut.
func (d *Document) Add(b Block) {
	b = b.within(bodyHeight)
	if !d.fits(b.Height) {
		d.pages = append(d.pages, Block{})
	}
	d.pages[len(d.pages)-1].extend(b)
}

// Table adds rows. The opening stays with the first row, and each further page starts with the continuation.
func (d *Document) Table(opening, continuation Block, rows []Block) {
	height := opening.Height
	for _, row := range rows {
		height += row.Height
	}
	if height <= shortTable || len(rows) == 0 {
		d.Add(Stack(opening, Stack(rows...)))
		return
	}
	d.Flow(opening, func() Block { return continuation }, rows)
}

// Flow is Table for rows that start on this page however few they are. A continuation is set only if it is needed.
func (d *Document) Flow(opening Block, continuation func() Block, rows []Block) {
	for i, row := range rows {
		if i == 0 {
			row = Stack(opening, row)
		} else if !d.fits(row.Height) {
			row = Stack(continuation(), row)
		}
		d.Add(row)
	}
}

// About is what a viewer shows of a file. Language is a tag such as "de".
type About struct {
	Title, Language string
	Created         time.Time
}

// Pages is how many pages the document has so far.
func (d *Document) Pages() int { return len(d.pages) }
