package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
)

const (
	memberKind     = "MEMBER#"
	membershipKind = "MEMBERSHIP#"
)

func memberKey(accountID, id string) key { return key{accountPartition(accountID), memberKind + id} }

// membershipKey leads from an address to an account of which it is a member.
func membershipKey(email, accountID string) key {
	return key{addressKey(email).PK, membershipKind + accountID}
}

// Member returns one of an account's members, or ErrNotFound.
func (s *Store) Member(ctx context.Context, a *account.Account, id string) (*account.Member, error) {
	if a.MembersSince.IsZero() {
		if id != a.ID {
			return nil, ErrNotFound
		}
		return a.FirstMember(), nil
	}
	var m account.Member
	if _, err := s.get(ctx, memberKey(a.ID, id), &m); err != nil {
		return nil, err
	}
	return &m, nil
}

// Membership is Member for a caller who has not read the account.
func (s *Store) Membership(ctx context.Context, accountID, memberID string) (in account.Membership, err error) {
	if in.Account, err = s.Account(ctx, accountID); err == nil {
		in.Member, err = s.Member(ctx, in.Account, memberID)
	}
	return in, err
}

// ContactFor returns who gets the notices and the signers' questions about a document: its sender, under the names
// that signers were given, or the account's contact once they have left.
func (s *Store) ContactFor(ctx context.Context, a *account.Account, sender document.Person) (document.Person, error) {
	p, err := s.memberOrContact(ctx, a, sender.Email, account.Roles()...)
	if err != nil || p.Email == sender.Email {
		return sender, err
	}
	return document.Person{Email: p.Email, Name: p.Name, Organisation: a.Name}, nil
}

// LinkSender returns in whose name the public link that an address has saved sends: that member's while they may send, or else the contact's.
func (s *Store) LinkSender(ctx context.Context, a *account.Account, email string) (account.Person, error) {
	return s.memberOrContact(ctx, a, email, account.Admin, account.Sender)
}

func (s *Store) memberOrContact(ctx context.Context, a *account.Account, email string, roles ...account.Role) (account.Person, error) {
	m, err := s.Member(ctx, a, a.MemberID(email))
	if errors.Is(err, ErrNotFound) || err == nil && (m.Invited || !slices.Contains(roles, m.Role)) {
		return a.Contact(), nil
	}
	if err != nil {
		return account.Person{}, err
	}
	return m.Person, nil
}

// Members returns an account's members, in the order in which they were added.
func (s *Store) Members(ctx context.Context, a *account.Account) (*account.Members, error) {
	if a.MembersSince.IsZero() {
		return &account.Members{Account: a, All: []*account.Member{a.FirstMember()}}, nil
	}
	all, err := values[*account.Member](s.under(ctx, accountPartition(a.ID), memberKind))
	slices.SortFunc(all, func(a, b *account.Member) int {
		return cmp.Or(a.AddedAt.Compare(b.AddedAt), cmp.Compare(a.Email, b.Email))
	})
	return &account.Members{Account: a, All: all}, err
}

// Memberships returns the accounts of a cleaned address: those that it has joined before its invitations, and the oldest first.
func (s *Store) Memberships(ctx context.Context, email string) ([]account.Membership, error) {
	ids, err := values[string](s.under(ctx, addressKey(email).PK, membershipKind))
	if err != nil {
		return nil, err
	}
	var own string
	if _, err := s.get(ctx, addressKey(email), &own); err == nil && !slices.Contains(ids, own) {
		ids = append(ids, own)
	} else if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	var joined, invited []account.Membership
	for _, id := range ids {
		var in account.Membership
		if in.Account, err = s.Account(ctx, id); err == nil {
			in.Member, err = s.Member(ctx, in.Account, in.Account.MemberID(email))
		}
		switch {
		case errors.Is(err, ErrNotFound):
		case err != nil:
			return nil, err
		case in.Member.Invited:
			invited = append(invited, in)
		default:
			joined = append(joined, in)
		}
	}
	oldestFirst := func(a, b account.Membership) int { return a.Member.AddedAt.Compare(b.Member.AddedAt) }
	slices.SortFunc(joined, oldestFirst)
	slices.SortFunc(invited, oldestFirst)
	return append(joined, invited...), nil
}

// InvitationLimits are how many invitations an account may send within a window: in all, and to one address.
type InvitationLimits struct {
	InAll, ToOne int
	Window       time.Duration
}

// AdmitInvitation counts an invitation. If there have been too many, it returns how long it is until there is room.
// An address is counted for each account, so that a stranger cannot use up what its own organisation needs.
func (s *Store) AdmitInvitation(ctx context.Context, accountID, email string, limits InvitationLimits) (wait time.Duration, err error) {
	inAll := key{"INVITATIONS#" + accountID, loginsKey("").SK}
	toOne := key{inAll.PK + "#" + account.HashSecret(email), inAll.SK}
	err = untilSettled(ctx, func() error {
		var writes []Write
		wait = 0
		for k, limit := range map[key]int{inAll: limits.InAll, toOne: limits.ToOne} {
			write, until, err := s.slide(ctx, k, limit, limits.Window, s.now())
			if err != nil {
				return err
			}
			writes, wait = append(writes, write), max(wait, until)
		}
		if wait > 0 {
			return nil
		}
		return s.apply(ctx, writes...)
	})
	return wait, err
}

// MemberRule changes an account's members, and returns the one whom it concerns. It can run several times, each time on a fresh copy.
type MemberRule func(ms *account.Members) (*account.Member, error)

// UpdateMembers stores what a rule does. Every such change depends on the account's version and raises it,
// so of two admins who remove each other, the second sees what the first has done.
func (s *Store) UpdateMembers(ctx context.Context, accountID string, rule MemberRule) (m *account.Member, err error) {
	err = untilSettled(ctx, func() error {
		var a account.Account
		it, err := s.get(ctx, accountKey(accountID), &a)
		if err != nil {
			return err
		}
		ms, err := s.Members(ctx, &a)
		if err != nil {
			return err
		}
		stored := map[string]account.Member{}
		for _, member := range ms.All {
			stored[member.ID] = *member
		}
		if m, err = rule(ms); err != nil {
			return err
		}
		a.SeniorAdmin = ms.Admins()[0].Person
		if a.MembersSince.IsZero() {
			a.MembersSince = s.now()
			clear(stored)
		}
		return s.apply(ctx, append(s.memberWrites(stored, ms), s.put(accountItem(&a, it.Version+1)))...)
	})
	return m, err
}

// memberWrites turns the stored members into ms.
func (s *Store) memberWrites(stored map[string]account.Member, ms *account.Members) (writes []Write) {
	id := ms.Account.ID
	for _, m := range ms.All {
		before, known := stored[m.ID]
		if !known {
			writes = append(writes, s.overwrite(newItem(membershipKey(m.Email, id), 1, id)))
		}
		if before != *m {
			writes = append(writes, s.overwrite(newItem(memberKey(id, m.ID), 1, m)))
		}
		delete(stored, m.ID)
	}
	for _, gone := range stored {
		writes = append(writes, s.remove(memberKey(id, gone.ID)), s.remove(membershipKey(gone.Email, id)))
	}
	return writes
}
