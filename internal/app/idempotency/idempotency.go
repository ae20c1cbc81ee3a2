// Package idempotency runs a request once for each idempotency key or rendered form, and gives a repeat the first answer.
package idempotency

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
)

// Service stores answers, encrypted, under the caller's API key.
type Service struct {
	store   *store.Store
	files   *files.Files
	keyring *keyring.Keyring
}

// New makes a Service.
func New(table *store.Store, buckets *files.Files, secrets *keyring.Keyring) *Service {
	return &Service{store: table, files: buckets, keyring: secrets}
}

// Request is work in two halves. Show can run inside Do's commit, which is how an answer is stored
// together with the change that it reports.
type Request struct {
	Key string
	// Content is all that a repeat must have in common with the first request.
	Content []byte
	// Do calls a use case as the caller that it is given. Its result is a pointer.
	Do   func(by access.Caller) (result any, err error)
	Show func(result any) (*Answer, error)
}

// Once runs a request, unless its key has an answer already. A request that fails leaves the key free.
func (s *Service) Once(ctx context.Context, by access.Caller, r Request) (answer *Answer, replayed bool, err error) {
	if by.Key() == nil {
		return nil, false, account.ErrUnauthenticated
	}
	lease, stored, err := s.store.Claim(ctx, by.Key().ID, r.Key, files.Hash(r.Content))
	if err != nil {
		return nil, false, fmt.Errorf("claiming an idempotency key: %w", err)
	}
	if lease == nil {
		answer, err = s.replay(ctx, by, stored)
		return answer, true, err
	}
	defer func() {
		if answer == nil { // after an error or a panic
			release(ctx, lease)
		}
	}()
	answer, err = s.run(ctx, by, r, lease)
	return answer, false, err
}

func release(ctx context.Context, lease *store.Lease) {
	if err := lease.Release(context.WithoutCancel(ctx)); err != nil {
		slog.WarnContext(ctx, "an idempotency key stays in use until its lease ends", "error", err)
	}
}

// run stores the answer in the use case's own commit, or by itself if the use case had nothing to commit.
func (s *Service) run(ctx context.Context, by access.Caller, r Request, lease *store.Lease) (*Answer, error) {
	var answer *Answer
	var answered any
	receipt := func(result any) (stored []byte, err error) {
		if answer, err = r.Show(result); err != nil {
			return nil, err
		}
		answered = result
		return encrypt(ctx, s.keyring, answer, by.Key().ID)
	}
	result, err := r.Do(by.WithReceipt(func(result any) (store.Write, error) {
		stored, err := receipt(result)
		return lease.Receipt(stored), err
	}))
	// Results are pointers, and a commit that is tried again makes a new one: only the last try's receipt counts.
	if err == nil && result != answered {
		var stored []byte
		if stored, err = receipt(result); err == nil {
			err = lease.Finish(ctx, stored)
		}
	}
	if err != nil {
		return nil, err
	}
	return answer, nil
}

func (s *Service) replay(ctx context.Context, by access.Caller, stored []byte) (*Answer, error) {
	answer, err := decrypt(ctx, s.keyring, stored, by.Key().ID)
	if err != nil {
		return nil, err
	}
	return answer, answer.renewUpload(ctx, s.files)
}
