package signing

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

func TestDeclineEndsTheDocumentForEveryone(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	doc := owner.Pending(rig.Envelope(3))
	first := doc.Link(0)
	first.Sign("Buyer").Expect(http.StatusOK)
	second := doc.Link(1)
	second.Decline(strings.Repeat("ü", 1001)).Refused(http.StatusUnprocessableEntity, "validation_error")
	second.Decline(" Wrong price ").Expect(http.StatusOK)

	doc.Read().Has("status", "declined", "signers.0.status", "signed", "signers.1.status", "declined",
		"signers.1.decline_reason", "Wrong price", "signers.2.status", "pending", "signers.2.expires_at", nil)
	second.Sign("Seller").Refused(http.StatusConflict, "conflict")
	second.Decline("Again").Refused(http.StatusConflict, "conflict")
	first.Open().Expect(http.StatusOK).Has("document.status", "declined")
	for _, path := range []string{doc.Path + "/send", doc.SignerPath(1) + "/resend", doc.SignerPath(2) + "/link"} {
		owner.Post(path, nil).Refused(http.StatusConflict, "conflict")
	}
	owner.Get(doc.Path+"/download/sealed").Refused(http.StatusNotFound, "not_found")
	rig.WantEventCount(t, doc, "signer.declined", 1)
	rig.WantEventCount(t, doc, "signer.activated", 2)
}

func TestExpiryLeavesTheDocumentPendingAndCounted(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.PendingLimit = 1 }})
	owner := stack.NewAccount().Live
	doc := owner.Pending(rig.With(rig.Envelope(2), rig.J{"expiry_days": 2}))
	link := doc.Link(0)
	entry := link.Entry("Buyer")
	stack.Pass(2*rig.Day - time.Hour)
	doc.Read().Has("signers.0.status", "pending")
	stack.Pass(time.Hour)
	doc.Read().Has("status", "pending", "signers.0.status", "expired", "signers.1.status", "pending", "signers.1.expires_at", nil)

	link.Open().Refused(http.StatusGone, "link_expired")
	link.Submit(entry).Refused(http.StatusGone, "link_expired")
	link.Decline("Too late").Refused(http.StatusGone, "link_expired")
	rig.Request(t, http.MethodGet, link.URL+"/download", nil).Expect(http.StatusGone)
	for _, path := range []string{doc.Path + "/send", doc.SignerPath(0) + "/resend", doc.SignerPath(0) + "/link", doc.SignerPath(1) + "/link"} {
		owner.Post(path, nil).Refused(http.StatusConflict, "conflict")
	}
	stack.Pass(400 * rig.Day)
	owner.Do(http.MethodDelete, doc.Path, nil).Refused(http.StatusConflict, "conflict")
	owner.Post("/documents/create-and-send", rig.Envelope(1)).Refused(http.StatusConflict, "conflict")
	rig.WantEventCount(t, doc, "signer.expired", 1)

	rig.Must(t, archiveByHand(t, stack, doc))
	owner.CreateAndSend(rig.Envelope(1))
}

func TestResendRenewsLinkAndDeadlineAndLocksFor15Minutes(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount().Live
	doc := owner.Pending(rig.With(rig.Envelope(2), rig.J{"expiry_days": 5}))
	address, resend := doc.Signer(0, "email"), doc.SignerPath(0)+"/resend"
	old := stack.LinkIn(stack.AwaitMail(address, 1).Text)
	owner.Post(doc.SignerPath(1)+"/resend", nil).Refused(http.StatusConflict, "conflict")

	if wait := owner.Post(resend, nil).Expect(http.StatusOK).Header.Get("Retry-After"); wait != "900" {
		t.Errorf("Retry-After is %q, want 900", wait)
	}
	stack.LinkIn(stack.AwaitMail(address, 2).Text).Open().Expect(http.StatusOK)
	old.Open().Refused(http.StatusNotFound, "not_found")
	stack.Pass(10 * time.Minute)
	locked := owner.Post(resend, nil).Refused(http.StatusTooManyRequests, "rate_limited")
	if wait, _ := strconv.Atoi(locked.Header.Get("Retry-After")); wait < 1 || wait > 300 {
		t.Errorf("Retry-After is %d, want what is left of five minutes", wait)
	}
	stack.Pass(5 * time.Minute)
	owner.Post(resend, nil).Expect(http.StatusOK)

	stack.Pass(4 * rig.Day)
	owner.Post(resend, nil).Expect(http.StatusOK)
	stack.Pass(4 * rig.Day)
	stack.LinkIn(stack.AwaitMail(address, 4).Text).Sign("Buyer").Expect(http.StatusOK)
	owner.Post(resend, nil).Refused(http.StatusConflict, "conflict")
	if got := rig.DeadlineOf(t, doc, 1).Sub(rig.InstantAt(t, doc.Read(), "signers.0.signed_at")); got != 5*rig.Day {
		t.Errorf("the second signer has %v from the first signature, want 5 days", got)
	}
	rig.WantEventCount(t, doc, "signer.activated", 2)
}

func TestSignerGetsThreeAutomaticRemindersAndOnlyIfAskedFor(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount().Live
	doc := owner.Pending(rig.With(rig.Envelope(1), rig.J{"expiry_days": 5, "reminder_days": 2}))
	plain := owner.Pending(rig.Envelope(1))
	unmailed := owner.Pending(rig.With(rig.Envelope(1), rig.J{"reminder_days": 2, "delivery": "none"}))
	fetched, address := unmailed.Link(0), doc.Signer(0, "email")
	for _, mails := range []int{2, 3, 4, 4, 4} {
		stack.Pass(2 * rig.Day)
		rig.WantMailCount(t, stack, address, mails)
	}
	stack.LinkIn(stack.AwaitMail(address, 3).Text).Open().Refused(http.StatusNotFound, "not_found")
	stack.LinkIn(stack.AwaitMail(address, 4).Text).Open().Expect(http.StatusOK)
	stack.Pass(rig.Day)
	doc.Read().Has("signers.0.status", "expired")

	rig.WantMailCount(t, stack, plain.Signer(0, "email"), 1)
	rig.WantMailCount(t, stack, unmailed.Signer(0, "email"), 0)
	fetched.Open().Expect(http.StatusOK)
}

func TestOneJumpOfTheClockRunsEachReminderOnTheWay(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount().Live
	often := owner.Pending(rig.With(rig.Envelope(1), rig.J{"expiry_days": 3, "reminder_days": 2}))
	seldom := owner.Pending(rig.With(rig.Envelope(1), rig.J{"expiry_days": 6, "reminder_days": 5}))
	before := stack.Now()
	stack.Pass(10*rig.Day + time.Hour)

	if moved := stack.Now().Sub(before).Truncate(time.Hour); moved != 10*rig.Day+time.Hour {
		t.Errorf("the clock moved by %v", moved)
	}
	rig.WantEventCount(t, often, "signer.reminded", 3)
	often.Read().Has("signers.0.status", "expired")
	rig.WantMailCount(t, stack, seldom.Signer(0, "email"), 3)
	stack.LinkIn(stack.AwaitMail(seldom.Signer(0, "email"), 3).Text).Open().Expect(http.StatusOK)
}

func TestDeliveryNoneLeavesLinksToTheIntegrator(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	fields := []rig.J{rig.Field("signature", 1, 72, 72)}
	unmailed, mailed := rig.Address("unmailed"), rig.Address("mailed")
	doc := owner.Pending(rig.J{"filename": "contract.pdf", "delivery": "none", "signers": []rig.J{
		{"email": unmailed, "fields": fields}, {"email": mailed, "fields": fields, "delivery": "email"},
	}})
	owner.Post(doc.SignerPath(0)+"/resend", nil).Refused(http.StatusConflict, "conflict")

	deadline, old := doc.Signer(0, "expires_at"), doc.Link(0)
	entry := old.Entry("Buyer")
	renewed := owner.Post(doc.SignerPath(0)+"/link", nil).Expect(http.StatusOK).Has("expires_at", deadline)
	old.Submit(entry).Refused(http.StatusNotFound, "not_found")
	stack.LinkIn(renewed.Text("url")).Submit(entry).Expect(http.StatusOK)
	owner.Post(doc.SignerPath(0)+"/link", nil).Refused(http.StatusConflict, "conflict")

	stack.AwaitMail(mailed, 1)
	if mails := stack.MailsTo(unmailed); len(mails) > 0 {
		t.Errorf("delivery none sent mail: %v", mails)
	}
}
