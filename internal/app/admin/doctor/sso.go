package doctor

import (
	"context"
	"errors"

	"github.com/paraph/paraph/internal/remote/openid"
)

func (d doctor) singleSignOn(ctx context.Context) Finding {
	if !d.Settings.OffersSSO() {
		return unused("members log in by mailed links")
	}
	switch err := openid.New(d.AWS, d.Settings).Try(ctx); {
	case d.outOfReach(err):
		return unchecked(err.Error(), "Check the issuer's spelling. The provider may also admit only AWS: try to log in to the dashboard.")
	case errors.Is(err, openid.ErrUnavailable):
		return wrong(err.Error(), "Correct the issuer in the settings, or wait until the provider is back. "+d.command("login")+" lets a member in meanwhile.")
	case err != nil:
		return failed(err, "Correct the issuer or the client id in the settings, or the client secret, which must be its secret's whole value.")
	}
	return ok("%s answers, and does not object to the client. Its redirect URL must be %s", d.Settings.OIDCIssuer, d.Settings.OIDCRedirectURL())
}
