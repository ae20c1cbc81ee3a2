package login

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/problem"
)

// ErrNoAccount is an address that is no member of the account, or of any.
var ErrNoAccount = problem.New(problem.NotFound, "login.not_a_member")

// Offer is what a login link opens.
type Offer struct {
	Email string
	// Choices has at least one entry. Invitations come last, and entering one accepts it.
	Choices []account.Membership
}

// NeedsChoice is false if the address has one account and has joined it.
func (o Offer) NeedsChoice() bool { return len(o.Choices) > 1 || o.Choices[0].Member.Invited }

// Prove makes a login link's token for an address that the identity provider has vouched for.
func (s *Service) Prove(ctx context.Context, email string) (link string, _ Offer, _ error) {
	return s.issue(ctx, email, store.BySingleSignOn)
}

func (s *Service) issue(ctx context.Context, email string, proof store.Proof) (string, Offer, error) {
	email, err := address.Clean(email)
	if err != nil {
		return "", Offer{}, err
	}
	choices, err := s.store.Memberships(ctx, email)
	if err != nil {
		return "", Offer{}, fmt.Errorf("looking up an address's accounts: %w", err)
	}
	if len(choices) == 0 {
		return "", Offer{}, ErrNoAccount
	}
	link, pass := rand.Text(), store.NewPass(choices[0], s.now().Add(LinkLife))
	pass.Proof = proof
	return link, Offer{email, choices}, s.store.CreateLogin(ctx, link, pass)
}

// Accounts returns the accounts that the caller's session can switch to, the present one among them.
func (s *Service) Accounts(ctx context.Context, by access.Caller, session string) ([]account.Membership, error) {
	if err := by.Check(access.ManageSelf); err != nil {
		return nil, err
	}
	p, in, err := s.session(ctx, session)
	if err != nil {
		return nil, err
	}
	return s.choices(ctx, p, in)
}

// Switch trades a session for one in another of the address's accounts, which ends when the first would have.
func (s *Service) Switch(ctx context.Context, by access.Caller, session, accountID string) (string, error) {
	if err := by.Check(access.ManageSelf); err != nil {
		return "", err
	}
	p, in, err := s.session(ctx, session)
	if err != nil {
		return "", err
	}
	if in, err = s.choose(ctx, p, in, accountID); err != nil {
		return "", err
	}
	next := rand.Text()
	if err := s.store.ReplaceSession(ctx, session, next, p.For(in, p.ExpiresAt)); err != nil {
		return "", fmt.Errorf("switching accounts: %w", err)
	}
	return next, nil
}

// choices returns what a pass opens, given the membership that it was made for.
func (s *Service) choices(ctx context.Context, p store.Pass, in account.Membership) ([]account.Membership, error) {
	if p.Confined {
		return []account.Membership{in}, nil
	}
	all, err := s.store.Memberships(ctx, in.Member.Email)
	if err != nil {
		return nil, fmt.Errorf("looking up an address's accounts: %w", err)
	}
	if len(all) == 0 { // removed a moment ago
		return []account.Membership{in}, nil
	}
	return all, nil
}

// choose returns the membership in an account that a pass opens, and accepts it if it is an invitation.
func (s *Service) choose(ctx context.Context, p store.Pass, in account.Membership, accountID string) (account.Membership, error) {
	if accountID != "" && accountID != in.Account.ID {
		choices, err := s.choices(ctx, p, in)
		if err != nil {
			return in, err
		}
		at := slices.IndexFunc(choices, func(c account.Membership) bool { return c.Account.ID == accountID })
		if at < 0 {
			return in, ErrNoAccount
		}
		in = choices[at]
	}
	if !in.Member.Invited {
		return in, nil
	}
	_, err := s.store.UpdateMembers(ctx, in.Account.ID, func(ms *account.Members) (*account.Member, error) {
		m, err := ms.Find(in.Member.ID)
		if err == nil {
			m.Invited = false
		}
		return m, err
	})
	if errors.Is(err, account.ErrNoMember) {
		return in, ErrNoAccount
	}
	return in, err
}

// endSessions ends an address's sessions and login links in all of its accounts, since a session can switch between them.
// It leaves out the account with the id given.
func (s *Service) endSessions(ctx context.Context, email, except string) error {
	all, err := s.store.Memberships(ctx, email)
	if err != nil {
		return fmt.Errorf("looking up an address's accounts: %w", err)
	}
	for _, in := range all {
		if in.Account.ID == except {
			continue
		}
		_, err := s.store.UpdateMembers(ctx, in.Account.ID, func(ms *account.Members) (*account.Member, error) {
			m, err := ms.Find(in.Member.ID)
			if err == nil {
				m.EndSessions()
			}
			return m, err
		})
		if err != nil && !errors.Is(err, account.ErrNoMember) {
			return fmt.Errorf("ending a member's sessions: %w", err)
		}
	}
	return nil
}
