package mail

import (
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/logo"
	"github.com/paraph/paraph/internal/render/style"
	"github.com/paraph/paraph/internal/worker/mail/mailtest"
)

func TestTheLogoTravelsInsideTheMailAndIsNoAttachment(t *testing.T) {
	server, l := mailtest.Start(t), sampleLetter("completion", lang.English)
	l.head = style.Letterhead{Name: "<b>Nord</b>", Own: true, Color: account.Color{0, 0x66, 0x33}, Logo: logo.Picture{PNG: []byte("\x89PNG"), Width: 480, Height: 30}}
	l.Attachments = []attachment{{"lease-sealed.pdf", []byte("%PDF-")}}
	must(t, clientOf(server).Send(t.Context(), "", composed(t, l)))

	got := server.Messages()[0]
	if len(got.Attachments) != 1 || len(got.Inline) != 1 || got.Inline[0].ContentType != "image/png" || string(server.Content(got, got.Inline[0])) != "\x89PNG" {
		t.Fatalf("it has the attachments %v and the pictures %v", got.Attachments, got.Inline)
	}
	for _, part := range []string{`<img src="cid:` + got.Inline[0].ContentID + `" width="160" height="10"`, "&lt;b&gt;Nord", ">owner@example.com<", "background: #006633"} {
		if !strings.Contains(got.HTML, part) {
			t.Errorf("it lacks %s:\n%s", part, got.HTML)
		}
	}
	if got.From.Address != "paraph@example.com" || strings.Count(got.HTML, "src=") != 1 {
		t.Errorf("it comes from %v, or loads a picture:\n%s", got.From, got.HTML)
	}
}
