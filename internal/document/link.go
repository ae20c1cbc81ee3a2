package document

import (
	"time"

	"github.com/paraph/paraph/internal/problem"
)

// Why a link does not work. Only the holder of a link that Paraph made gets another than ErrUnknownLink.
var (
	ErrUnknownLink  = problem.New(problem.NotFound, "document.unknown_link")
	ErrLinkReplaced = problem.New(problem.NotFound, "document.link_replaced")
	ErrLinkDeleted  = problem.New(problem.NotFound, "document.link_deleted")
	ErrCancelled    = problem.New(problem.DocumentCancelled, "document.cancelled")
	ErrLinkOverdue  = problem.New(problem.LinkExpired, "document.link_overdue")
	ErrLinkArchived = problem.New(problem.LinkExpired, "document.link_archived")
	ErrLinkDeclined = problem.New(problem.LinkExpired, "document.link_declined")
	ErrLinkOutlived = problem.New(problem.LinkExpired, "document.link_outlived").With(int(linkAfterlife / day))
)

// endsByOutcome has no row for a pending document, whose links end only by their deadline, or for a signed one.
var endsByOutcome = map[Status]error{Declined: ErrLinkDeclined, Archived: ErrLinkArchived}

// OpenLink returns the signer behind a link that still works, if only for reading.
func (d *Document) OpenLink(id string, generation int, now time.Time) (*Signer, error) {
	s, err := d.Signer(id)
	if err != nil {
		return nil, ErrUnknownLink
	}
	if err := d.linkEnd(s, generation, now); err != nil {
		return nil, err
	}
	return s, nil
}

// linkEnd says why one of a signer's links no longer works, or is nil if it does.
// A replaced link learns nothing of what happened later, because it may be with someone whom the document was not meant for.
func (d *Document) linkEnd(s *Signer, generation int, now time.Time) error {
	switch {
	case s.TurnAt.IsZero() || generation > s.LinkGeneration:
		return ErrUnknownLink
	case s.ForwardThrough(generation) != nil:
		return ErrLinkForwarded
	case generation < s.LinkGeneration && generation <= s.HandedLink:
		return s.handedLinkEnd(generation)
	case generation < s.LinkGeneration:
		return d.NewLinks[s.ID].outlived(s.LinkGeneration - generation)
	case d.WasCancelled():
		return ErrCancelled
	}
	// Deadlines stop with the document, as when another in the group declines.
	overdue := s.Status == HasExpired || s.Status == Awaited && reached(s.ExpiresAt, earliest(now, d.EndedAt))
	archivedByHand := d.Status == Archived && d.Seal == nil
	over := !d.EndedAt.IsZero() && reached(d.LinkEndsAt(s.ID), now)
	if !overdue && !archivedByHand && !over {
		return nil
	}
	if d.Outcome() == Signed {
		return d.NewLinks[s.ID].outlived(0)
	}
	if end, ended := endsByOutcome[d.Outcome()]; ended {
		return end
	}
	return ErrLinkOverdue
}
