package document

import (
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
)

// Act is what a signer did to sign.
type Act struct {
	// Consent is the sentence that the signer agreed to.
	Consent     string
	TimeZone    string
	MarksSHA256 string
	// Marks tell which uploads the signature keeps.
	Marks []Mark
	// Language is the one in which they signed.
	Language lang.Language
}

// MaySign refuses a signer who cannot sign or decline now.
func (d *Document) MaySign(id string, now time.Time) (*Signer, error) {
	if s, err := d.Signer(id); err == nil && !s.DecidedAt.IsZero() {
		if s.Approves() {
			return nil, errAlreadyAnswered
		}
		return nil, errAlreadyDone
	}
	return d.acting(id, now)
}

// Sign records a signature or an approval, and passes the turn. After the last one the document is signed, and waits for its seal.
func (d *Document) Sign(id string, act Act, now time.Time) ([]Event, error) {
	s, err := d.MaySign(id, now)
	if err != nil {
		return nil, err
	}
	attached, err := d.keepAttachments(s, act.Marks)
	if err != nil {
		return nil, err
	}
	s.decide(HasSigned, now)
	s.TimeZone, s.MarksSHA256, s.SignedIn = act.TimeZone, act.MarksSHA256, act.Language
	event := SignerSigned
	if s.Approves() {
		event = SignerApproved
	}
	events := happened(event, id, "email", s.Email, "name", s.Name, "host", d.HostOf(s), "consent", act.Consent, "time_zone", act.TimeZone,
		"marks_sha256", act.MarksSHA256, "working_sha256", d.Preparation.WorkingSHA256)
	return slices.Concat(attached, events, d.passTurn(now)), nil
}

// decide ends a link that is open on a host's device, which goes to others next. The result is mailed with another.
func (s *Signer) decide(status SignerStatus, now time.Time) {
	s.Status, s.DecidedAt = status, now
	if s.HandedLink == s.LinkGeneration {
		s.replaceLink()
	}
}

// Decline ends the document: nobody else can sign, and nobody after this signer is invited.
func (d *Document) Decline(id, reason string, now time.Time) ([]Event, error) {
	s, err := d.MaySign(id, now)
	if err != nil {
		return nil, err
	}
	if reason, err = cleanText(reason, MaxText, "reason"); err != nil {
		return nil, err
	}
	s.decide(HasDeclined, now)
	s.DeclineReason = reason
	d.Status, d.EndedAt = Declined, now
	return happened(SignerDeclined, id, "email", s.Email, "name", s.Name, "action", string(s.Action), "host", d.HostOf(s), "reason", reason), nil
}

// SealTrouble is a seal that has failed so far. It is retried until it works.
type SealTrouble struct {
	Cause    string    `json:"cause"`
	Attempts int       `json:"attempts"`
	RetryAt  time.Time `json:"retry_at"`
}

// AwaitsSeal reports whether everyone has signed and the seal is not stored yet.
func (d *Document) AwaitsSeal() bool { return d.Status == Signed && d.Seal == nil && d.Deletion == nil }

// RecordSeal completes the document. The first seal wins.
func (d *Document) RecordSeal(seal Seal) []Event {
	if !d.AwaitsSeal() {
		return nil
	}
	d.Seal, d.SealTrouble = &seal, nil
	return happened(DocumentCompleted, "", "original_sha256", d.Preparation.OriginalSHA256, "sealed_sha256", seal.SHA256,
		TrailHashDetail, seal.TrailHash, "cc", strings.Join(d.CC(), ", "))
}

// sealPatience is longer than one round of attempts to seal.
const sealPatience = 15 * time.Minute

// noticeSilentSeal records the failure of a seal function that could not report it, having run out of time or memory.
func (d *Document) noticeSilentSeal(now time.Time) []Event {
	started := d.EndedAt
	if d.SealTrouble != nil {
		started = d.SealTrouble.RetryAt
	}
	if now.Before(started.Add(sealPatience)) {
		return nil
	}
	return d.RecordSealFailure("timed_out", now)
}

// RecordSealFailure makes a failed seal visible, and doubles the wait for the next round of attempts, up to about an hour.
func (d *Document) RecordSealFailure(cause string, now time.Time) []Event {
	trouble := SealTrouble{}
	if d.SealTrouble != nil {
		trouble = *d.SealTrouble
	}
	if !d.AwaitsSeal() || now.Before(trouble.RetryAt) {
		return nil
	}
	d.SealTrouble = &SealTrouble{Cause: cause, Attempts: trouble.Attempts + 1, RetryAt: now.Add(time.Minute << min(trouble.Attempts, 6))}
	return happened(SealFailed, "", "cause", cause)
}
