// Package brand gives each account its name, colour, logo and embedding origins, with the stack's as the default.
package brand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/settings"
)

// Brand is how an account shows itself.
type Brand struct {
	Name string
	// Color is readable on white.
	Color account.Color
	// Logo is zero where the stack's stands in.
	Logo      account.Logo
	AccountID string
	// Own is whether the name or the logo is the account's. Nobody has checked them, so the sender's address must be shown too.
	Own bool
	// EmbedOrigins may show the account's signing pages in a frame.
	EmbedOrigins []string
}

// Default returns the stack's brand.
func Default(s settings.Settings) Brand {
	// The settings have checked both.
	color, _ := account.ParseColor(s.BrandColor)
	origins, _ := s.Embedders()
	return Brand{Name: s.BrandName, Color: color.Readable(), EmbedOrigins: origins}
}

// Brands reads brands, which anyone may see.
type Brands struct {
	store *store.Store
	files *files.Files
	stack Brand
	// stackLogo saves preparing the operator's logo for each mail and PDF.
	stackLogo atomic.Pointer[preparedLogo]
}

// New makes Brands.
func New(table *store.Store, buckets *files.Files, s settings.Settings) *Brands {
	return &Brands{store: table, files: buckets, stack: Default(s)}
}

// Of returns an account's brand. That of nil is the stack's.
func (b *Brands) Of(a *account.Account) Brand {
	own := b.stack
	if a == nil {
		return own
	}
	own.Name, own.Logo, own.AccountID = cmp.Or(a.Name, own.Name), a.Brand.Logo, a.ID
	own.Own = a.Name != "" || own.Logo.SHA256 != ""
	if color, err := account.ParseColor(a.Brand.Color); err == nil {
		own.Color = color.Readable()
	}
	if len(a.Brand.EmbedOrigins) > 0 {
		own.EmbedOrigins = a.Brand.EmbedOrigins
	}
	return own
}

// ForPage is Of by the account's id, which can be empty. A page is shown even while the account cannot be read.
func (b *Brands) ForPage(ctx context.Context, accountID string) Brand {
	own, err := b.read(ctx, accountID)
	if err != nil {
		slog.ErrorContext(ctx, "a page is shown without its brand", "error", err)
	}
	return own
}

// Unnamed keeps a brand's colour and origins, for a page that must not tell whose it is.
func (b *Brands) Unnamed(own Brand) Brand {
	return Brand{Name: b.stack.Name, Color: own.Color, EmbedOrigins: own.EmbedOrigins}
}

func (b *Brands) read(ctx context.Context, accountID string) (Brand, error) {
	if accountID == "" {
		return b.stack, nil
	}
	a, err := b.store.Account(ctx, accountID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return b.stack, nil
	case err != nil:
		return b.stack, fmt.Errorf("reading the account's brand: %w", err)
	}
	return b.Of(a), nil
}
