// Package inspect proves that clean files can be sealed before anyone is invited, and makes the working file of them.
// It also draws the pages that signers see first.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/entry"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

// Deps is what an inspection needs.
type Deps struct {
	Store *store.Store
	Files *files.Files
	Fonts *text.Fonts
	// Prefix stands for the service in anchors.
	Prefix string
	Now    func() time.Time
}

type inspector struct{ Deps }

// Handler inspects each file that arrives on the queue, and draws pages for each change.
func Handler(deps Deps) lambda.Handler {
	in := inspector{deps}
	return queue.Handlers{Copy: in.onCopy, Change: in.onChange}.Handler()
}

// onCopy takes one file, so that no run grows with the number of files. The run that checks the last one joins them.
// A copy stays until the preparation has ended, since the joining needs it.
func (in inspector) onCopy(ctx context.Context, c files.Copy, _ time.Time) error {
	d, err := in.Store.Document(ctx, store.System, c.DocumentID)
	if problem.Is(err, problem.NotFound) {
		return in.tidy(ctx, c, 0)
	}
	if err != nil {
		return err
	}
	o, counts := d.OriginalOf(c.Upload)
	if !counts || !d.Preparing() || d.Preparation.Scan != document.ScanClean {
		return in.tidy(ctx, c, o.Index)
	}
	ended, err := in.advance(ctx, d, o.Index, c)
	if !ended && !problem.Is(err, problem.NotFound) {
		return err
	}
	var failures []error
	for _, o := range d.Originals() {
		failures = append(failures, in.tidy(ctx, files.Frozen(d, o.Index).At(topology.InspectPrefix), o.Index))
	}
	return errors.Join(failures...)
}

func (in inspector) tidy(ctx context.Context, c files.Copy, index int) error {
	return errors.Join(in.Files.RemoveCopy(ctx, c), in.Files.RemoveUpload(ctx, c.DocumentID, index))
}

// advance commits what comes of one file, and reports whether the preparation has ended.
func (in inspector) advance(ctx context.Context, d *document.Document, index int, c files.Copy) (ended bool, err error) {
	if d, err = in.takeConversion(ctx, d, index, c); err != nil || !d.Preparing() {
		return err == nil, err
	}
	found, err := in.examine(ctx, d, index, c)
	unusable, rejected := errors.AsType[*pdf.UnusableError](err)
	culprit := -1
	if part, named := errors.AsType[*pdf.PartError](err); named {
		culprit = part.Index
	}
	switch {
	case rejected:
		slog.InfoContext(ctx, "a file is unusable", "document_id", d.ID, "file", culprit+1, "cause", unusable.Cause)
	case errors.Is(err, errOthersToCome):
		return false, nil
	case err != nil:
		return false, err
	default:
		in.drawFirstPage(ctx, d, found)
	}
	_, err = in.commit(ctx, d, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if rejected {
			return d.RejectFile(culprit, failure(unusable)), nil
		}
		return d.RecordInspection(found, now), nil
	})
	return err == nil, err
}

// commit applies a rule unless the document has other files by now, as a template has once it is replaced.
// Then it returns document.ErrNotFound, since the one that was being inspected is gone.
func (in inspector) commit(ctx context.Context, inspected *document.Document, rule store.Rule) (*document.Document, error) {
	return in.Store.Update(ctx, store.System, inspected.ID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if d.Preparation.Upload != inspected.Preparation.Upload {
			return nil, document.ErrNotFound
		}
		return rule(d, now)
	})
}

// errOthersToCome means that the run for another file will make the working file.
var errOthersToCome = errors.New("other files are still to come")

// examine checks one file, and makes the working file if no other is left. The fault of one file is a *pdf.PartError.
func (in inspector) examine(ctx context.Context, d *document.Document, index int, c files.Copy) (document.Inspection, error) {
	if d.Awaits(d.Original(index)) == document.Inspecting {
		file, err := in.Files.ReadCopy(ctx, c)
		if err != nil {
			return document.Inspection{}, fmt.Errorf("read the clean file: %w", err)
		}
		prepared, err := in.check(ctx, file)
		if err != nil {
			return document.Inspection{}, &pdf.PartError{Index: index, Err: err}
		}
		hash := files.Hash(file)
		if !d.IsJoined() { // it has nothing to wait for
			return in.makeWorking(ctx, d, hash, []*pdf.Prepared{prepared})
		}
		d, err = in.commit(ctx, d, func(d *document.Document, now time.Time) ([]document.Event, error) {
			return d.RecordCheck(index, hash, len(prepared.Pages), now), nil
		})
		if err != nil {
			return document.Inspection{}, err
		}
	}
	if !d.Preparing() || len(d.Unchecked()) > 0 {
		return document.Inspection{}, errOthersToCome
	}
	parts, err := in.gather(ctx, d)
	if errors.Is(err, files.ErrNotFound) {
		return document.Inspection{}, errOthersToCome
	}
	if err != nil {
		return document.Inspection{}, err
	}
	return in.makeWorking(ctx, d, d.Preparation.OriginalSHA256, parts)
}

// check prepares one file, and proves that the result can be sealed and shows what the file shows.
func (in inspector) check(ctx context.Context, file []byte) (*pdf.Prepared, error) {
	prepared, err := pdf.PrepareWithFonts(file, in.Fonts)
	if err != nil {
		return nil, fmt.Errorf("prepare the file: %w", err)
	}
	if err := pdf.Trial(ctx, prepared.File, in.Fonts); err != nil {
		return nil, fmt.Errorf("make a trial seal: %w", err)
	}
	if err := checkShown(ctx, file, prepared); err != nil {
		return nil, fmt.Errorf("compare the working file with the upload: %w", err)
	}
	return prepared, nil
}

// makeWorking stores the working file with its layout. originalSHA256 is the first file's.
func (in inspector) makeWorking(ctx context.Context, d *document.Document, originalSHA256 string, parts []*pdf.Prepared) (found document.Inspection, err error) {
	working, starts, err := in.joinChecked(ctx, d, parts)
	if err != nil {
		return found, err
	}
	found = document.Inspection{OriginalSHA256: originalSHA256, Layout: &document.Layout{FileStarts: starts, Typesetter: entry.With(in.Fonts)}}
	for _, page := range working.Pages {
		found.Layout.Pages = append(found.Layout.Pages, document.Size(page))
	}
	if found.Layout.Anchors, err = searchAnchors(ctx, d, working.File, in.Prefix); err != nil {
		return found, fmt.Errorf("search for placeholders: %w", err)
	}
	attachments, err := pdf.Attachments(working.File)
	if err != nil {
		return found, fmt.Errorf("list the attached files: %w", err)
	}
	found.Layout.NoAttachments = len(attachments) == 0
	if err := in.addForm(ctx, d, &found, working.File, parts); err != nil {
		return found, err
	}
	hash, err := in.saveWorking(ctx, d.ID, working.File, &found)
	found.WorkingSHA256 = hash
	return found, err
}
