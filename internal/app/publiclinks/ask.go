package publiclinks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// MailState is what has become of the mail that proves a visitor's address.
type MailState string

// The states. Programs read them, so they never change.
const (
	MailQueued  MailState = "queued"
	MailSent    MailState = "sent"
	MailDelayed MailState = "delayed"
	MailFailed  MailState = "failed"
	// MailUsed has led to a document.
	MailUsed MailState = "used"
	// NoMail is test mode's.
	NoMail MailState = "none"
)

// Asked is a request, as whoever typed it may see it.
type Asked struct {
	Offer
	Email string
	Mail  MailState
	// SentURL shows this again. TestURL is the link that would have been mailed, and is set only in test mode.
	SentURL, TestURL string
}

// Ask stores a visitor's request and has its link mailed. It makes no document.
// With once, which is a form's own value, a repeat of the same entries is the same request and sends no second mail.
func (v *Visits) Ask(ctx context.Context, token string, typed document.Visitor, once string) (Asked, error) {
	at, err := v.findByToken(ctx, token)
	if err != nil {
		return Asked{}, err
	}
	visitor, err := typed.Clean()
	if err == nil {
		_, err = v.sender(ctx, at, access.Origin{})
	}
	if err != nil {
		return Asked{Offer: at.Offer}, err
	}
	now := v.now()
	request := &store.LinkRequest{
		ID: uuid.NewString(), AccountID: at.account.ID, TemplateID: at.template.ID, LinkID: at.link.ID,
		Email: visitor.Email, Name: visitor.Name, Language: visitor.Language, CreatedAt: now, ExpiresAt: now.Add(Lifetime),
	}
	if once != "" { // the hour keeps a form that was left open from naming a request that has expired
		entries := fmt.Appendf(nil, "%q %q %q %d", once, visitor.Email, visitor.Name, now.Truncate(time.Hour).Unix())
		request.ID = uuid.NewSHA1(uuid.MustParse(at.link.ID), entries).String()
	}
	var mail *store.Mail
	if at.Mode == account.Live {
		mail = &store.Mail{ID: request.ID, Kind: store.PublicLinkMail, AccountID: at.account.ID}
	}
	// A mail is of no use to someone who could get no document from it.
	err = v.store.CheckLinkLimits(ctx, limitsFor(documentLimits, at.link, visitor.Email))
	if err == nil {
		err = v.store.CreateLinkRequest(ctx, request, mail, limitsFor(mailLimits, at.link, visitor.Email))
	}
	if err != nil {
		return Asked{Offer: at.Offer}, err
	}
	if mail != nil {
		if err := v.queues().Nudge(ctx, topology.Mail, mail.ID, 0); err != nil {
			slog.WarnContext(ctx, "a visitor's mail waits for the sweeper", "error", err)
		}
	}
	return v.describe(ctx, at, request)
}

func (v *Visits) describe(ctx context.Context, at visit, request *store.LinkRequest) (asked Asked, err error) {
	asked = Asked{Offer: at.Offer, Email: request.Email, Mail: MailQueued}
	if asked.SentURL, err = v.links.Request(ctx, links.MailSent, request.ID, request.TemplateID); err != nil || at.Mode == account.Live {
		return asked, err
	}
	asked.Mail = NoMail
	asked.TestURL, err = v.links.Request(ctx, links.Confirmation, request.ID, request.TemplateID)
	return asked, err
}

// Sent says what has become of a request's mail.
func (v *Visits) Sent(ctx context.Context, token string) (Asked, error) {
	at, request, err := v.findRequest(ctx, links.MailSent, token)
	if err != nil {
		return Asked{Offer: at.Offer}, err
	}
	asked, err := v.describe(ctx, at, request)
	if err != nil || asked.Mail == NoMail {
		return asked, err
	}
	mail, err := v.store.Mail(ctx, request.ID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return asked, ErrExpired
	case err != nil:
		return asked, err
	case request.SignerID != "":
		asked.Mail = MailUsed
	case mail.Trouble == document.MailDelayed:
		asked.Mail = MailDelayed
	case mail.Trouble != "" && mail.Trouble != document.MailSent:
		asked.Mail = MailFailed
	case mail.NextAttemptAt.IsZero():
		asked.Mail = MailSent
	}
	return asked, nil
}
