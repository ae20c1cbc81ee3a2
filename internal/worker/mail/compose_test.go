package mail

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/style"
	"github.com/paraph/paraph/internal/settings"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sampleLetter(kind string, language lang.Language) *letter {
	moment := time.Date(2030, 3, 2, 9, 15, 0, 0, time.UTC)
	signer := &document.Signer{Email: "buyer@example.com", Name: "Buyer", ExpiresAt: moment, DeclineReason: "The rent is wrong.\nSee page 2."}
	sender := document.Person{Email: "owner@example.com"}
	return &letter{
		mail: &store.Mail{ID: "event.signer", Kind: kind}, address: signer.Email, language: language,
		Sender: sender, Contact: sender, Invited: account.Membership{Account: &account.Account{Name: "Example Ltd"}, Member: &account.Member{Role: account.Sender}},
		head:  style.Letterhead{Name: "Paraph", Color: account.Color{0x1f, 0x3a, 0x8a}},
		Brand: "Paraph", To: signer, About: signer, Host: "hooks.example.com", Until: moment,
		Forward: &document.Forward{Email: "office@example.com", To: signer.Email},
		Link:    "https://sign.example.com/sign/" + strings.Repeat("token", 14),
		Document: &document.Document{
			File: document.File{Filename: "lease.pdf"}, Sending: &document.Sending{Sender: "owner@example.com"}, EndedAt: moment,
		},
	}
}

func composed(t *testing.T, l *letter) *gomail.Msg {
	t.Helper()
	c, err := newComposer(settings.Settings{MailFrom: "paraph@example.com", BrandName: "Paraph, Büro", BrandColor: "#1f3a8a"})
	must(t, err)
	message, err := c.compose(l)
	must(t, err)
	return message
}

// With PARAPH_MAIL_SAMPLES set to a folder, this test also saves each mail there, to be looked at.
func TestEveryKindIsWrittenInBothLanguages(t *testing.T) {
	for name, k := range kinds {
		for reader, applies := range map[string]bool{"signer": k.toSigner != nil, "owner": k.toOwner || k.on == ""} {
			if !applies {
				continue
			}
			written := map[lang.Language]*page{}
			for _, language := range []lang.Language{lang.German, lang.English} {
				l := sampleLetter(name, language)
				if reader == "owner" {
					l.To = nil
				}
				if k.carriesFiles && l.To != nil {
					l.Attachments = make([]attachment, 2)
				}
				written[language] = wantWholeMail(t, l, name+"-"+reader+"-"+string(language))
			}
			de, en := written[lang.German], written[lang.English]
			if de.Subject == en.Subject || de.Body == en.Body || de.Button == en.Button || (de.Note == "") != (en.Note == "") {
				t.Errorf("%s is not translated:\n%+v\n%+v", name, de, en)
			}
		}
	}
}

func wantWholeMail(t *testing.T, l *letter, name string) *page {
	t.Helper()
	p, err := word(l)
	must(t, err)
	c, err := render(l)
	must(t, err)
	for _, part := range []string{p.Greeting, p.Body, p.Button, p.Footer, l.Link} {
		if part == "" || !strings.Contains(c.text, part) || !strings.Contains(html.UnescapeString(c.html), part) {
			t.Errorf("%s lacks %q:\n%s", name, part, c.text)
		}
	}
	if strings.Count(c.html, "href=") != 1 || strings.Contains(c.html, "src=") || strings.Contains(c.html, "ZgotmplZ") {
		t.Errorf("%s has more than its one button:\n%s", name, c.html)
	}
	if folder := os.Getenv("PARAPH_MAIL_SAMPLES"); folder != "" {
		must(t, os.WriteFile(filepath.Join(folder, name+".html"), []byte(c.html), 0o644))
		must(t, os.WriteFile(filepath.Join(folder, name+".txt"), []byte(c.subject+"\n\n"+c.text), 0o644))
	}
	return p
}

func TestOnlyTheOwnerLearnsWhoDeclinedAndWhy(t *testing.T) {
	for _, language := range []lang.Language{lang.German, lang.English} {
		l := sampleLetter("decline", language)
		l.About = &document.Signer{Email: "seller@example.com", DeclineReason: "Too dear.\n<script>1</script>"}
		for _, reader := range []*document.Signer{l.To, nil} {
			l.To = reader
			c, err := render(l)
			must(t, err)
			for _, private := range []string{l.About.Email, "Too dear."} {
				if toOwner := reader == nil; strings.Contains(c.text, private) != toOwner || strings.Contains(c.html, private) != toOwner {
					t.Errorf("%q, in a mail to %v:\n%s", private, reader, c.text)
				}
			}
			if strings.Contains(c.html, "<script") {
				t.Errorf("the reason became markup:\n%s", c.html)
			}
		}
	}
}

func TestAnInternationalDomainIsWrittenInPunycode(t *testing.T) {
	l := sampleLetter("invitation", lang.English)
	l.address, l.Contact.Email = "buyer@müller.example", "owner@straße.example"
	var raw strings.Builder
	_, err := composed(t, l).WriteTo(&raw)
	must(t, err)
	for _, header := range []string{"To: <buyer@xn--mller-kva.example>", "Reply-To: <owner@xn--strae-oqa.example>"} {
		if !strings.Contains(raw.String(), header) {
			t.Errorf("%q is missing from:\n%s", header, &raw)
		}
	}
}

func TestMessageIDBelongsToTheMailAndNotTheAttempt(t *testing.T) {
	l := sampleLetter("invitation", lang.English)
	first, again := composed(t, l).GetMessageID(), composed(t, l).GetMessageID()
	l.mail.ID = "event.owner"
	if other := composed(t, l).GetMessageID(); first != again || first == other || !strings.HasSuffix(first, "@example.com>") {
		t.Errorf("the ids are %s, %s and, of another mail, %s", first, again, other)
	}
}
