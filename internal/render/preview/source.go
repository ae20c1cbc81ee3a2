package preview

import (
	"context"
	"errors"
	"log/slog"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/excerpt"
)

// wholeReads bounds how many working files a process holds at a time in order to take a small part from each.
var wholeReads = make(chan struct{}, 2)

// fromWorking returns what take makes of the whole working file.
func (p *Previews) fromWorking(ctx context.Context, d *document.Document, take func(working []byte) ([]byte, error)) ([]byte, error) {
	select {
	case wholeReads <- struct{}{}:
		defer func() { <-wholeReads }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	working, err := p.files.Working(ctx, d)
	if err != nil {
		return nil, err
	}
	return take(working)
}

// source returns a PDF in which a page looks and reads exactly as in the working file, and has the same number.
func (p *Previews) source(ctx context.Context, d *document.Document, page int) ([]byte, error) {
	file, err := p.files.Excerpt(ctx, d, page)
	switch {
	case errors.Is(err, excerpt.ErrMismatch) || errors.Is(err, files.ErrNotFound):
		slog.WarnContext(ctx, "a page could not be read by its index", "document_id", d.ID, "page", page, "error", err)
	case !errors.Is(err, excerpt.ErrNone):
		return file, err
	}
	// A large file without an index is still cut down, since drawing copies it several times.
	return p.fromWorking(ctx, d, func(working []byte) ([]byte, error) {
		if pdf.WorthExcerpts(working, d.Preparation.PageCount) {
			if part, err := pdf.Excerpt(working, page); err == nil {
				return part, nil
			}
		}
		return working, nil
	})
}
