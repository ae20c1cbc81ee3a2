package restore

import (
	"context"
	"fmt"
	"maps"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// leaveOut takes what was erased from the snapshots' values, so that no report names it and none of its files is looked for.
func leaveOut(erased store.IDs, snapshots ...*store.Snapshot) {
	for _, s := range snapshots {
		maps.DeleteFunc(s.Accounts, func(id string, _ *account.Account) bool { return erased[id] })
		maps.DeleteFunc(s.Keys, func(_ string, k *account.Key) bool { return erased[k.AccountID] })
		maps.DeleteFunc(s.Documents, func(id string, d *document.Document) bool { return erased[id] || erased[d.AccountID] })
	}
}

// eraseAgain reads the records anew, since an operator can erase while the table is being written.
func (r Restorer) eraseAgain(ctx context.Context) error {
	erased, err := r.Eraser.Recorded(ctx)
	if err == nil {
		err = r.Eraser.Again(ctx, erased)
	}
	if err != nil {
		return fmt.Errorf("erase again what was erased: %w", err)
	}
	return nil
}
