// Package admin is what an operator does to accounts and keys.
package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
)

// Admin acts on a stack with the operator's own AWS credentials.
type Admin struct {
	store  *store.Store
	files  *files.Files
	logins *login.Service
	prefix string
	now    func() time.Time
}

// New makes an Admin whose keys start with prefix.
func New(table *store.Store, bucket *files.Files, logins *login.Service, prefix string, now func() time.Time) *Admin {
	return &Admin{table, bucket, logins, prefix, now}
}

// CreateAccount makes an account, or returns unchanged the one that the address already has.
func (a *Admin) CreateAccount(ctx context.Context, email string, plan account.Plan) (*account.Account, error) {
	email, err := address.Clean(email)
	if err != nil {
		return nil, err
	}
	created := &account.Account{ID: uuid.NewString(), Email: email, Plan: plan, CreatedAt: a.now()}
	if err = a.store.CreateAccount(ctx, created); errors.Is(err, store.ErrConflict) {
		return a.Account(ctx, email)
	}
	return created, err
}

// Account finds an account by its address.
func (a *Admin) Account(ctx context.Context, email string) (*account.Account, error) {
	email, err := address.Clean(email)
	if err != nil {
		return nil, err
	}
	found, err := a.store.AccountOf(ctx, email)
	if errors.Is(err, store.ErrNotFound) {
		return nil, a.noAccount(ctx, email)
	}
	return found, err
}

// noAccount does not advise making an account for a member, whose organisation's is probably meant.
func (a *Admin) noAccount(ctx context.Context, email string) error {
	memberships, err := a.store.Memberships(ctx, email)
	if err != nil {
		return err
	}
	if len(memberships) == 0 {
		return fmt.Errorf("%s has no account: make one with `paraph admin account create`", email)
	}
	var firsts []string
	for _, in := range memberships {
		firsts = append(firsts, in.Account.Email)
	}
	return fmt.Errorf("%s is a member, and an account is named by its first address: give %s", email, strings.Join(firsts, " or "))
}

// SetPlan changes an account's plan. It takes effect with the next request.
func (a *Admin) SetPlan(ctx context.Context, email string, plan account.Plan) (*account.Account, error) {
	found, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	return a.store.UpdateAccount(ctx, found.ID, func(changed *account.Account) { changed.Plan = plan })
}

// SetQuota changes an account's monthly quota. Nil means unlimited. What was sent this month still counts.
func (a *Admin) SetQuota(ctx context.Context, email string, quota *int) (*account.Account, error) {
	found, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	return a.store.UpdateAccount(ctx, found.ID, func(changed *account.Account) { changed.MonthlyQuota = quota })
}

// LoginLink makes a link into the dashboard for a member of any account.
func (a *Admin) LoginLink(ctx context.Context, email string) (string, error) {
	link, err := a.logins.Link(ctx, email)
	if errors.Is(err, login.ErrNoAccount) {
		return "", fmt.Errorf("%s is a member of no account: use `paraph admin member add`, or `paraph admin account create` for a new account", email)
	}
	return link, err
}

// AdminLoginLink is LoginLink for an account's contact, since its first address can have been removed.
func (a *Admin) AdminLoginLink(ctx context.Context, email string) (string, error) {
	found, err := a.Account(ctx, email)
	if err != nil {
		return "", err
	}
	return a.LoginLink(ctx, found.Contact().Email)
}

// LogOut ends all of an account's sessions and login links.
func (a *Admin) LogOut(ctx context.Context, email string) (*account.Account, error) {
	owner, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	if err := a.logins.EndAll(ctx, owner); err != nil {
		return nil, err
	}
	return a.Account(ctx, email)
}

// KeyRequest describes a key for the account with this address. Without Scopes it gets all that its mode allows.
type KeyRequest struct {
	Email     string
	Mode      account.Mode
	Name      string
	Scopes    []account.Scope
	ExpiresAt time.Time
}

// CreateKey makes an API key. The secret cannot be had again.
func (a *Admin) CreateKey(ctx context.Context, r KeyRequest) (secret string, _ *account.Key, _ error) {
	owner, err := a.Account(ctx, r.Email)
	if err != nil {
		return "", nil, err
	}
	spec := account.KeySpec{Name: r.Name, Mode: r.Mode, Scopes: r.Scopes, ExpiresAt: r.ExpiresAt}
	key, secret, err := owner.NewKey(a.prefix, spec, a.now())
	if err != nil {
		return "", nil, err
	}
	return secret, key, a.store.CreateKey(ctx, key)
}

// Keys lists an account's keys, newest first.
func (a *Admin) Keys(ctx context.Context, email string) ([]account.Key, error) {
	owner, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	return a.store.Keys(ctx, owner.ID)
}

// RevokeKey ends the account's key that has this id, prefix or secret.
func (a *Admin) RevokeKey(ctx context.Context, email, which string) (*account.Key, error) {
	keys, err := a.Keys(ctx, email)
	if err != nil {
		return nil, err
	}
	which = strings.TrimSpace(which)
	for _, key := range keys {
		if key.ID == which || key.Prefix == which || key.Hash == account.HashSecret(which) {
			return a.store.RevokeKey(ctx, key.AccountID, key.ID)
		}
	}
	return nil, errors.New("the account has no such key: see `paraph admin key list`")
}
