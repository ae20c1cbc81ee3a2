package pdfium

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Parent and child exchange gob values: one reply when the child is ready, then one for each request.
// Both are the same program, so the messages need no format version.

type kind int

const (
	pingRequest kind = iota
	findRequest
	textRequest
	textWithoutRequest
	renderRequest
	surveyRequest
)

type request struct {
	Kind        kind
	File        []byte
	Query       Query
	Page, Width int
	Plan        Plan
	// Pages limits a search to these. MayHalve lets the child answer with Pages of its own.
	Pages    []int
	MayHalve bool
}

// envelope is a request without its file, which follows as plain bytes.
// Gob would copy the file on each side, and keep both copies for as long as the child lives.
type envelope struct {
	Request   request
	FileBytes int
}

func writeRequest(encoder *gob.Encoder, out io.Writer, r request) error {
	file := r.File
	r.File = nil
	if err := encoder.Encode(envelope{r, len(file)}); err != nil {
		return err
	}
	_, err := out.Write(file)
	return err
}

// readRequest needs the decoder's own reader. Given one with a buffer, a decoder reads no further than its value.
func readRequest(decoder *gob.Decoder, in *bufio.Reader) (request, error) {
	var e envelope
	if err := decoder.Decode(&e); err != nil {
		return request{}, err
	}
	e.Request.File = make([]byte, e.FileBytes)
	_, err := io.ReadFull(in, e.Request.File)
	return e.Request, err
}

type reply struct {
	// AtPage makes this a report of progress, which the answer follows.
	AtPage int

	Matches []Match
	// Pages means that nothing was searched, and that these pages are to be searched in halves.
	Pages   []int
	Text    string
	Glances []Glance
	PNG     []byte

	// Failure is empty on success. Cause is its place in causes, or -1.
	Failure string
	Cause   int
}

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
