package files

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/excerpt"
)

func pageIndexKey(documentID, workingHash string) string {
	return documentKey(documentID, "working/"+workingHash+".index")
}

// SavePageIndex stores the index of the working file with this hash.
func (f *Files) SavePageIndex(ctx context.Context, documentID, workingHash string, index excerpt.Index) error {
	return f.write(ctx, pageIndexKey(documentID, workingHash), copyType, index.Data)
}

// Excerpt returns a small PDF with one page of the working file, read by ranges and checked against the document's hash of the index.
// With excerpt.ErrNone, excerpt.ErrMismatch or ErrNotFound, the whole file may still serve.
func (f *Files) Excerpt(ctx context.Context, d *document.Document, page int) ([]byte, error) {
	p := d.Preparation
	indexHash, indexed := p.PageIndexes[p.WorkingSHA256]
	if !indexed {
		return nil, excerpt.ErrNone
	}
	keys := map[excerpt.Source]string{excerpt.InIndex: pageIndexKey(d.ID, p.WorkingSHA256), excerpt.InPDF: workingKey(d.ID, p.WorkingSHA256)}
	return excerpt.Read(func(r excerpt.Range) ([]byte, error) {
		return f.readRange(ctx, keys[r.Source], r.Offset, r.Length)
	}, indexHash, p.PageCount, page)
}

// readRange returns fewer bytes than asked for if the object ends before.
func (f *Files) readRange(ctx context.Context, key string, offset, length int) ([]byte, error) {
	out, err := f.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &f.bucket, Key: &key, Range: new(fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))})
	switch {
	case hasStatus(err, http.StatusNotFound):
		return nil, fmt.Errorf("%w: %s", ErrNotFound, key)
	case hasStatus(err, http.StatusRequestedRangeNotSatisfiable):
		return nil, nil
	case err != nil:
		return nil, failed("read a part of", key, err)
	}
	defer out.Body.Close()
	data := make([]byte, min(int64(length), aws.ToInt64(out.ContentLength)))
	_, err = io.ReadFull(out.Body, data)
	return data, failed("read a part of", key, err)
}
