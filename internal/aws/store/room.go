package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

var (
	errPastQuota   = problem.New(problem.QuotaExceeded, "batch.past_quota")
	errPastPending = problem.New(problem.Conflict, "batch.past_pending")
	errPastTests   = problem.New(problem.RateLimited, "batch.past_tests")
)

// CheckRoom refuses a number of new documents that the account's limits have no room for now. It reserves nothing.
func (s *Store) CheckRoom(ctx context.Context, a *account.Account, owner document.Owner, documents int) error {
	if a.MonthlyQuota != nil && owner.Mode == account.Live && !owner.ViaAPI {
		used, err := s.QuotaUsed(ctx, a.ID)
		if err != nil {
			return err
		}
		if room := max(0, *a.MonthlyQuota-used); documents > room {
			return errPastQuota.With(documents, *a.MonthlyQuota, room)
		}
	}
	used, limit, err := s.PendingUsed(ctx, a.ID, owner.Mode)
	if err != nil {
		return err
	}
	if room := max(0, limit-used); documents > room {
		return errPastPending.With(documents, limit, room)
	}
	if owner.Mode == account.Test {
		return s.checkTestRoom(ctx, a.ID, documents)
	}
	return nil
}

func (s *Store) checkTestRoom(ctx context.Context, accountID string, documents int) error {
	var times []time.Time
	if _, err := s.get(ctx, key{accountPartition(accountID), "TESTS"}, &times); err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	now := s.now()
	times = slices.DeleteFunc(times, func(at time.Time) bool { return now.Sub(at) >= testDocumentWindow })
	room := testDocumentLimit - len(times)
	switch refusal := errPastTests.With(documents, testDocumentLimit, room); {
	case documents <= room:
		return nil
	case documents > testDocumentLimit: // no wait would help
		return problem.Invalid(refusal.Detail, "rows")
	default:
		return refusal.After(times[documents-room-1].Add(testDocumentWindow).Sub(now))
	}
}
