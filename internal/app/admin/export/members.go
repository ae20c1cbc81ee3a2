package export

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/paraph/paraph/internal/render/evidence"
)

// members exports the account's members and open invitations, unless it has only ever had its first address.
func (r *run) members(ctx context.Context) error {
	if r.by.Account().MembersSince.IsZero() {
		return nil
	}
	all, err := r.Admin.Members(ctx, r.by.Account().Email)
	if err != nil {
		return fmt.Errorf("listing the account's members: %w", err)
	}
	entries := make([]json.RawMessage, len(all))
	for i, m := range all {
		if entries[i], err = evidence.ReadableJSON(m); err != nil {
			return err
		}
	}
	list, err := r.folder.beginList("members.json")
	if err != nil {
		return err
	}
	defer list.file.Close()
	if err := list.add(entries); err != nil {
		return err
	}
	return list.finish()
}
