package services

import (
	"sync"

	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/program/backend"
)

// Batches returns the use cases of batches.
func Batches(b *backend.Backend) *batches.Service {
	return batches.New(b.Store, b.Files, Templates(b), sync.OnceValue(b.Queues), b.Now)
}
