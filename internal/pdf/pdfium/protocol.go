package pdfium

import (
	"errors"
	"fmt"
	"slices"
)

// Parent and child exchange messages: one reply when the child is ready, then one for each request.
// Both are the same program, so the messages need no format version.

type kind int

const (
	pingRequest kind = iota
	findRequest
	textRequest
	renderRequest
	surveyRequest
	partRequest
	linesRequest
	textsRequest
)

type request struct {
	Kind        kind
	File        []byte
	Query       Query
	Page, Width int
	Plan        Plan
	Part        Part
	Span        Span
	// Raw asks for Pixels in place of a PNG.
	Raw bool
	// Pages limits a search to these. MayHalve lets the child answer with Pages of its own.
	Pages    []int
	MayHalve bool
}

func (r *request) bulk() *[]byte { return &r.File }

type reply struct {
	// AtPage makes this a report of progress, which the answer follows.
	AtPage int

	Matches []Match
	// Pages means that nothing was searched, and that these pages are to be searched in halves.
	Pages   []int
	Text    string
	Lines   []Line
	Texts   []string
	Glances []Glance
	PNG     []byte
	Pixels  pixels

	// Failure is empty on success. Cause is its place in causes, or -1.
	Failure string
	Cause   int
}

func (r *reply) bulk() *[]byte { return &r.Pixels.Pix }

var causes = []error{ErrEncrypted, ErrUnreadable, ErrTooManyPages, ErrAborted}

func failed(err error) reply {
	return reply{Failure: err.Error(), Cause: slices.IndexFunc(causes, func(cause error) bool { return errors.Is(err, cause) })}
}

func (r reply) err() error {
	switch {
	case r.Failure == "":
		return nil
	case r.Cause < 0:
		return errors.New("pdfium: " + r.Failure)
	default:
		return fmt.Errorf("%w (%s)", causes[r.Cause], r.Failure)
	}
}
