package sweep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/telemetry"
)

// secondPassAfter outlasts a deploy, during which the functions of an earlier release still make documents and index none.
const secondPassAfter = time.Hour

// fillIndex indexes the documents of earlier releases, a part in each sweep. It goes through the accounts' lists,
// since the buckets know nothing of a draft with no file. The cursor is an account's id and a place in its list.
func (s sweeper) fillIndex(ctx context.Context) error {
	start, err := s.Store.Walk(ctx, store.IndexWalk)
	if err != nil {
		return err
	}
	cursor := start
	if cursor.Source > 0 && cursor.After == "" {
		if cursor.Again.IsZero() || cursor.Again.After(s.Now()) {
			return nil
		}
		cursor.Again, cursor.After = time.Time{}, " "
	}
	ended, err := s.indexAccounts(ctx, &cursor)
	if ended {
		if cursor.Source == 0 {
			cursor.Again = s.Now().Add(secondPassAfter)
		}
		cursor.Source, cursor.After = cursor.Source+1, ""
	}
	if cursor == start {
		return err
	}
	return errors.Join(err, s.Store.SaveWalk(ctx, store.IndexWalk, cursor))
}

// indexAccounts treats a document that fails as visit does.
func (s sweeper) indexAccounts(ctx context.Context, cursor *store.Walk) (ended bool, _ error) {
	accounts, err := s.Store.Accounts(ctx)
	if err != nil {
		return false, err
	}
	slices.SortFunc(accounts, func(a, b account.Account) int { return strings.Compare(a.ID, b.ID) })
	visits := 0
	for _, a := range accounts {
		last, place, _ := strings.Cut(cursor.After, " ")
		if a.ID < last {
			continue
		}
		if a.ID > last {
			cursor.After, place = a.ID+" ", ""
		}
		if outOfTime(ctx) {
			return false, nil
		}
		// One more than can be visited tells whether the list goes on.
		page, err := s.Store.Summaries(ctx, a.ID, []account.Mode{account.Live, account.Test}, place, visitsPerSweep-visits+1)
		if err != nil {
			return false, err
		}
		for _, listed := range page {
			if visits == visitsPerSweep || outOfTime(ctx) {
				return false, nil
			}
			ctx := telemetry.Begin(ctx)
			if err := s.Store.Index(ctx, listed.ID); err != nil {
				if visits > 0 {
					return false, fmt.Errorf("visiting document %s: %w", listed.ID, err)
				}
				slog.ErrorContext(ctx, "a walk passes over a document, and comes back to it", "walk", store.IndexWalk, "document_id", listed.ID, "error", err)
				cursor.Again = s.Now().Add(walkAgainAfter)
			}
			visits++
			cursor.After = a.ID + " " + store.Cursor(&listed.Document)
		}
	}
	return true, nil
}
