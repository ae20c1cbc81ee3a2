package files

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

func attachmentUploadKey(documentID, attachmentID string) string {
	return topology.UploadPrefix + documentID + "." + attachmentID
}

// AttachmentCopy returns the copy of a signer's upload that is scanned and kept.
func AttachmentCopy(documentID string, a document.Attachment) Copy {
	return Copy{Prefix: topology.ScanPrefix, DocumentID: documentID, Upload: a.Copy}
}

// AttachmentUnderScan returns the copy on which a signer's upload awaits the verdict.
func AttachmentUnderScan(documentID string, a document.Attachment) Copy {
	if a.Decrypted {
		a.Copy = a.DecryptedCopy()
	}
	return AttachmentCopy(documentID, a)
}

// AttachmentTarget signs a signer's upload for its size. Its type is told later, from its content.
func (f *Files) AttachmentTarget(ctx context.Context, documentID string, file document.AttachedFile) (Target, error) {
	in := &s3.PutObjectInput{
		Bucket: &f.bucket, Key: new(attachmentUploadKey(documentID, file.ID)), ContentType: new(copyType), ContentLength: &file.SizeBytes,
	}
	expiresAt := time.Now().Add(uploadValidity)
	signed, err := f.presign.PresignPutObject(ctx, in, s3.WithPresignExpires(uploadValidity))
	if err != nil {
		return Target{}, failed("sign an upload to", *in.Key, err)
	}
	return Target{URL: signed.URL, Headers: map[string]string{"Content-Type": copyType}, ExpiresAt: expiresAt}, nil
}

// FreezeAttachment copies a signer's upload to a new key that no client can write, which starts the scan, and returns the copy's name.
// It returns ErrNotFound if nothing has arrived. With ErrOverLimit, the name is of no object.
func (f *Files) FreezeAttachment(ctx context.Context, documentID, attachmentID string) (string, error) {
	key, frozen := attachmentUploadKey(documentID, attachmentID), Copy{topology.ScanPrefix, documentID, uuid.NewString()}
	head, err := f.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &f.bucket, Key: &key})
	if err == nil && aws.ToInt64(head.ContentLength) > document.MaxAttachmentBytes {
		return frozen.Upload, ErrOverLimit
	}
	if err == nil {
		in := f.bytesOnly(key, frozen.Key())
		in.CopySourceIfMatch = head.ETag // the file whose size was checked
		_, err = f.client.CopyObject(ctx, in)
	}
	if hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusPreconditionFailed) {
		return "", fmt.Errorf("%w: %s", ErrNotFound, key)
	}
	return frozen.Upload, failed("freeze", key, err)
}

// EraseAttachmentDrafts removes, for good, all of a signer's upload but the copy that is kept.
func (f *Files) EraseAttachmentDrafts(ctx context.Context, documentID string, a document.Attachment) error {
	a.Decrypted = true
	return errors.Join(f.erase(ctx, attachmentUploadKey(documentID, a.ID)), f.EraseCopy(ctx, AttachmentUnderScan(documentID, a)))
}

// EraseAttachment removes all of a signer's upload, for good.
func (f *Files) EraseAttachment(ctx context.Context, documentID string, a document.Attachment) error {
	if err := f.EraseAttachmentDrafts(ctx, documentID, a); err != nil || a.Copy == "" {
		return err
	}
	return f.EraseCopy(ctx, AttachmentCopy(documentID, a))
}

// HasAttachment reports whether the copy of a signer's upload is there. It lists, so its caller needs no right to read the copy.
func (f *Files) HasAttachment(ctx context.Context, documentID string, a document.Attachment) (bool, error) {
	key := AttachmentCopy(documentID, a).Key()
	out, err := f.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &f.bucket, Prefix: &key})
	if err != nil {
		return false, failed("look for", key, err)
	}
	return len(out.Contents) > 0, nil
}

// ReadAttachment returns a clean upload, after checking its hash.
func (f *Files) ReadAttachment(ctx context.Context, documentID string, a document.Attachment) ([]byte, error) {
	return f.readVerified(ctx, f.in(AttachmentCopy(documentID, a).Key()), a.SHA256)
}

// AttachmentURL signs a download of a clean upload, after checking its hash.
func (f *Files) AttachmentURL(ctx context.Context, documentID string, a document.Attachment) (string, error) {
	o := f.in(AttachmentCopy(documentID, a).Key())
	if err := f.verify(ctx, o, a.SHA256); err != nil {
		return "", err
	}
	return f.downloadURL(ctx, o, Attachment(a.DownloadName()))
}

func attachmentSources(d *document.Document) (sources []Source) {
	for _, a := range d.Attached() {
		sources = append(sources, Source{Name: "attachment-" + a.ID + a.Extension(), SHA256: a.SHA256, key: AttachmentCopy(d.ID, a).Key()})
	}
	return sources
}

// UploadOrigin returns where browsers send uploads.
func (f *Files) UploadOrigin(ctx context.Context) (string, error) {
	target, err := f.AttachmentTarget(ctx, uuid.Nil.String(), document.AttachedFile{SizeBytes: 1})
	if err != nil {
		return "", err
	}
	storage, err := url.Parse(target.URL)
	if err != nil {
		return "", fmt.Errorf("reading where uploads go: %w", err)
	}
	return storage.Scheme + "://" + storage.Host, nil
}
