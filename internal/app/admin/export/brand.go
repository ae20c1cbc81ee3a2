package export

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/paraph/paraph/internal/render/evidence"
)

// brand writes what the account has chosen, and removes what an earlier run wrote of a choice that is undone.
func (r *run) brand(ctx context.Context) error {
	a := r.by.Account()
	choices, logo := filepath.Join(r.folder.path, "brand.json"), filepath.Join(r.folder.path, "logo.png")
	if err := errors.Join(remove(choices), remove(logo)); err != nil {
		return unwritable(err)
	}
	if a.Name != "" || a.Brand.Color != "" || len(a.Brand.EmbedOrigins) > 0 {
		content, err := evidence.ReadableJSON(struct {
			Name         string   `json:"name,omitempty"`
			Color        string   `json:"color,omitempty"`
			EmbedOrigins []string `json:"embed_origins,omitempty"`
		}{a.Name, a.Brand.Color, a.Brand.EmbedOrigins})
		if err == nil {
			err = r.folder.write(choices, content)
		}
		if err != nil {
			return err
		}
	}
	if a.Brand.Logo.SHA256 == "" {
		return nil
	}
	content, err := r.Files.AccountLogo(ctx, a.ID, a.Brand.Logo.SHA256)
	if err != nil {
		return fmt.Errorf("reading the account's logo: %w", err)
	}
	return r.folder.write(logo, content)
}
