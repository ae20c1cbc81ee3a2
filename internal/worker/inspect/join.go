package inspect

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/topology"
)

// The causes that no file has on its own.
const (
	// tooLargeTogether can follow from DOCX files that have grown in conversion.
	tooLargeTogether     pdf.Cause = "too_large_together"
	tooManyPagesTogether pdf.Cause = "too_many_pages_together"
)

// gather prepares every file again, which is quick beside its check, and so spares storing it in between.
// It returns files.ErrNotFound if one is on its way back after a stall.
func (in inspector) gather(ctx context.Context, d *document.Document) ([]*pdf.Prepared, error) {
	var parts []*pdf.Prepared
	size, pages := 0, 0
	for _, o := range d.Originals() {
		file, err := in.Files.ReadCopy(ctx, files.Frozen(d, o.Index).At(topology.InspectPrefix))
		if err != nil {
			return nil, fmt.Errorf("read a file to join: %w", err)
		}
		if size += len(file); size > document.MaxFileBytes {
			return nil, &pdf.PartError{Index: o.Index, Err: &pdf.UnusableError{Cause: tooLargeTogether}}
		}
		var part *pdf.Prepared
		if files.Hash(file) == o.CheckedSHA256 {
			part, err = pdf.PrepareWithFonts(file, in.Fonts)
		} else { // a repeated conversion has replaced the PDF that was checked
			part, err = in.check(ctx, file)
		}
		if err != nil {
			return nil, &pdf.PartError{Index: o.Index, Err: err}
		}
		if pages += len(part.Pages); pages > pdf.MaxPages {
			return nil, &pdf.PartError{Index: o.Index, Err: &pdf.UnusableError{Cause: tooManyPagesTogether}}
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// join makes one PDF of one for each of the document's files. A single file stays as it is, with any signature that it has.
func join(d *document.Document, pdfs [][]byte) ([]byte, error) {
	if !d.IsJoined() {
		return pdfs[0], nil
	}
	var parts []pdf.Part
	for _, o := range d.Originals() {
		parts = append(parts, pdf.Part{Name: o.Filename, File: pdfs[o.Index]})
	}
	return pdf.Join(parts)
}

// joinChecked returns the working file, and the page on which each file starts if there are several.
func (in inspector) joinChecked(ctx context.Context, d *document.Document, parts []*pdf.Prepared) (working *pdf.Prepared, starts []int, err error) {
	working = &pdf.Prepared{}
	var pdfs [][]byte
	for _, part := range parts {
		starts = append(starts, len(working.Pages)+1)
		pdfs, working.Pages = append(pdfs, part.File), append(working.Pages, part.Pages...)
	}
	if working.File, err = join(d, pdfs); err != nil || !d.IsJoined() {
		return working, nil, err
	}
	if err := pdf.Trial(ctx, working.File, in.Fonts); err != nil {
		return nil, nil, fmt.Errorf("make a trial seal of the joined file: %w", err)
	}
	if err := checkShown(ctx, working.File, working); err != nil {
		return nil, nil, fmt.Errorf("draw the joined file: %w", err)
	}
	return working, starts, nil
}
