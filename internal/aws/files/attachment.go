package files

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/internal/document"
)

// ErrOverLimit is a file that is larger than its reader can use.
var ErrOverLimit = errors.New("files: the file is over the limit")

// SealedUpTo is Sealed for a file of at most limit bytes. A larger one is not read.
func (f *Files) SealedUpTo(ctx context.Context, d *document.Document, limit int64) ([]byte, error) {
	o := f.sealed(d)
	out, err := f.open(ctx, o)
	if err != nil {
		return nil, err
	}
	defer out.Body.Close()
	size := aws.ToInt64(out.ContentLength)
	if size > limit {
		return nil, ErrOverLimit
	}
	file := make([]byte, size)
	if _, err := io.ReadFull(out.Body, file); err != nil {
		return nil, failed("read", o.key, err)
	}
	if Hash(file) != d.Seal.SHA256 {
		return nil, fmt.Errorf("%w: %s", ErrCorrupt, o.key)
	}
	return file, nil
}
