package mail

import (
	"bytes"
	"cmp"
	"context"
	"html/template"
	"log/slog"
	"math"

	gomail "github.com/wneessen/go-mail"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/render/style"
)

// The most room that a logo takes, in CSS pixels.
const (
	logoWidth  = 160
	logoHeight = 40
)

const logoID = "logo@paraph.invalid"

// letterhead is the account's only for mail about a document. A login or an invitation to join must be known as the operator's.
// No mail waits for its logo.
func (m mailer) letterhead(ctx context.Context, l *letter) style.Letterhead {
	var accountID string
	if l.Document != nil {
		accountID = l.mail.AccountID
	}
	head, err := m.Brands.Letterhead(ctx, accountID)
	if err != nil {
		slog.WarnContext(ctx, "a mail goes without its logo", "mail_id", l.mail.ID, "error", err)
	}
	if head.Name == "" {
		head.Color = brand.Default(m.Settings).Color
	}
	return head
}

// masthead is the brand as the HTML layout shows it.
type masthead struct {
	// Address stands under a name or a logo that the account has chosen.
	Name, Address string
	// Pale is the accent for dark backgrounds.
	Accent, Pale string
	Logo         template.URL
	// Width and Height are the logo's. Outlook takes them only as attributes.
	Width, Height float64
}

func mastheadOf(l *letter) masthead {
	h := l.head
	shown := masthead{Name: oneLine(cmp.Or(h.Name, l.Brand)), Accent: h.Color.String(), Pale: h.Color.Paled(0.6).String()}
	if h.Own {
		shown.Address = l.Sender.Email
	}
	if h.Logo.PNG != nil {
		width, height := h.Logo.Within(logoWidth, logoHeight)
		shown.Logo, shown.Width, shown.Height = "cid:"+logoID, max(1, math.Round(width)), max(1, math.Round(height))
	}
	return shown
}

// embedLogo makes the logo a part of the message. Mail programs block a linked picture, since loading it tells who has read the mail.
func embedLogo(message *gomail.Msg, l *letter) {
	if l.head.Logo.PNG != nil {
		message.EmbedReadSeeker("logo.png", bytes.NewReader(l.head.Logo.PNG), gomail.WithFileContentID("<"+logoID+">"), gomail.WithFileContentType("image/png"))
	}
}
