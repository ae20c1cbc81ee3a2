// Package doctor checks how a stack is set up, and says how to correct it. It changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/settings"
)

// Status is the outcome of a check.
type Status string

// The outcomes.
const (
	OK Status = "ok"
	// Unused marks a part that this stack does without.
	Unused Status = "not used"
	Wrong  Status = "WRONG"
	// Unchecked means that the check got no answer, so the part may well be sound.
	Unchecked Status = "COULD NOT CHECK"
)

// Finding is what one check found. Wrong and Unchecked come with a remedy.
type Finding struct {
	Check  string
	Status Status
	Detail string
	Remedy string
}

const (
	checkTimeout  = 20 * time.Second
	surveyTimeout = 10 * time.Minute // for a check that goes through every document
	redeploy      = "Run `make deploy`. If the resource was changed or deleted by hand, CloudFormation's drift detection shows how."
	seeBackups    = "Follow \"Backup and restore\" in docs/operations.md."
)

// Stack is what is examined.
type Stack struct {
	Settings settings.Settings
	// AWS reaches the services that the checks ask directly.
	AWS     aws.Config
	Store   *store.Store
	Files   *files.Files
	Keyring *keyring.Keyring
	Now     func() time.Time
}

type doctor struct {
	Stack
	local bool
}

type check struct {
	name string
	run  func(context.Context) Finding
}

// Examine runs every check. A local stack is not asked for what only AWS has.
func Examine(ctx context.Context, stack Stack, local bool) []Finding {
	d := doctor{stack, local}
	checks := slices.Concat([]check{
		{"table", d.table},
		{"backups", d.backups},
		{"restore", d.unfinishedRestore},
		{"files bucket", d.filesBucket},
		{"archive bucket", d.archiveBucket},
		{sealedFilesCheck, d.sealedFiles},
		{"server secret", d.secret},
		{"live seal", d.seal(sealkey.Live)},
		{"test seal", d.seal(sealkey.Test)},
		{"timestamp authority", d.timestamps},
		{"state machine", d.stateMachine},
		{"concurrency", d.concurrency},
	}, d.queues(), []check{
		{"overdue work", d.overdue},
		{"mail", d.mail},
		{"scanner", d.scanner},
		{"single sign-on", d.singleSignOn},
		{"base URL", d.baseURL},
	})
	findings := make([]Finding, len(checks))
	var running sync.WaitGroup
	for i, c := range checks {
		running.Go(func() {
			timeout := checkTimeout
			if c.name == sealedFilesCheck {
				timeout = surveyTimeout
			}
			ctx, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			findings[i] = c.run(ctx)
			findings[i].Check = c.name
		})
	}
	running.Wait()
	return findings
}

func ok(format string, values ...any) Finding {
	return Finding{Status: OK, Detail: fmt.Sprintf(format, values...)}
}

func unused(why string) Finding { return Finding{Status: Unused, Detail: why} }

func wrong(detail, remedy string) Finding {
	return Finding{Status: Wrong, Detail: detail, Remedy: remedy}
}

func unchecked(detail, remedy string) Finding {
	return Finding{Status: Unchecked, Detail: detail, Remedy: remedy}
}

// brokenCodes are parts of the codes by which AWS says that a resource is missing or out of use.
var brokenCodes = []string{"NotFound", "NoSuch", "NonExistent", "DoesNotExist", "Disabled", "KMSInvalidState", "InvalidRequestException"}

// failed takes an error for a fault of the stack, unless it comes from a call to AWS that was refused or unanswered.
func failed(err error, remedy string) Finding {
	call, fromAWS := errors.AsType[*smithy.OperationError](err)
	if !fromAWS {
		return wrong(err.Error(), remedy)
	}
	name := call.Service() + " " + call.Operation()
	answer, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		return unchecked(name+": "+call.Err.Error(), "Check your network and your AWS credentials, and try again.")
	}
	detail := name + ": " + answer.ErrorCode() + " " + answer.ErrorMessage()
	if slices.ContainsFunc(brokenCodes, func(part string) bool { return strings.Contains(answer.ErrorCode(), part) }) {
		return wrong(detail, remedy)
	}
	return unchecked(detail, "Try again, with credentials that may call "+name+".")
}

// command returns an admin command as it must be typed for this stack.
func (d doctor) command(words string) string {
	if !d.local {
		words = "--stack " + d.Settings.Stack + " " + words
	}
	return "`paraph admin " + words + "`"
}
