// Package openid asks an OpenID Connect provider who someone is, by the authorization code flow with PKCE.
// Nothing is cached: logins are rare, and so an outage, a new key and a new client secret are all noticed at once.
package openid

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/paraph/paraph/internal/settings"
)

// patience bounds all the calls of one step, and leaves time to answer before API Gateway gives up.
const patience = 15 * time.Second

// The kinds of failure. Their errors hold no code, token or address.
var (
	ErrUnavailable = errors.New("the provider gave no usable answer")
	ErrSetup       = errors.New("the settings do not fit the provider")
	ErrCodeSpent   = errors.New("the provider does not know the code, or no longer")
	ErrBadToken    = errors.New("the ID token is not valid for this login")
	ErrUnverified  = errors.New("the provider vouches for no address")
)

// Provider is a stack's provider.
type Provider struct {
	settings settings.Settings
	secrets  *secretsmanager.Client
	dialect  dialect
}

// New makes a Provider, and calls nobody.
func New(cfg aws.Config, s settings.Settings) *Provider {
	return &Provider{settings: s, secrets: secretsmanager.NewFromConfig(cfg), dialect: dialectOf(s.OIDCIssuer)}
}

// Challenge ties the provider's answer to the login that asked for it.
type Challenge struct {
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
}

// NewChallenge makes the secrets of one login.
func NewChallenge() Challenge {
	return Challenge{Nonce: oauth2.GenerateVerifier(), Verifier: oauth2.GenerateVerifier()}
}

// Identity is what the provider vouches for.
type Identity struct {
	Email string
	// SinceLogin is how long ago the person last proved who they are, by the provider's own clock. It is nil if the provider does not say.
	SinceLogin *time.Duration
}

func (p *Provider) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	found, err := oidc.NewProvider(ctx, p.settings.OIDCIssuer)
	if _, mismatch := errors.AsType[*oidc.IssuerMismatchError](err); mismatch {
		return nil, nil, fmt.Errorf("%w: %w", ErrSetup, err)
	}
	var offers struct {
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err == nil {
		err = found.Claims(&offers)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w: reading its configuration: %.300w", ErrUnavailable, err)
	}
	// Left to guess, the library would send a refused code twice, and report only the second refusal.
	endpoint := found.Endpoint()
	endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if slices.Contains(offers.Methods, "client_secret_post") && !slices.Contains(offers.Methods, "client_secret_basic") {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return found, &oauth2.Config{
		ClientID: p.settings.OIDCClientID, Endpoint: endpoint, RedirectURL: p.settings.OIDCRedirectURL(),
		Scopes: []string{oidc.ScopeOpenID, "email"},
	}, nil
}

// LoginURL returns where to send the browser. With afresh, the provider is asked not to rely on a session that it has.
func (p *Provider) LoginURL(ctx context.Context, state string, c Challenge, afresh bool) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, client, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(c.Nonce), oauth2.S256ChallengeOption(c.Verifier)}
	if afresh {
		for name, value := range p.dialect.afresh {
			options = append(options, oauth2.SetAuthURLParam(name, value))
		}
	}
	return client.AuthCodeURL(state, options...), nil
}

func (p *Provider) exchange(ctx context.Context, client *oauth2.Config, code string, c Challenge) (*oauth2.Token, error) {
	secret, err := p.secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &p.settings.OIDCSecretID})
	if err != nil {
		return nil, fmt.Errorf("reading the client secret: %w", err)
	}
	client.ClientSecret = strings.TrimSpace(aws.ToString(secret.SecretString))
	token, err := client.Exchange(ctx, code, oauth2.VerifierOption(c.Verifier))
	// A refusal's description can quote the request, so only its status and code are passed on.
	refusal, refused := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		return token, nil
	case !refused:
		return nil, fmt.Errorf("%w: redeeming a code: %w", ErrUnavailable, err)
	case refusal.ErrorCode == "invalid_grant":
		return nil, ErrCodeSpent
	case refusal.Response.StatusCode >= http.StatusInternalServerError || refusal.Response.StatusCode == http.StatusTooManyRequests:
		return nil, fmt.Errorf("%w: its token endpoint answers %d", ErrUnavailable, refusal.Response.StatusCode)
	}
	return nil, fmt.Errorf("%w: its token endpoint answers %d %.64q", ErrSetup, refusal.Response.StatusCode, refusal.ErrorCode)
}

// Identify redeems the code that the browser has brought back.
func (p *Provider) Identify(ctx context.Context, code string, c Challenge) (Identity, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found, client, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	tokens, err := p.exchange(ctx, client, code, c)
	if err != nil {
		return Identity{}, err
	}
	raw, _ := tokens.Extra("id_token").(string) // a missing one fails as malformed
	token, err := found.VerifierContext(ctx, &oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
	var said claims
	if err == nil {
		err = token.Claims(&said)
	}
	switch {
	case err != nil:
		return Identity{}, fmt.Errorf("%w: %.300w", ErrBadToken, err)
	case token.Nonce != c.Nonce:
		return Identity{}, fmt.Errorf("%w: it has another nonce", ErrBadToken)
	case said.Party != client.ClientID && (said.Party != "" || len(token.Audience) > 1):
		return Identity{}, fmt.Errorf("%w: it was issued to another client", ErrBadToken)
	}
	var who Identity
	if said.AuthTime > 0 && !token.IssuedAt.IsZero() {
		who.SinceLogin = new(token.IssuedAt.Sub(time.Unix(int64(said.AuthTime), 0)))
	}
	if p.dialect.asksUserInfo && (said.Email == "" || said.EmailVerified == nil) && found.UserInfoEndpoint() != "" {
		if said, err = userInfo(ctx, found, tokens, token.Subject); err != nil {
			return Identity{}, err
		}
	}
	who.Email, err = p.dialect.address(said)
	return who, err
}

// userInfo is for a provider that keeps the address out of the ID token, as the standard allows.
func userInfo(ctx context.Context, from *oidc.Provider, tokens *oauth2.Token, subject string) (claims, error) {
	var said claims
	info, err := from.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil || info.Claims(&said) != nil {
		return claims{}, fmt.Errorf("%w: its userinfo endpoint failed", ErrUnavailable) // the cause can quote the answer
	}
	if info.Subject != subject {
		return claims{}, fmt.Errorf("%w: the userinfo is someone else's", ErrBadToken)
	}
	return said, nil
}

// Try reads the provider's configuration, and offers it a made-up code, to see whether it objects to the client instead.
func (p *Provider) Try(ctx context.Context) error {
	_, client, err := p.discover(ctx)
	if err != nil {
		return err
	}
	if _, err = p.exchange(ctx, client, "paraph-doctor", NewChallenge()); errors.Is(err, ErrCodeSpent) {
		return nil
	}
	return err
}
