package document

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// The limits on what signers attach.
const (
	MaxAttachmentBytes = 10 << 20
	// bundleRoom is what the uploads, their sealed copy and the attachments can take of the 200 MB that Lambda
	// streams in one answer. The rest of an evidence bundle is marks, the certificate, the report and the trail.
	bundleRoom = 180 << 20
	// uploadsPerField is how many uploads a signer can begin in a day, for each of their fields.
	uploadsPerField   = 20
	maxAttachmentName = 100
)

const (
	// SignerAttached comes before the signature that the file is part of.
	SignerAttached EventType = "signer.attached"
	// UploadChanged is committed without an audit entry: an upload is part of nothing until its signer signs.
	UploadChanged EventType = "upload.changed"
)

var (
	// ErrNoAttachment is for a file that a link does not have.
	ErrNoAttachment = problem.New(problem.NotFound, "attachment.unknown")

	errAttachmentTooLarge = problem.New(problem.PayloadTooLarge, "scan.attachment.too_large").With(MaxAttachmentBytes >> 20)
	errTooManyUploads     = problem.New(problem.RateLimited, "attachment.too_many_uploads")
	errNothingAttached    = problem.New(problem.NotFound, "attachment.none")
)

// AttachmentStage is how far an upload has come.
type AttachmentStage string

// The stages.
const (
	AttachmentAwaited  AttachmentStage = "awaiting_upload"
	AttachmentScanning AttachmentStage = "scanning"
	AttachmentClean    AttachmentStage = "clean"
	AttachmentRefused  AttachmentStage = "refused"
	// attachmentDropped stays on record only until its objects are erased.
	attachmentDropped AttachmentStage = "dropped"
)

// Uploads is what a signer has uploaded for their fields. Once they have signed, it is what they attached.
type Uploads struct {
	// Files are oldest first. A field keeps a clean file until a later one is clean too.
	Files []Attachment `json:"files,omitempty"`
	// Begun counts the uploads of the day that started at BegunSince.
	Begun      int       `json:"begun,omitempty"`
	BegunSince time.Time `json:"begun_since,omitzero"`
}

// Attachment is one upload. Its type and hash are known once it is clean.
type Attachment struct {
	AttachedFile
	FieldID string          `json:"field_id,omitempty"`
	Stage   AttachmentStage `json:"stage"`
	// Corrections is the signer's count at the upload. After another correction they can be someone else.
	Corrections int `json:"corrections,omitempty"`
	// Copy names the object that no client can write. It is the one that is scanned and kept.
	Copy string `json:"copy,omitempty"`
	// Decrypted says that the verdict is awaited on a decrypted copy.
	Decrypted bool `json:"decrypted,omitempty"`
	// Since is when the scan started or was last retried.
	Since   time.Time `json:"since,omitzero"`
	Retries int       `json:"retries,omitempty"`
	Refusal *Failure  `json:"refusal,omitempty"`
}

func uploadChanged() []Event { return happened(UploadChanged, "") }

// BeginUpload records that a signer is about to upload a file for a field, under a new id.
// The same id again changes nothing: a commit with no audit entry runs again if its answer was lost.
func (d *Document) BeginUpload(signerID, fieldID string, file AttachedFile, now time.Time) ([]Event, error) {
	s, err := d.MaySign(signerID, now)
	if err != nil || d.Upload(s, file.ID) != nil {
		return nil, err
	}
	fields := d.AttachmentFields(signerID)
	switch file.Name = attachmentName(file.Name); {
	case !slices.ContainsFunc(fields, func(f Field) bool { return f.ID == fieldID }):
		return nil, problem.Invalid(lang.T("attachment.not_its_field"), "field_id")
	case file.Name == "":
		return nil, problem.Invalid(textRequired, "filename")
	case file.SizeBytes > MaxAttachmentBytes:
		return nil, errAttachmentTooLarge
	}
	if s.Uploads == nil {
		s.Uploads = &Uploads{}
	}
	u := s.Uploads
	if !now.Before(u.BegunSince.Add(day)) {
		u.Begun, u.BegunSince = 0, now
	}
	if u.Begun++; u.Begun > uploadsPerField*len(fields) {
		return nil, errTooManyUploads.After(u.BegunSince.Add(day).Sub(now))
	}
	for _, earlier := range d.UploadsOf(s) {
		if earlier.FieldID == fieldID && earlier.Stage != AttachmentClean {
			earlier.drop()
		}
	}
	u.Files = append(u.Files, Attachment{AttachedFile: file, FieldID: fieldID, Stage: AttachmentAwaited, Corrections: s.Corrections})
	d.holdReminder(s, now)
	return uploadChanged(), nil
}

// attachmentName leaves out the folders that some programs send, and shortens a long name before its extension.
func attachmentName(given string) string {
	name := norm.NFC.String(strings.TrimSpace(WithoutControls(given[strings.LastIndexAny(given, `/\`)+1:])))
	if !strings.ContainsFunc(name, visible) {
		return ""
	}
	const ending = 10
	if letters := []rune(name); len(letters) > maxAttachmentName {
		return string(letters[:maxAttachmentName-ending-1]) + "…" + string(letters[len(letters)-ending:])
	}
	return name
}

// AttachmentFields returns those of a signer's fields that take a file.
func (d *Document) AttachmentFields(signerID string) []Field {
	return slices.DeleteFunc(d.FieldsOf(signerID), func(f Field) bool { return !f.TakesFile() })
}

// checkAttachmentCount refuses more attachment fields than the evidence bundle has room for, were each to get the largest file.
// A size that is not known yet counts as nothing, so sending checks again.
func (d *Document) checkAttachmentCount() error {
	var uploaded int64
	for _, o := range d.Originals() {
		uploaded += o.SizeBytes
	}
	sealed := uploaded
	if d.HasDOCX() { // its size says nothing of its PDF's
		sealed = MaxFileBytes
	}
	most := int((bundleRoom - uploaded - sealed) / MaxAttachmentBytes)
	if fields := slices.DeleteFunc(slices.Clone(d.Fields), func(f Field) bool { return !f.TakesFile() }); len(fields) > most {
		return problem.Invalid(lang.T("attachment.no_room").With(most))
	}
	return nil
}

// TakesFile reports whether the field is filled by an upload.
func (f Field) TakesFile() bool {
	rules, err := f.Type.Rules()
	return err == nil && rules.Input == FileInput
}

// UploadsOf returns the uploads that a signer can still use, or has signed with, oldest first.
func (d *Document) UploadsOf(s *Signer) []*Attachment {
	return slices.DeleteFunc(s.uploads(), func(a *Attachment) bool { return !d.keeps(s, a) })
}

func (s *Signer) uploads() (all []*Attachment) {
	if s.Uploads != nil {
		for i := range s.Uploads.Files {
			all = append(all, &s.Uploads.Files[i])
		}
	}
	return all
}

func (d *Document) keeps(s *Signer, a *Attachment) bool {
	return a.Stage != attachmentDropped && a.Corrections == s.Corrections &&
		(s.Status == HasSigned || s.Status == Awaited && d.Status == Pending)
}

// Upload returns one of UploadsOf, or nil.
func (d *Document) Upload(s *Signer, id string) *Attachment {
	uploads := d.UploadsOf(s)
	if i := slices.IndexFunc(uploads, func(a *Attachment) bool { return a.ID == id }); i >= 0 {
		return uploads[i]
	}
	return nil
}

// RemoveUpload takes back an upload. Doing so again changes nothing.
func (d *Document) RemoveUpload(signerID, id string, now time.Time) ([]Event, error) {
	s, err := d.MaySign(signerID, now)
	if err != nil {
		return nil, err
	}
	a := d.Upload(s, id)
	if a == nil {
		return nil, nil
	}
	a.drop()
	return uploadChanged(), nil
}

func (a *Attachment) drop() {
	*a = Attachment{AttachedFile: AttachedFile{ID: a.ID}, Stage: attachmentDropped, Copy: a.Copy}
}

// keepAttachments makes the files in these marks part of a signature, and drops the signer's other uploads.
func (d *Document) keepAttachments(s *Signer, marks []Mark) (events []Event, _ error) {
	var kept []*Attachment
	for _, mark := range marks {
		if mark.File == nil {
			continue
		}
		a := d.Upload(s, mark.File.ID)
		if a == nil || a.Stage != AttachmentClean {
			return nil, problem.InvalidFor(mark.FieldID, ErrNoAttachment.Detail, "fields")
		}
		kept = append(kept, a)
		events = append(events, happened(SignerAttached, s.ID, "field_id", a.FieldID, "attachment_id", a.ID, "filename", a.Name,
			"size_bytes", strconv.FormatInt(a.SizeBytes, 10), "sha256", a.SHA256)...)
	}
	for _, a := range s.uploads() {
		if !slices.Contains(kept, a) {
			a.drop()
		}
	}
	return events, nil
}

// Attached returns the files that are part of a signature, in the order of the signers.
func (d *Document) Attached() (all []Attachment) {
	for i := range d.Signers {
		if s := &d.Signers[i]; s.Status == HasSigned {
			for _, a := range d.UploadsOf(s) {
				all = append(all, *a)
			}
		}
	}
	return all
}

// AttachedTo returns the file in a field whose signer has signed.
func (d *Document) AttachedTo(fieldID string) (Attachment, error) {
	if _, err := d.Field(fieldID); err != nil {
		return Attachment{}, err
	}
	all := d.Attached()
	if i := slices.IndexFunc(all, func(a Attachment) bool { return a.FieldID == fieldID }); i >= 0 {
		return all[i], nil
	}
	return Attachment{}, errNothingAttached
}

// DecryptedCopy names the copy of an encrypted PDF that the scanner is given.
func (a Attachment) DecryptedCopy() string { return uuid.NewSHA1(uuid.Nil, []byte(a.Copy)).String() }

// attachmentExtensions has the types that a signer can attach, each with its usual extension first.
var attachmentExtensions = map[string][]string{PDF: {".pdf"}, "image/jpeg": {".jpg", ".jpeg"}, "image/png": {".png"}}

// AttachmentTypes returns the media types that a signer can attach.
func AttachmentTypes() []string { return slices.Sorted(maps.Keys(attachmentExtensions)) }

// Extension goes by what a clean file holds.
func (a Attachment) Extension() string { return attachmentExtensions[a.ContentType][0] }

// DownloadName ends in an extension of the file's true type, so that no computer opens it as anything else.
func (a Attachment) DownloadName() string {
	if slices.Contains(attachmentExtensions[a.ContentType], strings.ToLower(path.Ext(a.Name))) {
		return a.Name
	}
	return a.Name + a.Extension()
}
