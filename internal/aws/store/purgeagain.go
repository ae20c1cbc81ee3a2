package store

import (
	"context"

	"github.com/paraph/paraph/internal/problem"
)

// PurgeAgain is for whoever has written a document's files without a commit. If the document was deleted or erased meanwhile,
// the sweeper removes its files once more, now. The new version also fails a purge that is under way, and has listed them already.
func (s *Store) PurgeAgain(ctx context.Context, id string) error {
	return untilSettled(ctx, func() error {
		d, err := s.load(ctx, id)
		if problem.Is(err, problem.NotFound) {
			return nil
		}
		if err != nil || d.Deletion == nil || d.IsReservation() {
			return err
		}
		d.Deletion.Purged = false
		d.Version++
		return s.apply(ctx, s.put(documentItem(d)))
	})
}
