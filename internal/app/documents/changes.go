package documents

import (
	"context"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// Cancel ends a pending document without a seal.
func (s *Service) Cancel(ctx context.Context, by access.Caller, id, reason string) (*document.Document, error) {
	return s.commit(ctx, by, id, cancellation(reason))
}

// Archive ends a document's links and puts it aside.
func (s *Service) Archive(ctx context.Context, by access.Caller, id string) (*document.Document, error) {
	return s.commit(ctx, by, id, archiving())
}

// Delete removes a document with its files and its audit trail.
func (s *Service) Delete(ctx context.Context, by access.Caller, id string) (*document.Document, error) {
	return s.commit(ctx, by, id, deletion())
}

// Remind mails a signer a new link, and restarts their deadline.
func (s *Service) Remind(ctx context.Context, by access.Caller, id, signerID string) (*document.Document, error) {
	return s.commit(ctx, by, id, reminder(signerID))
}

// Correct changes a signer of a draft, or the name and address of one who has yet to sign.
func (s *Service) Correct(ctx context.Context, by access.Caller, id, signerID string, c document.Correction) (*document.Document, error) {
	return s.commit(ctx, by, id, correction(by, signerID, c))
}

// Reopen puts an expired signer on turn again. With 0 days they get as long as before.
func (s *Service) Reopen(ctx context.Context, by access.Caller, id, signerID string, days int) (*document.Document, error) {
	return s.commit(ctx, by, id, reopening(signerID, days))
}

// ReopenUntil puts an expired signer on turn again, until a moment that no automatic reminder moves.
func (s *Service) ReopenUntil(ctx context.Context, by access.Caller, id, signerID string, until time.Time) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.WriteAndSend, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.ReopenUntil(signerID, until, now)
	}})
}

func cancellation(reason string) change {
	return change{access.WriteDocuments, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.Cancel(reason, now)
	}}
}

func archiving() change { return change{access.WriteDocuments, (*document.Document).Archive} }

func deletion() change { return change{access.WriteDocuments, (*document.Document).Delete} }

func reminder(signerID string) change {
	return change{access.SendDocuments, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.Remind(signerID, now)
	}}
}

func correction(by access.Caller, signerID string, c document.Correction) change {
	return change{access.WriteDocuments, func(d *document.Document, now time.Time) ([]document.Event, error) {
		// From the request to send onward, whatever address is put in gets an invitation, now or when its turn comes.
		if d.SendRequested() {
			if err := by.Check(access.SendDocuments); err != nil {
				return nil, err
			}
		}
		return d.Correct(signerID, c, now)
	}}
}

func reopening(signerID string, days int) change {
	return change{access.WriteAndSend, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.Reopen(signerID, days, now)
	}}
}

// Trial tries changes on a copy of a document, so that a page offers just what permissions and rules allow.
// Each method returns the refusal that the use case of its name would, and stores nothing.
type Trial struct {
	by       access.Caller
	document *document.Document
	now      time.Time
}

// Try starts a Trial on a document that Get has returned.
func (s *Service) Try(by access.Caller, d *document.Document) Trial { return Trial{by, d, s.now()} }

func (t Trial) apply(c change) (*document.Document, error) {
	if err := t.by.CheckOn(t.document, c.needs); err != nil {
		return nil, err
	}
	scratch := *t.document
	scratch.Signers = slices.Clone(scratch.Signers)
	_, err := c.rule(&scratch, t.now)
	return &scratch, err
}

func (t Trial) try(c change) error {
	_, err := t.apply(c)
	return err
}

// tryOn returns a signer as the change would leave them.
func (t Trial) tryOn(signerID string, c change) (*document.Signer, error) {
	changed, err := t.apply(c)
	if err != nil {
		return nil, err
	}
	return changed.Signer(signerID)
}

// Cancel tries a cancellation, before a reason has been given.
func (t Trial) Cancel() error { return t.try(cancellation("-")) }

// Archive tries archiving.
func (t Trial) Archive() error { return t.try(archiving()) }

// Delete tries a deletion.
func (t Trial) Delete() error { return t.try(deletion()) }

// Remind tries a reminder, and returns the signer as it would leave them.
func (t Trial) Remind(signerID string) (*document.Signer, error) {
	return t.tryOn(signerID, reminder(signerID))
}

// Correct tries a correction.
func (t Trial) Correct(signerID string, c document.Correction) error {
	return t.try(correction(t.by, signerID, c))
}

// Reopen tries giving a signer as long as before, and returns them as it would leave them.
func (t Trial) Reopen(signerID string) (*document.Signer, error) {
	return t.tryOn(signerID, reopening(signerID, 0))
}
