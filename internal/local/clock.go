package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/aws/store"
)

const (
	maxClockOffset = 100 * 365 * 24 * time.Hour
	settleTimeout  = 10 * time.Second
	// reminderSpread lets the reminders of many documents share one stop of the clock.
	reminderSpread = 10 * time.Minute
)

var errClockRange = errors.New("the clock moves only forward, and by 100 years at most in all")

// Now is the functions' clock: the wall clock or Options.StartAt, plus every Advance that this data folder has seen.
func (s *Stack) Now() time.Time { return time.Now().Add(s.folder.read().ClockOffset) }

// Advance lets running work finish, moves the clock, and runs what has become due, each automatic reminder at its own time.
// Each wait for work is bounded, and reaching the bound is no error.
func (s *Stack) Advance(ctx context.Context, d time.Duration) error {
	return s.advance(ctx, d, s.settle)
}

// AdvanceFully is Advance for a caller that relies on the work being done: it waits for as long as ctx allows, and fails after that.
func (s *Stack) AdvanceFully(ctx context.Context, d time.Duration) error {
	return s.advance(ctx, d, s.Idle)
}

func (s *Stack) advance(ctx context.Context, d time.Duration, wait func(context.Context) error) error {
	s.advancing.Lock()
	defer s.advancing.Unlock()
	if d < 0 || d > maxClockOffset-s.folder.read().ClockOffset {
		return errClockRange
	}
	if err := wait(ctx); err != nil {
		return err
	}
	if s.options.NoSweeper {
		return s.MoveClock(d)
	}
	// A reminder starts the signer's time again, so the clock stops at each: past the deadline, it would never be sent.
	var done time.Time
	for {
		now := s.Now()
		stop, err := s.nextReminders(ctx, done, now.Add(d))
		if err != nil {
			return err
		}
		step := max(0, stop.Sub(now))
		if stop.IsZero() {
			step = d
		}
		if err := s.moveAndSweep(ctx, step, wait); err != nil || stop.IsZero() {
			return err
		}
		done, d = stop, d-step
	}
}

func (s *Stack) moveAndSweep(ctx context.Context, d time.Duration, wait func(context.Context) error) error {
	if err := s.MoveClock(d); err != nil {
		return err
	}
	if err := s.Sweep(ctx); err != nil {
		return err
	}
	return wait(ctx)
}

// nextReminders returns the moment by which the first automatic reminder after one time and up to another is due,
// and those that follow it within reminderSpread. It is zero if there is none.
func (s *Stack) nextReminders(ctx context.Context, after, until time.Time) (time.Time, error) {
	table := s.Backend().Store
	var moments []time.Time
	for shard := range store.DueShards {
		for due, err := range table.DueUntil(ctx, shard, until) {
			if err != nil {
				return time.Time{}, fmt.Errorf("look for reminders: %w", err)
			}
			if due.At.After(until) {
				break
			}
			if due.Kind != store.DocumentKind {
				continue
			}
			// The sweeper reports a document that cannot be read.
			d, err := table.Document(ctx, store.System, due.ID)
			if err != nil {
				continue
			}
			for _, at := range d.NextReminders() {
				if at.After(after) && !at.After(until) {
					moments = append(moments, at)
					until = slices.MinFunc([]time.Time{until, at.Add(reminderSpread)}, time.Time.Compare)
				}
			}
		}
	}
	moments = slices.DeleteFunc(moments, until.Before)
	return slices.MaxFunc(append(moments, time.Time{}), time.Time.Compare), nil
}

// MoveClock only moves the clock: it waits for nothing and runs nothing.
func (s *Stack) MoveClock(d time.Duration) error {
	return s.folder.update(func(st *state) { st.ClockOffset += d })
}

func (s *Stack) settle(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	if err := s.Idle(bounded); bounded.Err() == nil {
		return err
	}
	return ctx.Err()
}

func (s *Stack) serveClock(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Seconds *float64 `json:"advance_seconds"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4096)).Decode(&request); err != nil || request.Seconds == nil {
		http.Error(w, `send {"advance_seconds": N}, where N is a number`, http.StatusUnprocessableEntity)
		return
	}
	// Clamped to just outside the range, so that no number overflows a Duration.
	seconds := min(max(*request.Seconds, -1), maxClockOffset.Seconds()+1)
	switch err := s.Advance(r.Context(), time.Duration(seconds*float64(time.Second))); {
	case errors.Is(err, errClockRange):
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"now": s.Now().UTC().Format(time.RFC3339Nano)})
	}
}
