package dashboard

import (
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const membersPath = "/app/members"

func (d *dashboard) memberRoutes() {
	d.private("GET /app/members", func(q *request) error { return q.showMembers(account.NewMember{Role: string(account.Sender)}, nil) })
	d.private("POST /app/members", inviteMember)
	d.private("GET /app/members/{id}/role", askForRole)
	d.private("GET /app/members/{id}/remove", askToRemoveMember)
	d.ending("POST /app/members/{id}/role", changeRole)
	d.ending("POST /app/members/{id}/remove", removeMember)
}

type memberRow struct {
	*account.Member
	RoleName lang.Text
	IsSelf   bool
	// IsOnlyAdmin is true of nobody but the caller, who is an admin too.
	IsOnlyAdmin bool
}

// Who names the member with their address.
func (m memberRow) Who() lang.Text {
	if m.Name == "" {
		return lang.Verbatim(m.Email)
	}
	return lang.T("person.named").With(m.Name, m.Email)
}

// Roles offers every role, with the member's own chosen.
func (m memberRow) Roles() []roleOption { return roleOptions(m.Role) }

func (q *request) rowOf(m *account.Member) memberRow {
	return memberRow{Member: m, RoleName: roleWords[m.Role].Name, IsSelf: m.ID == q.by.Member().ID}
}

func (q *request) memberRows() ([]memberRow, error) {
	all, err := q.Members.List(q.ctx, q.by)
	admins := (&account.Members{All: all}).Admins()
	rows := make([]memberRow, len(all))
	for i, m := range all {
		rows[i] = q.rowOf(m)
		rows[i].IsOnlyAdmin = len(admins) == 1 && admins[0] == m
	}
	return rows, err
}

// memberRow finds a member for an admin. Anyone else finds only themselves.
func (q *request) memberRow(id string) (memberRow, error) {
	if self := q.by.Member(); self.ID == id && !q.may().Manage {
		return q.rowOf(self), nil
	}
	rows, err := q.memberRows()
	if err != nil {
		return memberRow{}, err
	}
	for _, row := range rows {
		if row.ID == id {
			return row, nil
		}
	}
	return memberRow{}, account.ErrNoMember
}

// showMembers shows the list beside the form for an invitation, with why a step was refused if one was.
func (q *request) showMembers(form account.NewMember, refusal error) error {
	rows, err := q.memberRows()
	if err != nil {
		return err
	}
	data := map[string]any{"Rows": rows, "Form": form, "Roles": roleOptions(account.Role(form.Role))}
	if refusal == nil {
		return q.show("members", data)
	}
	if len(problem.From(refusal).Faults) > 0 {
		refusal = withoutMemberName(refusal)
	}
	return q.refuse(refusal, "members", data)
}

func inviteMember(q *request) error {
	pasted, email := address.Split(q.r.PostFormValue("email"))
	form := account.NewMember{Email: email, Name: q.r.PostFormValue("name"), Role: q.r.PostFormValue("role")}
	if form.Name == "" && pasted != email {
		form.Name = pasted
	}
	m, err := q.Members.Invite(q.ctx, q.by, form)
	if err != nil {
		return q.showMembers(form, err)
	}
	return q.done(membersPath, lang.T("members.invitation_sent").With(m.Email))
}

func askForRole(q *request) error {
	if err := q.by.Check(access.ManageAccount); err != nil {
		return err
	}
	row, err := q.changeableMember()
	if err != nil {
		return err
	}
	return q.show("member-role", row)
}

// changeableMember returns the member whom the path names, unless the account cannot do without them.
func (q *request) changeableMember() (memberRow, error) {
	row, err := q.memberRow(q.id("id"))
	if err == nil && row.IsOnlyAdmin {
		err = account.ErrLastAdmin
	}
	return row, err
}

func changeRole(q *request) error {
	m, err := q.Members.ChangeRole(q.ctx, q.by, q.id("id"), q.r.PostFormValue("role"))
	if err != nil {
		return err
	}
	row := q.rowOf(m)
	if row.IsSelf && m.Role != q.by.Member().Role {
		q.forgetSession()
		return q.done(loginPath, lang.T("members.own_role_changed").With(row.RoleName))
	}
	return q.done(membersPath, lang.T("members.role_changed").With(row.Who(), row.RoleName))
}

func askToRemoveMember(q *request) error {
	row, err := q.changeableMember()
	if err != nil {
		return err
	}
	return q.show("member-remove", row)
}

func removeMember(q *request) error {
	m, err := q.Members.Remove(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	row := q.rowOf(m)
	if row.IsSelf {
		q.forgetSession()
		return q.done(loginPath, lang.T("members.left").With(q.by.Account().Title()))
	}
	return q.done(membersPath, lang.T("members.removed").With(row.Who()))
}
