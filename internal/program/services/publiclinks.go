package services

import (
	"sync"

	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/program/backend"
)

// PublicLinks returns an account's use cases of public links.
func PublicLinks(b *backend.Backend) *publiclinks.Service {
	return publiclinks.New(b.Store, Templates(b), b.Links)
}

// Visits returns the use cases of a public link's visitors.
func Visits(b *backend.Backend) *publiclinks.Visits {
	return publiclinks.NewVisits(b.Store, Templates(b), b.Links, sync.OnceValue(b.Queues), b.Now)
}
