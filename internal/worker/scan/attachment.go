package scan

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/malware"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

// attachments takes signers' uploads through the scan, and erases those that nobody can use.
type attachments struct {
	store *store.Store
	files *files.Files
	// find asks the scanner about a copy. stalled says that an answer is overdue.
	find func(ctx context.Context, c files.Copy, stalled bool) (malware.Finding, error)
	// guarded is the bucket whose verdicts count, if GuardDuty is the scanner.
	guarded string
}

// before returns handlers that pass on to next what is not about a signer's upload.
func (s attachments) before(next queue.Handlers) queue.Handlers {
	handlers := next
	handlers.Copy = func(ctx context.Context, c files.Copy, at time.Time) error {
		d, a, err := s.ownerOf(ctx, c, at)
		if err != nil {
			return err
		}
		if a == nil {
			return next.Copy(ctx, c, at)
		}
		return errors.Join(s.advance(ctx, d.ID, *a), s.eraseUnused(ctx, d.ID))
	}
	handlers.ScanResult = func(ctx context.Context, r malware.GuardDutyResult, at time.Time) error {
		c, isCopy := files.ParseCopy(r.Object.Key)
		if !isCopy || c.Prefix != topology.ScanPrefix || s.guarded == "" || r.Object.Bucket != s.guarded {
			return next.ScanResult(ctx, r, at)
		}
		d, a, err := s.ownerOf(ctx, c, at)
		if err != nil {
			return err
		}
		if a == nil {
			return next.ScanResult(ctx, r, at)
		}
		telemetry.About(ctx, d.ID)
		found := malware.GuardDutyFinding(r.Result.Status, r.Result.Reasons)
		if a.Stage == document.AttachmentScanning && (c == files.AttachmentUnderScan(d.ID, *a) || found.Outcome == malware.Infected) {
			err = s.take(ctx, d.ID, *a, found)
		}
		return errors.Join(err, s.eraseUnused(ctx, d.ID))
	}
	handlers.Nudge = func(ctx context.Context, id string) error {
		d, err := s.store.Document(ctx, store.System, id)
		if err != nil || d.Preparation.Stage != document.Ready {
			return next.Nudge(ctx, id)
		}
		for _, a := range d.UploadsAt(document.AttachmentScanning) {
			err = errors.Join(err, s.advance(ctx, id, a))
		}
		return errors.Join(err, s.eraseUnused(ctx, id))
	}
	return handlers
}

// ownerOf returns the signer's upload that a copy is of, or nil. An event can overtake the commit that says so.
func (s attachments) ownerOf(ctx context.Context, c files.Copy, seenAt time.Time) (*document.Document, *document.Attachment, error) {
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		d, err := s.store.Document(ctx, store.System, c.DocumentID)
		if problem.Is(err, problem.NotFound) {
			return nil, nil, nil
		}
		if err != nil {
			return nil, nil, err
		}
		a := d.UploadWithCopy(c.Upload)
		if a != nil || len(d.UploadsAt(document.AttachmentAwaited)) == 0 || time.Since(seenAt) >= commitWindow {
			return d, a, nil
		}
		if pause > commitWait/2 {
			return nil, nil, errNotCommitted
		}
		time.Sleep(pause)
	}
}

// advance asks for the verdict on an upload that awaits one, and acts on it. It can be repeated.
func (s attachments) advance(ctx context.Context, documentID string, a document.Attachment) error {
	if a.Stage != document.AttachmentScanning {
		return nil
	}
	found, err := s.find(ctx, files.AttachmentUnderScan(documentID, a), a.Retries > 0)
	switch {
	case errors.Is(err, files.ErrNotFound) && a.Decrypted && a.Retries > 0:
		return s.supply(ctx, documentID, a)
	case errors.Is(err, files.ErrNotFound): // erased by an attempt that got further
		return nil
	case err != nil || found.Outcome == malware.Pending:
		return err
	}
	return s.take(ctx, documentID, a, found)
}

// take commits a finding on the copy that is under scan, and starts what follows from it.
func (s attachments) take(ctx context.Context, documentID string, a document.Attachment, found malware.Finding) error {
	refuse := func(cause document.Failure) error {
		return s.change(ctx, documentID, func(d *document.Document, _ time.Time) []document.Event { return d.RefuseUpload(a.ID, cause) })
	}
	switch found.Outcome {
	case malware.Infected:
		return refuse(document.AttachmentInfected)
	case malware.OverLimit:
		return refuse(document.AttachmentUnscannable)
	case malware.Faulted, malware.Denied, malware.Unclear:
		slog.ErrorContext(ctx, "the malware scanner gave no verdict", "status", found.Status, "reasons", found.Reasons)
		telemetry.Count(ctx, topology.ScanFailures)
		if found.Outcome != malware.Faulted {
			return refuse(document.AttachmentUnscanned)
		}
		return s.rescan(ctx, documentID, a, (*document.Document).RetryUpload)
	}
	content, err := s.files.ReadCopy(ctx, files.AttachmentCopy(documentID, a))
	if errors.Is(err, files.ErrNotFound) { // replaced or removed meanwhile
		return nil
	}
	if err != nil {
		return err
	}
	contentType, encryption := document.AttachmentType(content), object.ErrNotEncrypted
	if contentType == document.PDF && !a.Decrypted {
		_, encryption = decrypt(ctx, content)
	}
	switch plain := errors.Is(encryption, object.ErrNotEncrypted); {
	case ctx.Err() != nil:
		return ctx.Err()
	case contentType == "":
		return refuse(document.AttachmentOfOtherType)
	case errors.Is(encryption, object.ErrPassword):
		return refuse(document.AttachmentProtected)
	case found.Outcome == malware.Clean, found.Outcome == malware.CleanAsStored && plain:
		if err := s.files.EraseAttachmentDrafts(ctx, documentID, a); err != nil {
			return err
		}
		return s.change(ctx, documentID, func(d *document.Document, _ time.Time) []document.Event {
			return d.AcceptUpload(a.ID, contentType, files.Hash(content), len(content))
		})
	case encryption == nil:
		return s.rescan(ctx, documentID, a, (*document.Document).ScanUploadDecrypted)
	}
	return refuse(document.AttachmentUnscannable)
}

// rescan commits why another scan is needed, and starts it if the upload is still waiting then.
func (s attachments) rescan(ctx context.Context, documentID string, a document.Attachment, why func(*document.Document, string, time.Time) []document.Event) error {
	d, err := s.store.Update(ctx, store.System, documentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return why(d, a.ID, now), nil
	})
	if err != nil {
		return err
	}
	if now := d.UploadWithCopy(a.Copy); now != nil && now.Stage == document.AttachmentScanning {
		return s.supply(ctx, documentID, *now)
	}
	return nil
}

// supply writes the copy that is under scan, which starts a scan of it. All its versions hold the same file.
func (s attachments) supply(ctx context.Context, documentID string, a document.Attachment) error {
	content, err := s.files.ReadCopy(ctx, files.AttachmentCopy(documentID, a))
	if err == nil && a.Decrypted {
		content, err = decrypt(ctx, content)
	}
	if err != nil {
		return err
	}
	return s.files.SaveCopy(ctx, files.AttachmentUnderScan(documentID, a), content)
}

func (s attachments) eraseUnused(ctx context.Context, documentID string) error {
	d, err := s.store.Document(ctx, store.System, documentID)
	if problem.Is(err, problem.NotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	unused := d.UploadsToErase()
	if len(unused) == 0 {
		return nil
	}
	for _, a := range unused {
		if err := s.files.EraseAttachment(ctx, documentID, a); err != nil {
			return err
		}
	}
	return s.change(ctx, documentID, func(d *document.Document, _ time.Time) []document.Event { return d.RecordErased(unused) })
}

func (s attachments) change(ctx context.Context, documentID string, rule func(*document.Document, time.Time) []document.Event) error {
	_, err := s.store.Update(ctx, store.System, documentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return rule(d, now), nil
	})
	return err
}

// handedAttachments has signers' uploads scanned by a scanner that is handed each file.
func handedAttachments(table *store.Store, bucket *files.Files, scanner malware.Scanner) attachments {
	return attachments{store: table, files: bucket, find: func(ctx context.Context, c files.Copy, _ bool) (malware.Finding, error) {
		outcome, err := examine(ctx, bucket, scanner, c)
		return malware.Finding{Outcome: outcome}, err
	}}
}

// guardedAttachments waits for GuardDuty, whose tag makes up for a lost event.
func guardedAttachments(table *store.Store, bucket *files.Files, bucketName string) attachments {
	return attachments{store: table, files: bucket, guarded: bucketName, find: func(ctx context.Context, c files.Copy, stalled bool) (malware.Finding, error) {
		status, err := bucket.CopyTag(ctx, c, malware.GuardDutyTag)
		if status == "" || !stalled && status != malware.NoThreatsFound && status != malware.ThreatsFound {
			return malware.Finding{}, err
		}
		return malware.GuardDutyFinding(status, nil), nil
	}}
}
