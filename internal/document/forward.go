package document

import (
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// A forward ends the link that asked for it, so each holder can have one address mailed. These bound the rest.
const (
	// MaxForwards is how often one signer's turn can be handed on.
	MaxForwards = 3
	// MaxForwardName is in characters.
	MaxForwardName = 100
)

// ErrLinkForwarded is for the link through which a turn was handed on.
var ErrLinkForwarded = problem.New(problem.NotFound, "document.link_forwarded")

var (
	errNoForwarding     = problem.New(problem.Forbidden, "document.forward.not_allowed")
	errForwardsUsedUp   = problem.New(problem.Forbidden, "document.forward.exhausted")
	errForwardToOneself = problem.Invalid(lang.T("document.forward.own_address"), "email")
)

// Forward is one person who had a signer's turn and handed it on.
type Forward struct {
	Email string    `json:"email"`
	Name  string    `json:"name,omitempty"`
	At    time.Time `json:"at"`
	// Link is the generation of the link that they used.
	Link int `json:"link"`
	// To is the address that they gave. A correction can have changed the signer's since.
	To string `json:"to"`
}

// Who names the person with their address, since a name alone can be anyone's.
func (f Forward) Who() string {
	if f.Name == "" {
		return f.Email
	}
	return f.Name + " (" + f.Email + ")"
}

// MayForward reports whether the signer is offered to hand their turn on.
func (s *Signer) MayForward() bool { return s.AllowForwarding && len(s.Forwards) < MaxForwards }

// ForwardedBy returns who handed the turn to the signer's present address, or nil if the sender chose it.
func (s *Signer) ForwardedBy() *Forward {
	if last := len(s.Forwards) - 1; last >= 0 && s.Forwards[last].To == s.Email {
		return &s.Forwards[last]
	}
	return nil
}

// ForwardThrough returns the forward that was made through one of the signer's links, or nil.
func (s *Signer) ForwardThrough(generation int) *Forward {
	if i := slices.IndexFunc(s.Forwards, func(f Forward) bool { return f.Link == generation }); i >= 0 {
		return &s.Forwards[i]
	}
	return nil
}

// ForwardFrom returns the first forward at or after a moment, which is by whoever had the turn then. It is nil if there was none.
func (s *Signer) ForwardFrom(moment time.Time) *Forward {
	if i := slices.IndexFunc(s.Forwards, func(f Forward) bool { return !f.At.Before(moment) }); i >= 0 {
		return &s.Forwards[i]
	}
	return nil
}

// Forward hands a turn to someone else, through the link of this generation. They start as if the sender had named them:
// with an invitation, the full time, and nothing that was entered, uploaded or confirmed before. A repeat changes nothing.
func (d *Document) Forward(id string, generation int, email, name string, now time.Time) ([]Event, error) {
	if d.repeatsForward(id, generation, email) {
		return nil, nil
	}
	s, err := d.forwarder(id, generation, now)
	if err != nil {
		return nil, err
	}
	if email, err = address.Clean(email); err != nil {
		return nil, problem.Within(err, "email")
	}
	if email == s.Email {
		return nil, errForwardToOneself
	}
	if name, err = cleanForwardName(name); err != nil {
		return nil, err
	}
	from, host := Forward{Email: s.Email, Name: s.Name, At: now, Link: generation, To: email}, d.HostOf(s)
	d.startAfresh(s, now)
	s.becomeAnother(email, name)
	s.Forwards, s.ExpiresAt = append(s.Forwards, from), d.deadline(s, now)
	if d.size() > maxDraftBytes { // the rest of the item is kept for finishing
		return nil, errForwardsUsedUp
	}
	return happened(SignerForwarded, id, "email", email, "name", name, "previous_email", from.Email, "previous_name", from.Name,
		"host", host, "expires_at", s.ExpiresAt.Format(time.RFC3339)), nil
}

func (d *Document) repeatsForward(id string, generation int, typed string) bool {
	s, unknown := d.Signer(id)
	email, invalid := address.Clean(typed)
	if unknown != nil || invalid != nil {
		return false
	}
	earlier := s.ForwardThrough(generation)
	return earlier != nil && earlier.To == email
}

// forwarder returns the signer behind a link, if they can forward now.
func (d *Document) forwarder(id string, generation int, now time.Time) (*Signer, error) {
	s, err := d.OpenLink(id, generation, now)
	switch {
	case err != nil:
		return nil, err
	case !s.AllowForwarding:
		return nil, errNoForwarding
	}
	if _, err := d.MaySign(id, now); err != nil {
		return nil, err
	}
	if !s.MayForward() {
		return nil, errForwardsUsedUp
	}
	return s, nil
}

// becomeAnother drops all that belonged to the person before. Only mail can reach the new one, and the sender's
// redirect can hold a secret that was not meant for them.
func (s *Signer) becomeAnother(email, name string) {
	s.Email, s.Name, s.Delivery, s.Host, s.HostName, s.RedirectURL = email, name, ByEmail, "", "", ""
	s.Corrections++
	s.forgetLanguage()
	s.Code, s.ViewedAt, s.ReminderHeldUntil, s.InvitedBefore = Code{Serial: s.Code.Serial}, time.Time{}, time.Time{}, false
	if s.Uploads != nil {
		s.Uploads.Begun = 0
	}
}

// cleanForwardName refuses what would let the name carry a message: it is the one text that a signer puts into a mail.
func cleanForwardName(typed string) (string, error) {
	name, err := cleanText(WithoutControls(strings.Join(strings.Fields(typed), " ")), MaxForwardName, "name")
	holds := func(part string) bool { return strings.Contains(strings.ToLower(name), part) }
	if slices.ContainsFunc([]string{"://", "www.", "@"}, holds) {
		return "", problem.Invalid(lang.T("document.forward.only_a_name"), "name")
	}
	return name, err
}
