package document

import (
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
)

const (
	// archiveAfter lets pollers see the status signed. The sealed file itself is archived at once.
	archiveAfter = 30 * day
	keepFor      = 7 * day
	// tombstoneLife outlasts every upload URL, even one that an idempotent replay signed afresh.
	tombstoneLife = 26 * time.Hour
)

// Deletion marks a tombstone: all that is left of a deleted document until its files are certain to be gone.
type Deletion struct {
	At time.Time `json:"at"`
	// Purged is set after the first removal of files. The second catches what was uploaded late.
	Purged bool `json:"purged,omitempty"`
	// ForGood is set if no old version of a file may stay either: after an erasure, or at the end of the account's retention.
	ForGood bool `json:"for_good,omitempty"`
	// Reserved is set if the document is not deleted, but yet to be made.
	Reserved bool `json:"reserved,omitempty"`
	// Cancelled holds what the mails about a recent cancellation need, since they may not have gone out yet.
	Cancelled *Document `json:"cancelled,omitempty"`
}

// Archive ends a document by hand: links and timers stop, and a document that was not sealed never will be.
func (d *Document) Archive(now time.Time) ([]Event, error) {
	if d.AwaitsSeal() {
		return nil, errAwaitsSeal
	}
	if d.Status == Draft || d.Status == Failed || d.Status == Archived {
		return nil, d.Status.refusal()
	}
	if d.Status == Pending {
		d.EndedAt = now
	}
	d.Status = Archived
	return happened(DocumentArchived, ""), nil
}

func (d *Document) archiveAt() time.Time {
	if d.Status != Signed || d.AwaitsSeal() {
		return time.Time{}
	}
	return d.EndedAt.Add(archiveAfter)
}

// Outcome is the status that a document had before it was archived. It is Archived only for one that was archived while pending.
func (d *Document) Outcome() Status {
	switch {
	case d.Status != Archived:
		return d.Status
	case d.Seal != nil:
		return Signed
	case d.WasCancelled():
		return Cancelled
	case slices.ContainsFunc(d.Signers, func(s Signer) bool { return s.Status == HasDeclined }):
		return Declined
	}
	return Archived
}

// Delete removes a draft, or a failed, declined or cancelled document, even if it was archived since.
func (d *Document) Delete(now time.Time) ([]Event, error) {
	if !slices.Contains([]Status{Draft, Failed, Declined, Cancelled}, d.Outcome()) {
		return nil, d.Outcome().refusal()
	}
	return d.erase(now), nil
}

func (d *Document) erase(now time.Time) []Event {
	*d = Document{
		ID: d.ID, Owner: d.Owner, Status: d.Status, CreatedAt: d.CreatedAt, UpdatedAt: now,
		Deletion: &Deletion{At: now, Cancelled: d.stillToTell(now)}, Version: d.Version, AuditHash: d.AuditHash,
	}
	return happened(DocumentDeleted, "")
}

// stillToTell is nil unless the document was cancelled so recently that a mail about it can still be waiting.
func (d *Document) stillToTell(now time.Time) *Document {
	if !d.WasCancelled() || reached(d.EndedAt.Add(tombstoneLife), now) {
		return nil
	}
	kept := &Document{
		ID: d.ID, Owner: d.Owner, File: File{Filename: d.Filename}, Status: Cancelled, CancelReason: d.CancelReason,
		Sending: new(Sending{}.From(d.SentBy())),
	}
	for _, s := range d.Signers {
		if d.MailsResult(&s) && s.Involved() {
			kept.Signers = append(kept.Signers, Signer{
				ID: s.ID, Email: s.Email, Name: s.Name, Status: s.Status, Delivery: s.Delivery, Invited: true,
				SignerOptions: SignerOptions{Action: s.Action, Language: s.Reads()},
			})
		}
	}
	if len(kept.Signers) == 0 {
		return nil
	}
	return kept
}

// DeleteAt is when the document is deleted unasked, or zero if it is kept.
func (d *Document) DeleteAt() time.Time {
	switch {
	case d.IsTemplate() && d.Reuse.Frozen != nil:
		return d.Reuse.Frozen.Until
	case d.IsTemplate():
		return time.Time{}
	case d.Mode == account.Test:
		return d.CreatedAt.Add(keepFor)
	case d.ViaAPI && (d.Status == Draft || d.Status == Failed):
		return d.UpdatedAt.Add(keepFor)
	}
	return time.Time{}
}

// RetainedUntil is when the retention of the document's account ends for it. A lock can keep it longer.
// It is zero if the account has no retention, or the document is not finished.
func (d *Document) RetainedUntil(a *account.Account) time.Time {
	if a.RetentionDays <= 0 || d.Status == Draft || d.Status == Pending || d.AwaitsSeal() {
		return time.Time{}
	}
	ended := d.EndedAt
	if ended.IsZero() { // a failed document was never pending
		ended = d.UpdatedAt
	}
	return ended.Add(time.Duration(a.RetentionDays) * day)
}

// KeptUntil is the earlier of DeleteAt and RetainedUntil, or zero if the document stays.
func (d *Document) KeptUntil(a *account.Account) time.Time {
	return earliest(d.DeleteAt(), d.RetainedUntil(a))
}

// EndRetention deletes the document for good if it has outlived its account's retention.
func (d *Document) EndRetention(a *account.Account, now time.Time) []Event {
	if !reached(d.RetainedUntil(a), now) {
		return nil
	}
	events := d.erase(now)
	d.Deletion = &Deletion{At: now, ForGood: true}
	return events
}

// Gone reports whether the document is deleted, or is due to be. Readers need not wait for the sweeper.
func (d *Document) Gone(now time.Time) bool { return d.Deletion != nil || reached(d.DeleteAt(), now) }
