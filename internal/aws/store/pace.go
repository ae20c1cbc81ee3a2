package store

import (
	"context"
	"errors"
	"time"
)

// Pace books a span of the time that all batches share, and returns how long it is until that span begins.
// If that is more than longestWait, it books nothing.
func (s *Store) Pace(ctx context.Context, span, longestWait time.Duration) (wait time.Duration, err error) {
	k := key{"PACE#batches", "PACE"}
	err = untilSettled(ctx, func() error {
		var bookedUntil []time.Time
		it, err := s.get(ctx, k, &bookedUntil)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		now := s.now()
		if wait = 0; len(bookedUntil) > 0 {
			wait = max(0, bookedUntil[0].Sub(now))
		}
		if wait > longestWait {
			return nil
		}
		end := now.Add(wait + span)
		return s.apply(ctx, s.put(newItem(k, it.Version+1, []time.Time{end}).expiring(end.Add(time.Hour))))
	})
	return wait, err
}
