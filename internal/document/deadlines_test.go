package document

import (
	"errors"
	"testing"
	"time"
)

func remindedEvery4Days(start time.Time) *Document {
	return &Document{
		Status: Pending, Sending: &Sending{ExpiryDays: 5, ReminderDays: 4},
		Signers: []Signer{{ID: "s", Status: Awaited, Delivery: ByEmail, TurnAt: start, ExpiresAt: start.Add(5 * day)}},
	}
}

func TestLastDeadlineIsWhenTheSignerReallyExpires(t *testing.T) {
	start := time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
	d := remindedEvery4Days(start)
	want, now := start.Add(17*day), start
	for ; d.Signers[0].Status == Awaited; d.Tick(now) {
		if got := d.LastDeadline(d.Signers[0]); !got.Equal(want) {
			t.Fatalf("on %s the last deadline is %s, want %s", now, got, want)
		}
		now = now.Add(day)
	}
	if !now.Equal(want) {
		t.Errorf("the signer expired on %s, want %s", now, want)
	}
}

func TestANamedDeadlineHolds(t *testing.T) {
	start := time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
	now := start.Add(6 * day)
	for _, until := range []time.Time{now, now.Add(-time.Hour), now.Add(366 * day)} {
		if _, err := remindedEvery4Days(start).ReopenUntil("s", until, now); !errors.Is(err, ErrDeadline) {
			t.Errorf("until %s: got %v, want a refusal", until, err)
		}
	}
	d, until := remindedEvery4Days(start), now.Add(9*day+5*time.Hour)
	events, err := d.ReopenUntil("s", until, now)
	if err != nil {
		t.Fatal(err)
	}
	if last := events[len(events)-1]; last.Type != SignerReopened || last.Details["expires_at"] != until.Format(time.RFC3339) {
		t.Errorf("the trail gets %+v", last)
	}
	d.Tick(now.Add(8 * day))
	if got := d.LastDeadline(d.Signers[0]); !got.Equal(until) {
		t.Errorf("the deadline moves to %s, want %s", got, until)
	}
}
