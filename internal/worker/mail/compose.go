package mail

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	netmail "net/mail"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/idna"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/settings"
)

// composer makes messages in the operator's name.
type composer struct {
	from *netmail.Address
}

func newComposer(s settings.Settings) (composer, error) {
	from, err := netmail.ParseAddress(s.MailFrom)
	if err == nil {
		from.Address, err = ascii(from.Address)
	}
	if err != nil {
		return composer{}, errors.New("PARAPH_MAIL_FROM must be an address, or Name <address>")
	}
	if from.Name == "" {
		from.Name = oneLine(s.BrandName)
	}
	return composer{from}, nil
}

// maxFromBytes keeps From within the length that SES takes for an address with its name.
const maxFromBytes = 320

// fromOf names the sender, if they or their organisation have a name. The mail still comes from the operator's address, and says so.
func (c composer) fromOf(l *letter) *netmail.Address {
	if !l.Sender.Named() {
		return c.from
	}
	from := &netmail.Address{Name: oneLine(lang.T("mail.from_via").With(l.Sender.Words(), c.from.Name).In(l.language)), Address: c.from.Address}
	if len(from.String()) > maxFromBytes {
		return c.from
	}
	return from
}

// compose puts no signer's name in an address header, where a mail program could take it for an address.
func (c composer) compose(l *letter) (*gomail.Msg, error) {
	content, err := render(l)
	if err != nil {
		return nil, errors.Join(mailservice.ErrUnwritable, err)
	}
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(c.fromOf(l))
	if setAddress(message.AddTo, l.address) != nil {
		return nil, mailservice.Failure{Cause: document.AddressUndeliverable, Permanent: true, BadAddress: true}
	}
	if l.Contact.Email != "" && setAddress(message.ReplyTo, l.Contact.Email) != nil {
		return nil, mailservice.ErrUnwritable
	}
	_, domain, _ := strings.Cut(c.from.Address, "@")
	message.SetMessageIDWithValue(fmt.Sprintf("%.16x@%s", sha256.Sum256([]byte(l.mail.ID)), domain))
	message.Subject(literal(content.subject))
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader("X-Auto-Response-Suppress", "OOF, AutoReply")
	message.SetBodyString(gomail.TypeTextPlain, content.text)
	message.AddAlternativeString(gomail.TypeTextHTML, content.html)
	embedLogo(message, l)
	for _, a := range l.Attachments {
		a.addTo(message)
	}
	return message, nil
}

func setAddress(set func(string) error, address string) error {
	address, err := ascii(address)
	if err != nil {
		return err
	}
	return set(address)
}

// ascii writes an address's domain in Punycode, the only form that SES takes.
func ascii(address string) (string, error) {
	local, domain, _ := strings.Cut(address, "@")
	domain, err := idna.New(idna.MapForLookup(), idna.CheckHyphens(false)).ToASCII(domain)
	return local + "@" + domain, err
}

// literal encodes a header that looks encoded already. Left as it is, a reader would decode it into other text.
func literal(header string) string {
	if !strings.Contains(header, "=?") {
		return header
	}
	const runesPerWord = 11 // keeps a word within its 75 characters
	var words []string
	for runes := range slices.Chunk([]rune(header), runesPerWord) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(runes)))+"?=")
	}
	return strings.Join(words, " ")
}
