package access

import (
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// Permission is what a use case asks of its caller.
type Permission struct {
	// Scopes are those that a key needs.
	Scopes []account.Scope
	// roles are those of which a member needs one. The zero Permission asks for no scope and no role.
	roles []account.Role
	// personOnly refuses all but members.
	personOnly bool
	// testOnly refuses all but test keys. A test key sees no live document, so the use case reaches none.
	testOnly bool
}

var (
	admins   = []account.Role{account.Admin}
	senders  = []account.Role{account.Admin, account.Sender}
	everyone = []account.Role{account.Admin, account.Sender, account.Viewer}
)

// The permissions.
var (
	ReadDocuments = Permission{Scopes: []account.Scope{account.ReadDocuments}, roles: everyone}
	// ReadAllDocuments is for a use case that cannot leave out a colleague's.
	ReadAllDocuments = Permission{Scopes: ReadDocuments.Scopes, roles: []account.Role{account.Admin, account.Viewer}}
	WriteDocuments   = Permission{Scopes: []account.Scope{account.WriteDocuments}, roles: senders}
	SendDocuments    = Permission{Scopes: []account.Scope{account.SendDocuments}, roles: senders}
	WriteAndSend     = Permission{Scopes: []account.Scope{account.WriteDocuments, account.SendDocuments}, roles: senders}
	LinkSigners      = Permission{Scopes: []account.Scope{account.LinkSigners}, roles: senders}
	ManageWebhooks   = Permission{Scopes: []account.Scope{account.ManageWebhooks}, roles: admins}
	ManageAccount    = Permission{personOnly: true, roles: admins}
	ManageSelf       = Permission{personOnly: true, roles: everyone}
	ActAsSigner      = Permission{Scopes: []account.Scope{account.WriteDocuments}, testOnly: true}
	ReadCodes        = Permission{Scopes: []account.Scope{account.ReadDocuments}, testOnly: true}
)

var (
	errTestOnly = problem.New(problem.Forbidden, "api.test_only")
	errRole     = problem.New(problem.Forbidden, "member.role_forbids")
)

// May tells a page whether to offer what needs a permission.
func (c Caller) May(p Permission) bool { return c.Check(p) == nil }

// MayChange tells a page whether to offer changes to a document, template or batch that the caller sees.
func (c Caller) MayChange(o document.Owner) bool {
	return c.May(WriteDocuments) && c.reach().Reaches(o)
}

// Check refuses a caller who lacks the permission: for a scope, then for the mode, then for the role. It calls nothing.
func (c Caller) Check(p Permission) error {
	if c.account == nil || p.personOnly && c.member == nil {
		return account.ErrUnauthenticated
	}
	if c.key != nil {
		if err := c.key.Allow(p.Scopes...); err != nil {
			return err
		}
	}
	if p.testOnly && c.Mode() != account.Test {
		return errTestOnly
	}
	if c.member != nil && p.roles != nil && !slices.Contains(p.roles, c.member.Role) {
		return errRole
	}
	return nil
}

// CheckAmong is Check for a member, by the role that they have among members that were read later than the caller was.
func (c Caller) CheckAmong(ms *account.Members, p Permission) (err error) {
	if c.member, err = ms.Find(c.member.ID); err != nil {
		return errRole
	}
	return c.Check(p)
}

// CheckOn is Check for a use case that is handed a document, in place of reading it from the store.
func (c Caller) CheckOn(d *document.Document, p Permission) error {
	if err := c.Check(p); err != nil {
		return err
	}
	as := c.reach()
	if d.IsTemplate() { // colleagues share them, and only the store changes one
		as.OnlyOf = ""
	}
	if !as.Reaches(d.Owner) {
		return document.ErrNotFound
	}
	return nil
}
