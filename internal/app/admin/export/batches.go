package export

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/paraph/paraph/internal/render/evidence"
)

// batches exports how far each of the account's batches has come, with the rows that have no document yet.
func (r *run) batches(ctx context.Context) error {
	all, err := r.Batches.List(ctx, r.by, "", 0)
	if err != nil {
		return fmt.Errorf("listing the account's batches: %w", err)
	}
	list, err := r.folder.beginList("batches.json")
	if err != nil {
		return err
	}
	defer list.file.Close()
	for _, b := range all {
		entry, err := r.batch(ctx, b.ID)
		if err != nil {
			return fmt.Errorf("reading the batch %s: %w", b.ID, err)
		}
		if err := list.add([]json.RawMessage{entry}); err != nil {
			return err
		}
	}
	return list.finish()
}

func (r *run) batch(ctx context.Context, id string) (json.RawMessage, error) {
	queued, err := r.Batches.Queued(ctx, r.by, id)
	if err != nil {
		return nil, err
	}
	progress, err := r.Batches.Get(ctx, r.by, id)
	if err != nil {
		return nil, err
	}
	return evidence.ReadableJSON(r.Shapes.Batch(progress, queued))
}
