package store

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
)

// An account's retention is carried out by two items that fall due. Neither holds the number of days,
// so whatever deletes has to read the account.
const (
	// ReviewKind is an account's look through its list for documents that have finished.
	ReviewKind Kind = "REVIEW"
	// RetentionKind says when a finished document is next considered for deletion.
	RetentionKind Kind = "RETENTION"
)

// ErrAccountChanged means that an account is no longer as it was read. Nothing was written.
var ErrAccountChanged = errors.New("store: the account has changed")

func reviewKey(accountID string) key { return key{accountPartition(accountID), string(ReviewKind)} }

func retentionKey(documentID string) key {
	return key{documentPartition(documentID), string(RetentionKind)}
}

// Review is how far the look through an account's list has come.
type Review struct {
	// Since is when the last whole review began. It is zero after a change of the retention.
	Since time.Time `json:"since,omitzero"`
	// Began and Cursor belong to a review that is under way.
	Began  time.Time `json:"began,omitzero"`
	Cursor string    `json:"cursor,omitempty"`
}

// SetRetention changes an account's retention, which 0 turns off, and has all of its documents reviewed anew.
func (s *Store) SetRetention(ctx context.Context, accountID string, days int) (*account.Account, error) {
	var r Retention
	err := untilSettled(ctx, func() (err error) {
		if r, err = s.Retention(ctx, accountID); err != nil {
			return err
		}
		r.Account.RetentionDays = days
		review := s.remove(reviewKey(accountID))
		if days > 0 {
			review = s.overwrite(newItem(reviewKey(accountID), 1, Review{}).dueAt(s.now()))
		}
		return s.apply(ctx, s.put(accountItem(r.Account, r.version+1)), review)
	})
	return r.Account, err
}

// Retention is an account as it was read. Each write through it is refused, with ErrAccountChanged, if that has changed.
type Retention struct {
	Account *account.Account
	store   *Store
	version int
}

// Retention reads an account, or returns ErrNotFound.
func (s *Store) Retention(ctx context.Context, accountID string) (Retention, error) {
	var a account.Account
	it, err := s.get(ctx, accountKey(accountID), &a)
	return Retention{&a, s, it.Version}, err
}

func (r Retention) stillHolds() Write {
	check := r.store.unchanged(accountKey(r.Account.ID), r.version)
	check.refusal = ErrAccountChanged
	return check
}

func (r Retention) apply(ctx context.Context, w Write) error {
	return untilSettled(ctx, func() error { return r.store.apply(ctx, w, r.stillHolds()) })
}

// Review returns the account's review, or ErrNotFound if it has no retention.
func (r Retention) Review(ctx context.Context) (review Review, err error) {
	_, err = r.store.get(ctx, reviewKey(r.Account.ID), &review)
	return review, err
}

// SaveReview stores a review, and when it goes on.
func (r Retention) SaveReview(ctx context.Context, review Review, next time.Time) error {
	return r.apply(ctx, r.store.overwrite(newItem(reviewKey(r.Account.ID), 1, review).dueAt(next)))
}

// consideration is the value of a document's retention item.
type consideration struct {
	At time.Time `json:"at"`
}

// Consider sets when a document is next considered for deletion. The zero time means never.
func (r Retention) Consider(ctx context.Context, documentID string, at time.Time) error {
	if at.IsZero() {
		return r.apply(ctx, r.store.remove(retentionKey(documentID)))
	}
	return r.apply(ctx, r.store.overwrite(newItem(retentionKey(documentID), 1, consideration{at}).dueAt(at)))
}

// End deletes a document if it has outlived the account's retention, and returns it as it is then.
func (r Retention) End(ctx context.Context, documentID string) (*document.Document, error) {
	by := System
	by.Account, by.Receipt = r.Account, func(any) (Write, error) { return r.stillHolds(), nil }
	return r.store.Update(ctx, by, documentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.EndRetention(r.Account, now), nil
	})
}

// DropDue removes a review or a document's retention item whose account or document is gone.
func (s *Store) DropDue(ctx context.Context, due Due) error { return s.delete(ctx, due.key) }
