// Package members lets an account's admins invite and remove colleagues, and say what they may do.
package members

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/problem"
)

// invitationLimits keep invitations from being a way to mail strangers.
var invitationLimits = store.InvitationLimits{InAll: 50, ToOne: 3, Window: 24 * time.Hour}

var errTooManyInvitations = problem.New(problem.RateLimited, "member.too_many_invitations")

// Service manages members.
type Service struct {
	store *store.Store
	mails *loginmail.Service
	now   func() time.Time
}

// New makes a Service.
func New(table *store.Store, mails *loginmail.Service, now func() time.Time) *Service {
	return &Service{table, mails, now}
}

// List returns the account's members and invitations, oldest first.
func (s *Service) List(ctx context.Context, by access.Caller) ([]*account.Member, error) {
	as, err := by.Authorise(access.ManageAccount)
	if err != nil {
		return nil, err
	}
	ms, err := s.store.Members(ctx, as.Account)
	return ms.All, err
}

// Invite adds a member, and mails them a link into the account. Someone who has not yet accepted can be invited again.
func (s *Service) Invite(ctx context.Context, by access.Caller, typed account.NewMember) (*account.Member, error) {
	invite := func(ms *account.Members) (*account.Member, error) { return ms.Invite(typed, s.now()) }
	if err := s.admit(ctx, by, invite); err != nil {
		return nil, err
	}
	m, err := s.change(ctx, by, access.ManageAccount, invite)
	if err != nil {
		return nil, err
	}
	return m, s.mails.QueueInvitation(ctx, account.Membership{Account: by.Account(), Member: m}, by.Member().ID)
}

// admit tries an invitation and then counts it, so that one which is refused uses up nothing.
func (s *Service) admit(ctx context.Context, by access.Caller, invite store.MemberRule) error {
	as, err := by.Authorise(access.ManageAccount)
	if err != nil {
		return err
	}
	ms, err := s.store.Members(ctx, as.Account)
	if err != nil {
		return fmt.Errorf("listing the members: %w", err)
	}
	m, err := invite(ms)
	if err != nil {
		return err
	}
	wait, err := s.store.AdmitInvitation(ctx, as.Account.ID, m.Email, invitationLimits)
	if err != nil {
		return fmt.Errorf("counting an invitation: %w", err)
	}
	if wait > 0 {
		return errTooManyInvitations.With(int(math.Ceil(wait.Hours()))).After(wait)
	}
	return nil
}

// ChangeRole gives a member another role, and ends their sessions.
func (s *Service) ChangeRole(ctx context.Context, by access.Caller, id, role string) (*account.Member, error) {
	return s.change(ctx, by, access.ManageAccount, func(ms *account.Members) (*account.Member, error) {
		parsed, err := account.ParseRole(role)
		if err != nil {
			return nil, err
		}
		return ms.ChangeRole(id, parsed)
	})
}

// Remove ends a membership or an invitation. The member's documents stay. Anyone may remove themselves.
func (s *Service) Remove(ctx context.Context, by access.Caller, id string) (*account.Member, error) {
	needs := access.ManageAccount
	if m := by.Member(); m != nil && m.ID == id {
		needs = access.ManageSelf
	}
	return s.change(ctx, by, needs, func(ms *account.Members) (*account.Member, error) { return ms.Remove(id) })
}

// SetOwnName sets the name under which the caller sends from now on.
func (s *Service) SetOwnName(ctx context.Context, by access.Caller, name string) (*account.Member, error) {
	return s.change(ctx, by, access.ManageSelf, func(ms *account.Members) (*account.Member, error) {
		m, err := ms.Find(by.Member().ID)
		if err == nil {
			m.Name, err = account.CleanName(name)
		}
		return m, err
	})
}

// change checks the permission again on the members that it changes, since the caller may have lost it during the request.
func (s *Service) change(ctx context.Context, by access.Caller, needs access.Permission, rule store.MemberRule) (*account.Member, error) {
	as, err := by.Authorise(needs)
	if err != nil {
		return nil, err
	}
	return s.store.UpdateMembers(ctx, as.Account.ID, func(ms *account.Members) (*account.Member, error) {
		if err := by.CheckAmong(ms, needs); err != nil {
			return nil, err
		}
		return rule(ms)
	})
}
