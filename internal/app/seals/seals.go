// Package seals is what anyone may learn of this service's seals. It takes no caller.
package seals

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/problem"
)

var errNoRoot = problem.New(problem.SealUnavailable, "verify.no_root")

// Record says when and in which mode a file was sealed, and what it holds.
type Record = store.SealRecord

// Service answers questions on seals.
type Service struct {
	store *store.Store
	keys  *sealkey.Keys
}

// New makes a Service.
func New(table *store.Store, keys *sealkey.Keys) *Service { return &Service{store: table, keys: keys} }

// LookUp reports whether this service sealed the file with a SHA-256, in lower-case hex.
func (s *Service) LookUp(ctx context.Context, hash string) (record Record, sealed bool, err error) {
	record, err = s.store.SealRecord(ctx, hash)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Record{}, false, nil
	case err != nil:
		return Record{}, false, fmt.Errorf("looking up a seal: %w", err)
	}
	return record, true, nil
}

// Root returns the live chain's last certificate, even an expired one: seals that were made under it still need it.
func (s *Service) Root(ctx context.Context) (*x509.Certificate, error) {
	installed, err := s.keys.Show(ctx, sealkey.Live)
	switch {
	case errors.Is(err, sealkey.ErrNotInstalled):
		return nil, errNoRoot
	case err != nil:
		return nil, fmt.Errorf("reading the seal's certificates: %w", err)
	}
	return installed.Chain[len(installed.Chain)-1], nil
}
