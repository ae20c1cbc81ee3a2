package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/program/backend"
)

// adminCommand's subcommands print one JSON value each, except for PEM text and the doctor's report.
type adminCommand struct {
	// Stack is a pointer so that an empty name, as from an unset variable, does not choose the local stack.
	Stack *string `placeholder:"NAME" help:"Act on this deployed stack, with your own AWS credentials. Default: the local stack."`

	Account struct {
		Create accountCreate `cmd:"" help:"Create an account, or show the one that the address has."`
		List   accountList   `cmd:"" help:"List the accounts."`
		Update accountUpdate `cmd:"" help:"Change an account's name, plan, quota or retention. Without a paid plan its keys are suspended."`
		Export accountExport `cmd:"" help:"Copy all of an account's documents, with their trails and evidence, to a folder. Run it again to carry on."`
		Logout accountLogout `cmd:"" help:"End all of an account's dashboard sessions and login links."`
		Erase  accountErase  `cmd:"" help:"Erase an account and all of its documents for good. Exits with 2 if a lock keeps some files."`
	} `cmd:"" help:"Manage accounts and their plans."`
	Member memberCommands `cmd:"" help:"Manage the members of an account."`
	Person struct {
		Find personFind `cmd:"" help:"List the documents that have or had an address as a signer or in cc, and the accounts of which it is a member."`
	} `cmd:"" help:"Find what is stored about a person."`
	Document struct {
		Erase documentErase `cmd:"" help:"Erase a document in any state, for good. Exits with 2 if a lock keeps some files."`
	} `cmd:"" help:"Erase documents."`
	Erasure struct {
		List erasureList `cmd:"" help:"List who erased which id, and when."`
	} `cmd:"" help:"Read the record of erasures."`
	Key struct {
		Create keyCreate `cmd:"" help:"Create an API key. It is shown this once."`
		List   keyList   `cmd:"" help:"List an account's API keys."`
		Revoke keyRevoke `cmd:"" help:"Revoke an API key, at once and for good."`
	} `cmd:"" help:"Manage API keys."`
	Login loginLink `cmd:"" help:"Print a link that logs in to the dashboard, once and within 15 minutes."`
	Brand struct {
		Logo brandLogo `cmd:"" help:"Set or remove the logo on the pages. Browsers notice within five minutes."`
	} `cmd:"" help:"Change the look of the pages."`
	Certificate certificateCommands `cmd:"" help:"Manage the certificates that seal."`
	Redrive     redriveCommands     `cmd:"" help:"List dead letters, and have them tried again."`
	Doctor      doctorCommand       `cmd:"" help:"Check the set-up and say how to correct it. Exits with 1 for a fault, and 2 if something could not be checked."`
	Restore     restoreCommand      `cmd:"" help:"Take the table and the files back to an earlier moment, and say what that undid."`
	Smoke       smokeCommand        `cmd:"" help:"Take a 20 MB test document through the API to a verified seal."`
}

// plainText is a result that is printed as it is.
type plainText []byte

// administer runs one task on the stack and prints its result.
func administer[T any](ctx context.Context, on *adminCommand, task func(*backend.Backend) (T, error)) error {
	b, err := on.connect(ctx)
	if err != nil {
		return err
	}
	result, err := task(b)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return errors.New(refusal.Message().In(lang.English))
	}
	if err != nil {
		return err
	}
	if text, plain := any(result).(plainText); plain {
		_, err := os.Stdout.Write(text)
		return err
	}
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	return out.Encode(result)
}

type ofAccount struct {
	Email string `required:"" placeholder:"ADDRESS" help:"The account's address."`
}
