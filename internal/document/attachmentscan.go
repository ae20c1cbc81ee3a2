package document

import (
	"bytes"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// attachmentStall is short because a signer is waiting.
	attachmentStall      = time.Minute
	maxAttachmentRetries = 5
)

// Why an attachment is refused.
var (
	AttachmentInfected    = Failure{problem.ScanInfected, lang.T("scan.attachment.infected")}
	AttachmentProtected   = Failure{problem.ScanFailed, lang.T("scan.attachment.protected")}
	AttachmentUnscannable = Failure{problem.ScanFailed, lang.T("scan.attachment.unscannable")}
	AttachmentUnscanned   = Failure{problem.ScanFailed, lang.T("scan.attachment.unfinished")}
	AttachmentOfOtherType = Failure{problem.ValidationError, lang.T("scan.attachment.other_type")}
	AttachmentTooLarge    = Failure{problem.PayloadTooLarge, errAttachmentTooLarge.Detail}
)

// AttachmentType tells a file's media type from its content. It is empty for a file that cannot be attached.
func AttachmentType(content []byte) string {
	const pdfHeaderWithin = 1024 // readers accept a few bytes before it
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xd8\xff")):
		return "image/jpeg"
	case bytes.HasPrefix(content, []byte("\x89PNG\r\n\x1a\n")):
		return "image/png"
	case bytes.HasPrefix(content, []byte("PK\x03\x04")): // an archive shows the start of a PDF that it holds
		return ""
	case bytes.Contains(content[:min(len(content), pdfHeaderWithin)], []byte("%PDF-")):
		return PDF
	}
	return ""
}

// changeUpload changes an upload that is at this stage, and otherwise does nothing: the first word on it counts.
func (d *Document) changeUpload(id string, stage AttachmentStage, change func(*Signer, *Attachment)) []Event {
	for i := range d.Signers {
		if a := d.Upload(&d.Signers[i], id); a != nil && a.Stage == stage {
			change(&d.Signers[i], a)
			return uploadChanged()
		}
	}
	return nil
}

// ScanUpload commits an upload to one copy of it, whose verdict is awaited from now on.
func (d *Document) ScanUpload(id, copyName string, now time.Time) []Event {
	return d.changeUpload(id, AttachmentAwaited, func(_ *Signer, a *Attachment) {
		a.Stage, a.Copy, a.Since = AttachmentScanning, copyName, now
	})
}

// ScanUploadDecrypted has a decrypted copy scanned in place of the upload.
func (d *Document) ScanUploadDecrypted(id string, now time.Time) []Event {
	return d.changeUpload(id, AttachmentScanning, func(_ *Signer, a *Attachment) { a.Decrypted, a.Since = true, now })
}

// AcceptUpload records what a clean upload holds. It replaces the field's earlier file.
func (d *Document) AcceptUpload(id, contentType, hash string, size int) []Event {
	return d.changeUpload(id, AttachmentScanning, func(s *Signer, a *Attachment) {
		for _, other := range d.UploadsOf(s) {
			if other != a && other.FieldID == a.FieldID {
				other.drop()
			}
		}
		a.ContentType, a.SHA256, a.SizeBytes = contentType, hash, int64(size)
		a.Stage, a.Since, a.Retries = AttachmentClean, time.Time{}, 0
	})
}

// RefuseUpload ends an upload that is under scan. The field's earlier file stays.
func (d *Document) RefuseUpload(id string, cause Failure) []Event {
	return d.changeUpload(id, AttachmentScanning, func(_ *Signer, a *Attachment) { a.Stage, a.Refusal = AttachmentRefused, &cause })
}

// RetryUpload counts a scan that has failed or stalled, and refuses the file after too many.
func (d *Document) RetryUpload(id string, now time.Time) []Event {
	return d.changeUpload(id, AttachmentScanning, func(_ *Signer, a *Attachment) {
		if a.Retries, a.Since = a.Retries+1, now; a.Retries > maxAttachmentRetries {
			d.RefuseUpload(id, AttachmentUnscanned)
		}
	})
}

func (d *Document) retryStalledUploads(now time.Time) (events []Event) {
	for _, a := range d.UploadsAt(AttachmentScanning) {
		if reached(a.Since.Add(attachmentStall), now) {
			events = append(events, d.RetryUpload(a.ID, now)...)
		}
	}
	return events
}

// UploadsAt returns all signers' uploads that are at a stage.
func (d *Document) UploadsAt(stage AttachmentStage) (all []Attachment) {
	for i := range d.Signers {
		for _, a := range d.UploadsOf(&d.Signers[i]) {
			if a.Stage == stage {
				all = append(all, *a)
			}
		}
	}
	return all
}

// UploadWithCopy returns the upload that a copy is of, or nil.
func (d *Document) UploadWithCopy(name string) *Attachment {
	for i := range d.Signers {
		for _, a := range d.Signers[i].uploads() {
			if a.Copy != "" && (name == a.Copy || name == a.DecryptedCopy()) {
				return a
			}
		}
	}
	return nil
}

// UploadsToErase returns the uploads that nobody can use any more, and whose objects may still be there.
func (d *Document) UploadsToErase() (all []Attachment) {
	for i := range d.Signers {
		s := &d.Signers[i]
		for _, a := range s.uploads() {
			if !d.keeps(s, a) || a.Stage == AttachmentRefused && a.Copy != "" {
				all = append(all, *a)
			}
		}
	}
	return all
}

// RecordErased forgets uploads whose objects are gone. A refusal stays, for its signer to read.
func (d *Document) RecordErased(erased []Attachment) (events []Event) {
	for i := range d.Signers {
		s := &d.Signers[i]
		for _, a := range slices.Backward(s.uploads()) {
			if !slices.ContainsFunc(erased, func(e Attachment) bool { return e.ID == a.ID }) {
				continue
			}
			events = uploadChanged()
			if a.Stage == AttachmentRefused && d.keeps(s, a) {
				a.Copy = ""
				continue
			}
			id := a.ID
			s.Uploads.Files = slices.DeleteFunc(s.Uploads.Files, func(other Attachment) bool { return other.ID == id })
		}
	}
	return events
}

// UploadsNeedScanner reports whether the scan function has an upload to see to.
func (d *Document) UploadsNeedScanner() bool { return !d.uploadsDue().IsZero() }

func (d *Document) uploadsDue() time.Time {
	if len(d.UploadsToErase()) > 0 {
		return d.UpdatedAt
	}
	var moments []time.Time
	for _, a := range d.UploadsAt(AttachmentScanning) {
		moments = append(moments, a.Since.Add(attachmentStall))
	}
	return earliest(moments...)
}
