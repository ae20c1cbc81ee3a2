package mail

import (
	"context"
	"html"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/worker/mail/mailtest"
)

func clientOf(server *mailtest.Server) mailservice.SMTP {
	return mailservice.SMTP{Server: &url.URL{Scheme: "smtp", Host: server.Address}}
}

func TestPeoplesTextStaysTextInEveryPartAndHeader(t *testing.T) {
	server := mailtest.Start(t)
	for typed, shown := range map[string]string{
		`<a href="https://example.org">x</a><script>1</script> & {{.Link}}`: "",
		"=?utf-8?q?other=0D=0A?= words":                                     "",
		"Łukasz Nguyễn Ωμέγα 王小明 محمد हिन्दी":                               "",
		strings.Repeat("署", 255):                                            "",
		"a\r\nBcc: other@example.com\r\n\r\n.\r\nb":                         "a Bcc: other@example.com . b",
		"a\u202efdp.exe\x00\u2028b":                                         "afdp.exe b",
	} {
		if shown == "" {
			shown = typed
		}
		l := sampleLetter("decline", lang.English)
		l.To.Name, l.Document.Filename = typed, typed
		must(t, clientOf(server).Send(t.Context(), "", composed(t, l)))

		got := server.Messages()[0]
		if got.Subject != "Declined: "+shown || len(got.To) != 1 || len(got.Cc)+len(got.Bcc) > 0 || got.From.Name != "Paraph, Büro" {
			t.Errorf("%q changed the headers: %v", typed, server.Headers(got))
		}
		if !strings.Contains(got.Text, "Hello "+shown+",") || !strings.Contains(html.UnescapeString(got.HTML), "“"+shown+"”") {
			t.Errorf("%q is not shown as %q:\n%s", typed, shown, got.Text)
		}
		if strings.Count(got.HTML, "<a ") != 1 || strings.Contains(got.HTML, "<script") || strings.Contains(got.Text, "\nBcc") {
			t.Errorf("%q became markup:\n%s", typed, got.HTML)
		}
	}
}

func TestAnAttachmentKeepsItsNameInAnyScript(t *testing.T) {
	server := mailtest.Start(t)
	for typed, shown := range map[string]string{
		"Mietvertrag Müller 王小明 محمد.docx": "Mietvertrag Müller 王小明 محمد",
		`a"; filename="b.exe`:              `a"; filename="b.exe`,
		"=?utf-8?q?other?=.pdf":            "=_utf-8?q?other?=",
		"Lease 2026/27\u202e.pdf":          "Lease 2026-27",
		strings.Repeat("署", 255):           strings.Repeat("署", 73),
	} {
		l := sampleLetter("completion", lang.English)
		l.Document.Filename = typed
		l.Attachments = []attachment{{attachmentName(l.Document, "-sealed.pdf"), []byte("%PDF-\x00\xff\n.\n")}}
		message := composed(t, l)
		must(t, clientOf(server).Send(t.Context(), "", message))
		got := server.Messages()[0]
		if len(got.Attachments) != 1 || got.Attachments[0].FileName != shown+"-sealed.pdf" || got.Attachments[0].ContentType != "application/pdf" ||
			string(server.Content(got, got.Attachments[0])) != string(l.Attachments[0].content) {
			t.Errorf("%q arrived as %+v", typed, got.Attachments)
		}
		var raw strings.Builder
		_, err := message.WriteTo(&raw)
		must(t, err)
		for line := range strings.Lines(raw.String()) {
			if len(line) > 1000 {
				t.Errorf("%q makes a line of %d bytes, which SMTP does not allow", typed, len(line))
			}
		}
	}
}

func TestOnlyARefusalOfTheMailItselfIsFinal(t *testing.T) {
	for flag, want := range map[string]mailservice.Failure{
		"--smtp-allowed-recipients=@example.org$": {Cause: mailservice.CauseRefused, Response: "SMTP 550", Permanent: true, BadAddress: true},
		"--chaos-triggers=Recipient:451:100":      {Cause: mailservice.CauseService, Response: "SMTP 451"},
		"--chaos-triggers=Sender:553:100":         {Cause: mailservice.CauseService, Response: "SMTP 553"},
	} {
		err := clientOf(mailtest.Start(t, flag)).Send(t.Context(), "", composed(t, sampleLetter("invitation", lang.English)))
		if got := mailservice.FailureOf(err); got != want {
			t.Errorf("with %s: %+v, want %+v", flag, got, want)
		}
	}
}

func TestAServerElsewhereGetsNothingWithoutTrustedTLS(t *testing.T) {
	for name, flags := range map[string][]string{
		"no STARTTLS":               nil,
		"a self-signed certificate": {"--smtp-tls-cert=sans:mail.example.com", "--smtp-tls-key=sans:mail.example.com"},
	} {
		server := mailtest.Start(t, flags...)
		toMailpit := func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Address)
		}
		client := mailservice.SMTP{Server: &url.URL{Scheme: "smtp", Host: "mail.example.com"}, Dial: toMailpit}
		err := client.Send(t.Context(), "", composed(t, sampleLetter("invitation", lang.English)))
		if got := mailservice.FailureOf(err); got != (mailservice.Failure{Cause: mailservice.CauseUnreachable, Response: "TLS"}) || len(server.Messages()) > 0 {
			t.Errorf("with %s: %+v, and %d mails arrived", name, got, len(server.Messages()))
		}
	}
}
