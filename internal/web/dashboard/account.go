package dashboard

import (
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const accountPath = "/app/account"

func (d *dashboard) accountRoutes() {
	d.private("GET /app/account", func(q *request) error { return q.showAccount(q.by.Member().Name, nil) })
	d.private("POST /app/account/name", saveOwnName)
	d.ending("POST /app/account/switch", switchAccount)
}

type accountView struct {
	Self        memberRow
	RoleMeaning lang.Text
	// Name is what the form for one's own name holds, and SendsAs what signers read of the saved one.
	Name    string
	SendsAs lang.Text
	Quota   lang.Text
	Others  []otherAccount
}

type otherAccount struct {
	account.Membership
	RoleName lang.Text
}

// showAccount shows why a name was refused, if one was.
func (q *request) showAccount(name string, refusal error) (err error) {
	v := accountView{Name: name, RoleMeaning: roleWords[q.by.Member().Role].Meaning, SendsAs: q.by.Person().Words()}
	if v.Self, err = q.memberRow(q.by.Member().ID); err != nil {
		return err
	}
	if v.Quota, err = q.quotaUse(); err != nil {
		return err
	}
	all, err := q.Logins.Accounts(q.ctx, q.by, q.cookie(sessionCookie))
	if err != nil {
		return err
	}
	for _, in := range all {
		if in.Account.ID != q.by.Account().ID {
			v.Others = append(v.Others, otherAccount{in, roleWords[in.Member.Role].Name})
		}
	}
	if refusal != nil {
		return q.refuse(refusal, "account", v)
	}
	return q.show("account", v)
}

func (q *request) quotaUse() (lang.Text, error) {
	used, err := q.Documents.QuotaUsed(q.ctx, q.by)
	if quota := q.by.Account().MonthlyQuota; quota != nil {
		return lang.T("dashboard.of_sent_this_month").With(used, *quota), err
	}
	return lang.T("dashboard.sent_month_with_no").With(used), err
}

func saveOwnName(q *request) error {
	name := q.r.PostFormValue("name")
	_, err := q.Members.SetOwnName(q.ctx, q.by, name)
	switch {
	case problem.Is(err, problem.ValidationError):
		return q.showAccount(name, withoutMemberName(err))
	case err != nil:
		return err
	}
	return q.done(accountPath, lang.T("account.name_saved"))
}

func switchAccount(q *request) error {
	session, err := q.Logins.Switch(q.ctx, q.by, q.cookie(sessionCookie), q.r.PostFormValue("account"))
	if err != nil {
		return err
	}
	if err := q.authenticate(session); err != nil {
		return err
	}
	q.setCookie(sessionCookie, session, login.SessionLife)
	q.notify(lang.T("account.switched").With(q.by.Account().Title()))
	return q.resume()
}

var errOtherAccount = problem.New(problem.Conflict, "account.form_of_another")

// checkFormsAccount refuses a form that another tab has kept from before a switch. A form that makes something names its account,
// since nothing in its path does.
func (q *request) checkFormsAccount() error {
	if opened := q.r.PostFormValue("opened_in"); opened != "" && opened != q.by.Account().ID {
		return errOtherAccount.With(q.by.Account().Title())
	}
	return nil
}
