package signing

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/worker/mail/mailtest"
)

func wantMailSaying(t *testing.T, mail rig.Mail, subject string, parts ...string) {
	t.Helper()
	if mail.Subject != subject {
		t.Errorf("the subject is %q, want %q", mail.Subject, subject)
	}
	for _, part := range parts {
		if !strings.Contains(mail.Text, part) || !strings.Contains(mail.HTML, part) {
			t.Errorf("%q is missing from:\n%s", part, mail.Text)
		}
	}
}

func TestMailOfCompletionGivesEachReaderTheirOwnLink(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account, envelope := stack.NewAccount(), rig.Envelope(3)
	envelope["signers"].([]rig.J)[2]["delivery"] = "none"
	account.Test.Pending(rig.Envelope(1)).SignAll().Sealed()
	doc := account.Live.Pending(envelope)
	var links []rig.Link
	for i := range 2 {
		links = append(links, stack.LinkIn(stack.AwaitMail(doc.Signer(i, "email"), 1).Text))
		links[i].Sign("Signer").Expect(http.StatusOK)
	}
	doc.Link(2).Sign("Signer").Expect(http.StatusOK)
	sealed := doc.Sealed()

	for i, link := range links {
		wantMailSaying(t, stack.AwaitMail(doc.Signer(i, "email"), 2), "Completed: contract.pdf", link.URL+"/download")
	}
	download := rig.Request(t, http.MethodGet, links[0].URL+"/download", nil)
	if download.Status == http.StatusFound {
		download = rig.Request(t, http.MethodGet, download.Header.Get("Location"), nil)
	}
	if !bytes.Equal(download.Body, sealed) {
		t.Error("the mailed link does not give the sealed file")
	}
	wantMailSaying(t, stack.AwaitMail(account.Email, 1), "Completed: contract.pdf", stack.BaseURL+"/app/documents/"+doc.ID)
	if own, unmailed := stack.MailsTo(account.Email), stack.MailsTo(doc.Signer(2, "email")); len(own) != 1 || len(unmailed) > 0 {
		t.Errorf("test mode or delivery none sent mail: %v %v", own, unmailed)
	}
}

func TestMailOfDeclineAndExpiryGoesToThoseConcerned(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) {
		s.Language, s.BrandName, s.BrandColor = "de", "Kanzlei Nord", "#0a5c36"
	}})
	account := stack.NewAccount()
	declined, late := account.Live.Pending(rig.Envelope(3)), account.Live.Pending(rig.With(rig.Envelope(2), rig.J{"expiry_days": 1}))
	first := stack.LinkIn(stack.AwaitMail(declined.Signer(0, "email"), 1).Text)
	rig.Request(t, http.MethodPost, first.URL, first.Entry("Käufer")).Expect(http.StatusOK) // it names no language, so the stack's stays
	stack.LinkIn(stack.AwaitMail(declined.Signer(1, "email"), 1).Text).Decline("Die Miete stimmt nicht").Expect(http.StatusOK)
	toOwner, toSigner := stack.AwaitMail(account.Email, 1), stack.AwaitMail(declined.Signer(0, "email"), 2)
	wantMailSaying(t, toOwner, "Abgelehnt: contract.pdf", "Signer 2 hat es abgelehnt", "Die Miete stimmt nicht", "Kanzlei Nord")
	wantMailSaying(t, toSigner, "Abgelehnt: contract.pdf", "eine andere Person hat „", "Kanzlei Nord")
	for _, mail := range []rig.Mail{toOwner, toSigner} {
		if !strings.Contains(mail.HTML, "#0a5c36") {
			t.Error("the mail is not in the brand's colour")
		}
	}

	stack.Pass(rig.Day)
	wantMailSaying(t, stack.AwaitMail(account.Email, 2), "Frist abgelaufen: contract.pdf", "Signer 1", "/app/documents/"+late.ID)
	wantMailSaying(t, stack.AwaitMail(late.Signer(0, "email"), 2), "Frist abgelaufen: contract.pdf", account.Email)
	rig.WantMailCount(t, stack, declined.Signer(1, "email"), 1)
	rig.WantMailCount(t, stack, declined.Signer(2, "email"), 0)
	rig.WantMailCount(t, stack, late.Signer(1, "email"), 0)
}

func TestMailCarriesALoginLink(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account := stack.NewAccount()
	rig.Must(t, services.LoginMails(stack.Backend()).Queue(t.Context(), account.Email))
	wantMailSaying(t, stack.AwaitMail(account.Email, 1), "Log in to Paraph", stack.BaseURL+"/app/login/")
}

// The first release made the token before it queued the mail.
func TestALoginMailThatWasQueuedWithItsTokenCarriesIt(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	b := stack.Backend()
	owner, err := b.Store.AccountOf(t.Context(), local.Owner)
	rig.Must(t, err)
	secret, err := b.Keyring.Encrypt(t.Context(), []byte("a-token"), store.LoginMail)
	rig.Must(t, err)
	rig.Must(t, b.Store.QueueMail(t.Context(), &store.Mail{ID: "stored", Kind: store.LoginMail, AccountID: owner.ID, Secret: secret}))
	stack.Pass(5 * time.Minute)
	wantMailSaying(t, stack.AwaitMail(local.Owner, 1), "Log in to Paraph", stack.BaseURL+"/app/login/a-token")
}

func TestMailNamesOnlyTheHostOfADisabledEndpoint(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account := stack.NewAccount()
	account.Live.Webhook(rig.NewReceiver(t).Answer(http.StatusBadRequest).URL+"?key=hidden", "document.sent")
	for range 3 {
		account.Live.Pending(rig.Envelope(1))
	}
	mail := stack.AwaitMail(account.Email, 1)
	wantMailSaying(t, mail, "Your webhook endpoint at 127.0.0.1 was disabled", stack.BaseURL+"/app/webhooks")
	if strings.Contains(mail.Text+mail.HTML, "key=") {
		t.Errorf("the mail shows the endpoint's query:\n%s", mail.Text)
	}
}

func TestMailGoesThroughSMTPWithThePasswordFromSecretsManager(t *testing.T) {
	t.Parallel()
	users := filepath.Join(t.TempDir(), "users")
	rig.Must(t, os.WriteFile(users, []byte("paraph:pass-word\n"), 0o600))
	server := mailtest.Start(t, "--smtp-auth-file", users, "--smtp-auth-allow-insecure")
	stack := rig.Own(t, local.Options{
		SMTPPassword:   "pass-word",
		ChangeSettings: func(s *settings.Settings) { s.SMTPURL = "smtp://paraph@" + server.Address },
	})
	account := stack.NewAccount()
	doc := account.Live.Pending(rig.Envelope(1))
	rig.Eventually(t, "the invitation", func() bool { return len(server.Messages()) == 1 })
	got := server.Messages()[0]
	headers := server.Headers(got)
	if got.To[0].Address != doc.Signer(0, "email") || got.ReplyTo[0].Address != account.Email || headers.Get("Auto-Submitted") != "auto-generated" {
		t.Errorf("the headers are %v", headers)
	}
	stack.LinkIn(got.Text).Sign("Buyer").Expect(http.StatusOK)
	rig.Eventually(t, "both completion mails", func() bool { return len(server.Messages()) == 3 })
	rig.WantMailCount(t, stack, account.Email, 0)
}
