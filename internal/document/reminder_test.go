package document

import (
	"testing"
	"time"
)

func TestAnAutomaticReminderWaitsForACodeInTheMail(t *testing.T) {
	start := time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
	d, due := remindedEvery4Days(start), start.Add(4*day)
	s := &d.Signers[0]
	s.Verification = "email_code"
	if _, err := d.RequestCode(s.ID, due.Add(-time.Minute)); err != nil {
		t.Fatal(err)
	}
	if d.Tick(due); s.AutomaticReminders != 0 || !s.Code.Live(due) {
		t.Error("a reminder has ended the code")
	}
	if d.Tick(due.Add(time.Hour)); s.AutomaticReminders != 1 {
		t.Error("the reminder never came")
	}
}
