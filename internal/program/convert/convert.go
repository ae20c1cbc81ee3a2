// Package convertprogram puts together the function that turns a DOCX into a PDF.
package convertprogram

import (
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/worker/convert"
)

// New makes the convert function.
func New(b *backend.Backend) (lambda.Handler, error) {
	return convert.Handler(b.Files, b.Settings.LibreOffice, b.Settings.Prefix), nil
}
