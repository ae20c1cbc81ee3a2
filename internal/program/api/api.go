// Package apiprogram puts together the function behind one route of the API.
package apiprogram

import (
	"sync"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/api"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/app/testmode"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/remote/post"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/gateway"
)

// New makes the function of one route.
func New(b *backend.Backend) (lambda.Handler, error) { return With(post.Guard{})(b) }

// With is New with another guard on webhook URLs.
func With(guard post.Guard) backend.Program {
	return func(b *backend.Backend) (lambda.Handler, error) {
		signers := sync.OnceValues(func() (*signing.Service, error) { return services.Signing(b) })
		handler, err := api.Handler(b.Settings, api.Services{
			Keys:        services.Keys(b),
			Idempotency: idempotency.New(b.Store, b.Files, b.Keyring),
			Documents:   services.Documents(b),
			Templates:   services.Templates(b),
			PublicLinks: services.PublicLinks(b),
			Batches:     services.Batches(b),
			Endpoints:   services.Endpoints(b, guard),
			TestMode:    testmode.New(b.Store, b.Links, signers),
		})
		if err != nil {
			return nil, err
		}
		function, _ := topology.Find(b.Settings.Function)
		return gateway.Serve(handler, function.Streams && !b.Settings.Buffered), nil
	}
}
