package admin

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/aws/store"
)

// Member is a member as the commands and the export show them.
type Member struct {
	ID      string       `json:"id"`
	Email   string       `json:"email"`
	Name    string       `json:"name"`
	Role    account.Role `json:"role"`
	Invited bool         `json:"invited"`
	AddedAt time.Time    `json:"added_at"`
}

func shown(m *account.Member) Member {
	return Member{m.ID, m.Email, m.Name, m.Role, m.Invited, m.AddedAt}
}

// Members lists an account's members and invitations, oldest first.
func (a *Admin) Members(ctx context.Context, email string) ([]Member, error) {
	found, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	ms, err := a.store.Members(ctx, found)
	if err != nil {
		return nil, err
	}
	var all []Member
	for _, m := range ms.All {
		all = append(all, shown(m))
	}
	return all, nil
}

// AddMember makes someone a member at once, and mails nothing. One who is a member already gets the role, and the name if there is one.
func (a *Admin) AddMember(ctx context.Context, email string, typed account.NewMember) (Member, error) {
	return a.changeMembers(ctx, email, func(ms *account.Members) (*account.Member, error) { return ms.Put(typed, a.now()) })
}

// RemoveMember ends a membership or an invitation. The member's documents stay.
func (a *Admin) RemoveMember(ctx context.Context, email, member string) (Member, error) {
	member, err := address.Clean(member)
	if err != nil {
		return Member{}, err
	}
	return a.changeMembers(ctx, email, func(ms *account.Members) (*account.Member, error) {
		m, err := ms.Remove(ms.Account.MemberID(member))
		if errors.Is(err, account.ErrNoMember) {
			return nil, errors.New(member + " is not a member of this account: see `paraph admin member list`")
		}
		return m, err
	})
}

func (a *Admin) changeMembers(ctx context.Context, email string, rule store.MemberRule) (Member, error) {
	found, err := a.Account(ctx, email)
	if err != nil {
		return Member{}, err
	}
	m, err := a.store.UpdateMembers(ctx, found.ID, rule)
	if err != nil {
		return Member{}, err
	}
	return shown(m), nil
}

// SetName sets the organisation's name. An empty one removes it.
func (a *Admin) SetName(ctx context.Context, email, name string) (*account.Account, error) {
	name, err := account.CleanName(name)
	if err != nil {
		return nil, err
	}
	found, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	return a.store.UpdateAccount(ctx, found.ID, func(changed *account.Account) { changed.Name = name })
}
