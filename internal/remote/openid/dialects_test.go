package openid

import (
	"encoding/json"
	"errors"
	"testing"
)

func TestOnlyAnAddressThatTheProviderVouchesForCounts(t *testing.T) {
	const (
		cognito = "https://cognito-idp.eu-central-1.amazonaws.com/eu-central-1_example"
		entra   = "https://login.microsoftonline.com/11111111-2222-3333-4444-555555555555/v2.0"
	)
	for _, c := range []struct{ issuer, claims, want string }{
		{cognito, `{"email": "Kim@Example.com", "email_verified": true}`, "kim@example.com"},
		{cognito, `{"email": "kim@example.com", "email_verified": "true"}`, "kim@example.com"},
		{cognito, `{"email": "kim@example.com", "email_verified": "false"}`, ""},
		{cognito, `{"email": "kim@example.com", "email_verified": false}`, ""},
		{cognito, `{"email": "kim@example.com", "email_verified": ["true"]}`, ""},
		{cognito, `{"email": "kim@example.com"}`, ""},
		{cognito, `{"email": "kim@example.com", "xms_edov": true}`, ""},
		{cognito, `{"email_verified": true}`, ""},
		{cognito, `{"email": "\u212aim@example.com", "email_verified": true}`, ""},
		{cognito, `{"email": "Kim <kim@example.com>", "email_verified": true}`, ""},
		{entra, `{"email": "kim@example.com", "xms_edov": true}`, "kim@example.com"},
		{entra, `{"email": "kim@example.com", "xms_edov": "1"}`, "kim@example.com"},
		{entra, `{"email": "kim@example.com", "xms_edov": "0"}`, ""},
		{entra, `{"email": "kim@example.com", "xms_edov": false}`, ""},
		{entra, `{"email": "kim@example.com", "email_verified": true}`, ""},
		{entra, `{"email": "kim@example.com", "preferred_username": "kim@example.com"}`, ""},
		{googleIssuer, `{"email": "kim@example.com", "email_verified": true, "hd": "example.com"}`, "kim@example.com"},
		{googleIssuer, `{"email": "kim@gmail.com", "email_verified": true}`, "kim@gmail.com"},
		{googleIssuer, `{"email": "kim@example.com", "email_verified": true}`, ""},
		{googleIssuer, `{"email": "kim@example.com", "email_verified": false, "hd": "example.com"}`, ""},
	} {
		var said claims
		if err := json.Unmarshal([]byte(c.claims), &said); err != nil {
			t.Fatal(err)
		}
		got, err := dialectOf(c.issuer).address(said)
		if got != c.want || errors.Is(err, ErrUnverified) != (c.want == "") {
			t.Errorf("%s from %s proves %q (%v), want %q", c.claims, c.issuer, got, err, c.want)
		}
	}
}
