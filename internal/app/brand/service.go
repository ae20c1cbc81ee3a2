package brand

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/render/logo"
)

// Service lets an admin change their account's brand.
type Service struct {
	store *store.Store
	files *files.Files
}

// NewService makes a Service.
func NewService(table *store.Store, buckets *files.Files) *Service { return &Service{table, buckets} }

// Choice is a brand as an admin types it. An empty text stands for the stack's.
type Choice struct {
	Name, Color, EmbedOrigins string
	// Logo is a picture file that replaces the logo. If it is nil, the logo stays, unless RemoveLogo is set.
	Logo       []byte
	RemoveLogo bool
}

// Current returns what the account has chosen.
func (s *Service) Current(by access.Caller) (Choice, error) {
	if err := by.Check(access.ManageAccount); err != nil {
		return Choice{}, err
	}
	a := by.Account()
	return Choice{Name: a.Name, Color: a.Brand.Color, EmbedOrigins: strings.Join(a.Brand.EmbedOrigins, "\n")}, nil
}

// Reset goes back to the stack's brand.
func (s *Service) Reset(ctx context.Context, by access.Caller) error {
	return s.Save(ctx, by, Choice{RemoveLogo: true})
}

// Save stores a choice. A refusal changes nothing.
func (s *Service) Save(ctx context.Context, by access.Caller, c Choice) error {
	if err := by.Check(access.ManageAccount); err != nil {
		return err
	}
	id := by.Account().ID
	name, chosen, err := c.clean()
	if err == nil && c.Logo != nil {
		chosen.Logo, err = s.storeLogo(ctx, id, c.Logo)
	}
	if err != nil {
		return err
	}
	var before account.Logo
	after, err := s.store.UpdateAccount(ctx, id, func(a *account.Account) {
		before = a.Brand.Logo
		a.Name, a.Brand = name, chosen
		if c.Logo == nil && !c.RemoveLogo {
			a.Brand.Logo = before
		}
	})
	if err != nil {
		return fmt.Errorf("saving the brand: %w", err)
	}
	if before.SHA256 != "" && before.SHA256 != after.Brand.Logo.SHA256 {
		if err := s.files.RemoveAccountLogo(ctx, id, before.SHA256); err != nil {
			slog.WarnContext(ctx, "an earlier logo stays until its account is erased", "account_id", id, "error", err)
		}
	}
	return nil
}

func (c Choice) clean() (name string, chosen account.Brand, err error) {
	if name, err = account.CleanName(c.Name); err != nil {
		return "", chosen, err
	}
	if strings.TrimSpace(c.Color) != "" {
		color, err := account.ParseColor(c.Color)
		if err != nil {
			return "", chosen, err
		}
		chosen.Color = color.String()
	}
	chosen.EmbedOrigins, err = cleanOrigins(c.EmbedOrigins)
	return name, chosen, err
}

func (s *Service) storeLogo(ctx context.Context, accountID string, file []byte) (account.Logo, error) {
	picture, err := logo.Prepare(file)
	if err != nil {
		return account.Logo{}, err
	}
	hash, err := s.files.SaveAccountLogo(ctx, accountID, picture.PNG)
	return account.Logo{SHA256: hash, Width: picture.Width, Height: picture.Height}, err
}
