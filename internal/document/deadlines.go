package document

import (
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// ErrDeadline refuses a deadline that has passed or is too far ahead.
var ErrDeadline = problem.Invalid(lang.T("document.deadline_out_of_range"))

// LastDeadline is where the automatic reminders that are still to come will move the deadline of a signer on turn.
func (d *Document) LastDeadline(s Signer) time.Time {
	for at := d.nextReminder(&s); !at.IsZero() && at.Before(s.ExpiresAt); at = d.nextReminder(&s) {
		s.AutomaticReminders++
		s.RemindedAt, s.ExpiresAt = at, d.deadline(&s, at)
	}
	return s.ExpiresAt
}

// NextReminders returns when each signer on turn is due their next automatic reminder, if they are.
func (d *Document) NextReminders() []time.Time {
	var moments []time.Time
	for _, s := range d.OnTurn() {
		if at := d.nextReminder(s); !at.IsZero() {
			moments = append(moments, at)
		}
	}
	return moments
}

// ReopenUntil is Reopen with a deadline that the sender has named. No automatic reminder follows, since it would move that.
func (d *Document) ReopenUntil(id string, until, now time.Time) ([]Event, error) {
	left := until.Sub(now)
	if left <= 0 || left > MaxExpiryDays*day {
		return nil, ErrDeadline
	}
	events, err := d.Reopen(id, int((left+day-1)/day), now)
	if err != nil {
		return nil, err
	}
	s, err := d.Signer(id)
	if err != nil {
		return nil, err
	}
	s.ExpiresAt, s.AutomaticReminders = until.UTC(), MaxAutomaticReminders
	// Reopen's own event comes last, and holds the deadline in whole days.
	return append(events[:len(events)-1], happened(SignerReopened, id, "expires_at", s.ExpiresAt.Format(time.RFC3339))...), nil
}
