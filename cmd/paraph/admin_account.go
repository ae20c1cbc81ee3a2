package main

import (
	"context"
	"errors"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/backend"
)

// accountLimits are the flags that both create and update take.
type accountLimits struct {
	withQuota     `embed:""`
	withRetention `embed:""`
}

// apply sets those that were given, and returns the account as it is then.
func (l accountLimits) apply(ctx context.Context, operator *admin.Admin, email string) (*account.Account, error) {
	if l.Quota.given {
		if _, err := operator.SetQuota(ctx, email, l.Quota.limit); err != nil {
			return nil, err
		}
	}
	if l.RetentionDays.given {
		return operator.SetRetention(ctx, email, l.RetentionDays.days)
	}
	return operator.Account(ctx, email)
}

type accountCreate struct {
	ofAccount     `embed:""`
	Plan          account.Plan `enum:"paid,free" default:"paid" help:"paid or free. The API and webhooks need paid."`
	accountLimits `embed:""`
}

func (c accountCreate) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) (*account.Account, error) {
		if _, err := adminprogram.Admin(b).CreateAccount(ctx, c.Email, c.Plan); err != nil {
			return nil, err
		}
		return c.apply(ctx, adminprogram.Admin(b), c.Email)
	})
}

type accountList struct{}

func (accountList) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) ([]account.Account, error) {
		all, err := b.Store.Accounts(ctx)
		return append([]account.Account{}, all...), err
	})
}

type accountUpdate struct {
	ofAccount     `embed:""`
	Name          *string       `help:"The organisation's name, which signers see. An empty one removes it."`
	Plan          *account.Plan `enum:"paid,free" help:"paid or free."`
	accountLimits `embed:""`
}

func (c accountUpdate) Run(ctx context.Context, on *adminCommand) error {
	if c.Name == nil && c.Plan == nil && !c.Quota.given && !c.RetentionDays.given {
		return errors.New("there is nothing to change: give --name, --plan, --quota or --retention-days")
	}
	return administer(ctx, on, func(b *backend.Backend) (*account.Account, error) {
		if c.Name != nil {
			if _, err := adminprogram.Admin(b).SetName(ctx, c.Email, *c.Name); err != nil {
				return nil, err
			}
		}
		if c.Plan != nil {
			if _, err := adminprogram.Admin(b).SetPlan(ctx, c.Email, *c.Plan); err != nil {
				return nil, err
			}
		}
		return c.apply(ctx, adminprogram.Admin(b), c.Email)
	})
}
