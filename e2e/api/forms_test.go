package api

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

// filledIn returns the values of the form on a page that posts to a path, with its token.
func filledIn(t *testing.T, user *rig.DashboardUser, page, action string, values url.Values) url.Values {
	t.Helper()
	token := regexp.MustCompile(`(?s)action="[^"]*` + action + `".*?name="once" value="(\w+)"`).FindSubmatch(user.Get(page).Expect(http.StatusOK).Body)
	if token == nil {
		t.Fatalf("%s has no form for %s", page, action)
	}
	form := url.Values{"once": {string(token[1])}}
	maps.Copy(form, values)
	return form
}

// postRepeatedly posts a form twice at once, and again when both have been answered. All three must end on the same success.
func postRepeatedly(t *testing.T, stack *rig.Stack, user *rig.DashboardUser, page, action string, values url.Values) *rig.Response {
	t.Helper()
	form := filledIn(t, user, page, action, values)
	twin := rig.DashboardVisitor(t, stack)
	maps.Copy(twin.Cookies, user.Cookies)
	var first, second *rig.Response
	var both sync.WaitGroup
	both.Go(func() { first = twin.Submit(action, form) })
	both.Go(func() { second = user.Submit(action, form) })
	both.Wait()
	if t.Failed() {
		t.FailNow()
	}
	outcome := regexp.MustCompile(`<title>.*|<p class="notice.*|<code id="secret">.*`)
	want := strings.Join(outcome.FindAllString(string(first.Body), 2), "\n")
	for _, repeat := range []*rig.Response{second, user.Submit(action, form)} {
		if got := strings.Join(outcome.FindAllString(string(repeat.Body), 2), "\n"); got != want {
			t.Errorf("%s ends on %s, and its repeat on %s", action, want, got)
		}
	}
	return first
}

func TestARepeatedFormDoesItsStepOnce(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{AllowLocalWebhooks: true})
	owner := stack.NewAccount()
	user := rig.DashboardOwner(t, stack, owner.Email)
	wantCount := func(path, part string, want int) {
		t.Helper()
		if got := strings.Count(string(user.Get(path).Body), part); got != want {
			t.Errorf("%s has %q %d times, want %d", path, part, got, want)
		}
	}

	key := url.Values{"name": {"Billing"}, "mode": {"test"}, "expiry_days": {"never"}, "scopes": {"documents:read"}}
	rig.WantOnPage(t, postRepeatedly(t, stack, user, "/app/keys", "/app/keys", key), `id="secret"`)
	wantCount("/app/keys", ">Billing<", 1)

	hook := url.Values{"url": {rig.NewReceiver(t).URL}, "events": {"document.failed"}}
	rig.WantOnPage(t, postRepeatedly(t, stack, user, "/app/webhooks", "/app/webhooks", hook), `id="secret"`)
	endpoints := regexp.MustCompile(`/app/webhooks/[\w-]{36}`).FindAllString(string(user.Get("/app/webhooks").Body), -1)
	if len(endpoints) == 0 || endpoints[0] != endpoints[len(endpoints)-1] {
		t.Fatalf("want one endpoint, got %v", endpoints)
	}

	doc, archived, late := owner.Live.Pending(rig.Envelope(1)), owner.Live.Pending(rig.Envelope(1)), owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"expiry_days": 1}))
	stack.Pass(25 * time.Hour)
	user = rig.DashboardOwner(t, stack, owner.Email)
	for _, step := range []struct {
		path   string
		values url.Values
	}{
		{endpoints[0] + "/rotate", nil},
		{endpoints[0] + "/delete", nil},
		{"/app" + doc.SignerPath(0) + "/remind", nil},
		{"/app" + late.SignerPath(0) + "/reopen", url.Values{"last_day": {time.Now().AddDate(0, 0, 9).Format(time.DateOnly)}, "time_zone": {"UTC"}}},
		{"/app" + doc.SignerPath(0) + "/correct", url.Values{"email": {rig.Address("right")}, "name": {"Right"}}},
		{"/app" + doc.Path + "/cancel", url.Values{"reason": {"Wrong file"}}},
		{"/app" + doc.Path + "/delete", nil},
		{"/app" + archived.Path + "/archive", nil},
	} {
		postRepeatedly(t, stack, user, step.path, step.path, step.values)
	}

	create := func() string {
		var cookies []string
		for name, value := range user.Cookies {
			cookies = append(cookies, name+"="+value)
		}
		return string(rig.Request(t, http.MethodPost, stack.BaseURL+"/app/documents/new?once=1", `{"filename": "once.pdf", "size_bytes": 9}`,
			"Cookie", strings.Join(cookies, "; "), "Content-Type", "application/json", "Accept", "application/json").Expect(http.StatusCreated).Body)
	}
	if first, second := create(), create(); first != second {
		t.Errorf("one upload made the drafts %s and %s", first, second)
	}

	rig.WantOnPage(t, postRepeatedly(t, stack, user, "/app/account", "/app/logout", url.Values{"everywhere": {"yes"}}), "You are logged out.")
}

func TestAFormCanBeCorrectedAndItsAnswerIsShortLived(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	user := rig.DashboardOwner(t, stack, local.Owner)
	form := filledIn(t, user, "/app/keys", "/app/keys", url.Values{"name": {"CRM"}, "mode": {"test"}, "expiry_days": {"30"}})
	user.Post("/app/keys", form).Expect(http.StatusUnprocessableEntity)
	user.Post("/app/keys", form).Expect(http.StatusUnprocessableEntity)
	form.Set("scopes", "documents:read")
	secretFor := func(user *rig.DashboardUser) string {
		return regexp.MustCompile(`svc_test_\w{20,}`).FindString(string(user.Submit("/app/keys", form).Body))
	}
	secret := secretFor(user)
	if secret == "" || secretFor(rig.DashboardOwner(t, stack, local.Owner)) == secret {
		t.Error("the corrected form made no key, or another session was shown it")
	}
	stack.Pass(16 * time.Minute)
	if secretFor(user) == secret {
		t.Error("the secret is still stored")
	}
}

func TestLoggingInCanBeRepeatedOnlyByTheSameBrowser(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	email, user, other := stack.NewAccount().Email, rig.DashboardVisitor(t, stack), rig.DashboardVisitor(t, stack)
	rig.WantOnPage(t, postRepeatedly(t, stack, user, "/app/login", "/app/login", url.Values{"email": {email}}), "on its way")
	link := strings.TrimPrefix(rig.LoginLinkPattern.FindString(stack.AwaitMail(email, 1).Text), stack.BaseURL)
	others, form := filledIn(t, other, link, link, nil), filledIn(t, user, link, link, nil)
	unanswered := rig.DashboardVisitor(t, stack)
	maps.Copy(unanswered.Cookies, user.Cookies)

	user.Submit(link, form)
	unanswered.Submit(link, form)
	unanswered.WantLoggedIn(true)
	other.Post(link, others).Expect(http.StatusGone)
	other.Post(link, form).Expect(http.StatusGone)
	other.WantLoggedIn(false)

	for _, path := range []string{"/app/login", "/app/login/sent", link} {
		if to := user.Get(path).Expect(http.StatusSeeOther).Header.Get("Location"); to != stack.BaseURL+"/app/documents" {
			t.Errorf("%s leads someone who is logged in to %s", path, to)
		}
	}
	if mails := len(stack.MailsTo(email)); mails != 1 {
		t.Errorf("got %d login mails", mails)
	}
}

func TestAStepWithoutASessionIsNotDoneAndIsReturnedTo(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	doc, user := owner.Live.Pending(rig.Envelope(1)), rig.DashboardOwner(t, stack, owner.Email)
	endpoint := owner.Live.Webhook(rig.NewReceiver(t).URL, "document.failed")
	interrupt := func(action string, form url.Values, said, next string) *rig.Response {
		t.Helper()
		_, err := stack.Admin().LogOut(t.Context(), owner.Email)
		rig.Must(t, err)
		rig.WantOnPage(t, user.Submit(action, form), said, "Log in to return")
		return user.Submit(rig.LoginPath(t, stack, next), nil)
	}
	const notDone = "was not done"
	cancel := "/app" + doc.Path + "/cancel"
	rig.WantOnPage(t, interrupt(cancel, url.Values{"reason": {"Wrong rent"}}, notDone, owner.Email), notDone, "Wrong rent", `name="reason"`)
	rig.WantOnPage(t, interrupt(cancel, url.Values{"reason": {strings.Repeat("long ", 1000)}}, notDone, owner.Email), notDone, `name="reason"`)
	rig.WantOnPage(t, interrupt("/app"+endpoint.Path+"/disable", nil, notDone, owner.Email), notDone, endpoint.Path+"/disable")
	const notOut = "not logged out everywhere"
	rig.WantOnPage(t, interrupt("/app/logout", url.Values{"everywhere": {"yes"}}, notOut, owner.Email), notOut, `name="everywhere"`)
	doc.Read().Has("status", "pending")

	page := interrupt("/app/keys", url.Values{"name": {"Private"}}, notDone, stack.NewAccount().Email)
	if body := string(page.Body); strings.Contains(body, "Private") || strings.Contains(body, notDone) {
		t.Errorf("another account is shown the step: %s", body)
	}
}

func TestTheLoginTheDashboardAndTheCompletionMailLeadToVerify(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, link := stack.NewAccount(), stack.BaseURL+"/verify"
	rig.WantOnPage(t, rig.DashboardVisitor(t, stack).Get("/app/login"), link)
	rig.WantOnPage(t, rig.DashboardOwner(t, stack, owner.Email).Get("/app/keys"), link)
	owner.Live.Pending(rig.Envelope(1)).SignAll().Sealed()
	if mail := stack.AwaitMail(owner.Email, 1); !strings.Contains(mail.Text, link) || !strings.Contains(mail.HTML, `href="`+link) {
		t.Errorf("the mail lacks %s: %s", link, mail.Text)
	}
}
