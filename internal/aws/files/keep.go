package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
)

// sealedLabel names the metadata that says which sealed file an object is evidence for.
const sealedLabel = "sealed-sha256"

// pinned is the version by which an object beside a document's seal is read.
func pinned(d *document.Document, version *string) string {
	if d.Mode == account.Test {
		return ""
	}
	return aws.ToString(version)
}

// keepFirst stores content unless the object is there and still stands, and returns the content that counts, with its version.
// An object that does not stand becomes an old version.
func (f *Files) keepFirst(ctx context.Context, o object, contentType string, labels map[string]string, content []byte,
	stands func(stored []byte, labels map[string]string) bool,
) ([]byte, *string, error) {
	put := s3.PutObjectInput{Bucket: &o.bucket, Key: &o.key, ContentType: &contentType, IfNoneMatch: new("*"), Metadata: labels}
	// The second round replaces an outdated file, or finds that another attempt just has.
	for range 2 {
		put.Body = bytes.NewReader(content)
		out, err := f.client.PutObject(ctx, &put)
		if err == nil {
			return content, out.VersionId, nil
		}
		if !hasStatus(err, http.StatusPreconditionFailed) {
			return nil, nil, failed("write", o.key, err)
		}
		stored, about, err := f.read(ctx, o)
		if err != nil {
			return nil, nil, err
		}
		if stands(stored, about.Metadata) {
			return stored, about.VersionId, nil
		}
		put.IfNoneMatch, put.IfMatch = nil, about.ETag
	}
	return nil, nil, fmt.Errorf("files: %s was changed while it was being replaced", o.key)
}

// KeepEvidence stores a file beside the seal with that hash, unless an earlier attempt has, and returns the one that is stored.
func (f *Files) KeepEvidence(ctx context.Context, d *document.Document, sealedSHA256, name, contentType string, content []byte) (document.StoredFile, []byte, error) {
	file := document.StoredFile{Name: name}
	content, version, err := f.keepFirst(ctx, f.beside(d, file), contentType, map[string]string{sealedLabel: sealedSHA256}, content,
		func(_ []byte, labels map[string]string) bool { return labels[sealedLabel] == sealedSHA256 })
	file.SHA256, file.SizeBytes, file.ObjectVersion = Hash(content), int64(len(content)), pinned(d, version)
	return file, content, err
}

// KeepSource copies a source to beside the seal, unless it is there. It holds none of it in memory.
func (f *Files) KeepSource(ctx context.Context, d *document.Document, source Source) (document.StoredFile, error) {
	file := document.StoredFile{Name: source.Name, SHA256: source.SHA256}
	if source.content != nil {
		file, _, err := f.KeepEvidence(ctx, d, d.Seal.SHA256, source.Name, "application/json", source.content)
		return file, err
	}
	to := f.beside(d, file)
	about, err := f.examine(ctx, to, source.SHA256)
	if err == nil {
		file.SizeBytes, file.ObjectVersion = aws.ToInt64(about.ContentLength), pinned(d, about.VersionId)
		return file, nil
	}
	if !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrCorrupt) {
		return file, err
	}
	if about, err = f.examine(ctx, f.in(source.key), source.SHA256); err != nil {
		return file, err
	}
	in := f.bytesOnly(source.key, to.key)
	in.Bucket, in.CopySourceIfMatch = &to.bucket, about.ETag // the file whose hash was checked
	out, err := f.client.CopyObject(ctx, in)
	if err != nil {
		return file, failed("copy "+source.key+" to", to.key, err)
	}
	file.SizeBytes, file.ObjectVersion = aws.ToInt64(about.ContentLength), pinned(d, out.VersionId)
	return file, nil
}

// examine checks an object's hash as it streams by, and returns what S3 says of it.
func (f *Files) examine(ctx context.Context, o object, hash string) (*s3.GetObjectOutput, error) {
	out, err := f.open(ctx, o)
	if err != nil {
		return nil, err
	}
	defer out.Body.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, out.Body); err != nil {
		return nil, failed("read", o.key, err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != hash {
		return nil, fmt.Errorf("%w: %s", ErrCorrupt, o.key)
	}
	return out, nil
}
