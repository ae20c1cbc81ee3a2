package store

import (
	"context"
	"math"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/problem"
)

var errQuotaUsedUp = problem.New(problem.QuotaExceeded, "store.quota_used_up")

func quotaKey(accountID string, at time.Time) key {
	return key{accountPartition(accountID), "QUOTA#" + at.UTC().Format("2006-01")}
}

// useQuota returns the write that counts one send. Sends count without a quota too, since one can be set in mid-month.
func (s *Store) useQuota(a *account.Account, now time.Time) (Write, error) {
	limit := math.MaxInt32
	if a.MonthlyQuota != nil {
		limit = *a.MonthlyQuota
	}
	if limit == 0 {
		return Write{}, errQuotaUsedUp.With(limit)
	}
	return s.count(quotaKey(a.ID, now), 1, limit, errQuotaUsedUp.With(limit)), nil
}

// QuotaUsed returns how many live documents an account has sent in the dashboard in this calendar month (UTC).
func (s *Store) QuotaUsed(ctx context.Context, accountID string) (int, error) {
	return s.tally(ctx, quotaKey(accountID, s.now()))
}
