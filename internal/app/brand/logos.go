package brand

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/render/logo"
	"github.com/paraph/paraph/internal/render/style"
)

// Logo is a picture, with its SHA-256 in hex.
type Logo struct {
	ContentType, Hash string
	Data              []byte
}

// StackLogo returns the operator's logo as it was set, and whether there is one.
func (b *Brands) StackLogo(ctx context.Context) (_ Logo, found bool, _ error) {
	stored, err := b.files.Logo(ctx)
	switch {
	case errors.Is(err, files.ErrNotFound):
		return Logo{}, false, nil
	case err != nil:
		return Logo{}, false, fmt.Errorf("reading the logo: %w", err)
	}
	return Logo{ContentType: stored.ContentType, Hash: files.Hash(stored.Data), Data: stored.Data}, true, nil
}

// AccountLogo returns an account's logo with this hash, and whether there is one.
func (b *Brands) AccountLogo(ctx context.Context, accountID, hash string) (_ Logo, found bool, _ error) {
	data, err := b.files.AccountLogo(ctx, accountID, hash)
	switch {
	case errors.Is(err, files.ErrNotFound), errors.Is(err, files.ErrCorrupt):
		return Logo{}, false, nil
	case err != nil:
		return Logo{}, false, fmt.Errorf("reading the account's logo: %w", err)
	}
	return Logo{ContentType: "image/png", Hash: hash, Data: data}, true, nil
}

// Letterhead returns the brand for a mail or a PDF. With an empty id it is the stack's. A logo that is lost is left out.
func (b *Brands) Letterhead(ctx context.Context, accountID string) (style.Letterhead, error) {
	own, err := b.read(ctx, accountID)
	if err != nil {
		return style.Letterhead{}, err
	}
	head := style.Letterhead{Name: own.Name, Color: own.Color, Own: own.Own}
	if own.Logo.SHA256 == "" {
		head.Logo, err = b.preparedStackLogo(ctx)
		return head, err
	}
	stored, found, err := b.AccountLogo(ctx, accountID, own.Logo.SHA256)
	if found {
		head.Logo = logo.Picture{PNG: stored.Data, Width: own.Logo.Width, Height: own.Logo.Height}
	} else if err == nil {
		slog.WarnContext(ctx, "an account's logo is missing or changed, and is left out", "account_id", accountID)
	}
	return head, err
}

// preparedLogo is what has become of the file with a hash.
type preparedLogo struct {
	hash    string
	picture logo.Picture
}

func (b *Brands) preparedStackLogo(ctx context.Context) (logo.Picture, error) {
	stored, found, err := b.StackLogo(ctx)
	if !found {
		return logo.Picture{}, err
	}
	if known := b.stackLogo.Load(); known != nil && known.hash == stored.Hash {
		return known.picture, nil
	}
	picture, err := logo.Prepare(stored.Data)
	if err != nil {
		slog.WarnContext(ctx, "the stack's logo is left out of mail and PDFs", "error", err)
	}
	b.stackLogo.Store(&preparedLogo{stored.Hash, picture})
	return picture, nil
}
