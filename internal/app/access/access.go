// Package access says who is calling a use case, and what they may do.
//
// A use case gets its store.Caller from Authorise, which checks a Permission first. A route has no store, so it cannot go round that.
package access

import (
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// Caller is a member in the dashboard, or an API key. The zero Caller may do nothing.
type Caller struct {
	account *account.Account
	member  *account.Member
	key     *account.Key
	// onBehalfOf is the member in whose name a batch or a public link sends.
	onBehalfOf account.Person
	actor      audit.Actor
	receipt    func(result any) (store.Write, error)
}

// Origin is where a request came from, for the audit trail.
type Origin struct{ IPAddress, UserAgent string }

func (o Origin) actor(name string) audit.Actor {
	return audit.Actor{Name: name, IPAddress: o.IPAddress, UserAgent: o.UserAgent}
}

// AsMember is a person who has logged in to an account.
func AsMember(a *account.Account, m *account.Member, from Origin) Caller {
	actor := from.actor("member:" + m.Email)
	if m.ID == a.ID {
		actor.Name = "owner"
	}
	actor.Email = m.Email
	return Caller{account: a, member: m, actor: actor}
}

// Owner is the account's first address as an admin, whatever has become of it. The operator's commands act as it.
func Owner(a *account.Account, from Origin) Caller { return AsMember(a, a.FirstMember(), from) }

// WithKey is whoever has shown one of an account's keys.
func WithKey(a *account.Account, key *account.Key, from Origin) Caller {
	return Caller{account: a, key: key, actor: from.actor("api_key:" + key.Prefix)}
}

// Account returns the account in which the caller acts. It is nil for the zero Caller.
func (c Caller) Account() *account.Account { return c.account }

// Member returns the person who calls. It is nil for a key and for a public link.
func (c Caller) Member() *account.Member { return c.member }

// Makes returns the owner of what the caller makes in a mode.
func (c Caller) Makes(mode account.Mode) document.Owner {
	return document.Owner{AccountID: c.account.ID, Mode: mode, ViaAPI: c.key != nil, Sender: c.sender()}
}

func (c Caller) sender() account.Person {
	if c.member != nil {
		return c.member.Person
	}
	return c.onBehalfOf
}

// Key returns the caller's API key. It is nil for a person.
func (c Caller) Key() *account.Key { return c.key }

// Mode is that of the documents that the caller creates.
func (c Caller) Mode() account.Mode {
	if c.key != nil {
		return c.key.Mode
	}
	return account.Live
}

// Sees returns those of the modes whose documents the caller sees: a key its own, and a person both.
func (c Caller) Sees(modes ...account.Mode) []account.Mode {
	return slices.DeleteFunc(slices.Clone(modes), func(mode account.Mode) bool { return c.key != nil && c.key.Mode != mode })
}

// WithReceipt returns a caller whose changes are stored in one transaction with what receipt makes of their result.
func (c Caller) WithReceipt(receipt func(result any) (store.Write, error)) Caller {
	c.receipt = receipt
	return c
}

// Authorise refuses a caller who lacks the permission. What it returns reaches only the caller's account and mode,
// and a sender's own documents.
func (c Caller) Authorise(p Permission) (store.Caller, error) {
	if err := c.Check(p); err != nil {
		return store.Caller{}, err
	}
	return c.reach(), nil
}

func (c Caller) reach() store.Caller {
	as := store.Caller{Actor: c.actor, Account: c.account, Receipt: c.receipt}
	if c.key != nil {
		as.Mode = c.key.Mode
	}
	if c.member != nil && c.member.Role == account.Sender {
		as.OnlyOf = c.member.ID
	}
	return as
}
