package mail

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/render/style"
)

var errOvertaken = errors.New("mail: no longer needed")

// letter is all that one mail says. The templates read its exported members.
type letter struct {
	mail     *store.Mail
	account  *account.Account
	address  string
	language lang.Language
	head     style.Letterhead

	// Brand is the operator's name.
	Brand    string
	Document *document.Document
	// Sender is who asks for the signature, and Contact who gets the reply. In an invitation to the account, both are the inviter.
	Sender, Contact document.Person
	// To is the signer who gets the mail, if one does. About is the signer whose event caused it.
	To, About *document.Signer
	// Copy is the one in cc who gets the mail. With neither To nor Copy, a member does.
	Copy *document.Copy
	// Invited is the member whom the mail invites to the account.
	Invited account.Membership
	// Forward is what a notice of forwarding is about.
	Forward *document.Forward
	// Code holds the digits of a one-time code.
	Code string
	// Link is where the one button leads. Without it there is no button.
	Link string
	// VerifyURL is the page that checks a sealed file.
	VerifyURL string
	Host      string
	Until     time.Time

	Attachments []attachment
	// Unattached is whether the mail was meant to carry files, and cannot.
	Unattached bool
	// CertificateLink is set if the certificate is a file of its own.
	CertificateLink string
}

// write gathers what a mail has to say now. If something it speaks of is gone, it returns errOvertaken.
func (m mailer) write(ctx context.Context, mail *store.Mail) (*letter, error) {
	k, known := kinds[mail.Kind]
	if !known {
		// A later release has queued it, and will send it.
		return nil, mailservice.Failure{Cause: mailservice.CauseInternal, Response: "unknown kind"}
	}
	l := &letter{mail: mail, language: lang.Language(m.Settings.Language).ForSenders(), Brand: m.Settings.BrandName, VerifyURL: m.Settings.BaseURL + "/verify"}
	if k.begin != nil {
		if err := k.begin(m, ctx, l); err != nil {
			return nil, err
		}
	}
	err := m.address(ctx, l)
	if err == nil && k.finish != nil {
		err = k.finish(m, ctx, l)
	}
	if problem.Is(err, problem.NotFound) || errors.Is(err, store.ErrNotFound) {
		return nil, errOvertaken
	}
	if err == nil {
		l.head = m.letterhead(ctx, l)
	}
	return l, err
}

func (m mailer) address(ctx context.Context, l *letter) (err error) {
	if err := m.findPeople(ctx, l); err != nil {
		return err
	}
	if l.account, err = m.Store.Account(ctx, l.mail.AccountID); err != nil {
		return err
	}
	switch {
	case l.To != nil:
		l.address, l.language = l.To.Email, cmp.Or(l.To.Reads(), lang.Language(m.Settings.Language))
	case l.Copy != nil:
		l.address, l.language = l.Copy.Email, cmp.Or(l.Copy.ChosenLanguage, l.Document.Language(lang.Language(m.Settings.Language)))
	default:
		l.address, err = m.memberAddress(ctx, l)
		return err
	}
	l.Sender = l.Document.SentBy()
	l.Contact, err = m.Store.ContactFor(ctx, l.account, l.Sender)
	return err
}

func (m mailer) findPeople(ctx context.Context, l *letter) (err error) {
	mail := l.mail
	if mail.DocumentID == "" {
		return nil
	}
	if l.Document, err = m.Store.DocumentForMail(ctx, mail.DocumentID); err != nil {
		return err
	}
	if id := cmp.Or(mail.AboutSignerID, mail.SignerID); id != "" {
		if l.About, err = l.Document.Signer(id); err != nil {
			return err
		}
	}
	switch {
	case mail.SignerID != "":
		l.To, err = l.Document.Signer(mail.SignerID)
	case mail.CopyID != "":
		if l.Copy, err = l.Document.OpenCopy(mail.CopyID, l.Document.CopyGeneration(mail.CopyID), m.Now()); err != nil {
			return errOvertaken
		}
	}
	return err
}
