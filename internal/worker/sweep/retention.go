package sweep

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// reviewEvery is no longer than the shortest retention, so a document is found by the time it is due.
	reviewEvery = 24 * time.Hour
	// reviewOverlap covers the lag of the list, and clocks that differ.
	reviewOverlap = time.Hour
	reviewPage    = 100
	// Neither the end of a legal hold nor the storing of evidence has a date, so the sweeper looks again.
	legalHoldRecheck = 24 * time.Hour
	evidenceRecheck  = 10 * time.Minute
)

// retention carries out a due review or retention item. If its account changes meanwhile, it stays due for the next sweep.
func (s sweeper) retention(ctx context.Context, due store.Due, now time.Time) error {
	work := s.consider
	if due.Kind == store.ReviewKind {
		work = s.review
	}
	switch err := work(ctx, due.ID, now); {
	case errors.Is(err, store.ErrAccountChanged):
		return nil
	case errors.Is(err, errOwnerless):
		return s.Store.DropDue(ctx, due)
	default:
		return err
	}
}

var errOwnerless = errors.New("sweep: the account or document is gone")

func ownerless(err error) error {
	if errors.Is(err, store.ErrNotFound) || problem.Is(err, problem.NotFound) {
		return errOwnerless
	}
	return err
}

// review goes through an account's list, for as long as this sweep has time.
func (s sweeper) review(ctx context.Context, accountID string, now time.Time) error {
	r, err := s.Store.Retention(ctx, accountID)
	if err != nil {
		return ownerless(err)
	}
	review, err := r.Review(ctx)
	if errors.Is(err, store.ErrNotFound) { // the index lags behind a retention that was turned off
		return nil
	}
	if err != nil {
		return err
	}
	if review.Began.IsZero() {
		review.Began = now
	}
	for {
		page, err := s.Store.Summaries(ctx, accountID, []account.Mode{account.Live, account.Test}, review.Cursor, reviewPage)
		if err != nil {
			return err
		}
		for _, listed := range page {
			if outOfTime(ctx) {
				return r.SaveReview(ctx, review, now)
			}
			if listed.UpdatedAt.After(review.Since.Add(-reviewOverlap)) {
				if err := s.schedule(ctx, r, &listed.Document, now); err != nil {
					return err
				}
			}
			review.Cursor = store.Cursor(&listed.Document)
		}
		if len(page) < reviewPage {
			return r.SaveReview(ctx, store.Review{Since: review.Began}, review.Began.Add(reviewEvery))
		}
	}
}

// schedule gives a finished document its due time, and does not wait for another sweep if that has passed.
func (s sweeper) schedule(ctx context.Context, r store.Retention, d *document.Document, now time.Time) error {
	end := d.RetainedUntil(r.Account)
	if end.IsZero() {
		return nil
	}
	if err := r.Consider(ctx, d.ID, end); err != nil || end.After(now) {
		return err
	}
	// One document must not hold up the review.
	if err := s.consider(ctx, d.ID, now); err != nil {
		slog.WarnContext(ctx, "a document past its retention was not deleted, and stays due", "document_id", d.ID, "error", err)
	}
	return nil
}

// consider deletes a document if the account's present retention has ended for it, and no lock holds any of its files.
func (s sweeper) consider(ctx context.Context, id string, now time.Time) error {
	d, err := s.Store.Document(ctx, store.System, id)
	if err != nil {
		return ownerless(err)
	}
	r, err := s.Store.Retention(ctx, d.AccountID)
	if err != nil {
		return ownerless(err)
	}
	if end := d.RetainedUntil(r.Account); end.IsZero() || end.After(now) {
		return r.Consider(ctx, id, end)
	}
	if d.AwaitsEvidence() { // files that arrived after the deletion would be locked, and have no owner
		return r.Consider(ctx, id, now.Add(evidenceRecheck))
	}
	locks, err := s.Files.Locks(ctx, id)
	if err != nil {
		return err
	}
	if len(locks) > 0 {
		free := now
		for _, held := range locks {
			if held.Until.IsZero() {
				held.Until = now.Add(legalHoldRecheck)
			}
			if held.Until.After(free) {
				free = held.Until
			}
		}
		return r.Consider(ctx, id, free)
	}
	if d, err = r.End(ctx, id); err != nil || d.Deletion == nil {
		return err
	}
	return s.purge(ctx, d, now)
}

// removeFiles leaves old versions to expire, unless the document is deleted for good.
// Then the record comes first, so that no restore brings back a document whose files are gone.
func (s sweeper) removeFiles(ctx context.Context, tombstone *document.Document) error {
	if !tombstone.Deletion.ForGood {
		return s.Files.Purge(ctx, tombstone.ID)
	}
	_, err := s.Files.Erasure(ctx, tombstone.ID)
	if errors.Is(err, files.ErrNotFound) {
		err = s.Files.RecordErasure(ctx, files.Erasure{Kind: files.ErasedDocument, ID: tombstone.ID, ErasedAt: tombstone.Deletion.At, By: "retention"})
	}
	if err != nil {
		return err
	}
	held, err := s.Files.EraseDocument(ctx, tombstone.ID, files.RespectGovernance)
	if len(held) > 0 {
		slog.WarnContext(ctx, "a lock keeps files of a deleted document", "document_id", tombstone.ID, "versions", len(held))
	}
	return err
}
