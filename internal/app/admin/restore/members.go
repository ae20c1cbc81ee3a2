package restore

import (
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
)

// MemberChange is an address whose place in an account the restore changed. Was and Is are a role, "invited" or "absent".
type MemberChange struct {
	Account string `json:"account"`
	Email   string `json:"email"`
	Was     string `json:"was"`
	Is      string `json:"is"`
}

// memberChanges is for an account that the past has.
func memberChanges(present, past *store.Snapshot, accountID string) (changes []MemberChange) {
	was, is := membersIn(present, accountID), membersIn(past, accountID)
	for _, email := range idsOf(was, is) {
		if change := (MemberChange{past.Accounts[accountID].Email, email, standing(was[email]), standing(is[email])}); change.Was != change.Is {
			changes = append(changes, change)
		}
	}
	return changes
}

func membersIn(s *store.Snapshot, accountID string) map[string]*account.Member {
	switch a := s.Accounts[accountID]; {
	case s.Members[accountID] != nil:
		return s.Members[accountID]
	case a != nil:
		return map[string]*account.Member{a.Email: a.FirstMember()}
	}
	return map[string]*account.Member{}
}

func standing(m *account.Member) string {
	switch {
	case m == nil:
		return "absent"
	case m.Invited:
		return "invited"
	}
	return string(m.Role)
}
