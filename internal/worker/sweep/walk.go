package sweep

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/telemetry"
)

// What one sweep does of a walk at most. Each job can start a function, and signing must keep its share of Lambda's quota.
const (
	visitsPerSweep = 500
	jobsPerSweep   = 20
)

// walkAgainAfter is the wait before another pass, for the sake of a document that could not be visited.
const walkAgainAfter = 24 * time.Hour

// walk gives the documents of earlier releases something that they lack. It passes over all documents once,
// a part in each sweep, and so reaches those that will never fall due. A document can be visited more than once.
type walk struct {
	// name is that of the stored cursor. A new name starts a new pass.
	name  string
	lacks func(d *document.Document) bool
	job   func(s sweeper, ctx context.Context, d *document.Document) error
}

var walks = []walk{
	{name: "evidence", lacks: lacksEvidence, job: sweeper.orderEvidence},
}

func lacksEvidence(d *document.Document) bool {
	return d.AwaitsEvidence() && d.Seal.EvidenceDue.IsZero()
}

// orderEvidence makes the evidence due, so that it is seen to until it is stored, whatever becomes of the wake-up.
func (s sweeper) orderEvidence(ctx context.Context, d *document.Document) error {
	if err := s.Store.AmendEvidence(ctx, d, func(seal *document.Seal) { seal.EvidenceDue = s.Now() }); err != nil {
		return err
	}
	return s.Wake(ctx, d.ID)
}

func (s sweeper) advanceWalks(ctx context.Context) {
	report := func(name string, err error) {
		if err != nil && !errors.Is(err, store.ErrConflict) {
			slog.ErrorContext(ctx, "a walk over the documents stopped, and goes on in the next sweep", "walk", name, "error", err)
		}
	}
	for _, w := range walks {
		report(w.name, s.advance(ctx, w))
	}
	report(store.IndexWalk, s.fillIndex(ctx))
}

func (s sweeper) advance(ctx context.Context, w walk) error {
	start, err := s.Store.Walk(ctx, w.name)
	if err != nil {
		return err
	}
	cursor := start
	if cursor.Source == len(s.Files.Listings()) && !cursor.Again.IsZero() && !cursor.Again.After(s.Now()) {
		cursor.Restart()
	}
	err = s.visit(ctx, w, &cursor)
	if cursor == start {
		return err
	}
	return errors.Join(err, s.Store.SaveWalk(ctx, w.name, cursor))
}

// visit moves the cursor past each document that it is done with. A sweep ends at a document that fails, so the next
// begins with it. If it fails then too, it is left to another pass, and holds up none of those behind it.
func (s sweeper) visit(ctx context.Context, w walk, cursor *store.Walk) error {
	visits, jobs := 0, 0
	for listings := s.Files.Listings(); cursor.Source < len(listings); cursor.Source, cursor.After = cursor.Source+1, "" {
		for id, err := range listings[cursor.Source](ctx, cursor.After) {
			if err != nil || visits == visitsPerSweep || jobs == jobsPerSweep || outOfTime(ctx) {
				return err
			}
			ctx := telemetry.Begin(ctx)
			d, err := s.Store.Document(ctx, store.System, id)
			if err == nil && w.lacks(d) {
				jobs++
				err = w.job(s, ctx, d)
			}
			if err != nil && !problem.Is(err, problem.NotFound) {
				if visits > 0 {
					return fmt.Errorf("visiting document %s: %w", id, err)
				}
				slog.ErrorContext(ctx, "a walk passes over a document, and comes back to it", "walk", w.name, "document_id", id, "error", err)
				cursor.Again = s.Now().Add(walkAgainAfter)
			}
			visits++
			cursor.After = id
		}
	}
	return nil
}
