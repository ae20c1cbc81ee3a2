// Package backend is what every function is built from: its settings, its clock and its stores.
// Only the programs beside it hold a Backend. They hand each part below them what that part names.
package backend

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/caarlos0/env/v11"

	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/telemetry"
)

// Backend holds one function's clients. Making it calls nothing.
type Backend struct {
	Settings settings.Settings
	AWS      aws.Config
	// Now is the one clock, in UTC and whole microseconds.
	Now     func() time.Time
	Store   *store.Store
	Files   *files.Files
	Keyring *keyring.Keyring
	Links   *links.Links
}

// New connects a function to its stack.
func New(s settings.Settings, cfg aws.Config, clock func() time.Time) *Backend {
	now := func() time.Time { return clock().UTC().Truncate(time.Microsecond) }
	keys := keyring.New(cfg, s.SecretID)
	return &Backend{
		Settings: s, AWS: cfg, Now: now,
		Store:   store.New(cfg, s.Table, bus.New(cfg, s.Bus), now, s.PendingLimit),
		Files:   files.New(cfg, s.FilesBucket, s.ArchiveBucket),
		Keyring: keys,
		Links:   links.New(keys, s.BaseURL),
	}
}

// Queues opens the functions' queues. Few calls feed one, so no function makes this client at its start.
func (b *Backend) Queues() *bus.Queues { return bus.NewQueues(b.AWS, b.Settings.QueueURLPrefix) }

// Program makes the handler of the function that Settings.Function names.
type Program func(*Backend) (lambda.Handler, error)

// Run starts a program on Lambda, and never returns.
func Run(program Program) {
	slog.SetDefault(telemetry.JSON(os.Stdout, ""))
	handler, err := fromEnvironment(program)
	if err != nil {
		slog.Error("the function cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(handler)
}

func fromEnvironment(program Program) (lambda.Handler, error) {
	s, err := settings.Parse(env.ToMap(os.Environ()))
	if err != nil {
		return nil, fmt.Errorf("reading the settings: %w", err)
	}
	slog.SetDefault(telemetry.JSON(os.Stdout, s.Stack))
	lang.UseDeployed(filepath.Join(filepath.Dir(os.Args[0]), lang.ReplacementsFile))
	cfg, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		return nil, fmt.Errorf("configuring the AWS SDK: %w", err)
	}
	return program(New(s, cfg, time.Now))
}
