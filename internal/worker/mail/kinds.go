package mail

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/remote/mailservice"
)

// kind is one sort of mail. Its messages are chosen by templates/<name>.tmpl.
type kind struct {
	// on is the event that causes the mail, and must be among the mail function's interests on the bus.
	// A kind without one is queued by whoever needs it.
	on      document.EventType
	toOwner bool
	// toCopy picks those in cc who are told of a change. It is nil for most kinds.
	toCopy func(d *document.Document, c document.Copy, change bus.Change) bool
	// carriesFiles attaches the sealed file, for all but the owner.
	carriesFiles bool
	// reaches says whose delivery admits this mail. If nil, that of those who are invited by mail does.
	reaches func(d *document.Document, s *document.Signer) bool
	// toSigner picks the signers who are told of an event. If nil, none is.
	toSigner func(s *document.Signer, e bus.Event) bool
	// begin runs before the recipient is looked up, and can return errOvertaken. It is nil for most kinds.
	begin func(m mailer, ctx context.Context, l *letter) error
	// finish adds what is particular to the kind, or returns errOvertaken. It is nil if there is nothing to add.
	finish func(m mailer, ctx context.Context, l *letter) error
}

var kinds = map[string]kind{
	"invitation":               {on: document.SignerInvited, toSigner: concerned, finish: mailer.askToSign},
	"reminder":                 {on: document.SignerReminded, toSigner: concerned, finish: mailer.askToSign},
	"completion":               {on: document.DocumentCompleted, toOwner: true, toCopy: everyCopy, toSigner: hasSigned, reaches: getsResult, carriesFiles: true, finish: mailer.offerDownload},
	"decline":                  {on: document.SignerDeclined, toOwner: true, toSigner: otherInvolved, reaches: getsResult, finish: mailer.reportDecline},
	"cancellation":             {on: document.DocumentCancelled, toSigner: otherInvolved, reaches: getsResult},
	document.CodeMail:          {on: document.CodeRequested, toSigner: concerned, reaches: anyDelivery, finish: mailer.giveCode},
	document.NewLinkMail:       {on: document.LinkRequested, toCopy: askedForLink, toSigner: concerned, reaches: getsResult, finish: mailer.giveNewLink},
	"expiry":                   {on: document.SignerExpired, toOwner: true, toSigner: concerned, finish: mailer.reportExpiry},
	"forward":                  {on: document.SignerForwarded, toOwner: true, finish: mailer.reportForward},
	"host":                     {on: document.HostCalled, toOwner: true, finish: mailer.callHost},
	store.EndpointDisabledMail: {finish: mailer.nameEndpoint},
	store.PublicLinkMail:       {finish: mailer.linkToRequest},
	store.MemberInvitationMail: {finish: mailer.inviteMember},
	store.LoginMail:            {begin: mailer.linkToLogin},
}

func getsResult(d *document.Document, s *document.Signer) bool { return d.MailsResult(s) }

func anyDelivery(*document.Document, *document.Signer) bool { return true }

func concerned(s *document.Signer, e bus.Event) bool { return s.ID == e.SignerID }

func hasSigned(s *document.Signer, _ bus.Event) bool { return s.Status == document.HasSigned }

func everyCopy(*document.Document, document.Copy, bus.Change) bool { return true }

// askedForLink goes by the document, since an event can name only a signer.
func askedForLink(d *document.Document, c document.Copy, change bus.Change) bool {
	return d.AskedForLink(c.ID, change.CommittedAt)
}

// otherInvolved picks everyone who knows of the document, but for the one who caused the event.
func otherInvolved(s *document.Signer, e bus.Event) bool {
	return s.Involved() && !concerned(s, e)
}

// recipient is the owner if both ids are empty.
type recipient struct{ signerID, copyID string }

// recipients leaves out an address in cc that gets the mail as a signer.
func (k kind) recipients(d *document.Document, change bus.Change, e bus.Event) []recipient {
	if d.Mode != account.Live {
		return nil
	}
	var all []recipient
	if k.toOwner {
		all = append(all, recipient{})
	}
	reaches := k.reaches
	if reaches == nil {
		reaches = (*document.Document).Mails
	}
	told := map[string]bool{}
	for i := range d.Signers {
		if s := &d.Signers[i]; k.toSigner != nil && k.toSigner(s, e) && reaches(d, s) {
			all = append(all, recipient{signerID: s.ID})
			told[strings.ToLower(s.Email)] = true
		}
	}
	for _, c := range d.Copies {
		if k.toCopy != nil && k.toCopy(d, c, change) && !told[strings.ToLower(c.Email)] {
			all = append(all, recipient{copyID: c.ID})
		}
	}
	return all
}

// askToSign gives way to a reminder that came while the mail was held up: both would carry the same link.
// It also gives way to the invitation that follows a correction or a reopening.
func (m mailer) askToSign(ctx context.Context, l *letter) error {
	replaced := l.mail.Attempts > 1 && l.To.RemindedAt.After(l.mail.CreatedAt)
	restarted := l.mail.CreatedAt.Before(l.To.RestartedAt)
	if replaced || restarted || !slices.Contains(l.Document.OnTurn(), l.To) {
		return errOvertaken
	}
	return m.linkToDocument(ctx, l)
}

// linkToDocument gives the owner the dashboard, and anyone else their current link if it still works.
func (m mailer) linkToDocument(ctx context.Context, l *letter) (err error) {
	if l.Copy != nil {
		l.Link, err = m.Links.Copy(ctx, l.Document, l.Copy)
		return err
	}
	if l.To == nil {
		l.Link = m.Settings.BaseURL + "/app/documents/" + l.Document.ID
		return nil
	}
	if _, err := l.Document.OpenLink(l.To.ID, l.To.LinkGeneration, m.Now()); err != nil {
		return errOvertaken
	}
	l.Link, err = m.Links.Signing(ctx, l.Document, l.To)
	return err
}

func (m mailer) offerDownload(ctx context.Context, l *letter) error {
	if err := m.linkToDocument(ctx, l); err != nil || l.To == nil && l.Copy == nil {
		return err
	}
	if certificateApart(l.Document) {
		l.CertificateLink = l.Link + "/certificate"
	}
	l.Link += "/download"
	l.Until = l.Document.LinkEndsAt(cmp.Or(l.mail.SignerID, l.mail.CopyID))
	return nil
}

// giveNewLink sends nothing to the address of a correction that came after the request.
func (m mailer) giveNewLink(ctx context.Context, l *letter) error {
	d := l.Document
	stopped := d.Status != document.Pending && d.Outcome() != document.Signed
	if stopped || l.To != nil && l.mail.CreatedAt.Before(l.To.RestartedAt) {
		return errOvertaken
	}
	if d.Status != document.Pending {
		l.Until = d.LinkEndsAt(cmp.Or(l.mail.SignerID, l.mail.CopyID))
	}
	return m.linkToDocument(ctx, l)
}

// reportDecline gives no link to a signer who had not signed, since there is nothing left for them to do.
func (m mailer) reportDecline(ctx context.Context, l *letter) error {
	if l.To != nil && l.To.Status != document.HasSigned {
		return nil
	}
	return m.linkToDocument(ctx, l)
}

// giveCode adds no link, so that this mail alone opens nothing.
func (m mailer) giveCode(ctx context.Context, l *letter) (err error) {
	code := l.To.Code
	if !code.Live(m.Now()) || code.IssuedAt.After(l.mail.CreatedAt) {
		return errOvertaken
	}
	if _, err := l.Document.OpenLink(l.To.ID, l.To.LinkGeneration, m.Now()); err != nil {
		return errOvertaken
	}
	l.Until = code.ExpiresAt()
	l.Code, err = m.Links.Code(ctx, l.Document, l.To)
	return err
}

// reportExpiry gives the signer no link, since theirs has stopped working.
func (m mailer) reportExpiry(ctx context.Context, l *letter) error {
	reopened := l.About.Status != document.HasExpired || l.About.ExpiresAt.After(l.mail.CreatedAt)
	switch {
	case l.Document.Status != document.Pending || reopened:
		return errOvertaken
	case l.To == nil:
		return m.linkToDocument(ctx, l)
	case !l.mail.CreatedAt.After(l.To.RestartedAt): // a correction can record the expiry in its own instant
		return errOvertaken
	}
	return nil
}

// reportForward tells of the forward that caused the mail, even if the turn has gone further since.
func (m mailer) reportForward(ctx context.Context, l *letter) error {
	if l.Forward = l.About.ForwardFrom(l.mail.CreatedAt); l.Forward == nil {
		return errOvertaken
	}
	return m.linkToDocument(ctx, l)
}

// callHost sends nothing once the signer has been seen to.
func (m mailer) callHost(ctx context.Context, l *letter) error {
	if l.About.Delivery != document.InPerson || !slices.Contains(l.Document.OnTurn(), l.About) {
		return errOvertaken
	}
	return m.linkToDocument(ctx, l)
}

// nameEndpoint shows the host alone, since the rest of a URL can hold a secret.
func (m mailer) nameEndpoint(ctx context.Context, l *letter) error {
	endpoint, err := m.Store.Endpoint(ctx, l.mail.AccountID, l.mail.EndpointID)
	if err != nil {
		return err
	}
	if endpoint.Enabled {
		return errOvertaken
	}
	address, err := url.Parse(endpoint.URL)
	if err != nil {
		return errors.Join(mailservice.ErrUnwritable, err)
	}
	l.Host, l.Link = address.Hostname(), m.Settings.BaseURL+"/app/webhooks"
	return nil
}

// linkToLogin comes first, because it finds the account that the mail goes to.
func (m mailer) linkToLogin(ctx context.Context, l *letter) error {
	if l.Until = l.mail.CreatedAt.Add(loginmail.Lifetime); !m.Now().Before(l.Until) {
		return errOvertaken
	}
	token, err := m.Logins.Token(ctx, l.mail)
	if errors.Is(err, loginmail.ErrNoLink) {
		return errOvertaken
	}
	l.Link = m.Settings.BaseURL + "/app/login/" + url.PathEscape(token)
	return err
}
