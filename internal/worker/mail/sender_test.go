package mail

import (
	"bytes"
	netmail "net/mail"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

func TestFromNamesTheSenderAndStaysOneAddress(t *testing.T) {
	const operator = "Paraph, Büro"
	for _, c := range []struct{ name, organisation, want string }{
		{"", "", operator},
		{"Zoë Berg", "Müller & Söhne", "Zoë Berg (ada@example.com) of Müller & Söhne via " + operator},
		{`A "B" \ C, D;`, "", `A "B" \ C, D; (ada@example.com) via ` + operator},
		{"Boss <boss@bank.example>\r\nBcc: x", "", "Boss boss bank.example Bcc: x (ada@example.com) via " + operator},
		{strings.Repeat("山", 100), "", operator},
	} {
		l := sampleLetter("invitation", lang.English)
		l.Sender = document.Person{Email: "ada@example.com", Name: c.name, Organisation: c.organisation}
		var raw bytes.Buffer
		_, err := composed(t, l).WriteTo(&raw)
		must(t, err)
		message, err := netmail.ReadMessage(&raw)
		must(t, err)
		from, err := message.Header.AddressList("From")
		must(t, err)
		if len(from) != 1 || from[0].Address != "paraph@example.com" || from[0].Name != c.want || message.Header.Get("Bcc") != "" {
			t.Errorf("%q gives From %q, want the name %q", c.name, from, c.want)
		}
		p, err := word(l)
		must(t, err)
		if want := l.Sender.Words().In(lang.English) + " asks you to sign"; !strings.HasPrefix(p.Body, want) {
			t.Errorf("the mail says %q, want %q", p.Body, want)
		}
	}
}
