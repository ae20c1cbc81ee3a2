package signing

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

func guardedEnvelope(signers int) rig.J {
	return rig.With(rig.Envelope(signers), rig.J{"verification": "email_code", "delivery": "none", "subject": "Secret subject"})
}

// mailedCode asks for a code, and returns it from the signer's nth mail.
func mailedCode(doc *rig.Document, signer int, link rig.Link, n int) string {
	link.RequestCode().Expect(http.StatusOK)
	return doc.Owner.Stack.CodeIn(doc.Owner.Stack.AwaitMail(doc.Signer(signer, "email"), n))
}

func wantGuarded(t *testing.T, url string, headers ...string) {
	t.Helper()
	for _, path := range []string{"", "/download", "/pages/1?width=800", "/pages/1/text", "/pages/1?zoom=0&column=0&row=0", "/text"} {
		rig.Request(t, http.MethodGet, url+path, nil, append(headers, "Accept", "application/json")...).Refused(http.StatusForbidden, "code_required")
		page := string(rig.Request(t, http.MethodGet, url+path, nil, headers...).Expect(http.StatusForbidden).Body)
		for _, secret := range []string{"contract.pdf", "Secret subject", "Signer 1", "signer-", "owner-"} {
			if strings.Contains(page, secret) {
				t.Errorf("without a code, %s shows %q", path, secret)
			}
		}
	}
	rig.Request(t, http.MethodPost, url, rig.J{"consent": true}, headers...).Refused(http.StatusForbidden, "code_required")
	rig.Request(t, http.MethodPost, url+"/decline", rig.J{}, headers...).Refused(http.StatusForbidden, "code_required")
}

func TestACodeGuardsEveryCallOnALinkBeforeAndAfterSigning(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	doc := stack.NewAccount().Live.Pending(rig.With(guardedEnvelope(1), rig.J{"delivery": "email"}))
	address := doc.Signer(0, "email")
	link := stack.LinkIn(stack.AwaitMail(address, 1).Text)
	wantGuarded(t, link.URL)
	rig.WantEventCount(t, doc, "signer.code_requested", 0)

	link.RequestCode().Expect(http.StatusOK).Has("sent_to", "s•••@example.com")
	mail := stack.AwaitMail(address, 2)
	code := stack.CodeIn(mail)
	if strings.Contains(mail.Text+mail.HTML, "/sign/") || strings.Contains(mail.Subject, code) {
		t.Errorf("the code's mail has a link, or the code in its subject: %s", mail.Text)
	}
	unlocked := link.Unlock(" " + code[:3] + "\u00a0" + code[3:] + "\n")
	link.EnterCode(code).Refused(http.StatusForbidden, "code_expired")
	wantGuarded(t, link.URL)
	rig.Request(t, http.MethodGet, unlocked.URL+"/pages/1/text", nil).Expect(http.StatusOK)
	unlocked.Sign("Buyer").Expect(http.StatusOK)

	doc.Sealed()
	wantGuarded(t, link.URL)
	rig.Request(t, http.MethodGet, unlocked.URL+"/download", nil).Expect(http.StatusFound)
	rig.WantEntryDetails(t, doc, "signer.verified", "verification", "email_code", "email", address)
	wantInReport(t, doc, "One-time code confirmed", "for "+address)
	if trail := string(doc.Owner.Get(doc.Path + "/audit").Body); strings.Contains(trail, `"`+code+`"`) {
		t.Error("the trail has the code")
	}
}

func TestAPassAdmitsOnlyToItsOwnLink(t *testing.T) {
	t.Parallel()
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.With(guardedEnvelope(0), rig.J{"signers": rig.EnvelopeInGroups(1, 1)["signers"]}))
	first, second := doc.Link(0), doc.Link(1)
	entered := first.EnterCode(mailedCode(doc, 0, first, 1)).Expect(http.StatusOK)
	pass := strings.TrimPrefix(entered.Text("url"), first.URL)
	cookie, err := http.ParseSetCookie(entered.Header.Get("Set-Cookie"))
	rig.Must(t, err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !strings.HasSuffix(first.URL, cookie.Path) || len(cookie.Path) < 50 {
		t.Errorf("the cookie is %s", cookie)
	}
	withCookie := []string{"Cookie", cookie.Name + "=" + cookie.Value}
	rig.Request(t, http.MethodGet, first.URL, nil, withCookie...).Expect(http.StatusOK)
	asAForm := append([]string{"Content-Type", "text/plain"}, withCookie...)
	rig.Request(t, http.MethodPost, first.URL+"/decline", "{}", asAForm...).Refused(http.StatusForbidden, "code_required")

	wantGuarded(t, second.URL+pass, withCookie...)
	wantGuarded(t, first.URL+pass[:len(pass)-1])
	wantGuarded(t, doc.Link(0).URL+pass, withCookie...)
	rig.Request(t, http.MethodGet, first.URL+pass, nil).Expect(http.StatusNotFound)
	first.RequestCode().Refused(http.StatusNotFound, "not_found")
}

func TestGuessesAreLimitedEvenInParallel(t *testing.T) {
	t.Parallel()
	doc := rig.Shared(t).NewAccount().Live.Pending(guardedEnvelope(1))
	link := doc.Link(0)
	link.EnterCode("123456").Refused(http.StatusForbidden, "code_expired")
	code := mailedCode(doc, 0, link, 1)
	for _, typed := range []string{"", "12345", "abcdef", code + "0"} {
		link.EnterCode(typed).Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []string{"body", "code"})
	}
	link.EnterCode(rig.WrongCode(code)).Refused(http.StatusForbidden, "code_wrong").Has("detail", "The code is wrong. Attempts left: 4.")

	var guessers sync.WaitGroup
	for range 8 {
		guessers.Go(func() { link.EnterCode(rig.WrongCode(code)) })
	}
	guessers.Wait()
	rig.WantEventCount(t, doc, "signer.code_rejected", 5)
	link.EnterCode(code).Refused(http.StatusForbidden, "code_expired")
	wantGuarded(t, link.URL)
}

func TestCodesAndPassesRunOut(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	doc := stack.NewAccount().Live.Pending(guardedEnvelope(1))
	link := doc.Link(0)
	link.RequestCode().Expect(http.StatusOK)
	if link.RequestCode().Refused(http.StatusTooManyRequests, "rate_limited").Header.Get("Retry-After") == "" {
		t.Error("the lock has no Retry-After")
	}
	late := stack.CodeIn(stack.AwaitMail(doc.Signer(0, "email"), 1))
	stack.Pass(15 * time.Minute)
	link.EnterCode(late).Refused(http.StatusForbidden, "code_expired")

	unlocked := link.Unlock(mailedCode(doc, 0, link, 2))
	stack.Pass(23 * time.Hour)
	unlocked.Open().Expect(http.StatusOK)
	stack.Pass(time.Hour)
	wantGuarded(t, unlocked.URL)

	for range 10 {
		link.RequestCode().Expect(http.StatusOK)
		stack.Pass(time.Minute)
	}
	link.RequestCode().Refused(http.StatusForbidden, "forbidden")
	stack.Pass(rig.Day)
	link.RequestCode().Expect(http.StatusOK)
	stack.Pass(time.Hour)
	link.RequestCode().Refused(http.StatusForbidden, "forbidden")
	link = doc.Link(0)
	link.Unlock(mailedCode(doc, 0, link, 14)).Sign("Buyer").Expect(http.StatusOK)
}

func TestInTestModeTheCodeComesFromTheAPI(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Test
	doc := owner.Pending(guardedEnvelope(1))
	link := doc.Link(0)
	link.RequestCode().Expect(http.StatusOK)
	link.Unlock(owner.Get(rig.HelperPath(doc, 0, "code")).Text("code")).Decline("No").Expect(http.StatusOK)
	if mails := owner.Stack.MailsTo(doc.Signer(0, "email")); len(mails) > 0 {
		t.Errorf("test mode sent %v", mails)
	}

	plain := owner.Pending(rig.Envelope(1)).Link(0)
	plain.RequestCode().Refused(http.StatusConflict, "conflict")
	plain.EnterCode("123456").Refused(http.StatusConflict, "conflict")
	rig.Request(t, http.MethodGet, plain.URL+"/code", nil).Expect(http.StatusMethodNotAllowed)
}
