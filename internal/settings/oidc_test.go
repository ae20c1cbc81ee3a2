package settings

import (
	"strings"
	"testing"
)

func TestSingleSignOnNeedsAWholeAndSafeSetup(t *testing.T) {
	for issuer, want := range map[string]string{
		"https://accounts.google.com": "",
		"https://id.example.com/":     "",
		"http://localhost:9000":       "",
		"http://127.0.0.1:9000/realm": "",
		"https://login.microsoftonline.com/11111111-2222-3333-4444-555555555555/v2.0": "",

		"":                           "all three",
		"id.example.com":             "must be a URL",
		"https://id.example.com ":    "must be a URL",
		"https://a:b@id.example.com": "must be a URL",
		"http://id.example.com":      "https://",
		"https://id.example.com/.well-known/openid-configuration":       "use https://id.example.com",
		"https://login.microsoftonline.com/common/v2.0":                 "your own tenant",
		"https://login.microsoftonline.com/organizations/v2.0":          "your own tenant",
		"https://login.microsoftonline.com/" + personalTenant + "/v2.0": "your own tenant",
	} {
		err := Settings{OIDCIssuer: issuer, OIDCClientID: "paraph", OIDCSecretID: "secret"}.CheckOIDC()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", issuer, err, want)
		}
	}
	if (Settings{OIDCRequired: true}).CheckOIDC() == nil {
		t.Error("single sign-on can be required without a provider, which locks everyone out")
	}
}
