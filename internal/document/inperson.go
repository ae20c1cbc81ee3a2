package document

import (
	"time"

	"github.com/paraph/paraph/internal/problem"
)

// Why a link that was opened on the host's device has ended.
var (
	ErrSignedInPerson   = problem.New(problem.LinkExpired, "document.in_person.signed")
	ErrApprovedInPerson = problem.New(problem.LinkExpired, "document.in_person.approved")
	ErrDeclinedInPerson = problem.New(problem.LinkExpired, "document.in_person.declined")
	ErrHandedBack       = problem.New(problem.LinkExpired, "document.in_person.handed_back")
)

var errNotInPerson = problem.New(problem.Conflict, "document.in_person.other_delivery")

// HandOver makes a link for the host's device, and ends the one before it. It lasts until the signer decides, or until TakeBack.
func (d *Document) HandOver(id string, host Person, now time.Time) ([]Event, error) {
	s, err := d.acting(id, now)
	if err != nil {
		return nil, err
	}
	if s.Delivery != InPerson {
		return nil, errNotInPerson
	}
	s.replaceLink()
	s.HandedLink, s.Host, s.HostName = s.LinkGeneration, "", ""
	if host.Email != d.Sending.Sender {
		s.Host, s.HostName = host.Email, host.Name
	}
	return happened(SignerHandedOver, id, "host", host.Email), nil
}

// TakeBack ends a link that a signer has left open on the host's device. Their turn and their entries stay.
// A link that has ended, or was made for another device since, is left alone.
func (d *Document) TakeBack(id string, generation int) []Event {
	s, err := d.Signer(id)
	if err != nil || d.Status != Pending || s.HandedLink != generation || s.LinkGeneration != generation {
		return nil
	}
	s.replaceLink()
	return happened(SignerHandedBack, id, "host", d.HostOf(s))
}

// handedLinkEnd says why a link for the host's device has ended. Only the one that the decision ended tells of the decision.
func (s *Signer) handedLinkEnd(generation int) error {
	switch {
	case generation != s.HandedLink || generation+1 != s.LinkGeneration:
		return ErrHandedBack
	case s.Status == HasDeclined:
		return ErrDeclinedInPerson
	case s.Status != HasSigned:
		return ErrHandedBack
	case s.Approves():
		return ErrApprovedInPerson
	}
	return ErrSignedInPerson
}
