// Package login lets an account's members into the dashboard: a single-use link is exchanged for a session.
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
	"github.com/paraph/paraph/internal/settings"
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

	errNoMail       = problem.New(problem.Forbidden, "sso.required")
	errTooManyLinks = problem.New(problem.RateLimited, "login.too_many_links")
)

// Service issues links and sessions.
type Service struct {
	store     *store.Store
	keyring   *keyring.Keyring
	queueMail func(ctx context.Context, email string) error
	baseURL   string
	// noMail is set where single sign-on is required. A mailed link then opens nothing, and its session has ended.
	noMail bool
	now    func() time.Time
}

// New makes a Service. queueMail has a login link mailed, and does the same work for every address.
func New(table *store.Store, secrets *keyring.Keyring, queueMail func(ctx context.Context, email string) error, s settings.Settings, now func() time.Time) *Service {
	return &Service{store: table, keyring: secrets, queueMail: queueMail, baseURL: s.BaseURL, noMail: s.OIDCRequired, now: now}
}

// Link makes a login link for the operator to hand over.
func (s *Service) Link(ctx context.Context, email string) (string, error) {
	token, _, err := s.issue(ctx, email, store.ByOperator)
	return s.baseURL + "/app/login/" + token, err
}

// MailLink mails a login link. Neither its answer nor its time lets on whether the address has an account,
// so the limit holds for every address.
func (s *Service) MailLink(ctx context.Context, email string) error {
	if s.noMail {
		return errNoMail
	}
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

// holder returns the member behind a pass that was just looked up, or the refusal if the pass no longer counts.
func (s *Service) holder(ctx context.Context, p store.Pass, err error, refusal error) (in account.Membership, _ error) {
	if err == nil {
		in, err = s.store.Holder(ctx, p)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && s.noMail && p.Proof == store.ByMail {
		return in, refusal
	}
	if err != nil {
		return in, fmt.Errorf("looking up a login link or session: %w", err)
	}
	return in, nil
}

// Peek says what a link opens without using it up, which is all that a mail scanner's visit does.
func (s *Service) Peek(ctx context.Context, link string) (Offer, error) {
	p, err := s.store.Login(ctx, link)
	in, err := s.holder(ctx, p, err, ErrLinkSpent)
	if err != nil {
		return Offer{}, err
	}
	choices, err := s.choices(ctx, p, in)
	return Offer{in.Member.Email, choices}, err
}

// EnterAccount uses up a link and returns the token of a session in one of the accounts that it offers.
// Without an id, that is the account which the link was made for.
func (s *Service) EnterAccount(ctx context.Context, link, accountID string) (string, error) {
	p, err := s.store.Login(ctx, link)
	in, err := s.holder(ctx, p, err, ErrLinkSpent)
	if err == nil {
		in, err = s.choose(ctx, p, in, accountID)
	}
	if err != nil {
		return "", err
	}
	session := rand.Text()
	if err = s.store.ExchangeLogin(ctx, link, p, session, p.For(in, s.now().Add(SessionLife))); errors.Is(err, store.ErrNotFound) {
		return "", ErrLinkSpent
	}
	return session, err
}

func (s *Service) session(ctx context.Context, token string) (store.Pass, account.Membership, error) {
	if token == "" {
		return store.Pass{}, account.Membership{}, ErrNoSession
	}
	p, err := s.store.Session(ctx, token)
	in, err := s.holder(ctx, p, err, ErrNoSession)
	return p, in, err
}

// Authenticate returns the caller behind a session, with the role that they have now.
func (s *Service) Authenticate(ctx context.Context, session string, from access.Origin) (access.Caller, error) {
	_, in, err := s.session(ctx, session)
	if err != nil {
		return access.Caller{}, err
	}
	return access.AsMember(in.Account, in.Member, from), nil
}

// Leave ends the caller's session, and with everywhere all of their own sessions and login links.
func (s *Service) Leave(ctx context.Context, by access.Caller, session string, everywhere bool) error {
	if err := by.Check(access.ManageSelf); err != nil {
		return err
	}
	if everywhere {
		return s.endSessions(ctx, by.Member().Email, "")
	}
	if err := s.store.EndSession(ctx, session); err != nil {
		return fmt.Errorf("ending a session: %w", err)
	}
	return nil
}

// EndAll ends every session and login link of an account, for the operator.
// Those of a member's other accounts end too, since they could switch back.
func (s *Service) EndAll(ctx context.Context, a *account.Account) error {
	ms, err := s.store.Members(ctx, a)
	if err != nil {
		return err
	}
	if _, err := s.store.UpdateAccount(ctx, a.ID, func(changed *account.Account) { changed.SessionEpoch++ }); err != nil {
		return err
	}
	for _, m := range ms.Joined() {
		if err := s.endSessions(ctx, m.Email, a.ID); err != nil {
			return err
		}
	}
	return nil
}
