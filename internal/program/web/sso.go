package webprogram

import (
	"github.com/paraph/paraph/internal/app/sso"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/remote/openid"
)

// singleSignOn is nil if the stack has no provider. It is not in package services, which the API's program links.
func singleSignOn(b *backend.Backend) *sso.Service {
	if !b.Settings.OffersSSO() {
		return nil
	}
	return sso.New(openid.New(b.AWS, b.Settings), services.Logins(b), b.Keyring, b.Settings.OIDCRequired, b.Now)
}
