// Package batchprogram puts together the function that sends the rows of batches.
package batchprogram

import (
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/worker/sendbatch"
)

// New makes the batch function.
func New(b *backend.Backend) (lambda.Handler, error) {
	return sendbatch.Handler(sendbatch.Deps{Store: b.Store, Templates: services.Templates(b), MailRate: b.Settings.MailRate, Now: b.Now}), nil
}
