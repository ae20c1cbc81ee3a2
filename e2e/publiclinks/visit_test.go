package publiclinks

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const visitorName = "Ada Visit-Example.org"

func open(t *testing.T, url string) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodGet, url, nil, "Accept", "text/html", "Accept-Language", "en")
}

func submit(t *testing.T, to string, form url.Values) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodPost, to, form.Encode(), "Accept", "text/html", "Accept-Language", "en", "Content-Type", "application/x-www-form-urlencoded")
}

func ask(t *testing.T, link, email string) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodPost, link, rig.J{"name": visitorName, "email": email}, "Accept-Language", "en")
}

// mailed returns the link that a new visitor is mailed.
func mailed(t *testing.T, stack *rig.Stack, link string) string {
	t.Helper()
	email := rig.Address("visitor")
	ask(t, link, email).Expect(http.StatusAccepted)
	return stack.ConfirmationIn(stack.AwaitMail(email, 1))
}

func confirm(t *testing.T, url string) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodPost, url, nil, "Accept", "application/json", "Accept-Language", "en")
}

func TestAVisitorWhoApprovesIsNotAskedToSign(t *testing.T) {
	t.Parallel()
	stack, email := rig.Shared(t), rig.Address("visitor")
	source := stack.NewAccount().Live.Ready(rig.J{"filename": "rules.pdf", "signers": []rig.J{{"email": rig.Address("role"), "action": "approve"}}}, pdftest.Simple(1))
	link := source.SaveAsTemplate("Rules", "Guest").PublicLink()
	rig.WantOnPage(t, open(t, link), "read and approve")
	ask(t, link, email).Expect(http.StatusAccepted)
	mail := stack.AwaitMail(email, 1)
	if mail.Subject != "Please approve Rules" || !strings.Contains(mail.Text, "in order to approve") || strings.Contains(mail.Text, " sign ") {
		t.Errorf("the mail is %q: %s", mail.Subject, mail.Text)
	}
	rig.WantOnPage(t, open(t, stack.ConfirmationIn(mail)), "Ready to approve?", "You approve nothing yet.")
}

func TestAVisitorProvesTheAddressAndGetsOneDocument(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	template := owner.Live.Template("Waiver", []string{"Guest", "Host"})
	link, email := template.PublicLink(), rig.Address("visitor")
	rig.WantOnPage(t, open(t, link).Expect(http.StatusOK), "Waiver", owner.Email)

	rig.WantOnPage(t, submit(t, link, url.Values{"name": {" "}, "email": {"ada@example"}}).Expect(http.StatusUnprocessableEntity),
		"Enter your name.", `value="ada@example"`, "email-mistake")
	ask(t, link, "nobody").Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []string{"body", "email"})

	form := url.Values{"name": {visitorName}, "email": {strings.ToUpper(email)}, "once": {"a"}}
	sent := submit(t, link, form).Expect(http.StatusSeeOther).Header.Get("Location")
	submit(t, link, form).Expect(http.StatusSeeOther)
	mail := stack.AwaitMail(email, 1)
	if all := mail.Subject + mail.Text + mail.HTML; strings.Contains(all, "Visit-Example") || !strings.Contains(mail.Subject, "Your link to sign: Waiver") {
		t.Errorf("the mail must name the template and not the visitor: %+v", mail)
	}
	next := stack.ConfirmationIn(mail)
	confirm(t, strings.Replace(sent, "/sent/", "/confirm/", 1)).Refused(http.StatusNotFound, "not_found")
	open(t, strings.Replace(next, "/public/confirm/", "/sign/", 1)).Expect(http.StatusNotFound)
	rig.WantOnPage(t, open(t, next).Expect(http.StatusOK), visitorName, email)
	open(t, next+").").Expect(http.StatusFound)
	owner.Live.Get("/documents").Has("", []any{})

	signing := make([]string, 4)
	var clicks sync.WaitGroup
	for i := range signing {
		clicks.Go(func() { signing[i] = submit(t, next, nil).Header.Get("Location") })
	}
	clicks.Wait()
	signing = append(signing, open(t, next).Expect(http.StatusSeeOther).Header.Get("Location"))
	ids := rig.ListedIDs(owner.Live.Get("/documents"))
	if len(slices.Compact(signing)) != 1 || len(ids) != 1 {
		t.Fatalf("the clicks lead to %v and made %v", signing, ids)
	}
	doc := owner.Live.Document(ids[0])
	doc.Read().Has("status", "pending", "signers.0.email", email, "signers.0.name", visitorName, "signers.0.language", "en")
	if entry := rig.LastEntry(t, doc, "signer.public_link"); entry.Actor != "public_link" || entry.Details["email"] != email {
		t.Errorf("the trail says %+v", entry)
	}
	stack.LinkIn(signing[0]).Sign("Ada").Expect(http.StatusOK)
	stack.LinkIn(stack.AwaitMail(doc.Signer(1, "email"), 1).Text).Sign("Host").Expect(http.StatusOK)
	if second := stack.AwaitMail(email, 2); !strings.Contains(second.Text, "/download") {
		t.Errorf("the visitor's second mail is not the signed file: %s", second.Text)
	}
}

func TestTheMailedLinkDoesNotFollowACorrection(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	next := mailed(t, stack, owner.Template("Waiver", []string{"Guest"}).PublicLink())
	doc := owner.Document(confirm(t, next).Expect(http.StatusOK).Text("document_id"))
	rig.CorrectSigner(doc, 0, rig.J{"email": rig.Address("other")}).Expect(http.StatusOK)
	open(t, confirm(t, next).Text("signing_url")).Expect(http.StatusNotFound)
}

func TestATemplateWithVariablesGetsThemFromTheLinkAndLeadsToSigning(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	source := owner.CreateAndSend(rig.J{
		"filename": "waiver.docx", "variables": rig.J{"event": "none"}, "anchors": rig.J{}, "signers": []rig.J{{"email": rig.Address("first")}},
	}).Upload(docxtest.Document{Body: docxtest.Paragraph("I join {{svc:var:event}}.") + docxtest.Paragraph("{{svc:signature:1}}")}.Bytes())
	source.Await("pending")
	template := source.SaveAsTemplate("Waiver", "Guest")
	owner.Post(template.Path+"/link", nil).Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []string{"body", "variables", "event"})
	next := mailed(t, stack, owner.Post(template.Path+"/link", rig.J{"variables": rig.J{"event": "the regatta"}}).Expect(http.StatusCreated).Text("url"))

	doc := owner.Document(confirm(t, next).Expect(http.StatusOK).Text("document_id"))
	var page *rig.Response
	rig.Eventually(t, "the page leads on", func() bool {
		if page = open(t, next); page.Status == http.StatusOK && page.Header.Get("Refresh") == "" {
			t.Fatalf("the page neither waits nor leads on: %s", page.Body)
		}
		return page.Status != http.StatusOK
	})
	stack.LinkIn(page.Header.Get("Location")).Sign("Ada").Expect(http.StatusOK)
	if text := pdftest.ExtractText(t, doc.Sealed()); !strings.Contains(text, "I join the regatta.") {
		t.Errorf("the file says %q", text)
	}
	rig.WantEventCount(t, doc, "signer.invited", 0)
}

func TestATestLinkShowsWhatItWouldMail(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	email := rig.Address("visitor")
	asked := ask(t, owner.Test.Template("Waiver", []string{"Guest"}).PublicLink(), email).Expect(http.StatusAccepted)
	rig.WantOnPage(t, open(t, asked.Text("status_url")).Expect(http.StatusOK), asked.Text("confirm_url"))
	made := confirm(t, asked.Text("confirm_url")).Expect(http.StatusOK)
	stack.LinkIn(made.Text("signing_url")).Sign("Ada").Expect(http.StatusOK)
	owner.Test.Document(made.Text("document_id")).Await("signed").Has("mode", "test")

	live := ask(t, owner.Live.Template("Waiver", []string{"Guest"}).PublicLink(), email).Expect(http.StatusAccepted).Has("confirm_url", nil)
	if page := open(t, live.Text("status_url")); strings.Contains(string(page.Body), "/confirm/") {
		t.Errorf("a live link shows what it mails: %s", page.Body)
	}
	stack.AwaitMail(email, 1)
	rig.WantMailCount(t, stack, email, 1)
}
