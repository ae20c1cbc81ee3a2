package services

import (
	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/program/backend"
)

// Brands returns what reads the accounts' brands.
func Brands(b *backend.Backend) *brand.Brands { return brand.New(b.Store, b.Files, b.Settings) }
