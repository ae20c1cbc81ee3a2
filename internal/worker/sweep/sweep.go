// Package sweep does, each minute, whatever has fallen due. It is what makes a lost message or a dead execution harmless.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

const (
	workersPerShard = 4
	// windDown is kept back from the function's time. What is left over stays due for the next sweep.
	windDown = 5 * time.Second
	// lookAhead reaches just past the next sweep. A delivery that falls due before then is queued with a delay, and so is on time.
	lookAhead = time.Minute + 5*time.Second
)

// Deps is what a sweep needs.
type Deps struct {
	Store  *store.Store
	Files  *files.Files
	Queues *bus.Queues
	Keys   *sealkey.Keys
	Now    func() time.Time
	// Wake makes an execution of the state machine look at a document.
	Wake func(ctx context.Context, documentID string) error
}

type sweeper struct{ Deps }

// Result is what one sweep did.
type Result struct {
	Done   int64 `json:"done"`
	Failed int64 `json:"failed"`
}

// Handler sweeps once for each call.
func Handler(deps Deps) lambda.Handler { return lambda.NewHandler(sweeper{deps}.sweep) }

func (s sweeper) sweep(ctx context.Context) (Result, error) {
	now := s.Now()
	var done, failed atomic.Int64
	var waited [store.DueShards]time.Duration
	var shards errgroup.Group
	shards.Go(func() error {
		s.reportCertificate(ctx, now)
		s.reportDeadLetters(ctx, now)
		s.advanceWalks(ctx)
		return nil
	})
	for shard := range store.DueShards {
		shards.Go(func() error {
			var workers errgroup.Group
			workers.SetLimit(workersPerShard)
			for due, err := range s.Store.DueUntil(ctx, shard, now.Add(lookAhead)) {
				if err != nil || outOfTime(ctx) {
					return errors.Join(err, workers.Wait())
				}
				waited[shard] = max(waited[shard], now.Sub(due.At))
				if due.At.After(now) && due.Kind != store.DeliveryKind {
					continue
				}
				workers.Go(func() error {
					ctx := telemetry.Begin(ctx)
					if err := s.handle(ctx, due, now); err != nil {
						slog.ErrorContext(ctx, "due work failed and stays due", "kind", due.Kind, "id", due.ID, "error", err)
						failed.Add(1)
					} else {
						done.Add(1)
					}
					return nil
				})
			}
			return workers.Wait()
		})
	}
	err := shards.Wait()
	reportWait(ctx, slices.Max(waited[:]))
	// A sweep that cannot read the index fails, which has an alarm of its own.
	return Result{done.Load(), failed.Load()}, err
}

func outOfTime(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && time.Until(deadline) < windDown
}

func (s sweeper) handle(ctx context.Context, due store.Due, now time.Time) error {
	switch due.Kind {
	case store.DocumentKind:
		return s.document(ctx, due.ID, now)
	case store.OutboxKind:
		telemetry.About(ctx, due.ID)
		return s.Store.Republish(ctx, due)
	case store.EntriesKind:
		return s.Store.DiscardEntries(ctx, due.ID)
	case store.ReviewKind, store.RetentionKind:
		return s.retention(ctx, due, now)
	case store.DeliveryKind:
		return s.Queues.Nudge(ctx, topology.Webhook, due.ID, due.At.Sub(s.Now()))
	case store.BatchKind:
		return s.Queues.Nudge(ctx, topology.Batch, batch.Ticket(due.ID, due.At), 0)
	case store.MailKind:
		return s.Queues.Nudge(ctx, topology.Mail, due.ID, 0)
	}
	return fmt.Errorf("sweep: unknown kind %q", due.Kind)
}

func (s sweeper) document(ctx context.Context, id string, now time.Time) error {
	d, events, err := s.Store.Tick(ctx, id)
	if err == nil && d.UploadsNeedScanner() {
		err = s.Queues.Nudge(ctx, topology.Scan, id, 0)
	}
	switch {
	case problem.Is(err, problem.NotFound):
		return nil
	case err != nil:
		return err
	case d.Deletion != nil:
		return s.purge(ctx, d, now)
	case slices.ContainsFunc(events, func(e document.Event) bool { return e.Type == document.PreparationRetried }):
		return s.Queues.Nudge(ctx, topology.Scan, id, 0)
	case d.Preparation.Scan == document.ScanFailed && len(events) > 0:
		// The scanner never answered, and the scan function erases the file.
		return s.Queues.Nudge(ctx, topology.Scan, id, 0)
	case lacksEvidence(d): // an earlier release sealed it after the walk had passed
		return s.orderEvidence(ctx, d)
	case d.AwaitsSeal() || d.EvidenceIsDue(now) || len(d.OnTurn()) > 0:
		return s.Wake(ctx, id)
	}
	return nil
}

// purge removes the files before the items, so that no file is ever left without an owner.
func (s sweeper) purge(ctx context.Context, tombstone *document.Document, now time.Time) error {
	if tombstone.Deletion.Purged && now.Before(tombstone.Due()) {
		return nil
	}
	if err := s.removeFiles(ctx, tombstone); err != nil {
		return err
	}
	// The deletion's own message does this sooner, unless an earlier release made it during a deploy.
	if err := s.Store.Index(ctx, tombstone.ID); err != nil {
		return err
	}
	return s.Store.Purge(ctx, tombstone)
}
