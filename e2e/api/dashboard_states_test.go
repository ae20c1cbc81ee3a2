package api

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

func TestAnArchivedDocumentKeepsItsOutcome(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	for outcome, end := range map[string]func(*rig.Document){
		"Completed": func(doc *rig.Document) { doc.SignAll().Sealed() },
		"Declined":  func(doc *rig.Document) { doc.Link(0).Decline("No").Expect(http.StatusOK) },
		"Cancelled": func(doc *rig.Document) {
			doc.Owner.Post(doc.Path+"/cancel", rig.J{"reason": "No"}).Expect(http.StatusOK)
		},
		"Abandoned": func(*rig.Document) {},
	} {
		owner := stack.NewAccount()
		user, doc := rig.DashboardOwner(t, stack, owner.Email), owner.Test.Pending(rig.Envelope(1))
		end(doc)
		rig.WantOnPage(t, user.Submit("/app"+doc.Path+"/archive", nil), ">"+outcome+"<", ">Archived<")
		rig.WantOnPage(t, user.Get("/app/documents"), ">"+outcome+"<", ">Archived<")
		want := http.StatusSeeOther
		if outcome == "Completed" || outcome == "Abandoned" {
			want = http.StatusConflict
		}
		user.Post("/app"+doc.Path+"/delete", nil).Expect(want)
	}
}

func TestALimitShowsBeforeTheUpload(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.PendingLimit = 1 }})
	owner := stack.NewAccount()
	user := rig.DashboardOwner(t, stack, owner.Email)
	pages := []string{"/app/documents", "/app/documents/new"}
	for _, path := range pages {
		if strings.Contains(string(user.Get(path).Body), "You can prepare drafts") {
			t.Errorf("%s warns a new account", path)
		}
	}
	owner.Live.Pending(rig.Envelope(1))
	for _, path := range pages {
		rig.WantOnPage(t, user.Get(path), "out for signature (1) is reached")
	}
	_, err := stack.Admin().SetQuota(t.Context(), owner.Email, new(0))
	rig.Must(t, err)
	for _, path := range pages {
		rig.WantOnPage(t, user.Get(path), "quota of 0 is used up")
	}
}

func TestAnEndpointIsEditedAndSaysWhenItGetsNothing(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	endpoint, next := owner.Live.Webhook(rig.NewReceiver(t).URL, "document.failed"), rig.NewReceiver(t).URL
	user, edit := rig.DashboardOwner(t, stack, owner.Email), "/app"+endpoint.Path+"/edit"
	form := url.Values{"url": {next}}
	rig.WantOnPage(t, user.Post(edit, form).Expect(http.StatusUnprocessableEntity), "at least one event", next)
	form["events"] = []string{"signer.signed", "document.sent"}
	rig.WantOnPage(t, user.Submit(edit, form), "The endpoint is saved.", ">Enabled<")
	rig.WantOnPage(t, user.Submit(edit, form), "Nothing was changed.")
	form.Set("url", "no address")
	user.Post(edit, form).Expect(http.StatusUnprocessableEntity)
	rig.DashboardOwner(t, stack, stack.NewAccount().Email).Post(edit, form).Expect(http.StatusNotFound)
	owner.Live.Get(endpoint.Path).Has("url", next, "events", form["events"])

	_, err := stack.Admin().SetPlan(t.Context(), owner.Email, account.Free)
	rig.Must(t, err)
	for _, path := range []string{"/app/webhooks", "/app" + endpoint.Path} {
		rig.WantOnPage(t, user.Get(path), ">Gets no events<", "not sent later either")
	}
}
