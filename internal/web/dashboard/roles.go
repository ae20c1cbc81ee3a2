package dashboard

import (
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/lang"
)

// abilities says what pages offer to the caller.
type abilities struct{ Send, Manage bool }

func (q *request) may() abilities {
	return abilities{Send: q.by.May(access.WriteAndSend), Manage: q.by.May(access.ManageAccount)}
}

// forSenders refuses a page that only reads, but is of use to nobody who cannot send.
func forSenders(handle func(*request) error) func(*request) error {
	return func(q *request) error {
		if err := q.by.Check(access.WriteAndSend); err != nil {
			return err
		}
		return handle(q)
	}
}

type roleOption struct {
	Value         account.Role
	Name, Meaning lang.Text
	Chosen        bool
}

var roleWords = map[account.Role]struct{ Name, Meaning lang.Text }{
	account.Admin:  {lang.T("members.roles.admin"), lang.T("members.may.admin")},
	account.Sender: {lang.T("members.roles.sender"), lang.T("members.may.sender")},
	account.Viewer: {lang.T("members.roles.viewer"), lang.T("members.may.viewer")},
}

func roleOptions(chosen account.Role) (list []roleOption) {
	for _, role := range account.Roles() {
		list = append(list, roleOption{role, roleWords[role].Name, roleWords[role].Meaning, role == chosen})
	}
	return list
}
