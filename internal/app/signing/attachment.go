package signing

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// verdictWait is how long a request waits for the scanner, before it tells its caller to ask again.
const verdictWait = 5 * time.Second

var (
	errStillScanning = problem.New(problem.NotReady, "attachment.still_scanning").After(2 * time.Second)
	errNotUploaded   = problem.New(problem.Conflict, "attachment.not_uploaded")
)

// BeginUpload returns the id of a new upload for one of the signer's fields, and where to put the file.
func (s *Service) BeginUpload(ctx context.Context, by audit.Actor, v *Visit, fieldID, filename string, size int64) (string, files.Target, error) {
	file := document.AttachedFile{ID: uuid.NewString(), Name: filename, SizeBytes: size}
	_, err := s.commit(ctx, by, v, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.BeginUpload(v.Signer.ID, fieldID, file, now)
	})
	if err != nil {
		return "", files.Target{}, err
	}
	target, err := s.files.AttachmentTarget(ctx, v.Document.ID, file)
	return file.ID, target, err
}

// UploadOrigin is where a browser sends a signer's files.
func (s *Service) UploadOrigin(ctx context.Context) (string, error) { return s.files.UploadOrigin(ctx) }

// Uploads returns the signer's own uploads, oldest first.
func (s *Service) Uploads(v *Visit) ([]*document.Attachment, error) {
	if v.Signer == nil {
		return nil, errReadOnly
	}
	return v.Document.UploadsOf(v.Signer), nil
}

// CompleteUpload starts the scan of a file that has arrived, and waits briefly for the verdict. It can be repeated.
func (s *Service) CompleteUpload(ctx context.Context, v *Visit, id string) (*document.Attachment, error) {
	if v.Signer == nil {
		return nil, errReadOnly
	}
	uploads, err := s.settle(ctx, v.Document, v.Signer.ID, func(a *document.Attachment) bool { return a.ID == id })
	switch {
	case err != nil:
		return nil, err
	case len(uploads) == 0:
		return nil, document.ErrNoAttachment
	case uploads[0].Stage == document.AttachmentAwaited:
		return nil, errNotUploaded
	}
	return uploads[0], nil
}

// RemoveUpload takes back one of the signer's uploads.
func (s *Service) RemoveUpload(ctx context.Context, by audit.Actor, v *Visit, id string) error {
	_, err := s.commit(ctx, by, v, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.RemoveUpload(v.Signer.ID, id, now)
	})
	return err
}

// settle has those of a signer's uploads scanned that are wanted and have arrived, and returns the wanted ones after a short wait.
func (s *Service) settle(ctx context.Context, d *document.Document, signerID string, wanted func(*document.Attachment) bool) ([]*document.Attachment, error) {
	deadline := time.Now().Add(verdictWait)
	for pause, first := 20*time.Millisecond, true; ; pause, first = min(2*pause, time.Second/2), false {
		signer, err := d.Signer(signerID)
		if err != nil {
			return nil, err
		}
		uploads := slices.DeleteFunc(d.UploadsOf(signer), func(a *document.Attachment) bool { return !wanted(a) })
		waiting := false
		for _, a := range uploads {
			waiting = waiting || a.Stage == document.AttachmentScanning
			if first && a.Stage == document.AttachmentAwaited {
				if err := s.freeze(ctx, d.ID, a.ID); err != nil {
					return nil, err
				}
				waiting = true // or another request has frozen it, which only a fresh look shows
			}
		}
		if !waiting || !first && time.Now().After(deadline) {
			return uploads, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		if d, err = s.store.Document(ctx, store.System, d.ID); err != nil {
			return nil, err
		}
	}
}

// freeze commits an upload to the bytes that it has now, if it has any. The scan function removes a copy that loses a race.
func (s *Service) freeze(ctx context.Context, documentID, id string) error {
	name, err := s.files.FreezeAttachment(ctx, documentID, id)
	tooLarge := errors.Is(err, files.ErrOverLimit)
	if errors.Is(err, files.ErrNotFound) {
		return nil
	}
	if err != nil && !tooLarge {
		return err
	}
	_, err = s.store.Update(ctx, store.System, documentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		events := d.ScanUpload(id, name, now)
		if tooLarge && len(events) > 0 {
			d.RefuseUpload(id, document.AttachmentTooLarge)
		}
		return events, nil
	})
	return err
}

// withAttachments gives each attachment field the clean file that its entry names, or else its latest upload.
func (s *Service) withAttachments(ctx context.Context, d *document.Document, signer *document.Signer, given []document.Mark) ([]document.Mark, error) {
	fields := d.AttachmentFields(signer.ID)
	if len(fields) == 0 {
		return given, nil
	}
	uploads, err := s.settle(ctx, d, signer.ID, func(a *document.Attachment) bool {
		named := namedFile(given, a.FieldID)
		return named == "" || named == a.ID
	})
	if err != nil {
		return nil, err
	}
	marks := slices.Clone(given)
	for _, field := range fields {
		at, place := slices.IndexFunc(given, func(m document.Mark) bool { return m.FieldID == field.ID }), []any{"fields"}
		if at >= 0 {
			place = append(place, at)
		}
		refuse := func(why lang.Text) error { return problem.InvalidFor(field.ID, why, place...) }
		a := latestFor(field.ID, uploads)
		lost, err := s.isLost(ctx, d.ID, a)
		switch {
		case err != nil:
			return nil, err
		case lost, a == nil && namedFile(given, field.ID) != "":
			return nil, refuse(document.ErrNoAttachment.Detail)
		case a == nil, a.Stage == document.AttachmentAwaited && at < 0 && field.Optional:
		case a.Stage == document.AttachmentAwaited:
			return nil, refuse(errNotUploaded.Detail)
		case a.Stage == document.AttachmentScanning:
			return nil, errStillScanning
		case a.Stage == document.AttachmentRefused:
			return nil, refuse(a.Refusal.Detail)
		case at >= 0:
			marks[at].File = &a.AttachedFile
		default:
			marks = append(marks, document.Mark{FieldID: field.ID, File: &a.AttachedFile})
		}
	}
	return marks, nil
}

// isLost reports whether a clean upload's file is gone, as when a restore has brought back the record of one that was erased.
// With such a file in a signature, the document's evidence could never be stored.
func (s *Service) isLost(ctx context.Context, documentID string, a *document.Attachment) (bool, error) {
	if a == nil || a.Stage != document.AttachmentClean {
		return false, nil
	}
	there, err := s.files.HasAttachment(ctx, documentID, *a)
	return !there, err
}

// namedFile returns the id of the upload that the entry for a field names, if any.
func namedFile(marks []document.Mark, fieldID string) string {
	if i := slices.IndexFunc(marks, func(m document.Mark) bool { return m.FieldID == fieldID && m.File != nil }); i >= 0 {
		return strings.ToLower(marks[i].File.ID)
	}
	return ""
}

// latestFor prefers an upload that has arrived to a later one that has not.
func latestFor(fieldID string, uploads []*document.Attachment) (latest *document.Attachment) {
	for _, a := range uploads {
		if a.FieldID == fieldID && (latest == nil || a.Stage != document.AttachmentAwaited) {
			latest = a
		}
	}
	return latest
}

// attachStandIns gives each required attachment field that has no upload a blank picture, and returns the document with them.
// The picture is Paraph's own, so no verdict is awaited.
func (s *Service) attachStandIns(ctx context.Context, d *document.Document, signer *document.Signer) (*document.Document, error) {
	uploads, err := s.settle(ctx, d, signer.ID, func(*document.Attachment) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, field := range d.AttachmentFields(signer.ID) {
		if a := latestFor(field.ID, uploads); field.Optional || a != nil && a.Stage != document.AttachmentAwaited {
			continue
		}
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewAlpha(image.Rect(0, 0, 64, 64))); err != nil {
			return nil, err
		}
		a := document.Attachment{AttachedFile: document.AttachedFile{ID: uuid.NewString(), Name: "test.png"}, Copy: uuid.NewString()}
		// The upload is on record before its copy exists, or the scan function would remove the copy as nobody's.
		_, err := s.store.Update(ctx, store.System, d.ID, func(d *document.Document, now time.Time) ([]document.Event, error) {
			events, err := d.BeginUpload(signer.ID, field.ID, a.AttachedFile, now)
			return append(events, d.ScanUpload(a.ID, a.Copy, now)...), err
		})
		if err == nil {
			err = s.files.SaveCopy(ctx, files.AttachmentCopy(d.ID, a), picture.Bytes())
		}
		if err != nil {
			return nil, err
		}
		d, err = s.store.Update(ctx, store.System, d.ID, func(d *document.Document, _ time.Time) ([]document.Event, error) {
			return d.AcceptUpload(a.ID, document.AttachmentType(picture.Bytes()), files.Hash(picture.Bytes()), picture.Len()), nil
		})
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}
