package inspect

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/preview"
)

const (
	// firstPageTime is the most that a slow first page can add to an inspection.
	firstPageTime = 2 * time.Second
	// drawingTime is the most that one change can keep an instance from inspecting. It has room for compiling PDFium.
	drawingTime = 20 * time.Second
	// maxChangeAge sheds drawing while the queue is backed up. It is also shorter than a message takes to come again,
	// so a page that crashes the function is tried once, and never reaches the dead-letter queue.
	maxChangeAge = time.Minute
)

// drawFirstPage draws page 1 as it will look once this inspection is committed, so that it is there the moment a link works.
func (in inspector) drawFirstPage(ctx context.Context, inspected *document.Document, found document.Inspection) {
	if inspected.Preparation.Retries > 0 { // drawing may be what stalled it
		return
	}
	in.draw(ctx, inspected.ID, firstPageTime, func(ctx context.Context, d *document.Document, previews *preview.Previews) error {
		if d.Preparation.Upload != inspected.Preparation.Upload {
			return nil
		}
		if d.RecordInspection(found, in.Now()); len(preview.PagesAhead(d)) == 0 { // on a copy that is never committed
			return nil
		}
		return errors.Join(previews.DrawAhead(ctx, d, 1), listAttachments(ctx, d, previews, found.Layout))
	})
}

// onChange draws the pages that the signers on turn see first. It takes the change only as word to look at the document.
func (in inspector) onChange(ctx context.Context, c bus.Change) error {
	if in.Now().Sub(c.CommittedAt) > maxChangeAge {
		return nil
	}
	in.draw(ctx, c.DocumentID, drawingTime, func(ctx context.Context, d *document.Document, previews *preview.Previews) error {
		var failures []error
		for _, page := range preview.PagesAhead(d) {
			err := previews.DrawAhead(ctx, d, page)
			if failures = append(failures, err); errors.Is(err, errEnded) || ctx.Err() != nil {
				return errors.Join(failures...)
			}
		}
		if d.IsTemplate() { // it has the files of another document, and no inspection of its own
			layout, err := in.Files.Layout(ctx, d)
			failures = append(failures, err, listAttachments(ctx, d, previews, layout))
		}
		return errors.Join(failures...)
	})
	return nil
}

// listAttachments stores the list of embedded files, which the signing page would otherwise read the whole file for.
func listAttachments(ctx context.Context, d *document.Document, previews *preview.Previews, layout *document.Layout) error {
	_, err := previews.Attachments(ctx, d, layout)
	return err
}

var errEnded = errors.New("the document has ended, or is deleted")

type drawing func(context.Context, *document.Document, *preview.Previews) error

// draw runs a drawing on a fresh copy of a document. It fails nothing: a page that is not stored is drawn when it is asked for.
func (in inspector) draw(ctx context.Context, id string, limit time.Duration, run drawing) {
	d, err := in.Store.Document(ctx, store.System, id)
	if err == nil {
		var stored bool
		if stored, err = in.drawWithin(ctx, d, limit, run); stored {
			err = errors.Join(err, in.purgeIfDeleted(ctx, d))
		}
	}
	if err != nil && !problem.Is(err, problem.NotFound) && !errors.Is(err, errEnded) {
		slog.WarnContext(ctx, "pages were not drawn ahead", "document_id", id, "error", err)
	}
}

// purgeIfDeleted covers both folders that a document's pictures go to.
func (in inspector) purgeIfDeleted(ctx context.Context, d *document.Document) error {
	err := in.Store.PurgeAgain(ctx, d.ID)
	if keeper := d.PicturesKeptBy(); keeper != "" && keeper != d.ID {
		err = errors.Join(err, in.Store.PurgeAgain(ctx, keeper))
	}
	return err
}

// drawWithin reports whether it may have stored anything.
func (in inspector) drawWithin(ctx context.Context, d *document.Document, limit time.Duration, run drawing) (stored bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	stillOpen := func(ctx context.Context) error {
		now, err := in.Store.Document(ctx, store.System, d.ID)
		if problem.Is(err, problem.NotFound) || err == nil && now.Status != document.Draft && now.Status != document.Pending {
			return errEnded
		}
		stored = stored || err == nil
		return err
	}
	err = run(ctx, d, preview.New(in.Files, in.Fonts, in.Prefix).While(stillOpen))
	return stored, err
}
