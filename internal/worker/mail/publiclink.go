package mail

import (
	"context"

	"github.com/paraph/paraph/internal/app/links"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// linkToRequest turns a letter to a member into the one that proves a visitor's address, with replies going to whoever made the link.
// The letter gets the template as its document, and not the visitor's name.
func (m mailer) linkToRequest(ctx context.Context, l *letter) error {
	request, err := m.Store.LinkRequest(ctx, l.mail.ID)
	if err != nil {
		return err
	}
	t, err := m.Store.Template(ctx, store.System, request.TemplateID)
	if err != nil {
		return err
	}
	if request.SignerID != "" || t.Reuse.Link == nil || t.Reuse.Link.ID != request.LinkID {
		return errOvertaken
	}
	sender, err := m.Store.LinkSender(ctx, l.account, t.Reuse.Link.Sender.Email)
	if err != nil {
		return err
	}
	l.Sender = document.Person{Email: sender.Email, Name: sender.Name, Organisation: l.account.Name}
	l.Contact, l.address = l.Sender, request.Email
	l.Document, l.language, l.Until = t.Document, request.Language, request.ExpiresAt
	l.Link, err = m.Links.Request(ctx, links.Confirmation, request.ID, request.TemplateID)
	return err
}
