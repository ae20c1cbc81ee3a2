package sendbatch

import (
	"context"
	"fmt"
	"time"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// preparationPoll is the time between two looks at the documents that are being prepared.
const preparationPoll = 250 * time.Millisecond

// step does the next thing that the batch needs.
func (t *turn) step(ctx context.Context) error {
	b := t.batch
	if settled, err := t.settlePrepared(ctx); settled || err != nil {
		return err
	}
	switch {
	case b.Running() && b.Queued() > 0 && len(b.Preparing) < batch.MaxPreparing:
		return t.sendNext(ctx)
	case len(b.Preparing) > 0:
		// Waiting here keeps this function from another batch, so the queue's concurrency bounds what all batches have in preparation.
		pause(ctx, preparationPoll)
		return t.reload(ctx)
	}
	return t.clear(ctx)
}

// settlePrepared records the first document that has left preparation, and reports whether there was one.
func (t *turn) settlePrepared(ctx context.Context) (bool, error) {
	b := t.batch
	for _, index := range b.Preparing {
		id := b.DocumentID(index)
		d, err := t.Store.Document(ctx, store.System, id)
		var cause *document.Failure
		switch {
		case problem.Is(err, problem.NotFound) || err == nil && d.Status == document.Cancelled && d.Usable() != nil:
			cause = &document.Failure{Code: problem.Conflict, Detail: lang.T("batch.document_withdrawn")}
		case err != nil:
			return false, err
		case d.Status == document.Draft:
			continue
		case d.Status == document.Failed:
			cause = d.Failure
		}
		b.Prepared(index, cause != nil)
		if cause == nil {
			return true, t.Store.SaveBatch(ctx, b)
		}
		return true, t.Store.SaveBatch(ctx, b, t.Store.FailureWrite(b, batch.Failure{Index: index, DocumentID: id, Cause: *cause}))
	}
	return false, nil
}

// clear removes what a batch no longer needs once it has ended, and all of one that never started.
func (t *turn) clear(ctx context.Context) error {
	b := t.batch
	if err := t.Store.RemoveRows(ctx, b); err != nil {
		return fmt.Errorf("removing the unsent rows: %w", err)
	}
	by, err := t.caller(ctx)
	if err == nil {
		err = t.Templates.Release(ctx, by, b.FrozenID())
	}
	if err != nil {
		return fmt.Errorf("removing the copy of the template: %w", err)
	}
	b.Cleared()
	if b.Status == batch.Storing {
		return t.Store.RemoveBatch(ctx, b)
	}
	return t.Store.SaveBatch(ctx, b)
}
