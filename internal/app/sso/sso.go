// Package sso logs members in at the operator's OpenID Connect provider. It creates nobody.
//
// Nothing is stored until the provider has answered. A login's secrets travel in its state, encrypted for
// the browser that began it, so any number of tabs can log in at once, and no other browser can finish.
package sso

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/openid"
)

// attemptLife is how long someone can take at the provider.
const attemptLife = 15 * time.Minute

var (
	// ErrSpent is a login that is used or too old.
	ErrSpent = problem.New(problem.LinkExpired, "sso.spent")

	errNotOurs   = problem.New(problem.BadRequest, "sso.not_ours")
	errDenied    = problem.New(problem.Unauthenticated, "sso.denied")
	errProvider  = problem.New(problem.Unauthenticated, "sso.provider_error")
	errNotAfresh = problem.New(problem.Unauthenticated, "sso.not_afresh")
	// Forbidden marks the refusals that another person's login could get past.
	errNoMember = problem.New(problem.Forbidden, "sso.no_member")

	refusals = map[error]*problem.Error{
		openid.ErrUnavailable: problem.New(problem.Internal, "sso.unavailable"),
		openid.ErrSetup:       problem.New(problem.Internal, "sso.setup"),
		openid.ErrCodeSpent:   ErrSpent,
		openid.ErrBadToken:    problem.New(problem.Unauthenticated, "sso.bad_token"),
		openid.ErrUnverified:  problem.New(problem.Forbidden, "sso.unverified"),
	}
)

// Service begins and finishes logins.
type Service struct {
	// Required is whether the operator has turned mailed links off.
	Required bool

	provider *openid.Provider
	logins   *login.Service
	keyring  *keyring.Keyring
	now      func() time.Time
}

// New makes a Service.
func New(provider *openid.Provider, logins *login.Service, secrets *keyring.Keyring, required bool, now func() time.Time) *Service {
	return &Service{Required: required, provider: provider, logins: logins, keyring: secrets, now: now}
}

// Attempt is a login on its way through the provider.
type Attempt struct {
	openid.Challenge
	Began time.Time `json:"began"`
	// Wanted is the page to return to.
	Wanted string `json:"wanted,omitempty"`
}

func label(browser string) string { return "sso " + browser }

// Begin returns the provider's login page. browser is a secret that only that browser holds.
// With afresh, the provider is asked to have the person log in again.
func (s *Service) Begin(ctx context.Context, browser, wanted string, afresh bool) (string, error) {
	attempt := Attempt{Challenge: openid.NewChallenge(), Began: s.now(), Wanted: wanted}
	plain, err := json.Marshal(attempt)
	if err != nil {
		return "", err
	}
	state, err := s.keyring.Encrypt(ctx, plain, label(browser))
	if err != nil {
		return "", fmt.Errorf("beginning a single sign-on: %w", err)
	}
	page, err := s.provider.LoginURL(ctx, base64.RawURLEncoding.EncodeToString(state), attempt.Challenge, afresh)
	return page, explain(ctx, err)
}

// Recall returns the attempt that the provider's answer belongs to, if this browser began it.
func (s *Service) Recall(ctx context.Context, browser string, answer url.Values) (Attempt, error) {
	var attempt Attempt
	state, _ := base64.RawURLEncoding.DecodeString(answer.Get("state")) // what is not ours does not decrypt
	plain, err := s.keyring.Decrypt(ctx, state, label(browser))
	if browser == "" || err != nil || json.Unmarshal(plain, &attempt) != nil {
		return Attempt{}, errNotOurs
	}
	return attempt, nil
}

// Finish trades the provider's answer for a login link's token.
// With afresh, the person must have proved who they are since the attempt began: a browser can drop the request for that.
func (s *Service) Finish(ctx context.Context, attempt Attempt, answer url.Values, afresh bool) (string, login.Offer, error) {
	email, err := s.identify(ctx, attempt, answer, afresh)
	if err != nil {
		return "", login.Offer{}, err
	}
	link, offer, err := s.logins.Prove(ctx, email)
	if errors.Is(err, login.ErrNoAccount) {
		err = errNoMember.With(email)
	}
	return link, offer, err
}

func (s *Service) identify(ctx context.Context, attempt Attempt, answer url.Values, afresh bool) (string, error) {
	switch failure := answer.Get("error"); {
	case s.now().Sub(attempt.Began) > attemptLife:
		return "", ErrSpent
	case failure == "access_denied":
		return "", errDenied
	case failure != "" || answer.Get("code") == "":
		// Its description can name the person, and anyone can write one, so it is neither logged nor shown.
		slog.WarnContext(ctx, "a single sign-on failed", "error", fmt.Sprintf("the provider answers %.32q", failure))
		return "", errProvider
	}
	who, err := s.provider.Identify(ctx, answer.Get("code"), attempt.Challenge)
	if err != nil {
		return "", explain(ctx, err)
	}
	// Two spans are compared, so the clocks need not agree. A token's times are whole seconds.
	if afresh && (who.SinceLogin == nil || *who.SinceLogin > s.now().Sub(attempt.Began)+time.Second) {
		slog.WarnContext(ctx, "a single sign-on failed", "error", "auth_time is missing, or shows no new login after a hand-over")
		return "", errNotAfresh
	}
	return who.Email, nil
}

// explain logs what went wrong with the provider, and returns what the person is told.
func explain(ctx context.Context, err error) error {
	for kind, refusal := range refusals {
		if errors.Is(err, kind) {
			slog.WarnContext(ctx, "a single sign-on failed", "error", err)
			return refusal
		}
	}
	return err
}
