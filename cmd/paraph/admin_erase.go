package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/paraph/paraph/internal/app/admin/erase"
	"github.com/paraph/paraph/internal/aws/files"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/backend"
)

// A deployed function can run until its timeout. A local one is done in a moment.
const (
	deployedDrain = 5 * time.Minute
	localDrain    = 3 * time.Second
)

type personFind struct {
	Email string `required:"" placeholder:"ADDRESS" help:"The person's address, in any case."`
}

func (c personFind) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) ([]erase.Found, error) {
		return adminprogram.Eraser(b, os.Stderr).Find(ctx, c.Email)
	})
}

type erasing struct {
	Drain *time.Duration `placeholder:"5m" help:"How long to wait if a file is being prepared or sealed just then. The default outlasts the slowest function."`
}

type documentErase struct {
	ID      string `arg:"" help:"The document's id."`
	erasing `embed:""`
}

func (c documentErase) Run(ctx context.Context, on *adminCommand) error {
	return c.erase(ctx, on, func(e erase.Eraser) (*erase.Result, error) { return e.Document(ctx, c.ID) })
}

type accountErase struct {
	ofAccount `embed:""`
	Yes       bool `help:"Confirm that the account and all of its documents are to go for good."`
	erasing   `embed:""`
}

func (c accountErase) Run(ctx context.Context, on *adminCommand) error {
	if !c.Yes {
		return errors.New("nothing was erased: this removes the account and all of its documents, signed ones too, and no restore brings them back. " +
			"Save them with `account export` if they are wanted, and add --yes")
	}
	return c.erase(ctx, on, func(e erase.Eraser) (*erase.Result, error) { return e.Account(ctx, c.Email) })
}

func (c erasing) erase(ctx context.Context, on *adminCommand, task func(erase.Eraser) (*erase.Result, error)) error {
	var held []files.Held
	err := administer(ctx, on, func(b *backend.Backend) (_ *erase.Result, err error) {
		e := adminprogram.Eraser(b, os.Stderr)
		if on.Stack == nil {
			e.By, e.Drain = localOperator(), localDrain
		} else {
			e.Drain = deployedDrain
			if e.By, err = awsOperator(ctx, b); err != nil {
				return nil, err
			}
		}
		if c.Drain != nil {
			e.Drain = *c.Drain
		}
		result, err := task(e)
		if err == nil {
			held = result.MustStay
		}
		return result, err
	})
	if err == nil && len(held) > 0 {
		return heldError(held)
	}
	return err
}

func localOperator() string {
	if current, err := user.Current(); err == nil {
		return "local:" + current.Username
	}
	return fmt.Sprint("local:", os.Getuid())
}

func awsOperator(ctx context.Context, b *backend.Backend) (string, error) {
	identity, err := sts.NewFromConfig(b.AWS).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", fmt.Errorf("ask AWS who you are, for the record: %w", err)
	}
	return *identity.Arn, nil
}

// heldError is an erasure that did all it could, and had to leave these.
type heldError []files.Held

// ExitCode tells a lock from a failure, which a repeat can mend.
func (heldError) ExitCode() int { return 2 }

func (held heldError) Error() string {
	lines := []string{"all else is erased, but these must stay in the archive:"}
	for _, h := range held {
		var reasons []string
		if h.LegalHold {
			reasons = append(reasons, "a legal hold, until it is lifted")
		}
		if h.Lock != "" {
			reasons = append(reasons, fmt.Sprintf("a %s lock, until %s", strings.ToLower(string(h.Lock)), h.Until.UTC().Format(time.RFC3339)))
		}
		if h.Lock == types.ObjectLockModeGovernance && !h.LegalHold {
			reasons = append(reasons, "you lack s3:BypassGovernanceRetention")
		}
		lines = append(lines, h.Key+": "+strings.Join(reasons, "; "))
	}
	return strings.Join(append(lines, "Once nothing holds them, run `document erase` with the id in each name."), "\n")
}

type erasureList struct{}

func (erasureList) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) ([]files.Erasure, error) {
		return adminprogram.Eraser(b, os.Stderr).Records(ctx)
	})
}
