package document

import (
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
)

func TestRetentionEndsOnlyFinishedDocuments(t *testing.T) {
	ended := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	later, owner := ended.Add(day), &account.Account{RetentionDays: 2}
	for name, c := range map[string]struct {
		d    Document
		goes bool
	}{
		"sealed":         {Document{Status: Signed, Seal: &Seal{}, EndedAt: ended, UpdatedAt: later}, true},
		"archived later": {Document{Status: Archived, EndedAt: ended, UpdatedAt: later}, true},
		"declined":       {Document{Status: Declined, EndedAt: ended}, true},
		"cancelled":      {Document{Status: Cancelled, EndedAt: ended}, true},
		"failed":         {Document{Status: Failed, UpdatedAt: ended}, true},
		"draft":          {Document{Status: Draft, UpdatedAt: ended}, false},
		"pending":        {Document{Status: Pending, UpdatedAt: ended}, false},
		"awaiting seal":  {Document{Status: Signed, EndedAt: ended}, false},
	} {
		due := ended.Add(2 * day)
		if c.d.EndRetention(&account.Account{}, due) != nil || c.d.EndRetention(owner, due.Add(-time.Second)) != nil {
			t.Errorf("%s: deleted early, or without a retention", name)
		}
		if c.d.EndRetention(owner, due); c.d.Gone(due) != c.goes {
			t.Errorf("%s: gone is %t", name, !c.goes)
		}
	}
}
