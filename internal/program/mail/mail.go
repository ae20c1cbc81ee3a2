// Package mailprogram puts together the function that sends mail.
package mailprogram

import (
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/worker/mail"
)

// New makes the mail function.
func New(b *backend.Backend) (lambda.Handler, error) {
	transport, err := mailservice.New(b.AWS, b.Settings)
	if err != nil {
		return nil, err
	}
	return mail.Handler(mail.Deps{
		Store: b.Store, Files: b.Files, Links: b.Links, Logins: loginmail.New(b.Store, b.Keyring, b.Queues),
		Brands: brand.New(b.Store, b.Files, b.Settings), Transport: transport, Settings: b.Settings, Now: b.Now,
	})
}
