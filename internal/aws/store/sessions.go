package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
)

// Pass is a login link or a session. Only the hash of its token is stored.
type Pass struct {
	AccountID string `json:"account_id"`
	// MemberID is empty in a pass from before accounts had members, which is the first address's.
	MemberID string `json:"member_id,omitempty"`
	// MemberEpoch is the member's SessionEpoch when the pass was made.
	MemberEpoch int64 `json:"member_epoch,omitempty"`
	// Confined opens none of the address's other accounts.
	Confined bool `json:"confined,omitempty"`
	// Proof is how the address was proved.
	Proof Proof `json:"proof,omitempty"`
	// Epoch is the account's SessionEpoch when the pass was made.
	Epoch     int       `json:"epoch"`
	ExpiresAt time.Time `json:"expires_at"`
	Used      bool      `json:"used,omitempty"`
}

// Proof is how someone has shown that an address is theirs.
type Proof string

// The proofs.
const (
	ByMail         Proof = ""
	ByOperator     Proof = "operator"
	BySingleSignOn Proof = "sso"
)

// For makes a pass that follows from this one.
func (p Pass) For(in account.Membership, expiresAt time.Time) Pass {
	next := NewPass(in, expiresAt)
	next.Confined, next.Proof = p.Confined, p.Proof
	return next
}

// NewPass makes a pass for a member.
func NewPass(in account.Membership, expiresAt time.Time) Pass {
	return Pass{
		AccountID: in.Account.ID, Epoch: in.Account.SessionEpoch, MemberID: in.Member.ID, MemberEpoch: in.Member.SessionEpoch, ExpiresAt: expiresAt,
	}
}

// Holder returns the member whose pass it is, or ErrNotFound if they were removed or logged out since it was made.
func (s *Store) Holder(ctx context.Context, p Pass) (account.Membership, error) {
	in, err := s.Membership(ctx, p.AccountID, cmp.Or(p.MemberID, p.AccountID))
	if err == nil && (in.Account.SessionEpoch != p.Epoch || in.Member.SessionEpoch != p.MemberEpoch) {
		err = ErrNotFound
	}
	return in, err
}

func loginKey(token string) key { return key{"LOGIN#" + account.HashSecret(token), "LOGIN"} }

func sessionKey(token string) key { return key{"SESSION#" + account.HashSecret(token), "SESSION"} }

func loginsKey(email string) key { return key{"LOGINS#" + account.HashSecret(email), "LOGINS"} }

func passItem(k key, version int, p Pass) item { return newItem(k, version, p).expiring(p.ExpiresAt) }

func (s *Store) pass(ctx context.Context, k key) (Pass, error) {
	var p Pass
	_, err := s.get(ctx, k, &p)
	if err == nil && (p.Used || !s.now().Before(p.ExpiresAt)) {
		err = ErrNotFound
	}
	return p, err
}

// CreateLogin stores a login link.
func (s *Store) CreateLogin(ctx context.Context, token string, p Pass) error {
	return s.apply(ctx, s.put(passItem(loginKey(token), 1, p)))
}

// Login returns a login link that is neither used nor expired, or ErrNotFound.
func (s *Store) Login(ctx context.Context, token string) (Pass, error) {
	return s.pass(ctx, loginKey(token))
}

// ExchangeLogin uses up a login link and stores a session, both or neither. For all but the first caller it returns ErrNotFound.
func (s *Store) ExchangeLogin(ctx context.Context, loginToken string, login Pass, sessionToken string, session Pass) error {
	login.Used = true
	return untilSettled(ctx, func() error {
		err := s.apply(ctx, s.put(passItem(loginKey(loginToken), 2, login)), s.put(passItem(sessionKey(sessionToken), 1, session)))
		if !errors.Is(err, ErrConflict) {
			return err
		}
		// A conflict need not be another caller's doing: the table may be busy, or this write may have met its own first attempt.
		if _, err := s.Session(ctx, sessionToken); !errors.Is(err, ErrNotFound) {
			return err
		}
		if _, err := s.Login(ctx, loginToken); err != nil {
			return err
		}
		return ErrConflict
	})
}

// Session returns a session that has not expired, or ErrNotFound.
func (s *Store) Session(ctx context.Context, token string) (Pass, error) {
	return s.pass(ctx, sessionKey(token))
}

// ReplaceSession ends one session and stores another.
func (s *Store) ReplaceSession(ctx context.Context, old, token string, p Pass) error {
	return s.apply(ctx, s.put(passItem(sessionKey(token), 1, p)), s.remove(sessionKey(old)))
}

// EndSession removes a session, if it is there.
func (s *Store) EndSession(ctx context.Context, token string) error {
	return s.delete(ctx, sessionKey(token))
}

// AdmitLoginMail counts a request for a login link, whether or not the address has an account.
// If there have been too many, it returns how long it is until there is room.
func (s *Store) AdmitLoginMail(ctx context.Context, email string, limit int, window time.Duration) (wait time.Duration, err error) {
	err = untilSettled(ctx, func() (err error) {
		var write Write
		if write, wait, err = s.slide(ctx, loginsKey(email), limit, window, s.now()); err != nil || wait > 0 {
			return err
		}
		return s.apply(ctx, write)
	})
	return wait, err
}
