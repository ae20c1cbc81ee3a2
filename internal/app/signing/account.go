package signing

import (
	"context"
	"log/slog"

	"github.com/paraph/paraph/internal/document"
)

// AccountID says whose document the link is for, even if it has stopped working. It is empty if the document is unknown or gone.
func (l Link) AccountID() string {
	if l.visit == nil {
		return ""
	}
	return l.visit.Document.AccountID
}

// Contact is whom a page tells its reader to turn to: the same person who gets their replies to a mail.
// While the account cannot be read it is the sender, so that the page is still shown.
func (s *Service) Contact(ctx context.Context, v *Visit) document.Person {
	contact := v.Document.SentBy()
	a, err := s.store.Account(ctx, v.Document.AccountID)
	if err == nil {
		contact, err = s.store.ContactFor(ctx, a, contact)
	}
	if err != nil {
		slog.WarnContext(ctx, "a page names its sender, who may have left", "error", err)
	}
	return contact
}
