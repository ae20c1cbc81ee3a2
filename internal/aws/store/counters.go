package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

const (
	testDocumentLimit  = 50
	testDocumentWindow = 24 * time.Hour
)

var (
	errTooManyPending = problem.New(problem.Conflict, "store.too_many_pending")
	errTooManyTests   = problem.New(problem.RateLimited, "store.too_many_tests").With(testDocumentLimit)
)

func pendingKey(accountID string, mode account.Mode) key {
	return key{accountPartition(accountID), "PENDING#" + string(mode)}
}

// PendingUsed returns how many of an account's documents of one mode are pending, and how many may be.
func (s *Store) PendingUsed(ctx context.Context, accountID string, mode account.Mode) (used, limit int, err error) {
	used, err = s.tally(ctx, pendingKey(accountID, mode))
	return used, s.pendingLimit, err
}

// tally reads a counter. One that was never written is zero.
func (s *Store) tally(ctx context.Context, k key) (int, error) {
	out, err := s.client.GetItem(ctx, &dynamodb.GetItemInput{
		TableName: s.table, Key: k.attributes(), ConsistentRead: new(true),
	})
	if err != nil {
		return 0, k.failed("read", err)
	}
	var counter struct {
		item
		Tally int `dynamodbav:"tally"`
	}
	if err := attributevalue.UnmarshalMap(out.Item, &counter); err != nil {
		return 0, k.failed("read", err)
	}
	return counter.Tally, counter.checkFormat()
}

// counters returns the writes that keep an account within its limits as a document changes.
func (s *Store) counters(ctx context.Context, by Caller, before, after *document.Document, now time.Time) ([]Write, error) {
	var writes []Write
	if before.Active() != after.Active() {
		delta := -1
		if after.Active() {
			delta = 1
		}
		pending := pendingKey(after.AccountID, after.Mode)
		writes = append(writes, s.count(pending, delta, s.pendingLimit, errTooManyPending.With(s.pendingLimit)))
	}
	if after.UsesQuota() && !before.UsesQuota() {
		write, err := s.useQuota(by.Account, now)
		if err != nil {
			return nil, err
		}
		writes = append(writes, write)
	}
	if before.Version == 0 && after.Mode == account.Test {
		write, wait, err := s.slide(ctx, key{accountPartition(after.AccountID), "TESTS"}, testDocumentLimit, testDocumentWindow, now)
		if err != nil {
			return nil, err
		}
		if wait > 0 {
			return nil, errTooManyTests.After(wait)
		}
		writes = append(writes, write)
	}
	return writes, nil
}

// slide returns the write that counts one more event in a sliding window, or else how long it is until there is room.
func (s *Store) slide(ctx context.Context, k key, limit int, window time.Duration, now time.Time) (Write, time.Duration, error) {
	var times []time.Time
	it, err := s.get(ctx, k, &times)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Write{}, 0, err
	}
	times = slices.DeleteFunc(times, func(at time.Time) bool { return now.Sub(at) >= window })
	if len(times) >= limit {
		return Write{}, times[0].Add(window).Sub(now), nil
	}
	return s.put(newItem(k, it.Version+1, append(times, now)).expiring(now.Add(window))), 0, nil
}
