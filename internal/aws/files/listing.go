package files

import (
	"context"
	"iter"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/topology"
)

// Listing yields the ids of documents in order, from the one that follows after. An empty after is the start.
type Listing func(ctx context.Context, after string) iter.Seq2[string, error]

// Listings name documents without a scan of the table: first all that the archive holds,
// and then all that have a working file, of either mode. Their order is stored, so more can only be added at the end.
func (f *Files) Listings() []Listing {
	return []Listing{f.listing(f.archive, topology.SealedPrefix), f.listing(f.bucket, topology.DocumentPrefix)}
}

func (f *Files) listing(bucket, prefix string) Listing {
	return func(ctx context.Context, after string) iter.Seq2[string, error] {
		return func(yield func(string, error) bool) {
			last := after
			in := &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix, StartAfter: new(prefix + after)}
			for pages := s3.NewListObjectsV2Paginator(f.client, in); pages.HasMorePages(); {
				page, err := pages.NextPage(ctx)
				if err != nil {
					yield("", failed("list", prefix, err))
					return
				}
				for _, o := range page.Contents {
					name, _, _ := strings.Cut(strings.TrimPrefix(*o.Key, prefix), "/")
					if id := strings.TrimSuffix(name, ".pdf"); id != last {
						if last = id; !yield(id, nil) {
							return
						}
					}
				}
			}
		}
	}
}
