// Package loginmail queues a request for a dashboard login link, and makes the link. It links none of the code that composes or sends mail.
package loginmail

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/topology"
)

// Lifetime is how long a login link works. A mail that has not gone out by then is dropped.
const Lifetime = 15 * time.Minute

// addressLabel differs from a token's label, so that an address can never be mailed as a link.
const addressLabel = "login_address"

// ErrNoLink is a request whose address has no account.
var ErrNoLink = errors.New("login: the address gets no link")

// Service queues login mails and makes their links.
type Service struct {
	store   *store.Store
	keyring *keyring.Keyring
	queues  func() *bus.Queues
}

// New makes a Service. It asks for the queues only when it queues a mail.
func New(table *store.Store, keys *keyring.Keyring, queues func() *bus.Queues) *Service {
	return &Service{table, keys, queues}
}

// Queue stores a request for a login link, and does the same work for every address.
// It is the mail function that looks for the account, so the time that this takes tells nothing of one.
// The caller needs grants to write the table, read the server secret and feed the mail queue.
func (s *Service) Queue(ctx context.Context, email string) error {
	secret, err := s.keyring.Encrypt(ctx, []byte(email), addressLabel)
	if err != nil {
		return err
	}
	return s.queue(ctx, &store.Mail{ID: uuid.NewString(), Kind: store.LoginMail, Secret: secret})
}

func (s *Service) queue(ctx context.Context, mail *store.Mail) error {
	if err := s.store.QueueMail(ctx, mail); err != nil {
		return err
	}
	if err := s.queues().Nudge(ctx, topology.Mail, mail.ID, 0); err != nil {
		slog.WarnContext(ctx, "a login mail waits for the sweeper", "error", err)
	}
	return nil
}

// Token returns the token of a login mail or an invitation that the caller has claimed.
// The first call trades the mail's address for an account and a token, and stores them for any later attempt.
func (s *Service) Token(ctx context.Context, mail *store.Mail) (string, error) {
	if mail.AccountID == "" {
		if err := s.issue(ctx, mail); err != nil {
			return "", err
		}
	}
	token, err := s.keyring.Decrypt(ctx, mail.Secret, mail.Kind)
	return string(token), err
}

func (s *Service) issue(ctx context.Context, mail *store.Mail) error {
	email, err := s.keyring.Decrypt(ctx, mail.Secret, addressLabel)
	if err != nil {
		return err
	}
	choices, err := s.store.Memberships(ctx, string(email))
	if err != nil {
		return err
	}
	if len(choices) == 0 {
		return ErrNoLink
	}
	token := rand.Text()
	secret, err := s.keyring.Encrypt(ctx, []byte(token), store.LoginMail)
	if err != nil {
		return err
	}
	pass := store.NewPass(choices[0], mail.CreatedAt.Add(Lifetime))
	if err := s.store.CreateLogin(ctx, token, pass); err != nil {
		return err
	}
	mail.AccountID, mail.MemberID, mail.Secret = pass.AccountID, pass.MemberID, secret
	return s.store.SaveMail(ctx, mail)
}
