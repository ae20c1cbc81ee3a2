// Package scan takes each upload through the malware scan. Before a file is clean, it is read only to see whether
// it is encrypted, and to decrypt it for the scanner.
package scan

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/malware"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

const (
	// commitWait is how long an S3 event that has overtaken its commit waits, before it goes back to the queue.
	commitWait = 2 * time.Second
	// commitWindow is longer than /complete may run: a copy that is older will never be committed.
	commitWindow = time.Minute
)

var errNotCommitted = errors.New("scan: the copy is not committed yet")

type scan struct {
	store *store.Store
	files *files.Files
	// find asks the scanner about the copy of one file that is under scan.
	find func(ctx context.Context, d *document.Document, index int) (malware.Finding, error)
}

// Handler scans with a scanner that is handed each file.
func Handler(table *store.Store, bucket *files.Files, scanner malware.Scanner) lambda.Handler {
	s := scan{table, bucket, func(ctx context.Context, d *document.Document, index int) (malware.Finding, error) {
		outcome, err := examine(ctx, bucket, scanner, files.UnderScan(d, index))
		return malware.Finding{Outcome: outcome}, err
	}}
	return handedAttachments(table, bucket, scanner).before(queue.Handlers{Copy: s.onCopy, Nudge: s.onNudge, ScanResult: ignoreResult}).Handler()
}

func examine(ctx context.Context, bucket *files.Files, scanner malware.Scanner, c files.Copy) (malware.Outcome, error) {
	file, err := bucket.OpenCopy(ctx, c)
	if err != nil {
		return malware.Pending, err
	}
	defer file.Close()
	switch infected, err := scanner.Scan(ctx, file); {
	case errors.Is(err, malware.ErrLimit):
		return malware.OverLimit, nil
	case errors.Is(err, malware.ErrProtected):
		return malware.Protected, nil
	case err != nil:
		telemetry.Count(ctx, topology.ScanFailures)
		return malware.Pending, fmt.Errorf("scanning the upload: %w", err)
	case infected:
		return malware.Infected, nil
	}
	return malware.Clean, nil
}

// ignoreResult keeps GuardDuty from deciding for a stack that has chosen another scanner.
func ignoreResult(context.Context, malware.GuardDutyResult, time.Time) error { return nil }

func (s scan) onCopy(ctx context.Context, c files.Copy, createdAt time.Time) error {
	d, index, err := s.committedTo(ctx, c, createdAt)
	if d == nil {
		return err
	}
	_, err = s.advance(ctx, d, index)
	return err
}

// committedTo returns the document and the index of the file, if c is one of its copies that count.
// It removes a copy that never will, and returns nil.
func (s scan) committedTo(ctx context.Context, c files.Copy, seenAt time.Time) (*document.Document, int, error) {
	d, err := s.awaitCommit(ctx, c.DocumentID)
	switch {
	case problem.Is(err, problem.NotFound):
		return nil, 0, s.files.RemoveCopy(ctx, c)
	case err != nil:
		return nil, 0, err
	case d.Preparation.Upload == "" && time.Since(seenAt) < commitWindow:
		return nil, 0, errNotCommitted
	}
	o, counts := d.OriginalOf(c.Upload)
	if !counts {
		return nil, 0, s.files.RemoveCopy(ctx, c)
	}
	return d, o.Index, nil
}

func (s scan) awaitCommit(ctx context.Context, id string) (*document.Document, error) {
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		d, err := s.store.Document(ctx, store.System, id)
		if err != nil || d.Preparation.Upload != "" || pause > commitWait/2 {
			return d, err
		}
		time.Sleep(pause)
	}
}

// onNudge picks up a preparation that has stalled, at whichever stage.
func (s scan) onNudge(ctx context.Context, id string) error {
	d, err := s.store.Document(ctx, store.System, id)
	if problem.Is(err, problem.NotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if d.Preparation.Stage != document.Scanning {
		return s.passOn(ctx, d)
	}
	for _, o := range d.Originals() {
		waiting, failure := s.advance(ctx, d, o.Index)
		if waiting {
			telemetry.Count(ctx, topology.ScanFailures)
		}
		err = errors.Join(err, failure) // one file's trouble holds up no other
	}
	return err
}

// advance scans a file if that is still to do, and acts on the finding. Each part can be repeated.
// It reports whether the scanner has the file and has not answered.
func (s scan) advance(ctx context.Context, d *document.Document, index int) (waiting bool, err error) {
	if !d.AwaitsVerdict(index) {
		return false, s.afterVerdict(ctx, d, index)
	}
	found, err := s.find(ctx, d, index)
	switch {
	case errors.Is(err, files.ErrNotFound) && d.Original(index).Rescans > 0:
		return false, s.supply(ctx, d, index)
	case err != nil:
		return false, err
	case found.Outcome == malware.Pending:
		return true, nil
	}
	return false, s.take(ctx, d, index, found)
}

// afterVerdict does what follows once a file needs no more scanning. No file goes on before all are clean, and then only
// the last one's messages pass them on: otherwise each late message would start the work on every file again.
func (s scan) afterVerdict(ctx context.Context, d *document.Document, index int) error {
	p := d.Preparation
	if p.Stage == document.Scanning {
		return nil
	}
	if p.Scan == document.ScanClean && index != p.ScannedLast {
		return s.eraseRescans(ctx, d, d.Original(index))
	}
	return s.passOn(ctx, d)
}

// passOn starts the next stage for clean files. If one is not clean, it erases them all: nothing will ever read them.
func (s scan) passOn(ctx context.Context, d *document.Document) error {
	if d.Preparation.Scan == document.ScanInfected || d.Preparation.Scan == document.ScanFailed {
		return s.files.EraseUploads(ctx, d.ID)
	}
	if err := s.eraseRescans(ctx, d, d.Originals()...); err != nil {
		return err
	}
	if d.Preparation.Scan != document.ScanClean || !d.Preparing() {
		return nil
	}
	due := d.Unchecked()
	if len(due) == 0 {
		due = d.Originals() // the joining has stalled, and may lack any of them
	}
	for _, o := range due {
		if err := s.forward(ctx, d, o); err != nil {
			return err
		}
	}
	return nil
}

func (s scan) forward(ctx context.Context, d *document.Document, o document.Original) error {
	if o.ContentType == document.DOCX {
		return s.files.OrderConversion(ctx, files.Frozen(d, o.Index), d.Variables)
	}
	return s.files.Forward(ctx, files.Frozen(d, o.Index), topology.InspectPrefix)
}

// eraseRescans erases the further copies that were made of these files for the scanner.
func (s scan) eraseRescans(ctx context.Context, d *document.Document, originals ...document.Original) error {
	for _, o := range originals {
		for _, name := range o.ScanCopies()[1:] {
			if err := s.files.EraseCopy(ctx, files.Copy{Prefix: topology.ScanPrefix, DocumentID: d.ID, Upload: name}); err != nil {
				return err
			}
		}
	}
	return nil
}
