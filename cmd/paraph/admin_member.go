package main

import (
	"context"
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/app/admin"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/backend"
)

type memberCommands struct {
	Add    memberAdd    `cmd:"" help:"Make an address a member at once, without a mail, or change a member's role."`
	List   memberList   `cmd:"" help:"List an account's members and open invitations."`
	Remove memberRemove `cmd:"" help:"Remove a member and end their sessions. Their documents stay."`
}

type ofMember struct {
	ofAccount `embed:""`
	Member    string `required:"" placeholder:"ADDRESS" help:"The member's address."`
}

type memberAdd struct {
	ofMember `embed:""`
	Role     string `required:"" placeholder:"ROLE" help:"admin, sender or viewer."`
	Name     string `help:"The name that signers see beside the address."`
}

func (c memberAdd) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) (admin.Member, error) {
		return adminprogram.Admin(b).AddMember(ctx, c.Email, account.NewMember{Email: c.Member, Name: c.Name, Role: c.Role})
	})
}

type memberList struct {
	ofAccount `embed:""`
	Member    string `placeholder:"ADDRESS" help:"List only this address."`
}

func (c memberList) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) ([]admin.Member, error) {
		all, err := adminprogram.Admin(b).Members(ctx, c.Email)
		if err != nil || c.Member == "" {
			return all, err
		}
		wanted, err := address.Clean(c.Member)
		return slices.DeleteFunc(all, func(m admin.Member) bool { return m.Email != wanted }), err
	})
}

type memberRemove struct {
	ofMember `embed:""`
}

func (c memberRemove) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) (admin.Member, error) {
		return adminprogram.Admin(b).RemoveMember(ctx, c.Email, c.Member)
	})
}
