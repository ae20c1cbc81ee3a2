package account

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/problem"
)

// MaxMembers bounds what a change of members reads.
const MaxMembers = 1000

var (
	// ErrNoMember is an id or an address that is not among an account's members.
	ErrNoMember = problem.New(problem.NotFound, "member.not_found")
	// ErrLastAdmin refuses a change that would leave nobody to manage the account.
	ErrLastAdmin = problem.New(problem.Conflict, "member.last_admin")
	// ErrAlreadyMember refuses to add someone who has joined.
	ErrAlreadyMember = problem.New(problem.Conflict, "member.already")

	errTooManyMembers = problem.New(problem.Conflict, "member.too_many")
)

// Members are all of an account's members, with the rules for changing them.
type Members struct {
	Account *Account
	All     []*Member
}

// NewMember is someone to add, as typed.
type NewMember struct{ Email, Name, Role string }

// Find returns a member, or ErrNoMember.
func (ms *Members) Find(id string) (*Member, error) {
	at := slices.IndexFunc(ms.All, func(m *Member) bool { return m.ID == id })
	if at < 0 {
		return nil, ErrNoMember
	}
	return ms.All[at], nil
}

func (ms *Members) read(typed NewMember, now time.Time) (*Member, error) {
	email, err := address.Clean(typed.Email)
	if err != nil {
		return nil, err
	}
	m := &Member{Person: Person{ID: ms.Account.MemberID(email), Email: email}, AddedAt: now}
	m.EndSessions()
	if m.Name, err = CleanName(typed.Name); err != nil {
		return nil, err
	}
	m.Role, err = ParseRole(typed.Role)
	return m, err
}

// add replaces an earlier invitation, whose link ends.
func (ms *Members) add(m *Member) (*Member, error) {
	switch earlier, _ := ms.Find(m.ID); {
	case earlier != nil && earlier.Invited:
		*earlier = *m
		return earlier, nil
	case earlier != nil:
		return nil, ErrAlreadyMember.With(m.Email)
	case len(ms.All) >= MaxMembers:
		return nil, errTooManyMembers.With(MaxMembers)
	}
	ms.All = append(ms.All, m)
	return m, nil
}

// Invite adds someone who has yet to accept.
func (ms *Members) Invite(typed NewMember, now time.Time) (*Member, error) {
	m, err := ms.read(typed, now)
	if err != nil {
		return nil, err
	}
	m.Invited = true
	return ms.add(m)
}

// Put adds someone who need not accept. A member gets the role, and the name if there is one.
func (ms *Members) Put(typed NewMember, now time.Time) (*Member, error) {
	m, err := ms.read(typed, now)
	if err != nil {
		return nil, err
	}
	earlier, _ := ms.Find(m.ID)
	if earlier == nil || earlier.Invited {
		return ms.add(m)
	}
	earlier.Name = cmp.Or(m.Name, earlier.Name)
	return ms.ChangeRole(m.ID, m.Role)
}

// ChangeRole gives a member another role, and ends their sessions. An invitation's link keeps working.
func (ms *Members) ChangeRole(id string, role Role) (*Member, error) {
	m, err := ms.Find(id)
	if err != nil || m.Role == role {
		return m, err
	}
	if ms.isLastAdmin(m) {
		return nil, ErrLastAdmin
	}
	if m.Role = role; !m.Invited {
		m.EndSessions()
	}
	return m, nil
}

// Remove takes a member out of the account.
func (ms *Members) Remove(id string) (*Member, error) {
	m, err := ms.Find(id)
	if err != nil {
		return nil, err
	}
	if ms.isLastAdmin(m) {
		return nil, ErrLastAdmin
	}
	ms.All = slices.DeleteFunc(ms.All, func(other *Member) bool { return other == m })
	return m, nil
}

// Joined leaves out those who are only invited, and may never come.
func (ms *Members) Joined() []*Member {
	return slices.DeleteFunc(slices.Clone(ms.All), func(m *Member) bool { return m.Invited })
}

// Admins returns the admins who have joined. There is always one.
func (ms *Members) Admins() []*Member {
	return slices.DeleteFunc(ms.Joined(), func(m *Member) bool { return m.Role != Admin })
}

func (ms *Members) isLastAdmin(m *Member) bool { return slices.Equal(ms.Admins(), []*Member{m}) }

// EndSessions ends the member's sessions and login links. The epoch is drawn, not counted,
// so that it differs from those of an earlier membership, of which nothing is kept.
func (m *Member) EndSessions() { m.SessionEpoch = 1 + rand.Int64N(1<<53-1) }
