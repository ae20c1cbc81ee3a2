package store

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/batch"
)

// BatchKind is a batch that needs a turn of the batch function.
const BatchKind Kind = "BATCH"

const (
	failureKind = "FAILURE#"
	partWriters = 8
)

// ErrBatchChanged refuses a write that was decided on an earlier state of its batch. Trying the same write again cannot help.
var ErrBatchChanged = errors.New("store: the batch was changed by someone else")

func batchPartition(id string) string { return "BATCH#" + id }

func batchKey(id string) key { return key{batchPartition(id), string(BatchKind)} }

func outlineKey(id string) key { return key{batchPartition(id), "OUTLINE"} }

func batchList(accountID string, mode account.Mode) string {
	return "BATCHES#" + accountID + "#" + string(mode)
}

func batchPosition(b *batch.Batch) string { return sortable(b.CreatedAt) + "#" + b.ID }

// BatchCursor returns the cursor for the page of a list that follows this batch.
func BatchCursor(b *batch.Batch) string {
	return base64.RawURLEncoding.EncodeToString([]byte(batchPosition(b)))
}

// Outline is what never changes of a batch. It stands apart, since the batch's item is written for each row.
type Outline struct {
	AccountID string   `json:"account_id"`
	Roles     []string `json:"roles"`
	Numbers   []int    `json:"numbers"`
}

// rowFailure names its account, as each item of a batch does, so that erasing finds it.
type rowFailure struct {
	AccountID string `json:"account_id"`
	batch.Failure
}

// BatchWrite stores the next version of a batch. Whoever uses it reads the batch anew unless the write succeeds.
func (s *Store) BatchWrite(b *batch.Batch) Write {
	b.Version++
	it := newItem(batchKey(b.ID), b.Version, b).dueAt(b.DueAt)
	if b.Status != batch.Storing {
		it = it.listed(batchList(b.AccountID, b.Mode), batchPosition(b), b).ownedBy(b.Owner)
	}
	write := s.put(it)
	write.refusal = ErrBatchChanged
	return write
}

// FailureWrite stores why a row has failed. It belongs in a transaction with BatchWrite.
func (s *Store) FailureWrite(b *batch.Batch, f batch.Failure) Write {
	return s.overwrite(newItem(key{batchPartition(b.ID), fmt.Sprintf("%s%05d", failureKind, f.Index)}, 1, rowFailure{b.AccountID, f}))
}

// SaveBatch writes a batch, with further writes in the same transaction.
func (s *Store) SaveBatch(ctx context.Context, b *batch.Batch, with ...Write) error {
	writes := append([]Write{s.BatchWrite(b)}, with...)
	return untilSettled(ctx, func() error { return s.apply(ctx, writes...) })
}

// CreateBatch stores a batch with its rows, and starts it once they and what prepare stores are all there.
// The batch's item goes first, so the sweeper finds whatever a failure leaves behind.
func (s *Store) CreateBatch(ctx context.Context, by Caller, b *batch.Batch, roles []string, rows []batch.Row, prepare func(context.Context) error) error {
	parts := b.Split(rows)
	// The id is new, so a conflict can only be with an earlier try of the same write, whose answer was lost.
	if err := s.SaveBatch(ctx, b); err != nil && !errors.Is(err, ErrBatchChanged) {
		return err
	}
	outline := Outline{AccountID: b.AccountID, Roles: roles}
	for _, row := range rows {
		outline.Numbers = append(outline.Numbers, row.Number)
	}
	writers, writing := errgroup.WithContext(ctx)
	writers.SetLimit(partWriters)
	writers.Go(func() error { return prepare(writing) })
	writers.Go(func() error { return s.apply(writing, s.overwrite(newItem(outlineKey(b.ID), 1, outline))) })
	for n, rows := range parts {
		part := Part{AccountID: b.AccountID, BatchID: b.ID, Rows: rows}
		writers.Go(func() error { return s.apply(writing, s.overwrite(newItem(partKey(b.ID, n), 1, part))) })
	}
	if err := writers.Wait(); err != nil {
		return fmt.Errorf("storing a batch's rows: %w", err)
	}
	b.Start(s.now())
	receipt, err := by.withReceipt(b)
	if err != nil {
		return err
	}
	if err = s.SaveBatch(ctx, b, receipt...); errors.Is(err, ErrBatchChanged) {
		// It can be seen only if an earlier try of this write has started it.
		if _, unseen := s.Batch(ctx, by, b.ID); unseen == nil {
			return nil
		}
	}
	return err
}

// BatchForWork returns a batch in any state, or batch.ErrNotFound.
func (s *Store) BatchForWork(ctx context.Context, id string) (*batch.Batch, error) {
	var b batch.Batch
	it, err := s.get(ctx, batchKey(id), &b)
	if errors.Is(err, ErrNotFound) {
		return nil, batch.ErrNotFound
	}
	b.Version = it.Version
	return &b, err
}

// Batch returns a batch. One that is not the caller's to see is batch.ErrNotFound.
func (s *Store) Batch(ctx context.Context, by Caller, id string) (*batch.Batch, error) {
	b, err := s.BatchForWork(ctx, id)
	if err != nil {
		return nil, err
	}
	if b.Gone(s.now()) || !by.Reaches(b.Owner) {
		return nil, batch.ErrNotFound
	}
	return b, nil
}

// StopBatch leaves a batch's queued rows unsent. A row's document is made on condition of the batch's version, so none follows.
func (s *Store) StopBatch(ctx context.Context, by Caller, id string) (b *batch.Batch, err error) {
	err = untilSettled(ctx, func() (err error) {
		if b, err = s.Batch(ctx, by, id); err != nil || !b.Stop(s.now()) {
			return err
		}
		write := s.BatchWrite(b)
		write.refusal = nil
		return s.apply(ctx, write)
	})
	return b, err
}

// Batches lists the batches of some modes that the caller sees, newest first: at most limit of them, or all if that is 0.
func (s *Store) Batches(ctx context.Context, by Caller, modes []account.Mode, cursor string, limit int) ([]*batch.Batch, error) {
	var all []*batch.Batch
	for _, mode := range modes {
		in, err := newestFirst(batchList(by.Account.ID, mode), cursor, validPosition, limit)
		if err != nil {
			return nil, err
		}
		most := limit
		if by.OnlyOf == by.Account.ID { // the first address has no list of its own, and a colleague's batch must not take a place
			most = 0
		}
		found, err := readList(ctx, s, by.narrow(in), most, func(b *batch.Batch) any { return b })
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(found, func(b *batch.Batch) bool { return !by.Reaches(b.Owner) })...)
	}
	slices.SortFunc(all, func(a, b *batch.Batch) int { return strings.Compare(batchPosition(b), batchPosition(a)) })
	if limit > 0 {
		all = all[:min(len(all), limit)]
	}
	return all, nil
}

// Outcomes returns a batch's roles, and what has become of each row.
func (s *Store) Outcomes(ctx context.Context, b *batch.Batch) (roles []string, _ []batch.Outcome, _ error) {
	var outline Outline
	if _, err := s.get(ctx, outlineKey(b.ID), &outline); err != nil {
		return nil, nil, fmt.Errorf("reading a batch's outline: %w", err)
	}
	failures, err := values[batch.Failure](s.under(ctx, batchPartition(b.ID), failureKind))
	if err != nil {
		return nil, nil, fmt.Errorf("reading a batch's failures: %w", err)
	}
	return outline.Roles, b.Outcomes(outline.Numbers, failures), nil
}

// RemoveBatch deletes what is left of a batch that never started, once its rows are gone.
func (s *Store) RemoveBatch(ctx context.Context, b *batch.Batch) error {
	if err := s.delete(ctx, outlineKey(b.ID)); err != nil {
		return err
	}
	return s.delete(ctx, batchKey(b.ID))
}
