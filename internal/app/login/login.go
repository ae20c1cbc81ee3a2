// Package login lets an account's owner into the dashboard: a single-use link is exchanged for a session.
package login

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// LinkLife is how long a login link works.
	LinkLife = loginmail.Lifetime
	// SessionLife is how long a session lasts. Use does not extend it.
	SessionLife = 12 * time.Hour

	mailsPerLinkLife = 5
)

var (
	// ErrLinkSpent is a login link that is unknown, used or expired.
	ErrLinkSpent = problem.New(problem.LinkExpired, "login.link_spent")
	// ErrNoSession is a session that is unknown, ended or expired.
	ErrNoSession = problem.New(problem.Unauthenticated, "login.no_session")

	errTooManyLinks = problem.New(problem.RateLimited, "login.too_many_links")
)

// Service issues links and sessions.
type Service struct {
	store     *store.Store
	keyring   *keyring.Keyring
	queueMail func(ctx context.Context, email string) error
	baseURL   string
	now       func() time.Time
}

// New makes a Service. queueMail has a login link mailed, and does the same work for every address.
func New(table *store.Store, secrets *keyring.Keyring, queueMail func(ctx context.Context, email string) error, baseURL string, now func() time.Time) *Service {
	return &Service{store: table, keyring: secrets, queueMail: queueMail, baseURL: baseURL, now: now}
}

func (s *Service) pass(a *account.Account, life time.Duration) store.Pass {
	return store.Pass{AccountID: a.ID, Epoch: a.SessionEpoch, ExpiresAt: s.now().Add(life)}
}

// Link makes a login link for the operator to hand over.
func (s *Service) Link(ctx context.Context, a *account.Account) (string, error) {
	token := rand.Text()
	return s.baseURL + "/app/login/" + token, s.store.CreateLogin(ctx, token, s.pass(a, LinkLife))
}

// MailLink mails a login link. Neither its answer nor its time lets on whether the address has an account,
// so the limit holds for every address.
func (s *Service) MailLink(ctx context.Context, email string) error {
	email, err := address.Clean(email)
	if err != nil {
		return err
	}
	wait, err := s.store.AdmitLoginMail(ctx, email, mailsPerLinkLife, LinkLife)
	if err != nil {
		return fmt.Errorf("counting a request for a login link: %w", err)
	}
	if wait > 0 {
		return errTooManyLinks.With(lang.T("wait.minutes").With(int(math.Ceil(wait.Minutes())))).After(wait)
	}
	return s.queueMail(ctx, email)
}

// holder returns the account behind a pass that was just looked up, or the refusal if the pass no longer counts.
func (s *Service) holder(ctx context.Context, p store.Pass, err error, refusal error) (*account.Account, error) {
	var a *account.Account
	if err == nil {
		a, err = s.store.Account(ctx, p.AccountID)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && a.SessionEpoch != p.Epoch {
		return nil, refusal
	}
	if err != nil {
		return nil, fmt.Errorf("looking up a login link or session: %w", err)
	}
	return a, nil
}

// Peek says whose a link is without using it up, which is all that a mail scanner's visit does.
func (s *Service) Peek(ctx context.Context, link string) (*account.Account, error) {
	p, err := s.store.Login(ctx, link)
	return s.holder(ctx, p, err, ErrLinkSpent)
}

// Enter uses up a link and returns a session's token.
func (s *Service) Enter(ctx context.Context, link string) (string, error) {
	p, err := s.store.Login(ctx, link)
	a, err := s.holder(ctx, p, err, ErrLinkSpent)
	if err != nil {
		return "", err
	}
	session := rand.Text()
	if err = s.store.ExchangeLogin(ctx, link, p, session, s.pass(a, SessionLife)); errors.Is(err, store.ErrNotFound) {
		return "", ErrLinkSpent
	}
	return session, err
}

// Authenticate returns the caller behind a session.
func (s *Service) Authenticate(ctx context.Context, session string, from access.Origin) (access.Caller, error) {
	if session == "" {
		return access.Caller{}, ErrNoSession
	}
	p, err := s.store.Session(ctx, session)
	a, err := s.holder(ctx, p, err, ErrNoSession)
	if err != nil {
		return access.Caller{}, err
	}
	return access.Owner(a, from), nil
}

// Leave ends the caller's session, and with everywhere all of the account's sessions and login links.
func (s *Service) Leave(ctx context.Context, by access.Caller, session string, everywhere bool) error {
	as, err := by.Authorise(access.ManageAccount)
	if err != nil {
		return err
	}
	if everywhere {
		return s.EndAll(ctx, as.Account)
	}
	if err := s.store.EndSession(ctx, session); err != nil {
		return fmt.Errorf("ending a session: %w", err)
	}
	return nil
}

// EndAll ends every session and login link of an account, for the operator.
func (s *Service) EndAll(ctx context.Context, a *account.Account) error {
	_, err := s.store.UpdateAccount(ctx, a.ID, func(changed *account.Account) { changed.SessionEpoch++ })
	return err
}
