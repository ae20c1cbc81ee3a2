package document

import (
	"cmp"
	"slices"
	"time"
)

// What becomes of a mail. One that goes out at the first attempt leaves no event.
const (
	MailDelayed EventType = "mail.delayed"
	MailFailed  EventType = "mail.failed"
	MailBounced EventType = "mail.bounced"
	// MailSent and MailDropped end a trouble: a mail went out after all, or is no longer needed.
	MailSent    EventType = "mail.sent"
	MailDropped EventType = "mail.dropped"
)

// The causes of a bounce. They appear in audit trails, so they never change.
const (
	TemporaryBounce      = "temporary_bounce"
	MailboxFull          = "mailbox_full"
	ContentRejected      = "content_rejected"
	MarkedAsSpam         = "marked_as_spam"
	AddressUndeliverable = "address_undeliverable"
	SuppressedGlobally   = "suppressed_globally"
	SuppressedByAccount  = "suppressed_by_account"
)

// bounceCauses runs from mild to bad. Suppression is worst, because it stops later mail even once the mailbox works.
var bounceCauses = []string{
	TemporaryBounce, MailboxFull, ContentRejected, MarkedAsSpam, AddressUndeliverable, SuppressedGlobally, SuppressedByAccount,
}

// WorseBounce reports whether one cause of a bounce is worse than another. Every cause is worse than none.
func WorseBounce(cause, than string) bool {
	return slices.Index(bounceCauses, cause) > slices.Index(bounceCauses, than)
}

// MailTrouble is why a signer's latest mail has not reached them.
type MailTrouble struct {
	// State is "delayed", "failed" or "bounced".
	State  string `json:"state"`
	Cause  string `json:"cause"`
	MailID string `json:"mail_id"`
}

var mailStates = map[EventType]string{MailDelayed: "delayed", MailFailed: "failed", MailBounced: "bounced"}

// MailNews is what became of one mail.
type MailNews struct {
	Event        EventType
	MailID, Kind string
	// SignerID or CopyID is the recipient. Both are empty for a mail to the owner.
	SignerID, CopyID string
	// CausedAt is when the cause of the mail happened.
	CausedAt time.Time
	Cause    string
	// Response is the mail service's own code. It is never the service's text, which quotes addresses.
	Response string
}

// RecordMail puts news of a mail in the audit trail and on its signer. The caller sees to it that news comes once.
func (d *Document) RecordMail(news MailNews) []Event {
	recipient, email := "owner", ""
	if s, err := d.Signer(news.SignerID); err == nil {
		recipient = "signer"
		s.noteMail(news)
		s.Code.noteMail(news)
	} else if c := d.Copy(news.CopyID); c != nil {
		recipient, email = "cc", c.Email
	}
	d.noteNewLinkMail(cmp.Or(news.SignerID, news.CopyID), news)
	return happened(news.Event, news.SignerID,
		"mail", news.Kind, "recipient", recipient, "email", email, "cause", news.Cause, "response", news.Response)
}

func (s *Signer) noteMail(news MailNews) {
	state, troubled := mailStates[news.Event]
	switch {
	case news.CausedAt.Before(s.RestartedAt): // it was meant for the address before a correction
	case news.Event == MailBounced && s.MailTrouble != nil && WorseBounce(s.MailTrouble.Cause, news.Cause): // reports come in any order
	case troubled:
		s.MailTrouble = &MailTrouble{State: state, Cause: news.Cause, MailID: news.MailID}
	case news.Event == MailSent, s.MailTrouble != nil && s.MailTrouble.MailID == news.MailID:
		s.MailTrouble = nil
	}
}
