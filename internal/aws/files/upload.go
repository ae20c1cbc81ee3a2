package files

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// uploadValidity is short because a pre-signed URL dies with the credentials that signed it.
const uploadValidity = time.Hour

// Target is where a client PUTs its file, and with which headers.
type Target struct {
	URL     string
	Headers map[string]string
	// ExpiresAt is by the wall clock, which is the one that S3 has.
	ExpiresAt time.Time
}

// uploadKey is where the file at an index is put. The first file's key begins every other's.
func uploadKey(documentID string, index int) string {
	if index == 0 {
		return topology.UploadPrefix + documentID
	}
	return fmt.Sprintf("%s%s-%d", topology.UploadPrefix, documentID, index+1)
}

// UploadTarget signs the upload of the file at an index, for its type and, if it is known, its size.
func (f *Files) UploadTarget(ctx context.Context, documentID string, index int, file document.File) (Target, error) {
	in := &s3.PutObjectInput{Bucket: &f.bucket, Key: new(uploadKey(documentID, index)), ContentType: &file.ContentType}
	if file.SizeBytes > 0 {
		in.ContentLength = &file.SizeBytes
	}
	expiresAt := time.Now().Add(uploadValidity)
	signed, err := f.presign.PresignPutObject(ctx, in, s3.WithPresignExpires(uploadValidity))
	if err != nil {
		return Target{}, failed("sign an upload to", *in.Key, err)
	}
	// Host and Content-Length are signed too, but every HTTP client sets them itself, and browsers forbid setting them.
	return Target{URL: signed.URL, Headers: map[string]string{"Content-Type": file.ContentType}, ExpiresAt: expiresAt}, nil
}

// Copy is one frozen copy of a document's upload, at one stage of its preparation.
type Copy struct {
	Prefix     string
	DocumentID string
	Upload     string
}

// Original returns the copy of the first file that the document has committed to, as it was uploaded.
func Original(d *document.Document) Copy { return Frozen(d, 0) }

// Frozen returns the copy of the file at an index that the document has committed to, as it was uploaded.
// One that came clean from another document lies with the working file, since all that arrives under ScanPrefix is scanned.
func Frozen(d *document.Document, index int) Copy {
	prefix := topology.ScanPrefix
	if d.Preparation.Copied {
		prefix = topology.DocumentPrefix
	}
	return Copy{Prefix: prefix, DocumentID: d.ID, Upload: d.Original(index).Upload}
}

// UnderScan returns the copy on which the file at an index awaits the scanner's verdict.
func UnderScan(d *document.Document, index int) Copy {
	names := d.Original(index).ScanCopies()
	return Copy{Prefix: topology.ScanPrefix, DocumentID: d.ID, Upload: names[len(names)-1]}
}

// ParseCopy reads an object's key. It reports false for a key that is no copy.
func ParseCopy(key string) (Copy, bool) {
	parts := strings.Split(key, "/")
	if len(parts) != 3 || uuid.Validate(parts[1]) != nil || uuid.Validate(parts[2]) != nil {
		return Copy{}, false
	}
	return Copy{Prefix: parts[0] + "/", DocumentID: parts[1], Upload: parts[2]}, true
}

// Key returns the copy's key in the files bucket.
func (c Copy) Key() string { return c.Prefix + c.DocumentID + "/" + c.Upload }

// At returns the same copy at another stage.
func (c Copy) At(prefix string) Copy { return Copy{prefix, c.DocumentID, c.Upload} }

// Freeze copies each upload to a new key that no client can write, which starts its scan. It returns the first
// file's copy and every file's size. It copies nothing unless all the files are there, and within the limit.
func (f *Files) Freeze(ctx context.Context, d *document.Document) (Copy, []int64, error) {
	count := len(d.Originals())
	sizes, etags := make([]int64, count), make([]*string, count)
	err := atOnce(count, func(i int) error {
		head, err := f.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &f.bucket, Key: new(uploadKey(d.ID, i))})
		if hasStatus(err, http.StatusNotFound) {
			return d.NotUploaded(i)
		}
		if err == nil {
			sizes[i], etags[i] = aws.ToInt64(head.ContentLength), head.ETag
		}
		return failed("look for", uploadKey(d.ID, i), err)
	})
	if err := cmp.Or(err, d.CheckSizes(sizes)); err != nil {
		return Copy{}, nil, err
	}
	first := Copy{Prefix: topology.ScanPrefix, DocumentID: d.ID, Upload: uuid.NewString()}
	return first, sizes, atOnce(count, func(i int) error {
		frozen := Copy{first.Prefix, d.ID, document.UploadName(first.Upload, i)}
		in := f.bytesOnly(uploadKey(d.ID, i), frozen.Key())
		in.CopySourceIfMatch = etags[i] // the file whose size was checked, not one that replaced it
		_, err := f.client.CopyObject(ctx, in)
		if hasStatus(err, http.StatusPreconditionFailed) || hasStatus(err, http.StatusNotFound) {
			return d.NotUploaded(i)
		}
		return failed("copy the upload to", frozen.Key(), err)
	})
}

// atOnce does something for every index side by side, and returns the error of the lowest.
func atOnce(count int, do func(i int) error) error {
	failures := make([]error, count)
	var running sync.WaitGroup
	for i := range count {
		running.Go(func() { failures[i] = do(i) })
	}
	running.Wait()
	return cmp.Or(failures...)
}

// copyType is the content type of every copy. The document knows what its file is.
const copyType = "application/octet-stream"

// bytesOnly asks for a copy without all that S3 would bring along, and that an uploader may have chosen: a tag that could pass
// for a verdict, metadata such as Content-Encoding, and annotations. Tags and annotations would also need grants of their own.
func (f *Files) bytesOnly(from, to string) *s3.CopyObjectInput {
	return &s3.CopyObjectInput{
		Bucket: &f.bucket, Key: &to, CopySource: new(f.bucket + "/" + from), ContentType: new(copyType),
		TaggingDirective:    types.TaggingDirectiveReplace,
		MetadataDirective:   types.MetadataDirectiveReplace,
		AnnotationDirective: types.AnnotationDirectiveExclude,
	}
}

// Forward copies a file to the next stage, which the S3 event then starts.
func (f *Files) Forward(ctx context.Context, from Copy, prefix string) error {
	return f.Duplicate(ctx, from, from.At(prefix))
}

// Duplicate gives one copy the bytes of another.
func (f *Files) Duplicate(ctx context.Context, from, to Copy) error {
	_, err := f.client.CopyObject(ctx, f.bytesOnly(from.Key(), to.Key()))
	return failed("copy "+from.Key()+" to", to.Key(), err)
}

// SaveCopy writes a copy.
func (f *Files) SaveCopy(ctx context.Context, c Copy, data []byte) error {
	return f.write(ctx, c.Key(), copyType, data)
}

// OpenCopy streams a copy, or returns ErrNotFound.
func (f *Files) OpenCopy(ctx context.Context, c Copy) (io.ReadCloser, error) {
	out, err := f.open(ctx, f.in(c.Key()))
	if err != nil {
		return nil, err
	}
	return out.Body, nil
}

// ReadCopy returns a copy, or ErrNotFound.
func (f *Files) ReadCopy(ctx context.Context, c Copy) ([]byte, error) {
	data, _, err := f.read(ctx, f.in(c.Key()))
	return data, err
}

// CopyTag returns the value of a tag on a copy's current version, which is empty if it has no such tag, or ErrNotFound.
func (f *Files) CopyTag(ctx context.Context, c Copy, name string) (string, error) {
	out, err := f.client.GetObjectTagging(ctx, &s3.GetObjectTaggingInput{Bucket: &f.bucket, Key: new(c.Key())})
	if hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusMethodNotAllowed) { // the latter for a delete marker
		return "", fmt.Errorf("%w: %s", ErrNotFound, c.Key())
	}
	if err != nil {
		return "", failed("read the tags of", c.Key(), err)
	}
	for _, tag := range out.TagSet {
		if aws.ToString(tag.Key) == name {
			return aws.ToString(tag.Value), nil
		}
	}
	return "", nil
}

// RemoveCopy removes a copy, if it is there.
func (f *Files) RemoveCopy(ctx context.Context, c Copy) error { return f.remove(ctx, c.Key()) }

// RemoveUpload removes the object behind the upload URL of the file at an index, if it is there.
func (f *Files) RemoveUpload(ctx context.Context, documentID string, index int) error {
	return f.remove(ctx, uploadKey(documentID, index))
}
