// Package batches is what an account does with batches: starting, watching and stopping them. The batch function does the sending.
// Each use case takes the caller, and authorises before it reads anything.
package batches

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/topology"
)

// Service runs the use cases of batches.
type Service struct {
	store     *store.Store
	files     *files.Files
	templates *templates.Service
	queues    func() *bus.Queues
	now       func() time.Time
}

// New makes a Service. Only starting and stopping a batch ask for the queues.
func New(table *store.Store, buckets *files.Files, from *templates.Service, queues func() *bus.Queues, now func() time.Time) *Service {
	return &Service{store: table, files: buckets, templates: from, queues: queues, now: now}
}

// Progress is a batch with what has become of each row.
type Progress struct {
	*batch.Batch
	Roles []string
	Rows  []batch.Outcome
}

func (s *Service) read(ctx context.Context, by access.Caller, id string) (*batch.Batch, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return nil, err
	}
	return s.store.Batch(ctx, as, id)
}

// Get returns a batch with its rows. It reads no document, so it can be called often.
func (s *Service) Get(ctx context.Context, by access.Caller, id string) (*Progress, error) {
	b, err := s.read(ctx, by, id)
	if err != nil {
		return nil, err
	}
	roles, rows, err := s.store.Outcomes(ctx, b)
	return &Progress{b, roles, rows}, err
}

// List returns the batches of the modes that the caller sees, newest first: at most limit of them, or all if limit is 0.
func (s *Service) List(ctx context.Context, by access.Caller, cursor string, limit int) ([]*batch.Batch, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return nil, err
	}
	return s.store.Batches(ctx, as, by.Sees(account.Live, account.Test), cursor, limit)
}

// Cursor returns the cursor for the page of a list that follows this batch.
func Cursor(b *batch.Batch) string { return store.BatchCursor(b) }

// Queued returns the rows that a batch has yet to send.
func (s *Service) Queued(ctx context.Context, by access.Caller, id string) ([]batch.Queued, error) {
	b, err := s.read(ctx, by, id)
	if err != nil {
		return nil, err
	}
	return s.store.QueuedRows(ctx, b)
}

// Stop leaves a batch's queued rows unsent. Once it returns, no further document is made. A batch that has ended stays as it is.
func (s *Service) Stop(ctx context.Context, by access.Caller, id string) (*batch.Batch, error) {
	as, err := by.Authorise(access.SendDocuments)
	if err != nil {
		return nil, err
	}
	b, err := s.store.StopBatch(ctx, as, id)
	if err != nil {
		return nil, err
	}
	if !b.DueAt.IsZero() && !b.DueAt.After(s.now()) {
		s.queues().Hurry(ctx, topology.Batch, b.Ticket())
	}
	return b, nil
}
