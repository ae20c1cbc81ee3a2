package signing

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

func askForLink(t *testing.T, link rig.Link) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodPost, link.URL+"/new-link", nil)
}

func TestALinkThatWasReplacedHasTheCurrentOneMailed(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	account := stack.NewAccount()
	doc := account.Live.Pending(rig.With(rig.Envelope(1), rig.J{"expiry_days": 2}))
	address := doc.Signer(0, "email")
	mailed := func(to string, n int) rig.Link { return stack.LinkIn(stack.AwaitMail(to, n).Text) }
	remind := func() { account.Live.Post(doc.SignerPath(0)+"/resend", nil).Expect(http.StatusOK) }
	first := mailed(address, 1)
	askForLink(t, first).Refused(http.StatusConflict, "conflict")
	remind()
	current, deadline := mailed(address, 2), rig.DeadlineOf(t, doc, 0)

	rig.Request(t, http.MethodGet, first.URL+"/new-link", nil, "Accept", "text/html")
	rig.WantEventCount(t, doc, "signer.link_requested", 0)
	for n := 3; n <= 5; n++ {
		askForLink(t, first).Expect(http.StatusOK)
		if mailed(address, n).URL != current.URL || !rig.DeadlineOf(t, doc, 0).Equal(deadline) {
			t.Error("the request changed the link or the deadline")
		}
		askForLink(t, first).Refused(http.StatusTooManyRequests, "rate_limited")
		stack.Pass(2 * time.Minute)
	}
	page := rig.Request(t, http.MethodPost, first.URL+"/new-link", nil, "Accept", "text/html").Expect(http.StatusTooManyRequests)
	rig.WantOnPage(t, page, "no further mail was sent")
	if text := string(page.Body); page.Header.Get("Retry-After") == "" || strings.Contains(text, address) || strings.Contains(text, "is being mailed") {
		t.Errorf("the refusal has the headers %v and says:\n%s", page.Header, text)
	}
	rig.WantEventCount(t, doc, "signer.link_requested", 3)

	right := rig.Address("right")
	rig.CorrectSigner(doc, 0, rig.J{"email": right}).Expect(http.StatusOK)
	own := mailed(right, 1)
	remind()
	latest := mailed(right, 2)
	askForLink(t, first).Expect(http.StatusNotFound)
	askForLink(t, current).Expect(http.StatusNotFound)
	askForLink(t, own).Expect(http.StatusOK)
	mailed(right, 3)

	stack.Pass(3 * rig.Day)
	askForLink(t, own).Expect(http.StatusNotFound)
	askForLink(t, latest).Expect(http.StatusGone)
	account.Live.Post(doc.Path+"/cancel", rig.J{"reason": "Too late"}).Expect(http.StatusOK)
	askForLink(t, latest).Expect(http.StatusGone)
	account.Live.Do(http.MethodDelete, doc.Path, nil).Expect(http.StatusNoContent)
	askForLink(t, latest).Expect(http.StatusNotFound)

	for _, unmailed := range []*rig.Document{
		account.Test.Pending(rig.Envelope(1)), account.Live.Pending(rig.With(rig.Envelope(1), rig.J{"delivery": "none"})),
	} {
		old := unmailed.Link(0)
		unmailed.Link(0)
		askForLink(t, old).Refused(http.StatusConflict, "conflict")
	}
}

func TestAnOutlivedLinkHasANewOneMailedThatWorksForAWeek(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	copied, envelope := rig.Address("archive"), rig.Envelope(2)
	envelope["signers"].([]rig.J)[1]["verification"] = "email_code"
	doc := stack.NewAccount().Live.Pending(rig.With(envelope, rig.J{"cc": []string{copied}}))
	plain, guarded := doc.Signer(0, "email"), doc.Signer(1, "email")
	mailed := func(to string, n int) rig.Link { return stack.LinkIn(stack.AwaitMail(to, n).Text) }
	unlock := func(link rig.Link, nthMail int) rig.Link {
		link.Open().Expect(http.StatusForbidden)
		link.RequestCode().Expect(http.StatusOK)
		return link.Unlock(stack.CodeIn(stack.AwaitMail(guarded, nthMail)))
	}
	mailed(plain, 1).Sign("One").Expect(http.StatusOK)
	unlock(mailed(guarded, 1), 2).Sign("Two").Expect(http.StatusOK)
	sealed := doc.Sealed()
	wantDownload := func(link rig.Link) {
		t.Helper()
		download := rig.Request(t, http.MethodGet, link.URL+"/download", nil)
		if download.Status == http.StatusFound {
			download = rig.Request(t, http.MethodGet, download.Header.Get("Location"), nil)
		}
		if !bytes.Equal(download.Body, sealed) {
			t.Errorf("the new link answers %d, and not with the sealed file", download.Status)
		}
	}
	stack.Settle()
	stack.Pass(40 * rig.Day)
	doc.Await("archived")

	askForLink(t, mailed(guarded, 3)).Expect(http.StatusOK)
	wantDownload(unlock(mailed(guarded, 4), 5))

	for address, n := range map[string]int{plain: 2, copied: 1} {
		old := mailed(address, n)
		askForLink(t, old).Expect(http.StatusOK)
		wantMailSaying(t, stack.AwaitMail(address, n+1), "Your new link: contract.pdf", stack.Now().Add(7*rig.Day).UTC().Format("2 January 2006"))
		rig.WantEntryDetails(t, doc, "signer.link_requested", "email", address)
		renewed := mailed(address, n+1)
		done := rig.Request(t, http.MethodGet, renewed.URL, nil, "Accept", "text/html").Expect(http.StatusOK)
		rig.WantOnPage(t, done, stack.Now().Add(7*rig.Day).UTC().Format("2 Jan 2006"))
		old.Open().Expect(http.StatusGone)
		renewed.Decline("No").Expect(http.StatusConflict)
		stack.Pass(time.Hour)
		askForLink(t, old).Expect(http.StatusOK)
		wantDownload(mailed(address, n+2))
		wantDownload(renewed)

		stack.Pass(7 * rig.Day)
		renewed.Open().Expect(http.StatusGone)
		askForLink(t, old).Expect(http.StatusOK)
		wantDownload(mailed(address, n+3))
		renewed.Open().Expect(http.StatusGone)
	}
	rig.WantMailCount(t, stack, copied, 4)
}
