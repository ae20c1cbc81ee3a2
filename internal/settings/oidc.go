package settings

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/google/uuid"
)

// OIDCCallbackPath is where the provider sends the browser back to, below the base URL.
const OIDCCallbackPath = "/app/sso/callback"

// personalTenant is the one that all personal Microsoft accounts share.
const personalTenant = "9188040d-6c67-4c5b-b112-36a304b66dad"

// OffersSSO reports whether members can log in by single sign-on.
func (s Settings) OffersSSO() bool { return s.OIDCIssuer != "" }

// OIDCRedirectURL is what the operator registers with the provider.
func (s Settings) OIDCRedirectURL() string { return s.BaseURL + OIDCCallbackPath }

// IsEntra reports whether an issuer is Microsoft Entra ID, in any of its clouds.
func IsEntra(issuer string) bool {
	parsed, err := url.Parse(issuer)
	if err != nil {
		return false
	}
	switch host := strings.ToLower(parsed.Hostname()); host {
	case "login.microsoftonline.com", "login.microsoftonline.us", "login.partner.microsoftonline.cn", "sts.windows.net":
		return true
	default:
		return strings.HasSuffix(host, ".ciamlogin.com")
	}
}

// CheckOIDC refuses settings with which single sign-on could not work, or would not be safe.
func (s Settings) CheckOIDC() error {
	switch {
	case s.OIDCIssuer == "" && s.OIDCClientID == "" && s.OIDCSecretID == "" && !s.OIDCRequired:
		return nil
	case s.OIDCIssuer == "" || s.OIDCClientID == "" || s.OIDCSecretID == "":
		return errors.New("single sign-on needs all three of the issuer, the client id and the client secret")
	case strings.TrimSpace(s.OIDCClientID) != s.OIDCClientID:
		return fmt.Errorf("the client id %q starts or ends with a space: remove it", s.OIDCClientID)
	}
	return checkIssuer(s.OIDCIssuer)
}

func checkIssuer(issuer string) error {
	parsed, err := url.Parse(issuer)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(issuer, "?# ") {
		return errors.New("the issuer must be a URL with no user, query or space, such as https://accounts.google.com")
	}
	onThisMachine := parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
	if parsed.Scheme != "https" && (parsed.Scheme != "http" || !onThisMachine) {
		return fmt.Errorf("the issuer %s must start with https://", issuer)
	}
	if before, _, found := strings.Cut(issuer, "/.well-known/"); found {
		return fmt.Errorf("the issuer is the part before /.well-known/: use %s", before)
	}
	tenant, _, _ := strings.Cut(strings.TrimPrefix(parsed.Path, "/"), "/")
	if IsEntra(issuer) && (uuid.Validate(tenant) != nil || strings.EqualFold(tenant, personalTenant)) {
		return fmt.Errorf("the issuer %s must name your own tenant by its id, as in https://login.microsoftonline.com/TENANT_ID/v2.0", issuer)
	}
	return nil
}
