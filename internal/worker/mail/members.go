package mail

import (
	"context"
	"errors"
	"net/url"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// memberAddress is where a mail to someone in the account goes: to the member whom it names, the document's sender, or an admin.
func (m mailer) memberAddress(ctx context.Context, l *letter) (string, error) {
	switch {
	case l.mail.MemberID != "":
		member, err := m.Store.Member(ctx, l.account, l.mail.MemberID)
		if err != nil {
			return "", err
		}
		return member.Email, nil
	case l.Document != nil:
		sender, err := m.Store.ContactFor(ctx, l.account, l.Document.SentBy())
		return sender.Email, err
	}
	return l.account.Contact().Email, nil
}

// inviteMember gives way to a later invitation, whose link has replaced this one.
func (m mailer) inviteMember(ctx context.Context, l *letter) error {
	invited, err := m.Store.Member(ctx, l.account, l.mail.MemberID)
	if err != nil {
		return err
	}
	if !invited.Invited || invited.AddedAt.After(l.mail.CreatedAt) {
		return errOvertaken
	}
	inviter := l.account.Contact()
	if member, err := m.Store.Member(ctx, l.account, l.mail.InviterID); err == nil {
		inviter = member.Person
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	l.Invited = account.Membership{Account: l.account, Member: invited}
	l.Sender = document.Person{Email: inviter.Email, Name: inviter.Name, Organisation: l.account.Name}
	l.Contact, l.Link = l.Sender, m.Settings.BaseURL+"/app/login"
	if m.Settings.OIDCRequired {
		return nil
	}
	token, err := m.Logins.Token(ctx, l.mail)
	l.Link, l.Until = l.Link+"/"+url.PathEscape(token), invited.AddedAt.Add(loginmail.InvitationLife)
	return err
}
