// Package inspectprogram puts together the function that proves that a file can be sealed.
package inspectprogram

import (
	"fmt"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/worker/inspect"
)

// New makes the inspect function.
func New(b *backend.Backend) (lambda.Handler, error) {
	fonts, err := text.Load(b.Settings.FontDirectory)
	if err != nil {
		return nil, fmt.Errorf("loading the fonts: %w", err)
	}
	return inspect.Handler(inspect.Deps{Store: b.Store, Files: b.Files, Fonts: fonts, Prefix: b.Settings.Prefix, Now: b.Now}), nil
}
