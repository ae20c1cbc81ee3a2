// Package index keeps the search index in step with the documents.
package index

import (
	"context"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

// Handler takes a change only as word to look at its document, so repeats and the order do not matter.
func Handler(table *store.Store) lambda.Handler {
	return queue.Handlers{Change: func(ctx context.Context, c bus.Change) error {
		if err := table.Index(ctx, c.DocumentID); err != nil {
			return err
		}
		return table.Acknowledge(ctx, c, topology.SearchIndex)
	}}.Handler()
}
