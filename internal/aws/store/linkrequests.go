package store

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/lang"
)

// PublicLinkMail is the kind of mail that proves a visitor's address. It has the id of its LinkRequest.
const PublicLinkMail = "public_link"

// LinkRequest is a visitor's request for a document through a public link.
type LinkRequest struct {
	// ID is also that of the request's mail, and of its document.
	ID         string `json:"id"`
	AccountID  string `json:"account_id"`
	TemplateID string `json:"template_id"`
	LinkID     string `json:"link_id"`
	// Email and Name are removed once the document holds them.
	Email     string        `json:"email,omitempty"`
	Name      string        `json:"name,omitempty"`
	Language  lang.Language `json:"language"`
	CreatedAt time.Time     `json:"created_at"`
	ExpiresAt time.Time     `json:"expires_at"`
	// Admitted is set once the request counts toward the limits on documents.
	Admitted bool `json:"admitted,omitempty"`
	// SignerID is the visitor in the document, once that is made.
	SignerID string `json:"signer_id,omitempty"`

	version int
}

// LinkLimit allows so many events in a sliding window.
type LinkLimit struct {
	// Scope holds the ids of the account and the link that the limit is for, by which it is erased.
	// Subject is what is counted within it, and is stored as a hash.
	Scope, Subject string
	Most           int
	Window         time.Duration
	// Refusal makes the error for when there is room only after a wait.
	Refusal func(wait time.Duration) error
}

func linkRequestKey(id string) key { return key{"LINKREQUEST#" + id, "LINKREQUEST"} }

// LinkRequest returns a request that has not expired, or ErrNotFound.
func (s *Store) LinkRequest(ctx context.Context, id string) (*LinkRequest, error) {
	var r LinkRequest
	it, err := s.get(ctx, linkRequestKey(id), &r)
	if err == nil && !s.now().Before(r.ExpiresAt) {
		err = ErrNotFound
	}
	r.version = it.Version
	return &r, err
}

func (s *Store) linkRequestWrite(r *LinkRequest) Write {
	return s.put(newItem(linkRequestKey(r.ID), r.version+1, r).expiring(r.ExpiresAt))
}

// CreateLinkRequest stores a request, counts it toward the limits and queues its mail if it has one: all or none.
// A request that is stored already changes nothing.
func (s *Store) CreateLinkRequest(ctx context.Context, r *LinkRequest, mail *Mail, limits []LinkLimit) error {
	return untilSettled(ctx, func() error {
		// The request is read after the counts, so a call that meets a limit only because of its own twin sees that.
		writes, refusal := s.countWithin(ctx, limits)
		if _, err := s.LinkRequest(ctx, r.ID); !errors.Is(err, ErrNotFound) {
			return err
		}
		if refusal != nil {
			return refusal
		}
		if mail != nil {
			writes = append(writes, s.newMail(mail))
		}
		return s.apply(ctx, append(writes, s.linkRequestWrite(r))...)
	})
}

// AdmitLinkRequest counts a request toward the limits on documents, once however often it is called.
func (s *Store) AdmitLinkRequest(ctx context.Context, id string, limits []LinkLimit) error {
	return untilSettled(ctx, func() error {
		writes, refusal := s.countWithin(ctx, limits) // first, as in CreateLinkRequest
		r, err := s.LinkRequest(ctx, id)
		if err != nil || r.Admitted {
			return err
		}
		if refusal != nil {
			return refusal
		}
		r.Admitted = true
		return s.apply(ctx, append(writes, s.linkRequestWrite(r))...)
	})
}

// FinishLinkRequest trades a request's name and address for the id of the signer who now has them, and keeps it until a new time.
func (s *Store) FinishLinkRequest(ctx context.Context, id, signerID string, until time.Time) error {
	return untilSettled(ctx, func() error {
		r, err := s.LinkRequest(ctx, id)
		if err != nil || r.SignerID != "" {
			return err
		}
		r.Email, r.Name, r.SignerID, r.ExpiresAt = "", "", signerID, until
		return s.apply(ctx, s.linkRequestWrite(r))
	})
}

// CheckLinkLimits refuses if one more event would pass a limit. It counts nothing.
func (s *Store) CheckLinkLimits(ctx context.Context, limits []LinkLimit) error {
	_, err := s.countWithin(ctx, limits)
	return err
}

// countWithin returns the writes that count one event toward each limit, or the refusal of the one with the longest wait.
func (s *Store) countWithin(ctx context.Context, limits []LinkLimit) (writes []Write, refusal error) {
	var longest time.Duration
	now := s.now()
	for _, limit := range limits {
		k := key{"LINKLIMIT#" + limit.Scope + "#" + account.HashSecret(limit.Subject), "LINKLIMIT"}
		write, wait, err := s.slide(ctx, k, limit.Most, limit.Window, now)
		if err != nil {
			return nil, err
		}
		if wait > longest {
			longest, refusal = wait, limit.Refusal(wait)
		}
		writes = append(writes, write)
	}
	return writes, refusal
}
