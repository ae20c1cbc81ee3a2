package document

import (
	"cmp"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var (
	errCancelDraft  = problem.New(problem.Conflict, "document.cancel_draft")
	errOptionsFixed = problem.New(problem.Conflict, "document.options_fixed")
	errHasSigned    = problem.New(problem.Conflict, "document.has_signed")
	errHasApproved  = problem.New(problem.Conflict, "document.has_approved")
	errNotExpired   = problem.New(problem.Conflict, "document.not_expired")
)

// alreadyDone is the refusal to change a signer who has signed or approved.
func (s *Signer) alreadyDone() error {
	if s.Approves() {
		return errHasApproved
	}
	return errHasSigned
}

// Cancel ends a pending document for a reason that its signers are told. Links and timers stop, and there is no seal.
func (d *Document) Cancel(reason string, now time.Time) ([]Event, error) {
	if d.Status == Draft {
		return nil, errCancelDraft
	}
	if d.Status != Pending {
		return nil, d.Status.refusal()
	}
	reason, err := cleanText(lineEnds.Replace(reason), MaxText, "reason")
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc([]rune(reason), visible) {
		return nil, problem.Invalid(textRequired, "reason")
	}
	d.Status, d.EndedAt, d.CancelReason = Cancelled, now, reason
	return happened(DocumentCancelled, "", "reason", reason), nil
}

// WasCancelled reports whether the document was cancelled, even if it has been archived since.
func (d *Document) WasCancelled() bool { return d.CancelReason != "" }

// Correction changes the members that it gives. An empty value removes all but the address.
type Correction struct {
	Email, Name *string

	// These can change only until sending is requested.
	Action          *Action
	AllowForwarding *bool
	Delivery        *Delivery
	Group           *int
	Verification    *Verification
	Language        *lang.Language
	RedirectURL     *string
}

// Correctable reports whether a signer's name and address can still be changed.
func (d *Document) Correctable(s *Signer) bool {
	return (d.Status == Draft || d.Status == Pending) && s.DecidedAt.IsZero()
}

// Correct changes the name or address of a signer who has not signed, and ends the link that they had.
// One who is on turn starts afresh, with a new invitation and the full time. One who has expired stays so until reopened.
// In a draft it changes their options too.
func (d *Document) Correct(id string, wanted Correction, now time.Time) ([]Event, error) {
	s, err := d.Signer(id)
	switch {
	case err != nil:
		return nil, err
	case s.Status == HasSigned:
		return nil, s.alreadyDone()
	case !d.Correctable(s):
		return nil, d.Status.refusal()
	}
	was, before, sizeBefore := *s, slices.Clone(d.Signers), d.size()
	if err := wanted.apply(s); err != nil {
		return nil, err
	}
	changed, err := d.changeOptions(s, wanted)
	if err == nil {
		err = checkNoFall(before, d.Signers, atGroup)
	}
	if err != nil {
		return nil, err
	}
	if size := d.size(); size > sizeBefore && size > maxDraftBytes {
		return nil, errNoRoom
	}
	if s.Email == was.Email && s.Name == was.Name {
		return changed, nil
	}
	if s.Email != was.Email {
		s.forgetLanguage()
	}
	expired := d.ExpireOverdue(now)
	details := []string{"email", s.Email, "name", s.Name, "previous_email", was.Email, "previous_name", was.Name}
	if !s.TurnAt.IsZero() {
		d.startAfresh(s, now)
		s.Corrections++
		s.ViewedAt = time.Time{}
		s.InvitedBefore = s.InvitedBefore && s.Email == was.Email
	}
	if slices.Contains(d.OnTurn(), s) {
		s.ExpiresAt = d.deadline(s, now)
		details = append(details, "expires_at", s.ExpiresAt.Format(time.RFC3339))
	}
	return slices.Concat(expired, happened(SignerCorrected, id, details...), changed), nil
}

// changeOptions applies all of a correction but name and address. Values that change nothing are taken in any state.
func (d *Document) changeOptions(s *Signer, c Correction) ([]Event, error) {
	options, err := SignerOptions{
		Action: *cmp.Or(c.Action, &s.Action), AllowForwarding: *cmp.Or(c.AllowForwarding, &s.AllowForwarding),
		Group: *cmp.Or(c.Group, &s.Group), Verification: *cmp.Or(c.Verification, &s.Verification),
		Language: *cmp.Or(c.Language, &s.Language), RedirectURL: *cmp.Or(c.RedirectURL, &s.RedirectURL),
	}.clean()
	delivery := *cmp.Or(c.Delivery, &s.Delivery)
	if err = cmp.Or(err, delivery.check()); err != nil {
		return nil, err
	}
	if d.SendRequested() && s.Verification == "" && options.Verification == NoVerification {
		options.Verification = "" // no default can fill it any more, so the two mean the same
	}
	if options == s.SignerOptions && delivery == s.Delivery {
		return nil, nil
	}
	if !d.Editable() {
		return nil, errOptionsFixed
	}
	if options.Approves() && !s.Approves() && len(d.FieldsOf(s.ID)) > 0 {
		return nil, problem.Invalid(textApproverHasNoField, "action")
	}
	s.SignerOptions, s.Delivery = options, delivery
	return happened(SignerChanged, s.ID, s.described()...), nil
}

func (c Correction) apply(s *Signer) (err error) {
	if c == (Correction{}) {
		return problem.Invalid(lang.T("document.give_at_least_one"))
	}
	if c.Email != nil {
		if s.Email, err = address.Clean(*c.Email); err != nil {
			return problem.Within(err, "email")
		}
	}
	if c.Name != nil {
		s.Name, err = cleanText(*c.Name, MaxName, "name")
	}
	return err
}

// Reopen puts an expired signer on turn again, with a new link and a new invitation.
// With zero days they get as long as they had before.
func (d *Document) Reopen(id string, days int, now time.Time) ([]Event, error) {
	s, err := d.Signer(id)
	if err != nil {
		return nil, err
	}
	expired := d.ExpireOverdue(now)
	switch {
	case d.Status != Pending:
		return nil, d.Status.refusal()
	case s.Status == HasSigned:
		return nil, s.alreadyDone()
	case s.Status != HasExpired:
		return nil, errNotExpired
	case days < 0 || days > MaxExpiryDays:
		return nil, errExpiryDays
	case days > 0:
		s.ExpiryDays = days
	}
	d.startAfresh(s, now)
	s.Status, s.ExpiresAt = Awaited, d.deadline(s, now)
	return append(expired, happened(SignerReopened, id, "expires_at", s.ExpiresAt.Format(time.RFC3339))...), nil
}

// startAfresh ends the signer's link and forgets their mail, so that they are invited as if for the first time.
func (d *Document) startAfresh(s *Signer, now time.Time) {
	s.replaceLink()
	d.setNewLinks(s.ID, NewLinks{From: s.LinkGeneration})
	s.InvitedBefore = s.Involved()
	s.RestartedAt, s.RemindedAt, s.Invited, s.AutomaticReminders, s.MailTrouble = now, time.Time{}, false, 0, nil
}

// ExpireNow makes this moment the deadline of a signer on turn.
func (d *Document) ExpireNow(id string, now time.Time) ([]Event, error) {
	s, err := d.acting(id, now)
	if err != nil {
		return nil, err
	}
	s.ExpiresAt = now
	return append(happened(DeadlineCut, id, "expires_at", now.Format(time.RFC3339)), d.ExpireOverdue(now)...), nil
}
