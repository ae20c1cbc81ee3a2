package webprogram

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/program/backend"
)

// connectTime is the most that a slow service can add to the function's start.
const connectTime = time.Second

// connect reaches, side by side, the three services that a signer's first request would reach one after another.
// It returns a function that waits for that. A failure is left to the request, which can report it.
func connect(b *backend.Backend) (wait func()) {
	ctx, cancel := context.WithTimeout(context.Background(), connectTime)
	var calls sync.WaitGroup
	calls.Go(func() { _, _ = b.Keyring.Encrypt(ctx, nil, "") }) // it reads and keeps the secret
	calls.Go(func() { _, _ = b.Store.Document(ctx, store.System, uuid.Nil.String()) })
	calls.Go(func() { _ = b.Files.Connect(ctx) })
	return func() {
		calls.Wait()
		cancel()
	}
}
