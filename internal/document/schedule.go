package document

import (
	"slices"
	"time"
)

// Step is what the signing workflow has to do.
type Step string

// The steps. The state machine branches on these values.
const (
	StepInvite Step = "invite"
	StepRemind Step = "remind"
	StepExpire Step = "expire"
	StepWait   Step = "wait"
	StepSeal   Step = "seal"
	StepDone   Step = "done"
)

// NextStep says what the workflow has to do now, and for StepWait until when.
func (d *Document) NextStep(now time.Time) (Step, time.Time) {
	if d.AwaitsSeal() || d.EvidenceIsDue(now) {
		return StepSeal, now
	}
	onTurn := d.OnTurn()
	var moments []time.Time
	for _, s := range onTurn {
		switch {
		case reached(s.ExpiresAt, now):
			return StepExpire, now
		case d.Mails(s) && !s.Invited:
			return StepInvite, now
		case reached(d.nextReminder(s), now):
			return StepRemind, now
		}
		moments = append(moments, s.ExpiresAt, d.nextReminder(s))
	}
	if len(onTurn) == 0 {
		return StepDone, now
	}
	return StepWait, earliest(moments...)
}

// Due is the first moment at which something must happen to the document unasked, or zero if nothing must.
// The sweeper looks at it from then on, which is why no lost message can leave it stuck.
func (d *Document) Due() time.Time {
	if d.Deletion != nil {
		if d.Deletion.Purged {
			return d.Deletion.At.Add(tombstoneLife)
		}
		return d.Deletion.At
	}
	moments := []time.Time{d.DeleteAt(), d.archiveAt(), d.evidenceDue(), d.uploadsDue(), d.abandonedAt()}
	if d.Preparing() {
		moments = append(moments, d.Preparation.Since.Add(stallAfter))
	}
	if d.SealTrouble != nil {
		moments = append(moments, d.SealTrouble.RetryAt)
	} else if step, at := d.NextStep(d.UpdatedAt); step != StepDone {
		moments = append(moments, at)
	}
	return earliest(moments...)
}

// Tick does all that the passing of time calls for, short of sealing.
func (d *Document) Tick(now time.Time) []Event {
	switch {
	case d.Deletion != nil:
		return nil
	case reached(d.DeleteAt(), now):
		return d.erase(now)
	case reached(d.archiveAt(), now):
		d.Status = Archived
		return happened(DocumentArchived, "")
	}
	return slices.Concat(d.RetryPreparation(now), d.PassDeadlines(now), d.Invite(now), d.RemindDue(now), d.noticeSilentSeal(now),
		d.retryStalledUploads(now))
}

// earliest returns the first of the moments that are not zero.
func earliest(moments ...time.Time) time.Time {
	moments = slices.DeleteFunc(moments, time.Time.IsZero)
	if len(moments) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(moments, time.Time.Compare)
}
