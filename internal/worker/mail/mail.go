// Package mail tells people what has happened. Each mail is stored before it is sent, is written from the state of
// things at the moment of sending, and is retried for a day. What goes wrong shows in the document's audit trail.
package mail

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

const (
	// claim outlasts the function, so no second one sends while the first may still be at it.
	claim       = topology.MailTimeout + time.Minute
	sendTimeout = 30 * time.Second
	// windDown is kept back from the function's time, to record an outcome in.
	windDown     = 10 * time.Second
	longestWait  = time.Hour
	giveUpAfter  = 24 * time.Hour
	sendsAtATime = 4
)

// Deps is what mail needs.
type Deps struct {
	Store     *store.Store
	Files     *files.Files
	Links     *links.Links
	Brands    *brand.Brands
	Logins    *loginmail.Service
	Transport mailservice.Transport
	// Settings give the sender, the brand, the language and the base URL.
	Settings settings.Settings
	Now      func() time.Time
}

type mailer struct {
	Deps
	composer composer
	attaches bool
	// large holds a token for each mail with files that is being sent.
	large chan struct{}
}

// Handler handles the changes, nudges and bounces on the mail queue.
func Handler(deps Deps) (lambda.Handler, error) {
	composer, err := newComposer(deps.Settings)
	if err != nil {
		return nil, err
	}
	attaches, err := deps.Settings.AttachesFiles()
	if err != nil {
		return nil, err
	}
	m := mailer{deps, composer, attaches, make(chan struct{}, largeAtATime)}
	return queue.Handlers{Change: m.onChange, Nudge: m.onNudge, MailFeedback: m.onFeedback}.Handler(), nil
}

func (m mailer) onChange(ctx context.Context, c bus.Change) error {
	queued, err := m.queue(ctx, c)
	if err != nil {
		return err
	}
	acknowledged := m.Store.Acknowledge(ctx, c, topology.Mail)
	var attempts errgroup.Group
	attempts.SetLimit(sendsAtATime)
	for _, mail := range queued {
		attempts.Go(func() error { return m.attempt(ctx, mail) })
	}
	return errors.Join(acknowledged, attempts.Wait())
}

// queue stores the mails that a change causes, and returns those that are new.
func (m mailer) queue(ctx context.Context, c bus.Change) ([]*store.Mail, error) {
	d, err := m.Store.DocumentForMail(ctx, c.DocumentID)
	if problem.Is(err, problem.NotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var queued []*store.Mail
	for _, mail := range causedBy(c, d) {
		if err := m.Store.QueueMail(ctx, mail); err == nil {
			queued = append(queued, mail)
		} else if !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
	}
	return queued, nil
}

func (m mailer) onNudge(ctx context.Context, id string) error {
	mail, err := m.Store.Mail(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	// A new mail is due even if the clock that queued it runs ahead of this one.
	if err != nil || mail.NextAttemptAt.IsZero() || mail.Attempts > 0 && m.Now().Before(mail.NextAttemptAt) {
		return err
	}
	return m.attempt(ctx, mail)
}

// attempt claims the mail before it sends, so that only one function sends, and one that dies loses nothing.
// With too little time left, it leaves the mail due.
func (m mailer) attempt(ctx context.Context, mail *store.Mail) error {
	needed := sendTimeout + windDown
	if m.mayCarryFiles(mail) {
		m.large <- struct{}{}
		defer func() { <-m.large }()
		needed += sendTimeout // for a second try, without the files
	}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < needed {
		return nil
	}
	mail.Attempts++
	mail.NextAttemptAt = m.Now().Add(max(claim, backoff(mail.Attempts)))
	err := m.Store.SaveMail(ctx, mail)
	if err == nil {
		err = m.deliver(ctx, mail)
	}
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

func backoff(attempts int) time.Duration { return min(time.Minute<<min(attempts-1, 6), longestWait) }

// deliver sends a claimed mail and stores the outcome.
func (m mailer) deliver(ctx context.Context, mail *store.Mail) error {
	l, err := m.send(ctx, mail)
	wasDelayed := mail.Trouble == document.MailDelayed
	switch {
	case errors.Is(err, errOvertaken):
		mail.Finish()
		return m.record(ctx, mail, wasDelayed, document.MailDropped, mailservice.Failure{})
	case err == nil:
		mail.Finish()
		return m.record(ctx, mail, wasDelayed || l.To != nil && l.To.MailTrouble != nil, document.MailSent, mailservice.Failure{})
	}
	f := mailservice.FailureOf(err)
	final := f.Permanent || mail.Attempts > 1 && m.Now().Sub(mail.CreatedAt) >= giveUpAfter
	slog.WarnContext(ctx, "a mail was not sent", "mail_id", mail.ID, "kind", mail.Kind, "document_id", mail.DocumentID,
		"attempt", mail.Attempts, "final", final, "cause", f.Cause, "response", f.Response)
	if !f.BadAddress {
		telemetry.Count(ctx, topology.MailFailures)
	}
	if final {
		mail.Finish()
		return m.record(ctx, mail, true, document.MailFailed, f)
	}
	mail.NextAttemptAt = m.Now().Add(backoff(mail.Attempts))
	return m.record(ctx, mail, !wasDelayed, document.MailDelayed, f)
}

// send falls back on the link alone for a mail that is not taken with its files.
func (m mailer) send(ctx context.Context, mail *store.Mail) (*letter, error) {
	first, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	l, err := m.write(first, mail)
	if err != nil {
		return nil, err
	}
	if !m.wantsFiles(l) {
		return l, m.post(first, l)
	}
	if err = m.attach(first, l); err == nil {
		err = m.post(first, l)
	}
	if err == nil || l.Unattached || !blamesFiles(mail, mailservice.FailureOf(err)) {
		return l, err
	}
	slog.WarnContext(ctx, "a mail was not taken with its files, and is tried without them",
		"mail_id", mail.ID, "document_id", mail.DocumentID, "response", mailservice.FailureOf(err).Response)
	l.Attachments, l.Unattached = nil, true
	second, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return l, m.post(second, l)
}

func (m mailer) post(ctx context.Context, l *letter) error {
	message, err := m.composer.compose(l)
	if err != nil {
		return err
	}
	return m.Transport.Send(ctx, l.mail.ID, message)
}

// record saves the mail, and with it the event if that is news.
func (m mailer) record(ctx context.Context, mail *store.Mail, isNews bool, event document.EventType, f mailservice.Failure) error {
	if !isNews {
		return m.Store.SaveMail(ctx, mail)
	}
	return m.Store.ReportMail(ctx, mail, document.MailNews{
		Event: event, MailID: mail.ID, Kind: mail.Kind, SignerID: mail.SignerID, CopyID: mail.CopyID,
		CausedAt: mail.CreatedAt, Cause: f.Cause, Response: f.Response,
	})
}

// causedBy returns the mails that a change causes. Their ids are the same each time.
func causedBy(c bus.Change, d *document.Document) []*store.Mail {
	var mails []*store.Mail
	for _, e := range c.Events {
		for name, k := range kinds {
			if k.on != e.Type {
				continue
			}
			for _, to := range k.recipients(d, c, e) {
				mails = append(mails, &store.Mail{
					ID: e.ID + "." + cmp.Or(to.signerID, to.copyID, "owner"), Kind: name, CreatedAt: c.CommittedAt,
					AccountID: d.AccountID, DocumentID: d.ID, SignerID: to.signerID, CopyID: to.copyID, AboutSignerID: e.SignerID,
				})
			}
		}
	}
	return mails
}
