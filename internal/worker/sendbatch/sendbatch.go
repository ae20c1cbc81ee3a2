// Package sendbatch makes the documents of batches, a turn of about a minute at a time.
//
// It never feeds its own queue, which Lambda would stop as a recursion. A turn ends by leaving its batch due, and the sweeper queues the next.
package sendbatch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

const (
	// turnTime ends a turn just before the next sweep.
	turnTime = 55 * time.Second
	// lease outlasts the function, so only a dead one's batch falls due in the middle of a turn.
	lease = topology.BatchTimeout + 10*time.Second
	// A turn outlasts a few failures in a row, since a message that comes again takes minutes.
	maxFailures  = 5
	failurePause = 20 * time.Millisecond
)

// Deps is what a batch's turn needs.
type Deps struct {
	Store     *store.Store
	Templates *templates.Service
	// MailRate is how many mails a second the mail service takes.
	MailRate float64
	Now      func() time.Time
}

// Handler takes the tickets on the batch queue.
func Handler(deps Deps) lambda.Handler {
	return queue.Handlers{Nudge: func(ctx context.Context, ticket string) error {
		t := &turn{Deps: deps}
		err := t.take(ctx, ticket)
		if errors.Is(err, batch.ErrNotFound) { // its account is erased
			return nil
		}
		return err
	}}.Handler()
}

// turn is one function's time with a batch. The lease only saves work: each write depends on the batch's version.
type turn struct {
	Deps
	batch       *batch.Batch
	leasedUntil time.Time
	// sender is nil until the turn's first row.
	sender *templates.Sender
}

func (t *turn) take(ctx context.Context, ticket string) (err error) {
	if t.batch, err = t.Store.BatchForWork(ctx, batch.TicketID(ticket)); err != nil || t.batch.Ticket() != ticket {
		return err
	}
	id, dueAt := t.batch.ID, t.batch.DueAt
	t.leasedUntil = t.Now().Add(lease)
	t.batch.DueAt = t.leasedUntil
	if err := t.run(ctx, t.Store.SaveBatch(ctx, t.batch)); err != nil {
		// With its old due time the batch is overdue, and this message is good for another try.
		if t.reload(ctx) == nil && t.holdsLease() {
			err = errors.Join(err, t.end(ctx, dueAt))
		}
		return fmt.Errorf("sending the batch %s: %w", id, err)
	}
	return nil
}

// run takes steps until one ends the lease. After an error, the first being the lease's own, only the table knows how the batch stands.
func (t *turn) run(ctx context.Context, err error) error {
	endsAt := time.Now().Add(turnTime)
	for failures := 0; ; {
		if err != nil {
			if failures++; failures > maxFailures || errors.Is(err, batch.ErrNotFound) {
				return err
			}
			if !errors.Is(err, store.ErrBatchChanged) {
				slog.WarnContext(ctx, "a step of a batch failed and is tried again", "batch_id", t.batch.ID, "error", err)
				pause(ctx, failurePause<<failures)
			}
			if err = t.reload(ctx); err != nil {
				continue
			}
		} else {
			failures = 0
		}
		switch {
		case !t.holdsLease():
			return nil
		case time.Now().After(endsAt):
			err = t.end(ctx, t.Now())
		default:
			err = t.step(ctx)
		}
	}
}

func (t *turn) holdsLease() bool { return t.batch.DueAt.Equal(t.leasedUntil) }

func (t *turn) reload(ctx context.Context) error {
	b, err := t.Store.BatchForWork(ctx, t.batch.ID)
	if err == nil {
		t.batch = b
	}
	return err
}

func (t *turn) end(ctx context.Context, nextTurn time.Time) error {
	t.batch.DueAt = nextTurn
	return t.Store.SaveBatch(ctx, t.batch)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
