// Package restore takes a stack back to an earlier moment: its table, and the files that the table then points to.
// It never writes to the archive, and removes no version of any object.
package restore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/internal/app/admin/erase"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/settings"
)

// ErrHalfDone marks a failure that leaves a restore to be finished, and a deployed stack stopped.
var ErrHalfDone = errors.New("the restore is not finished")

// Target is what to go back to.
type Target struct {
	// Moment can be zero if there is a Table.
	Moment time.Time `json:"moment,omitzero"`
	// Table, if set, is a table that is restored already. Otherwise point-in-time recovery makes one.
	Table string `json:"table,omitempty"`
}

// Restorer restores one stack.
type Restorer struct {
	Settings settings.Settings
	// AWS reaches the backups, the functions and the keys.
	AWS   aws.Config
	Store *store.Store
	Files *files.Files
	Now   func() time.Time
	// Eraser erases again what the restore brings back of erased documents and accounts.
	Eraser erase.Eraser
	// Local marks a local stack, which has no backups and cannot be stopped.
	Local bool
	// Drain is how long calls that were running at the stop are given to end.
	Drain time.Duration
	// Log is told of each step.
	Log io.Writer
}

// progress outlives an interrupted run. Its JSON form is a stored format.
type progress struct {
	Target Target `json:"target"`
	// Limits holds each function's reserved concurrency from before the stop, which is nil for most.
	Limits map[string]*int32 `json:"limits,omitempty"`
	// Report is set before the first write to the table, since afterwards the table no longer shows what was undone.
	Report *Report `json:"report,omitempty"`
	// Written is set once the table and the files are whole. A repeat must then not undo what the running stack has done since.
	Written bool `json:"written,omitempty"`
}

func (r Restorer) say(format string, values ...any) { fmt.Fprintf(r.Log, format+"\n", values...) }

// Unfinished reports whether a restore was begun, and neither finished nor given up.
func Unfinished(ctx context.Context, bucket *files.Files) (bool, error) {
	p, err := load(ctx, bucket)
	return p != nil, err
}

// load returns nil if no restore is under way.
func load(ctx context.Context, bucket *files.Files) (*progress, error) {
	p, err := files.RestoreProgress[*progress](ctx, bucket)
	if errors.Is(err, files.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("look for an unfinished restore: %w", err)
	}
	return p, nil
}

func (r Restorer) save(ctx context.Context, p *progress) error {
	if err := files.SaveRestoreProgress(ctx, r.Files, p); err != nil {
		return fmt.Errorf("record the progress: %w", err)
	}
	return nil
}

// Run restores the stack, or finishes an interrupted restore to the same target.
// After an error that is not ErrHalfDone, the table is as it was and the stack runs.
func (r Restorer) Run(ctx context.Context, to Target) (*Report, error) {
	p, err := load(ctx, r.Files)
	switch {
	case err != nil:
		return nil, err
	case p == nil:
		p = &progress{Target: to}
	case p.Report == nil:
		p.Target = to
	case !p.Target.Moment.Equal(to.Moment) || p.Target.Table != to.Table:
		return nil, fmt.Errorf("%w: it was begun with `%s`", ErrHalfDone, p.Target.flags())
	}
	if !p.Written {
		err = r.restore(ctx, p)
	}
	if err != nil && p.Report != nil {
		return nil, fmt.Errorf("%w: %w", ErrHalfDone, err)
	}
	if liftErr := r.finish(ctx, p); liftErr != nil {
		return nil, errors.Join(err, fmt.Errorf("%w: %w", ErrHalfDone, liftErr))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; the table is unchanged, and the stack is not stopped", err)
	}
	r.dropCopy(ctx, to)
	return p.Report, nil
}

// GiveUp lifts the stop of an unfinished restore, and leaves the table as it is, but for erasing again.
// It returns what the restore was to undo, of which any part can be done, or nil if it had not touched the table.
func (r Restorer) GiveUp(ctx context.Context) (*Report, error) {
	p, err := load(ctx, r.Files)
	if err != nil {
		return nil, err
	}
	if p == nil {
		return nil, errors.New("no restore is under way, so there is no stop to lift")
	}
	if p.Report != nil {
		if err := r.eraseAgain(ctx); err != nil {
			return nil, err
		}
	}
	return p.Report, r.finish(ctx, p)
}

// finish runs even after an interrupt, since that must not leave the stack stopped.
func (r Restorer) finish(ctx context.Context, p *progress) error {
	ctx = context.WithoutCancel(ctx)
	if err := r.lift(ctx, p.Limits); err != nil {
		return err
	}
	return r.Files.RemoveRestoreProgress(ctx)
}

func (r Restorer) restore(ctx context.Context, p *progress) error {
	// The copy can take long and can be unfit, so the stack runs on until it is there and has been read.
	table, moment, err := r.source(ctx, p.Target)
	if err != nil {
		return err
	}
	past, err := r.Store.Snapshot(ctx, table)
	if err != nil {
		return err
	}
	if err := r.checkFit(ctx, table, past); err != nil {
		return err
	}
	if err := r.stop(ctx, p); err != nil {
		return err
	}
	if err := r.cancelDeletions(ctx); err != nil {
		return err
	}
	present, err := r.Store.Snapshot(ctx, r.Settings.Table)
	if err != nil {
		return err
	}
	erased, err := r.Eraser.Recorded(ctx)
	if err != nil {
		return fmt.Errorf("read what was erased: %w", err)
	}
	leaveOut(erased, present, past)
	if p.Report == nil {
		planned := *p
		planned.Report = compare(present, past, r.Now())
		planned.Report.RestoredTo, planned.Report.UndoWith = moment, time.Now().UTC().Truncate(time.Second)
		if err := r.save(ctx, &planned); err != nil {
			return err
		}
		*p = planned
	}
	return r.write(ctx, p, present, past)
}

// write does the table before the files: an original that comes back is scanned, and removed if no document claims it.
func (r Restorer) write(ctx context.Context, p *progress, present, past *store.Snapshot) error {
	r.say("Writing the table.")
	if err := r.Store.Rewind(ctx, present, past); err != nil {
		return fmt.Errorf("write the table: %w", err)
	}
	if err := r.eraseAgain(ctx); err != nil {
		return err
	}
	r.say("Bringing back files.")
	if err := r.rewindFiles(ctx, past, p.Report); err != nil {
		return err
	}
	if err := r.dropUndoneEvents(ctx); err != nil {
		return err
	}
	p.Written = true
	return r.save(ctx, p)
}

func (t Target) flags() string {
	switch {
	case t.Table == "":
		return "--to " + t.Moment.Format(time.RFC3339)
	case t.Moment.IsZero():
		return "--from-table " + t.Table
	}
	return "--from-table " + t.Table + " --to " + t.Moment.Format(time.RFC3339)
}
