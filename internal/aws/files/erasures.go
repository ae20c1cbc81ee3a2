package files

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/topology"
)

// What can be erased.
const (
	ErasedDocument = "document"
	ErasedAccount  = "account"
)

// Erasure records who erased which id and when, and nothing of the people erased. Its JSON form is a stored format.
type Erasure struct {
	Kind     string    `json:"kind"`
	ID       string    `json:"id"`
	ErasedAt time.Time `json:"erased_at"`
	By       string    `json:"by"`
	// Busy is set if a function may have been writing the document's files just then.
	Busy bool `json:"busy,omitempty"`
}

const erasureSuffix = ".json"

func erasureKey(id string) string { return topology.ErasurePrefix + id + erasureSuffix }

// RecordErasure stores the record, by which a restore erases the same again.
func (f *Files) RecordErasure(ctx context.Context, e Erasure) error {
	encoded, err := encode(format.Erasure, e)
	if err != nil {
		return err
	}
	return f.write(ctx, erasureKey(e.ID), "application/json", encoded)
}

// Erasure returns the record for a document's or an account's id, or ErrNotFound.
func (f *Files) Erasure(ctx context.Context, id string) (Erasure, error) {
	data, _, err := f.read(ctx, f.in(erasureKey(id)))
	if err != nil {
		return Erasure{}, err
	}
	return decode[Erasure](format.Erasure, data)
}

// ErasedIDs yields the id of every document and account that has a record.
func (f *Files) ErasedIDs(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		in := &s3.ListObjectsV2Input{Bucket: &f.bucket, Prefix: new(topology.ErasurePrefix)}
		for pages := s3.NewListObjectsV2Paginator(f.client, in); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield("", failed("list", topology.ErasurePrefix, err))
				return
			}
			for _, o := range page.Contents {
				if !yield(strings.TrimSuffix(strings.TrimPrefix(*o.Key, topology.ErasurePrefix), erasureSuffix), nil) {
					return
				}
			}
		}
	}
}
