// Package sealprogram puts together the function that seals a fully signed document.
package sealprogram

import (
	"fmt"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/worker/seal"
)

// New makes the seal function.
func New(b *backend.Backend) (lambda.Handler, error) {
	level, err := b.Settings.LiveSealLevel()
	if err != nil {
		return nil, err
	}
	fonts, err := text.Load(b.Settings.FontDirectory)
	if err != nil {
		return nil, fmt.Errorf("loading the fonts: %w", err)
	}
	return seal.Handler(seal.Deps{
		Store: b.Store, Files: b.Files, Keys: sealkey.New(b.AWS, b.Settings, b.Now), Fonts: fonts, Brands: brand.New(b.Store, b.Files, b.Settings), Now: b.Now,
		LiveLevel: pdf.Level(level), TimestampURL: b.Settings.TimestampURL,
		VerifyURL: b.Settings.VerifyURL(), Language: lang.Language(b.Settings.Language),
	}), nil
}
