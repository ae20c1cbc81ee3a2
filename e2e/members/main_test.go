// Package members tests an account with several members: what each role sees and may do, and what ends with a membership.
package members

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/program/services"
)

func TestMain(m *testing.M) { rig.Main(m) }

// company is an account on a stack.
type company struct {
	*rig.Account
	t     *testing.T
	stack *rig.Stack
}

func newCompany(t *testing.T, stack *rig.Stack) company { return company{stack.NewAccount(), t, stack} }

// member is one of a company's members.
type member struct {
	company   company
	id, email string
}

// add makes an address a member, or gives it another role, as the operator does.
func (c company) add(email string, role account.Role) member {
	c.t.Helper()
	m, err := c.stack.Admin().AddMember(c.t.Context(), c.Email, account.NewMember{Email: email, Role: string(role)})
	rig.Must(c.t, err)
	return member{c, m.ID, m.Email}
}

func (c company) hire(role account.Role) member { return c.add(rig.Address(string(role)), role) }

// first is the account's first address. Its id is the account's.
func (c company) first() member {
	c.t.Helper()
	a, err := c.stack.Admin().Account(c.t.Context(), c.Email)
	rig.Must(c.t, err)
	return member{c, a.ID, c.Email}
}

func (m member) logIn() *rig.DashboardUser {
	return rig.DashboardOwner(m.company.t, m.company.stack, m.email)
}

func (m member) remove() {
	m.company.t.Helper()
	_, err := m.company.stack.Admin().RemoveMember(m.company.t.Context(), m.company.Email, m.email)
	rig.Must(m.company.t, err)
}

// caller is the member as a request that begins now would have them.
func (m member) caller() access.Caller {
	c := m.company
	c.t.Helper()
	in, err := c.stack.Backend().Store.Membership(c.t.Context(), c.first().id, m.id)
	rig.Must(c.t, err)
	return access.AsMember(in.Account, in.Member, access.Origin{})
}

// draft is made by the member. The account's key gives it its file, and a signer with a signature and the further fields.
func (m member) draft(filename string, fields ...rig.J) *rig.Document {
	c := m.company
	c.t.Helper()
	service := services.Documents(c.stack.Backend())
	made, err := service.Create(c.t.Context(), m.caller(), documents.Draft{File: document.File{Filename: filename}})
	rig.Must(c.t, err)
	targets, err := service.UploadTargets(c.t.Context(), m.caller(), made)
	rig.Must(c.t, err)
	var headers []string
	for name, value := range targets[0].Headers {
		headers = append(headers, name, value)
	}
	rig.Request(c.t, http.MethodPut, targets[0].URL, pdftest.Simple(1), headers...).Expect(http.StatusOK)
	d := c.Live.Document(made.ID)
	c.Live.Post(d.Path+"/complete", nil).Expect(http.StatusOK)
	signer := c.Live.Post(d.Path+"/signers", rig.J{"email": rig.Address("signer")}).Expect(http.StatusCreated).Text("id")
	for _, field := range append(fields, rig.Field("signature", 1, 72, 200)) {
		c.Live.Post(d.Path+"/signature-fields", rig.With(field, rig.J{"signer_id": signer})).Expect(http.StatusCreated)
	}
	d.Prepared()
	return d
}

func (m member) send(d *rig.Document) *rig.Document {
	c := m.company
	c.t.Helper()
	_, err := services.Documents(c.stack.Backend()).Send(c.t.Context(), m.caller(), d.ID, document.Sending{ViaDashboard: true})
	rig.Must(c.t, err)
	d.Await("pending")
	return d
}

// template has one role, Buyer, and a public link.
func (m member) template(from *rig.Document) *rig.Template {
	c := m.company
	c.t.Helper()
	made, err := services.Templates(c.stack.Backend()).Create(c.t.Context(), m.caller(), templates.Spec{DocumentID: from.ID, Name: "Offer", Roles: []string{"Buyer"}})
	rig.Must(c.t, err)
	_, err = services.PublicLinks(c.stack.Backend()).Set(c.t.Context(), m.caller(), made.ID, nil, nil)
	rig.Must(c.t, err)
	return &rig.Template{ID: made.ID, Path: "/templates/" + made.ID, Roles: []string{"Buyer"}, Owner: c.Live}
}

// batchAs starts a batch of one row.
func (c company) batchAs(by access.Caller, template *rig.Template) *rig.Batch {
	c.t.Helper()
	rows := []batch.Row{{Number: 1, Use: document.Use{Signers: []document.RoleSigner{{Role: "Buyer", Email: rig.Address("signer")}}}}}
	b, err := services.Batches(c.stack.Backend()).Create(c.t.Context(), by, template.ID, rows)
	rig.Must(c.t, err)
	return &rig.Batch{ID: b.ID, Path: "/batches/" + b.ID, Owner: c.Live}
}

func cookiesOf(u *rig.DashboardUser) string {
	var cookies []string
	for name, value := range u.Cookies {
		cookies = append(cookies, name+"="+value)
	}
	return strings.Join(cookies, "; ")
}

func postJSON(t *testing.T, stack *rig.Stack, u *rig.DashboardUser, path string, body rig.J) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodPost, stack.BaseURL+path, body, "Cookie", cookiesOf(u), "Accept", "application/json")
}
