package signing

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func wantOnTurn(t *testing.T, doc *rig.Document, want ...int) {
	t.Helper()
	var got []int
	for i, signer := range doc.Read().List("signers") {
		if s := signer.(rig.J); s["status"] == "pending" && s["expires_at"] != nil {
			got = append(got, i)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("on turn are %v, want %v", got, want)
	}
}

func TestOnlyNeighboursWithTheSameGroupAreOnTurnTogether(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	doc := owner.Pending(rig.EnvelopeInGroups(7, 7, 0, 0, 7, 9, 9))
	doc.Read().Has("signers.0.group", 7, "signers.2.group", nil)
	signByMail := func(i int) {
		stack.LinkIn(stack.AwaitMail(doc.Signer(i, "email"), 1).Text).Sign("Signer").Expect(http.StatusOK)
	}
	wantOnTurn(t, doc, 0, 1)
	signByMail(1)
	wantOnTurn(t, doc, 0)
	owner.Post(doc.SignerPath(2)+"/link", nil).Refused(http.StatusConflict, "conflict")
	for _, i := range []int{0, 2, 3, 4} {
		wantOnTurn(t, doc, i)
		signByMail(i)
	}
	wantOnTurn(t, doc, 5, 6)
	signByMail(5)
	signByMail(6)
	doc.Sealed()
	rig.WantEventCount(t, doc, "signer.activated", 7)
	rig.WantEventCount(t, doc, "signer.invited", 7)
	rig.WantEntryDetails(t, doc, "signer.added", "group", "9")
}

func TestSignersWhoSignAtTheSameInstantShareOneSeal(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	for _, size := range []int{2, 2, 2, 8} {
		owner, receiver := stack.NewAccount().Live, rig.NewReceiver(t)
		owner.Webhook(receiver.URL, "document.completed")
		doc := owner.Pending(rig.EnvelopeInGroups(slices.Repeat([]int{1}, size)...))
		var signers sync.WaitGroup
		start, answers := make(chan struct{}), make([]*rig.Response, size)
		for i := range size {
			link := doc.Link(i)
			entry := link.Entry(fmt.Sprint("Party", i))
			signers.Go(func() {
				<-start
				answers[i] = link.Submit(entry)
			})
		}
		close(start)
		signers.Wait()

		for _, answer := range answers {
			answer.Expect(http.StatusOK)
		}
		sealed := doc.Sealed()
		text := rig.TextBeforeCertificate(t, sealed)
		for i := range size {
			if mark := fmt.Sprint("Party", i); strings.Count(text, mark) != 1 {
				t.Errorf("the seal does not have the mark %s once: %q", mark, text)
			}
		}
		if n := strings.Count(string(sealed), "/ByteRange"); n != 1 {
			t.Errorf("the file has %d seals", n)
		}
		if size == 8 && !pdftest.PyHanko(t, sealed, stack.CA).Accepted {
			t.Error("pyHanko rejects the seal")
		}
		rig.AwaitHook(t, receiver, doc, "document.completed")
		rig.WantEventCount(t, doc, "signer.signed", size)
		rig.WantEventCount(t, doc, "document.completed", 1)
	}
}

func TestADeclineEndsTheTurnOfTheWholeGroup(t *testing.T) {
	t.Parallel()
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.EnvelopeInGroups(1, 1))
	other := doc.Link(0)
	entry := other.Entry("Buyer")
	doc.Link(1).Decline("No").Expect(http.StatusOK)
	other.Submit(entry).Refused(http.StatusConflict, "conflict")
	other.Open().Has("document.status", "declined", "signer.status", "pending")
}

func TestAnExpiredSignerHoldsUpTheNextGroupButNotTheirOwn(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Test
	doc := owner.Pending(rig.EnvelopeInGroups(1, 1, 0))
	owner.Post("/test"+doc.SignerPath(0)+"/expire", nil).Expect(http.StatusOK)
	wantOnTurn(t, doc, 1)
	doc.Link(1).Sign("Seller").Expect(http.StatusOK)
	wantOnTurn(t, doc)
	owner.Post(doc.SignerPath(0)+"/reopen", nil).Expect(http.StatusOK)
	doc.Link(0).Sign("Buyer").Expect(http.StatusOK)
	wantOnTurn(t, doc, 2)
}

func TestAfterADeclineTheGroupsLinksOutlastTheirDeadlines(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	doc := stack.NewAccount().Live.Pending(rig.With(rig.EnvelopeInGroups(1, 1), rig.J{"expiry_days": 1}))
	other := doc.Link(0)
	doc.Link(1).Decline("No").Expect(http.StatusOK)
	stack.Pass(29 * rig.Day)
	other.Open().Expect(http.StatusOK).Has("document.status", "declined")
	stack.Pass(rig.Day)
	other.Open().Refused(http.StatusGone, "link_expired")
}
