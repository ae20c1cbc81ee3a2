package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/batch"
)

// Part holds some of a batch's queued rows, in order. A row leaves it in the commit that makes its document.
type Part struct {
	AccountID string         `json:"account_id"`
	BatchID   string         `json:"batch_id"`
	Rows      []batch.Queued `json:"rows"`

	key     key
	version int
}

// Each part has a partition of its own, since one partition takes only a megabyte a second.
func partKey(batchID string, n int) key { return key{fmt.Sprintf("ROWS#%s#%d", batchID, n), "ROWS"} }

func (s *Store) part(ctx context.Context, k key) (*Part, error) {
	p := &Part{key: k}
	it, err := s.get(ctx, k, p)
	p.version = it.Version
	return p, err
}

// NextPart returns the part that begins with a batch's next row.
func (s *Store) NextPart(ctx context.Context, b *batch.Batch) (*Part, error) {
	p, err := s.part(ctx, partKey(b.ID, b.Part))
	if errors.Is(err, ErrNotFound) || err == nil && p.Rows[0].DocumentID != b.DocumentID(b.Next) {
		return nil, ErrBatchChanged
	}
	return p, err
}

// TakeRow returns the write that removes a part's first row. It belongs in a transaction with a later BatchWrite.
func (s *Store) TakeRow(b *batch.Batch, p *Part) Write {
	write := s.put(newItem(p.key, p.version+1, Part{AccountID: p.AccountID, BatchID: p.BatchID, Rows: p.Rows[1:]}))
	if len(p.Rows) == 1 {
		b.Part++
		write = s.remove(p.key)
		write.action.Delete.ConditionExpression = new("version = :version")
		write.action.Delete.ExpressionAttributeValues = attributes{":version": number(p.version)}
	}
	write.refusal = ErrBatchChanged
	return write
}

// RemoveRows deletes the rows that a batch has not taken.
func (s *Store) RemoveRows(ctx context.Context, b *batch.Batch) error {
	for n := b.Part; n < b.Parts; n++ {
		if err := s.delete(ctx, partKey(b.ID, n)); err != nil {
			return err
		}
	}
	return nil
}

// QueuedRows returns the rows that a batch has yet to send.
func (s *Store) QueuedRows(ctx context.Context, b *batch.Batch) ([]batch.Queued, error) {
	var all []batch.Queued
	for n := b.Part; n < b.Parts && b.Queued() > 0; n++ {
		p, err := s.part(ctx, partKey(b.ID, n))
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
		all = append(all, p.Rows...)
	}
	return all, nil
}

// AllParts scans the table for the queued rows of every batch. No function may scan.
func (s *Store) AllParts(ctx context.Context) iter.Seq2[*Part, error] {
	return func(yield func(*Part, error) bool) {
		for r, err := range s.scan(ctx, *s.table) {
			p := &Part{key: r.key}
			if err == nil && r.kind() != format.BatchRows {
				continue
			}
			if err == nil {
				err = r.open(p)
			}
			if !yield(p, err) {
				return
			}
		}
	}
}

// EraseRows empties the queued rows that would become documents with these ids, and reports whether there were any.
// A commit that is making such a document fails, so afterwards each id has either its document already or never.
func (s *Store) EraseRows(ctx context.Context, ids IDs) (found bool, _ error) {
	covered := func(row batch.Queued) bool { return ids[row.DocumentID] }
	for scanned, err := range s.AllParts(ctx) {
		if err == nil && slices.ContainsFunc(scanned.Rows, covered) {
			found = true
			err = untilSettled(ctx, func() error { return s.emptyRows(ctx, scanned.key, covered) })
		}
		if err != nil {
			return false, err
		}
	}
	return found, nil
}

func (s *Store) emptyRows(ctx context.Context, k key, covered func(batch.Queued) bool) error {
	p, err := s.part(ctx, k)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	for i, row := range p.Rows {
		if covered(row) {
			p.Rows[i].Use = nil
		}
	}
	return s.apply(ctx, s.put(newItem(k, p.version+1, p)))
}
