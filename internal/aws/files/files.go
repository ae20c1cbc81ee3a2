// Package files keeps documents' files in S3: uploads, working files, marks and sealed PDFs.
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
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/topology"
)

var (
	// ErrNotFound means that there is no such object.
	ErrNotFound = errors.New("files: no such object")
	// ErrCorrupt means that an object is not the one whose hash was committed.
	ErrCorrupt = errors.New("files: the object does not have its recorded hash")
)

// Files are the two buckets.
type Files struct {
	client  *s3.Client
	presign *s3.PresignClient
	bucket  string
	archive string
}

// New opens the files bucket and the archive.
func New(cfg aws.Config, bucket, archive string) *Files {
	client := s3.NewFromConfig(cfg, func(o *s3.Options) {
		o.UsePathStyle = cfg.BaseEndpoint != nil
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired // what matters is checked against its SHA-256
	})
	return &Files{client: client, presign: s3.NewPresignClient(client), bucket: bucket, archive: archive}
}

// Hash returns the SHA-256 of a file, in hex.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// failed says what was being done to an object, if err is not nil. Keys hold only ids and hashes.
func failed(doing, key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w", doing, key, err)
}

func hasStatus(err error, status int) bool {
	response, ok := errors.AsType[*awshttp.ResponseError](err)
	return ok && response.HTTPStatusCode() == status
}

// object addresses an object. An empty version means the latest.
type object struct{ bucket, key, version string }

func (f *Files) in(key string) object { return object{bucket: f.bucket, key: key} }

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func (f *Files) open(ctx context.Context, o object) (*s3.GetObjectOutput, error) {
	out, err := f.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: optional(o.version)})
	if hasStatus(err, http.StatusNotFound) {
		return nil, fmt.Errorf("%w: %s", ErrNotFound, o.key)
	}
	return out, failed("read", o.key, err)
}

// WithRoom is the capacity that a file of this size is read into. A seal and its certificate usually fit
// after it, so that the file is neither copied nor held twice.
func WithRoom(size int64) int64 {
	const usualSeal = 96 << 10
	return size + size/32 + min(2*size, usualSeal)
}

// read returns an object and what S3 says of it. It allocates the object's size once.
func (f *Files) read(ctx context.Context, o object) ([]byte, *s3.GetObjectOutput, error) {
	out, err := f.open(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	defer out.Body.Close()
	size := aws.ToInt64(out.ContentLength)
	data := make([]byte, size, WithRoom(size))
	_, err = io.ReadFull(out.Body, data)
	return data, out, failed("read", o.key, err)
}

func (f *Files) readVerified(ctx context.Context, o object, hash string) ([]byte, error) {
	data, _, err := f.read(ctx, o)
	if err == nil && Hash(data) != hash {
		return nil, fmt.Errorf("%w: %s", ErrCorrupt, o.key)
	}
	return data, err
}

// verify is readVerified for a caller who needs no bytes, and holds none in memory.
func (f *Files) verify(ctx context.Context, o object, hash string) error {
	_, err := f.examine(ctx, o, hash)
	return err
}

func (f *Files) write(ctx context.Context, key, contentType string, data []byte) error {
	_, err := f.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &f.bucket, Key: &key, ContentType: &contentType, Body: bytes.NewReader(data)})
	return failed("write", key, err)
}

func (f *Files) remove(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		if _, err := f.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &f.bucket, Key: &key}); err != nil {
			return failed("remove", key, err)
		}
	}
	return nil
}

// Purge removes every object that a document has in the files bucket. Their old versions stay until they expire.
func (f *Files) Purge(ctx context.Context, documentID string) error {
	for _, prefix := range topology.DocumentPrefixes() {
		if err := f.removeUnder(ctx, prefix+documentID); err != nil {
			return err
		}
	}
	return nil
}

func (f *Files) removeUnder(ctx context.Context, prefix string) error {
	for pages := s3.NewListObjectsV2Paginator(f.client, &s3.ListObjectsV2Input{Bucket: &f.bucket, Prefix: &prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return failed("list", prefix, err)
		}
		for _, o := range page.Contents {
			if err := f.remove(ctx, *o.Key); err != nil {
				return err
			}
		}
	}
	return nil
}
