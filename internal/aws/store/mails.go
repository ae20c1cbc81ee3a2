package store

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// The kinds of mail that no document causes.
const (
	EndpointDisabledMail = "endpoint_disabled"
	MemberInvitationMail = "member_invitation"
	LoginMail            = "login"
)

// Mail is one message to one recipient. It holds no text or address: they are made when it is sent.
type Mail struct {
	// ID is made of the cause and the recipient, so that a repeated event makes no second mail.
	ID         string `json:"id"`
	Kind       string `json:"kind"`
	AccountID  string `json:"account_id,omitempty"`
	DocumentID string `json:"document_id,omitempty"`
	// SignerID or CopyID is the recipient. With neither, the mail goes to the account's owner.
	SignerID string `json:"signer_id,omitempty"`
	CopyID   string `json:"copy_id,omitempty"`
	// MemberID is the recipient of a login mail or an invitation, and InviterID the member who invited them.
	MemberID  string `json:"member_id,omitempty"`
	InviterID string `json:"inviter_id,omitempty"`
	// AboutSignerID is the signer whose event caused the mail.
	AboutSignerID string `json:"about_signer_id,omitempty"`
	EndpointID    string `json:"endpoint_id,omitempty"`
	// Secret is encrypted with the keyring, with Kind as its label. It is erased once the mail is finished.
	Secret []byte `json:"secret,omitempty"`

	// CreatedAt is when the cause of the mail happened.
	CreatedAt time.Time `json:"created_at,omitzero"`
	Attempts  int       `json:"attempts"`
	// NextAttemptAt is zero once the mail is sent, given up, or no longer needed.
	NextAttemptAt time.Time `json:"next_attempt_at,omitzero"`
	// Trouble is the latest event that the audit trail shows of this mail.
	Trouble document.EventType `json:"trouble,omitempty"`
	// Cause is why Trouble happened.
	Cause string `json:"cause,omitempty"`

	version int
}

// Finish ends a mail's attempts.
func (m *Mail) Finish() { m.NextAttemptAt, m.Secret = time.Time{}, nil }

// mailMemory outlasts every copy of an event, even one in a dead-letter queue.
const mailMemory = 30 * 24 * time.Hour

func mailKey(id string) key { return key{"MAIL#" + id, string(MailKind)} }

// Mail returns a mail, or ErrNotFound.
func (s *Store) Mail(ctx context.Context, id string) (*Mail, error) {
	var m Mail
	it, err := s.get(ctx, mailKey(id), &m)
	m.version = it.Version
	return &m, err
}

// newMail is the write that queues a mail, due at once. It conflicts if the mail's ID is taken.
func (s *Store) newMail(m *Mail) Write {
	m.NextAttemptAt = s.now()
	if m.CreatedAt.IsZero() {
		m.CreatedAt = m.NextAttemptAt
	}
	return s.mailWrite(m)
}

func (s *Store) mailWrite(m *Mail) Write {
	it := newItem(mailKey(m.ID), m.version+1, m).dueAt(m.NextAttemptAt)
	if m.NextAttemptAt.IsZero() {
		it = it.expiring(s.now().Add(mailMemory))
	}
	return s.put(it)
}

// QueueMail stores a new mail, due at once. It returns ErrConflict if the mail exists.
func (s *Store) QueueMail(ctx context.Context, m *Mail) error {
	return m.saved(s.apply(ctx, s.newMail(m)))
}

// SaveMail writes a mail. It returns ErrConflict if the mail has changed since it was read.
func (s *Store) SaveMail(ctx context.Context, m *Mail) error {
	return m.saved(s.apply(ctx, s.mailWrite(m)))
}

var errMailChanged = errors.New("store: the mail was changed by someone else")

// ReportMail is SaveMail with an entry in the audit trail of the mail's document, if there is one.
// Both are one transaction, so whoever checks Trouble first reports nothing twice.
func (s *Store) ReportMail(ctx context.Context, m *Mail, news document.MailNews) error {
	m.Trouble, m.Cause = news.Event, news.Cause
	if m.DocumentID == "" {
		return s.SaveMail(ctx, m)
	}
	write, by := s.mailWrite(m), System
	write.refusal = errMailChanged
	by.Receipt = func(any) (Write, error) { return write, nil }
	_, err := s.Update(ctx, by, m.DocumentID, func(d *document.Document, _ time.Time) ([]document.Event, error) {
		return d.RecordMail(news), nil
	})
	switch {
	case problem.Is(err, problem.NotFound):
		return s.SaveMail(ctx, m)
	case errors.Is(err, errMailChanged):
		return ErrConflict
	}
	return m.saved(err)
}

func (m *Mail) saved(err error) error {
	if err == nil {
		m.version++
	}
	return err
}
