package signing

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/worker/mail/mailtest"
)

// attachedFor returns the files in an address's latest mail, by name, as the inbox serves them.
func attachedFor(t *testing.T, stack *rig.Stack, address string) (attached map[string][]byte) {
	t.Helper()
	stack.Settle()
	for _, message := range stack.Inbox.Messages() {
		if message.To != address {
			continue
		}
		attached = map[string][]byte{}
		for _, a := range message.Attachments {
			attached[a.Filename] = rig.Request(t, http.MethodGet, stack.BaseURL+"/_dev/mail?file="+a.SHA256, nil).Expect(http.StatusOK).Body
		}
	}
	return attached
}

func signedFileOf(t *testing.T, owner *rig.Caller, file []byte, options rig.J) *rig.Document {
	t.Helper()
	doc := owner.CreateAndSend(rig.With(rig.Envelope(1), options)).Upload(file)
	doc.Await("pending")
	owner.Stack.Settle()
	return doc.SignAll()
}

func fileOfSize(size int) []byte {
	file := pdftest.Numbered(2)
	file.Size = size
	return file.Bytes()
}

func TestTheCompletionMailCarriesTheSealedFileUpToTheLimit(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	account := stack.NewAccount()
	for size, fits := range map[int]bool{10_000_000: true, 11 << 20: false} {
		copied := rig.Address("archive")
		doc := signedFileOf(t, account.Live, fileOfSize(size), rig.J{"cc": []string{copied}})
		sealed := doc.Sealed()
		for address, n := range map[string]int{doc.Signer(0, "email"): 2, copied: 1} {
			says := map[bool]string{true: "is attached", false: "could not be attached"}[fits]
			wantMailSaying(t, stack.AwaitMail(address, n), "Completed: contract.pdf", says, "/download", "link works until")
			if got := attachedFor(t, stack, address); len(got) > 1 || bytes.Equal(got["contract-sealed.pdf"], sealed) != fits {
				t.Errorf("with %d bytes, the mail has %d files", size, len(got))
			}
		}
	}

	doc := account.Live.Pending(rig.With(rig.Envelope(1), rig.J{"verification": "email_code"}))
	guarded := doc.Signer(0, "email")
	link := stack.LinkIn(stack.AwaitMail(guarded, 1).Text)
	link.RequestCode().Expect(http.StatusOK)
	link.Unlock(stack.CodeIn(stack.AwaitMail(guarded, 2))).Sign("Signer").Expect(http.StatusOK)
	wantMailSaying(t, stack.AwaitMail(guarded, 3), "Completed: contract.pdf", "link works until")
	if len(attachedFor(t, stack, guarded))+len(attachedFor(t, stack, account.Email)) > 0 {
		t.Error("the owner, or a signer who needs a code, got a file")
	}
}

func TestTheCertificateOfAFileThatWasSignedBeforeIsASecondAttachment(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	signedBefore := owner.Pending(rig.Envelope(1)).SignAll().Sealed()
	for _, certificate := range []bool{true, false} {
		doc := signedFileOf(t, owner, signedBefore, rig.J{"certificate": certificate})
		stack.AwaitMail(doc.Signer(0, "email"), 2)
		got := attachedFor(t, stack, doc.Signer(0, "email"))
		if !bytes.Equal(got["contract-sealed.pdf"], doc.Sealed()) || bytes.HasPrefix(got["contract-certificate.pdf"], []byte("%PDF")) != certificate {
			t.Errorf("with certificate %v, the mail has %d files", certificate, len(got))
		}
	}
}

func TestAnOperatorTurnsAttachmentsOff(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.MailAttachments = "false" }})
	address := signedFileOf(t, stack.NewAccount().Live, fileOfSize(0), nil).Signer(0, "email")
	if mail := stack.AwaitMail(address, 2); strings.Contains(mail.Text, "attached") || len(attachedFor(t, stack, address)) > 0 {
		t.Errorf("the mail has a file, or speaks of one:\n%s", mail.Text)
	}
}

func TestAnSMTPServerThatRefusesTheSizeGetsTheLinkAlone(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t, "--max-message-size", "1")
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.SMTPURL = "smtp://" + server.Address }})
	owner := stack.NewAccount().Live
	for size, fits := range map[int]bool{100_000: true, 1_500_000: false} {
		doc := signedFileOf(t, owner, fileOfSize(size), nil)
		sealed, address := doc.Sealed(), doc.Signer(0, "email")
		var got mailtest.Message
		rig.Eventually(t, "the completion mail", func() bool {
			for _, got = range server.Messages() {
				if got.To[0].Address == address && strings.HasPrefix(got.Subject, "Completed") {
					return true
				}
			}
			return false
		})
		if carries := len(got.Attachments) == 1 && bytes.Equal(server.Content(got, got.Attachments[0]), sealed); carries != fits ||
			strings.Contains(got.Text, "is attached") != fits || !strings.Contains(got.Text, "/download") {
			t.Errorf("with %d bytes, the mail has %v and says:\n%s", size, got.Attachments, got.Text)
		}
		rig.WantEventCount(t, doc, "mail.failed", 0)
	}
}

func TestAMailThatBouncesForItsSizeComesAgainWithTheLinkAlone(t *testing.T) {
	t.Parallel()
	stack, wire := startWithMailWire(t, nil)
	doc := signedFileOf(t, stack.NewAccount().Live, fileOfSize(0), nil)
	address := doc.Signer(0, "email")
	stack.AwaitMail(address, 2)
	stack.Settle()
	for _, sent := range wire.tried()[1:] {
		for range 2 {
			publishMailFeedback(t, stack, sent, "Email Bounced",
				rig.J{"eventType": "Bounce", "bounce": rig.J{"bounceType": "Transient", "bounceSubType": "MessageTooLarge"}})
		}
	}
	stack.Settle()
	stack.Pass(5 * time.Minute)
	wantMailSaying(t, stack.AwaitMail(address, 3), "Completed: contract.pdf", "/download")
	if len(attachedFor(t, stack, address)) > 0 {
		t.Error("the file was sent again")
	}
	rig.WantMailCount(t, stack, address, 3)
}
