// Package adminprogram puts together what `paraph admin` does to a stack. No Lambda function links it.
package adminprogram

import (
	"context"
	"io"
	"time"

	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/app/admin/deadletters"
	"github.com/paraph/paraph/internal/app/admin/doctor"
	"github.com/paraph/paraph/internal/app/admin/restore"
	"github.com/paraph/paraph/internal/app/admin/smoke"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/services"
)

// Admin returns the operator's use cases for accounts, keys and the logo.
func Admin(b *backend.Backend) *admin.Admin {
	return admin.New(b.Store, b.Files, services.Logins(b), b.Settings.Prefix, b.Now)
}

// DeadLetters opens the stack's dead-letter queues.
func DeadLetters(b *backend.Backend) deadletters.Queues {
	return deadletters.New(b.AWS, b.Settings.QueueURLPrefix)
}

// Examine runs the doctor's checks.
func Examine(ctx context.Context, b *backend.Backend, local bool) []doctor.Finding {
	return doctor.Examine(ctx, doctor.Stack{Settings: b.Settings, AWS: b.AWS, Store: b.Store, Files: b.Files, Keyring: b.Keyring, Now: b.Now}, local)
}

// Smoke takes a test document from upload to seal.
func Smoke(ctx context.Context, b *backend.Backend, progress io.Writer) (smoke.Result, error) {
	return smoke.Run(ctx, smoke.Stack{
		BaseURL: b.Settings.BaseURL, Admin: Admin(b), Store: b.Store, SealKeys: sealkey.New(b.AWS, b.Settings, b.Now), Now: b.Now,
	}, progress)
}

// Restorer returns what restores the stack, and tells log of each step.
func Restorer(b *backend.Backend, local bool, drain time.Duration, log io.Writer) restore.Restorer {
	return restore.Restorer{Settings: b.Settings, AWS: b.AWS, Store: b.Store, Files: b.Files, Now: b.Now, Local: local, Drain: drain, Log: log, Eraser: Eraser(b, log)}
}
