package batches

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/results"
)

// readers is how many documents are read at a time. At 50 ms each, the largest batch takes four seconds.
const readers = 64

// Results returns CSV with a line for each row: its document's status, its signers, and what they have entered.
// The writer's language gives the separator and the decimal point, and errors are in the other.
func (s *Service) Results(ctx context.Context, by access.Caller, id string, notation, errorsIn lang.Language) ([]byte, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return nil, err
	}
	progress, err := s.Get(ctx, by, id)
	if err != nil {
		return nil, err
	}
	table := results.NewTable(progress.Roles, len(progress.Rows), notation, errorsIn)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i, row := range progress.Rows {
		group.Go(func() error {
			d, values, err := s.entered(ctx, as, row)
			if err == nil {
				err = table.Set(i, row, d, values)
			}
			if err != nil {
				return fmt.Errorf("reading the result of row %d: %w", row.Number, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return table.CSV()
}

// entered returns no document for a row that has none, or whose document is deleted.
func (s *Service) entered(ctx context.Context, as store.Caller, row batch.Outcome) (*document.Document, []document.Value, error) {
	if row.DocumentID == "" {
		return nil, nil, nil
	}
	d, err := s.store.Document(ctx, as, row.DocumentID)
	if problem.Is(err, problem.NotFound) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	filled, err := s.files.Filled(ctx, d)
	if err != nil {
		return nil, nil, err
	}
	values, err := document.Values(filled)
	return d, values, err
}
