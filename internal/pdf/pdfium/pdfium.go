// Package pdfium reads pages as a viewer does: where text stands, what it says and how it looks.
//
// PDFium runs as WebAssembly with no file system but a view of the fonts, in a child process of the same binary. Importing the package is
// all that a program needs for this. Children start on first use and stay; each request gets a fresh PDFium.
package pdfium

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Limits on one request. The time does not include waiting for a child.
const (
	TimeLimit   = 60 * time.Second
	memoryLimit = 1 << 30
	// MaxPixels is the longest side of a page's picture.
	MaxPixels = 8192
)

// Failures that the file causes, so that trying again will not help.
var (
	ErrUnreadable   = errors.New("pdfium: the file or page cannot be read")
	ErrEncrypted    = fmt.Errorf("%w: PDFium cannot decrypt it", ErrUnreadable)
	ErrTooManyPages = errors.New("pdfium: the file has too many pages")
	ErrTimeLimit    = errors.New("pdfium: the time limit was reached")
	ErrAborted      = errors.New("pdfium: out of memory, or crashed")
)

// Query is a search of every page's text, in which lines end with "\r\n".
type Query struct {
	// Pattern is a regular expression.
	Pattern string
	// MaxPages refuses a longer file with ErrTooManyPages.
	MaxPages int
	// MaxMatches ends the search once this many are found.
	MaxMatches int
	// SkipWidth, unless zero, leaves out a match whose first or second letter is set at this share of its usual width.
	SkipWidth float64
}

// Box is an area of a displayed page. Pages count from 1, and X and Y from the top left corner.
type Box struct {
	Page                int
	X, Y, Width, Height float64
}

// Match is text that a Query found. Text that lies wholly outside the displayed page is no match.
type Match struct {
	Text string
	// Box holds all of the text's ink that is on the page.
	Box Box
	// Rotated means that the page is displayed turned. Box is then on the page before turning.
	Rotated bool
	// Entangled means that the text runs over several lines, and that Box holds other text too.
	Entangled bool
	Beside    Beside
}

// Find returns the matches, page by page.
func Find(ctx context.Context, file []byte, q Query) ([]Match, error) {
	search := request{Kind: findRequest, File: file, Query: q, MayHalve: len(file) <= maxHalvedBytes}
	r, err := shared.ask(ctx, search)
	if len(r.Pages) > 0 {
		return shared.findInHalves(ctx, search, r.Pages)
	}
	return r.Matches, err
}

// Text returns a page's text, with lines that end in "\n". Pages count from 1.
func Text(ctx context.Context, file []byte, page int) (string, error) {
	r, err := shared.ask(ctx, request{Kind: textRequest, File: file, Page: page})
	return r.Text, err
}

// Render returns a page as displayed, as a PNG. It is narrower than asked only if it would be higher than MaxPixels.
func Render(ctx context.Context, file []byte, page, widthPixels int) ([]byte, error) {
	r, err := askForPicture(ctx, request{Kind: renderRequest, File: file, Page: page, Width: widthPixels})
	return r.PNG, err
}

func askForPicture(ctx context.Context, r request) (reply, error) {
	if r.Width < 1 || r.Width > MaxPixels {
		return reply{}, fmt.Errorf("pdfium: a width of %d pixels is not between 1 and %d", r.Width, MaxPixels)
	}
	return shared.ask(ctx, r)
}

// Warm returns once a child is ready. That takes some seconds the first time on a machine, while PDFium is compiled.
func Warm(ctx context.Context) error {
	_, err := shared.ask(ctx, request{Kind: pingRequest})
	return err
}
