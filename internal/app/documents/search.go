package documents

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/store"
)

// searchTime is half of what API Gateway allows a request.
const searchTime = 15 * time.Second

// Search asks for a page of the documents that match a filter, and Found is that page.
type (
	Search = store.Search
	Found  = store.Found
)

// Search finds documents among those that the caller sees. A change of their words can take a few seconds to be found.
func (s *Service) Search(ctx context.Context, by access.Caller, q Search) (Found, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return Found{}, err
	}
	q.Modes = by.Sees(q.Modes...)
	return s.store.Search(ctx, as, q, time.Now().Add(searchTime))
}
