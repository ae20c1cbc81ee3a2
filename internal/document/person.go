package document

import (
	"strings"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
)

// Person is a member of an account, as signers are told of them. Only the address has been proved, so it is never left out.
type Person struct{ Email, Name, Organisation string }

// Words reads "Name (address) of Organisation", without the parts that are empty.
func (p Person) Words() lang.Text {
	words := lang.Verbatim(p.Email)
	if name := inertName(p.Name); name != "" {
		words = lang.T("person.named").With(name, p.Email)
	}
	if organisation := inertName(p.Organisation); organisation != "" {
		words = lang.T("person.of_organisation").With(words, organisation)
	}
	return words
}

// Named reports whether Words has more than the address.
func (p Person) Named() bool { return inertName(p.Name+p.Organisation) != "" }

// inertName leaves nothing by which a name could read as an address, end a line, turn the text around it, or be decoded by a mail program.
func inertName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsControl(r), strings.ContainsRune("@＠﹫<>", r):
			return ' '
		}
		return r
	}, name)
	return strings.Join(strings.Fields(strings.ReplaceAll(name, "=?", "= ?")), " ")
}

// From names who sends. The names are kept as they are now, so that all signers, the certificate and the report agree.
func (how Sending) From(p Person) Sending {
	how.Sender, how.SenderName, how.Organisation = p.Email, p.Name, p.Organisation
	return how
}

// SentBy is who asked for the signatures. It is zero until sending is requested.
func (d *Document) SentBy() Person {
	if d.Sending == nil {
		return Person{}
	}
	return Person{d.Sending.Sender, d.Sending.SenderName, d.Sending.Organisation}
}

// HostedBy is the person whose address HostOf gives, or nil.
func (d *Document) HostedBy(s *Signer) *Person {
	switch {
	case d.HostOf(s) == "":
		return nil
	case s.Host == "":
		return new(d.SentBy())
	}
	return &Person{s.Host, s.HostName, d.Sending.Organisation}
}
