package files

import (
	"context"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/topology"
)

const logoKey = topology.BrandPrefix + "logo.json"

// Logo is the operator's logo. Its JSON form is a stored format.
type Logo struct {
	ContentType string `json:"content_type"`
	Data        []byte `json:"data"`
}

// SaveLogo replaces the logo.
func (f *Files) SaveLogo(ctx context.Context, logo Logo) error {
	encoded, err := encode(format.Logo, logo)
	if err != nil {
		return err
	}
	return f.write(ctx, logoKey, "application/json", encoded)
}

// Logo returns the logo, or ErrNotFound if the operator has set none.
func (f *Files) Logo(ctx context.Context) (Logo, error) {
	data, _, err := f.read(ctx, f.in(logoKey))
	if err != nil {
		return Logo{}, err
	}
	return decode[Logo](format.Logo, data)
}

// RemoveLogo removes the logo, if there is one.
func (f *Files) RemoveLogo(ctx context.Context) error { return f.remove(ctx, logoKey) }

func accountLogos(accountID string) string { return topology.AccountLogoPrefix + accountID + "/" }

func accountLogoKey(accountID, hash string) string { return accountLogos(accountID) + hash + ".png" }

// SaveAccountLogo stores a PNG under its hash, and returns that.
func (f *Files) SaveAccountLogo(ctx context.Context, accountID string, png []byte) (string, error) {
	hash := Hash(png)
	return hash, f.write(ctx, accountLogoKey(accountID, hash), "image/png", png)
}

// AccountLogo returns an account's PNG with this hash, or ErrNotFound.
func (f *Files) AccountLogo(ctx context.Context, accountID, hash string) ([]byte, error) {
	return f.readVerified(ctx, f.in(accountLogoKey(accountID, hash)), hash)
}

// RemoveAccountLogo leaves an old version, which a restore brings back with the other settings.
func (f *Files) RemoveAccountLogo(ctx context.Context, accountID, hash string) error {
	return f.remove(ctx, accountLogoKey(accountID, hash))
}

// EraseAccountLogos removes every version of each logo that an account has had, for good.
func (f *Files) EraseAccountLogos(ctx context.Context, accountID string) error {
	return f.erase(ctx, accountLogos(accountID))
}
