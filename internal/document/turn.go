package document

import (
	"cmp"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// ReminderLock is the least time between two reminders.
	ReminderLock = 15 * time.Minute
	// MaxAutomaticReminders is how often reminders can start a signer's time again unasked.
	MaxAutomaticReminders = 3
	// activeFor is how long a signer counts as being at work after their last save.
	activeFor = 30 * time.Minute
	// linkAfterlife is how long links stay readable once the document has ended.
	linkAfterlife = 30 * day
)

// OnTurn returns the signers whom the document is waiting for.
func (d *Document) OnTurn() []*Signer {
	var signers []*Signer
	for i := range d.Signers {
		if s := &d.Signers[i]; d.Status == Pending && s.Status == Awaited && !s.TurnAt.IsZero() {
			signers = append(signers, s)
		}
	}
	return signers
}

// passTurn gives the turn to the first signer who has not signed and to the rest of their group, or ends the document if all have.
// While a group is not through, the turn stays with it.
func (d *Document) passTurn(now time.Time) []Event {
	i := slices.IndexFunc(d.Signers, func(s Signer) bool { return s.Status != HasSigned })
	if i < 0 {
		d.Status, d.EndedAt = Signed, now
		return nil
	}
	if !d.Signers[i].TurnAt.IsZero() {
		return nil
	}
	var events []Event
	for first := i; i == first || d.WithPrevious(i); i++ {
		s := &d.Signers[i]
		s.TurnAt, s.ExpiresAt = now, d.deadline(s, now)
		s.replaceLink()
		events = append(events, happened(SignerActivated, s.ID, "expires_at", s.ExpiresAt.Format(time.RFC3339))...)
		// The host of the first turn has only just sent the document. A later one has to be told.
		if first > 0 && s.Delivery == InPerson && d.Mode == account.Live {
			events = append(events, happened(HostCalled, s.ID, "host", d.HostOf(s))...)
		}
	}
	return events
}

// WithPrevious reports whether there is a signer at this index who is on turn together with the one before.
func (d *Document) WithPrevious(i int) bool {
	return i > 0 && i < len(d.Signers) && d.Signers[i].Group != 0 && d.Signers[i].Group == d.Signers[i-1].Group
}

func (d *Document) deadline(s *Signer, from time.Time) time.Time {
	return from.Add(time.Duration(cmp.Or(s.ExpiryDays, d.Sending.ExpiryDays)) * day)
}

// MailsResult reports whether this signer is mailed what became of the document.
func (d *Document) MailsResult(s *Signer) bool {
	return d.Mode == account.Live && s.Delivery != NoDelivery
}

// Mails reports whether this signer is invited and reminded by mail.
func (d *Document) Mails(s *Signer) bool { return d.Mode == account.Live && s.Delivery == ByEmail }

// acting returns a signer who is on turn and whose deadline still runs.
func (d *Document) acting(id string, now time.Time) (*Signer, error) {
	s, err := d.Signer(id)
	switch {
	case err != nil:
		return nil, err
	case s.Status == HasExpired:
		return nil, errOverdue
	case !slices.Contains(d.OnTurn(), s):
		return nil, errNotOnTurn
	case !now.Before(s.ExpiresAt):
		return nil, errOverdue
	}
	return s, nil
}

// Invite records the invitation of everyone on turn who is still owed one. It leaves link and deadline as they are.
func (d *Document) Invite(now time.Time) []Event {
	var events []Event
	for _, s := range d.OnTurn() {
		if d.Mails(s) && !s.Invited && now.Before(s.ExpiresAt) {
			s.Invited = true
			events = append(events, happened(SignerInvited, s.ID, "email", s.Email)...)
		}
	}
	return events
}

// RenewLink replaces the link of a signer on turn. It does not move the deadline.
func (d *Document) RenewLink(id string, now time.Time) ([]Event, error) {
	s, err := d.acting(id, now)
	if err != nil {
		return nil, err
	}
	s.replaceLink()
	return happened(LinkCreated, id), nil
}

// RevealLink records that the owner was given the link that a signer on turn already has.
func (d *Document) RevealLink(id string, now time.Time) ([]Event, error) {
	_, err := d.acting(id, now)
	return happened(LinkRevealed, id), err
}

// Remind replaces the signer's link, restarts their deadline, and locks further reminders for a while.
func (d *Document) Remind(id string, now time.Time) ([]Event, error) {
	s, err := d.acting(id, now)
	if err != nil {
		return nil, err
	}
	switch s.Delivery {
	case NoDelivery:
		return nil, errNoMail
	case InPerson:
		return nil, problem.New(problem.Conflict, "document.no_mail_in_person")
	}
	if unlock := s.RemindedAt.Add(ReminderLock); now.Before(unlock) {
		return nil, errReminderLocked.After(unlock.Sub(now))
	}
	return d.remind(s, now), nil
}

func (d *Document) remind(s *Signer, now time.Time) []Event {
	s.RemindedAt, s.ExpiresAt, s.Invited = now, d.deadline(s, now), true
	s.replaceLink()
	return happened(SignerReminded, s.ID, "expires_at", s.ExpiresAt.Format(time.RFC3339))
}

// nextReminder is when the signer is due an automatic reminder, or zero if never.
func (d *Document) nextReminder(s *Signer) time.Time {
	if d.Sending.ReminderDays == 0 || s.Delivery != ByEmail || s.AutomaticReminders >= MaxAutomaticReminders {
		return time.Time{}
	}
	last := slices.MaxFunc([]time.Time{s.TurnAt, s.RemindedAt, s.RestartedAt}, time.Time.Compare)
	if due := last.Add(time.Duration(d.Sending.ReminderDays) * day); due.After(s.ReminderHeldUntil) {
		return due
	}
	return s.ReminderHeldUntil
}

// holdReminder puts off an automatic reminder that would fall while the signer is at work, and reports whether it did.
// It holds it for twice that time, so that few saves change the document. It stops short of the deadline, which the reminder would move.
func (d *Document) holdReminder(s *Signer, now time.Time) bool {
	due, until := d.nextReminder(s), earliest(now.Add(2*activeFor), s.ExpiresAt.Add(-activeFor))
	if !reached(due, now.Add(activeFor)) || !until.After(due) {
		return false
	}
	s.ReminderHeldUntil = until
	return true
}

// RemindDue sends the automatic reminders that have fallen due.
func (d *Document) RemindDue(now time.Time) []Event {
	var events []Event
	for _, s := range d.OnTurn() {
		if reached(d.nextReminder(s), now) && now.Before(s.ExpiresAt) {
			s.AutomaticReminders++
			events = append(events, d.remind(s, now)...)
		}
	}
	return events
}

// ExpireOverdue expires everyone whose deadline has passed. The document stays pending.
func (d *Document) ExpireOverdue(now time.Time) []Event {
	var events []Event
	for _, s := range d.OnTurn() {
		if reached(s.ExpiresAt, now) {
			s.Status = HasExpired
			events = append(events, happened(SignerExpired, s.ID)...)
		}
	}
	return events
}

// reached reports whether a moment has come. The zero time never does.
func reached(moment, now time.Time) bool { return !moment.IsZero() && !now.Before(moment) }
