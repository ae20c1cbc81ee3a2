package browser

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const dashboardMarkup = `<i id="injected">R&D</i>`

// checkDashboard waits for a page's texts and checks it. No markup that a user typed may have become an element.
func checkDashboard(t *testing.T, b *tab.Tab, name string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		b.WaitText(text)
	}
	if b.Count("#injected") > 0 {
		t.Errorf("%s: typed markup became an element", name)
	}
	b.Check("dashboard-" + name)
	b.FullScreenshot("dashboard-" + name)
}

func TestOwnerLogsInByMailAndCreatesAKeyBelowABasePath(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Own(t, local.Options{BasePath: "/prod"})
		b := tab.Open(t, device)
		b.Go(stack.BaseURL + "/app")
		checkDashboard(t, b, "login", "You need no password")
		b.Type(tab.Named("E-mail address"), local.Owner)
		b.ClickNamed("Send the link")
		checkDashboard(t, b, "login-sent", "Check your mail")
		b.Go(regexp.MustCompile(`http\S+/app/login/\w+`).FindString(stack.AwaitMail(local.Owner, 1).Text))
		checkDashboard(t, b, "login-confirm", local.Owner)
		b.ClickNamed("Log in")
		checkDashboard(t, b, "empty", "No documents yet")

		b.ClickNamed("API keys")
		b.Type("[name=name]", dashboardMarkup)
		b.ClickNamed("Create the key")
		secret := b.Text("#secret")
		checkDashboard(t, b, "key-created", dashboardMarkup)
		b.ClickNamed("Copy")
		b.WaitText("Copied")
		stack.Caller(secret).Get("/api-keys/current").Expect(http.StatusOK).Has("key.name", dashboardMarkup)
		b.Reload()
		const seededAndNew = 3
		if strings.Contains(b.Text("main"), secret) || b.Count(".rows > li") != seededAndNew {
			t.Errorf("a reload showed the key again, or made another: %s", b.Text("main"))
		}
		b.Click(".rows a")
		checkDashboard(t, b, "key-revoke", "Revoke this key?", dashboardMarkup)
		b.ClickNamed("Revoke")
		b.WaitText("The key is revoked.")
		stack.Caller(secret).Get("/api-keys/current").Expect(http.StatusUnauthorized)

		b.ClickNamed("Account")
		checkDashboard(t, b, "account", "0 sent this month")
		b.ClickNamed("Log out")
		b.WaitText("You are logged out.")
	})
}

func TestOwnerRemindsArchivesAndDeletes(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Shared(t)
		owner := stack.NewAccount()
		declined := owner.Test.Pending(rig.With(rig.Envelope(1), rig.J{"filename": "Offer.pdf"}))
		declined.Link(0).Decline("Wrong price. " + dashboardMarkup).Expect(http.StatusOK)
		envelope := rig.With(rig.Envelope(3), rig.J{"filename": dashboardMarkup + ".pdf"})
		envelope["signers"].([]rig.J)[1]["name"] = dashboardMarkup
		pending := owner.Live.Pending(envelope)
		pending.Link(0).Sign("Signer 1").Expect(http.StatusOK)
		stack.AwaitMail(pending.Signer(1, "email"), 1)

		b := tab.Open(t, device)
		b.LogIn(stack, owner.Email)
		checkDashboard(t, b, "list", "1 of 3 signed", "via API", dashboardMarkup)
		b.Click(".rows a")
		checkDashboard(t, b, "pending", "On turn", "Document sent")
		if b.Count("[href$='/delete']") != 0 || b.Count("[href$='/remind']") != 1 {
			t.Error("a pending document offers a reminder for the signer on turn, and no deletion")
		}
		b.ClickNamed("Remind")
		checkDashboard(t, b, "remind", "The earlier link stops working.", "Deadline now")
		b.ClickNamed("Send the reminder")
		b.WaitText("The reminder is on its way")
		stack.AwaitMail(pending.Signer(1, "email"), 2)
		b.Reload()
		if b.Count("[href$='/remind']") != 0 || pending.Count("signer.reminded") != 1 {
			t.Error("a second reminder is offered or was sent")
		}
		b.ClickNamed("Archive")
		checkDashboard(t, b, "archive", "Archive this document?")
		pending.Read().Has("status", "pending")
		b.ClickNamed("Archive without telling")
		checkDashboard(t, b, "abandoned", "The document is archived.", "Abandoned")
		pending.Read().Has("status", "archived")

		b.ClickNamed("All documents")
		b.Click(".filter [href$=test]")
		b.WaitURL("mode=test")
		b.Click(".rows a")
		checkDashboard(t, b, "declined", "Wrong price. "+dashboardMarkup)
		b.ClickNamed("Delete")
		b.WaitText("Delete this document?")
		b.ClickNamed("Delete")
		b.WaitText("The document is deleted.")
		owner.Test.Get(declined.Path).Expect(http.StatusNotFound)
	})
}

func TestOwnerRunsAWebhook(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Shared(t)
		owner, receiver := stack.NewAccount(), rig.NewReceiver(t).Answer(http.StatusGone)
		b := tab.Open(t, device)
		b.LogIn(stack, owner.Email)
		b.ClickNamed("Webhooks")
		checkDashboard(t, b, "webhooks-empty", "No endpoints yet")
		b.Type("[name=url]", receiver.URL)
		b.ClickNamed("Register the endpoint")
		first := b.Text("#secret")
		checkDashboard(t, b, "webhook-secret", "Copy it now")
		endpoint := &rig.Webhook{Path: strings.TrimPrefix(b.URL(), stack.BaseURL+"/app"), Owner: owner.Live}

		b.ClickNamed("Send a ping")
		endpoint.AwaitLog(1, 1)
		b.ClickNamed("Refresh")
		b.Click("summary")
		checkDashboard(t, b, "webhook-log", "Failed", "HTTP 410")
		b.ClickNamed("Replace the secret")
		b.WaitText("This cannot be undone.")
		b.ClickNamed("Replace the secret")
		second := b.Text("#secret")
		receiver.Answer(http.StatusOK)
		b.ClickNamed("Retry")
		endpoint.AwaitLog(1, 2)
		if first == second || !receiver.Await(1).SignedWith(first) || !receiver.Await(2).SignedWith(second) {
			t.Error("each attempt must be signed with the secret that was shown last")
		}
		b.ClickNamed("Refresh")
		b.WaitText("Delivered")

		b.ClickNamed("Edit")
		b.Click("[value='document.sent']")
		checkDashboard(t, b, "webhook-edit", "The secret stays the same.")
		b.ClickNamed("Save")
		b.WaitText("The endpoint is saved.")
		owner.Live.Get(endpoint.Path).Has("events.0", "document.failed")

		b.ClickNamed("Disable")
		b.WaitText("The endpoint is disabled.")
		owner.Live.Get(endpoint.Path).Has("enabled", false)
		b.ClickNamed("Enable")
		b.WaitText("The endpoint is enabled.")
		owner.Live.Get(endpoint.Path).Has("enabled", true)
		b.ClickNamed("Delete")
		b.WaitText("Delete this endpoint?")
		b.ClickNamed("Delete")
		b.WaitText("No endpoints yet")
	})
}

func TestDashboardNamesEachTroubleInGerman(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{AllowLocalWebhooks: true})
	owner := stack.NewAccount()
	named := func(filename string) rig.J { return rig.With(rig.Envelope(2), rig.J{"filename": filename}) }
	expired := owner.Live.Pending(rig.With(named("Mietvertrag.pdf"), rig.J{"expiry_days": 1}))
	stack.Pass(rig.Day)
	unsealed, bounced := owner.Test.Pending(named("Arbeitsvertrag.pdf")), owner.Live.Pending(rig.With(named("Angebot.pdf"), rig.J{"expiry_days": 5, "reminder_days": 4}))
	// An invitation that went out after the bounce would clear it.
	stack.AwaitMail(bounced.Signer(0, "email"), 1)
	stack.Settle()
	rig.Must(t, sealkey.New(stack.Backend().AWS, stack.Settings, stack.Now).Remove(t.Context(), sealkey.Test))
	unsealed.SignAll()
	failed := owner.Live.CreateAndSend(named("Scan.pdf")).Upload([]byte("%PDF-1.7 cut short"))
	sealed := owner.Live.Pending(named("Rahmenvereinbarung_Auftragsverarbeitung_endgültige_Fassung.pdf")).SignAll()
	sealed.Sealed()
	draft := owner.Live.Draft("Entwurf.pdf").Upload(pdftest.Simple(1))
	draft.Prepared()
	bounce := document.MailNews{Event: document.MailBounced, Kind: "invitation", SignerID: bounced.Signer(0, "id"), Cause: "mailbox_full"}
	_, err := stack.Backend().Store.Update(t.Context(), store.System, bounced.ID, func(d *document.Document, _ time.Time) ([]document.Event, error) {
		return d.RecordMail(bounce), nil
	})
	rig.Must(t, err)
	endpoint := owner.Live.Webhook(rig.NewReceiver(t).Answer(http.StatusServiceUnavailable).URL, "signer.declined", "signer.expired")
	endpoint.Ping()
	endpoint.AwaitLog(1, 1)
	rig.Eventually(t, "the seal to fail", func() bool { return unsealed.Count("seal.failed") > 0 })

	failed.Await("failed")
	_, err = stack.Admin().SetQuota(t.Context(), owner.Email, new(0))
	rig.Must(t, err)

	pages := []struct {
		name, path string
		texts      []string
	}{
		{"list", "/documents", []string{"Frist abgelaufen", "Siegel schlägt fehl", "Fehlgeschlagen", "E-Mail nicht zugestellt", "Abgeschlossen"}},
		{"expired", expired.Path, []string{"Eine Frist ist abgelaufen"}},
		{"unsealed", unsealed.Path, []string{"schlägt fehl: kein gültiges Siegelzertifikat"}},
		{"bounced", bounced.Path, []string{"kam nicht an: Postfach voll", "Automatische Erinnerungen verschieben"}},
		{"failed", failed.Path, []string{"Erneut hochladen"}},
		{"remind", bounced.SignerPath(0) + "/remind", []string{"Automatische Erinnerungen verschieben"}},
		{"correct", bounced.SignerPath(0) + "/correct", []string{"Speichern"}},
		{"reopen", expired.SignerPath(0) + "/reopen", []string{"Letzter Tag"}},
		{"archive", bounced.Path + "/archive", []string{"niemand benachrichtigt"}},
		{"upload", "/documents/new", []string{"Kontingent"}},
		{"webhook-edit", endpoint.Path + "/edit", []string{"Endpunkt bearbeiten"}},
		{"sealed", sealed.Path, []string{"Versiegeltes PDF"}},
		{"draft", draft.Path, []string{"Prüfen und senden"}},
		{"delete", failed.Path + "/delete", []string{"Dokument löschen?"}},
		{"keys", "/keys", []string{"Neuer Schlüssel"}},
		{"webhooks", "/webhooks", []string{"Neuer Endpunkt"}},
		{"webhook", endpoint.Path, []string{"Nächster Versuch"}},
		{"account", "/account", []string{"Kontingent"}},
		{"missing", "/nowhere", []string{"Diese Seite gibt es nicht."}},
	}
	rawCode := regexp.MustCompile(`\b[a-z]+_[a-z_]+\b|\b[A-Z]+_[A-Z_]+\b|\b(document|signer|webhook)\.[a-z]+\b`)
	for _, device := range []tab.Device{tab.Phone, tab.Desktop} {
		b := tab.Open(t, device, tab.Language("de-DE"))
		b.Go(stack.BaseURL + "/app/login/spent")
		checkDashboard(t, b, "de-login", "bereits verwendet")
		b.LogIn(stack, owner.Email)
		for _, page := range pages {
			b.Go(stack.BaseURL + "/app" + page.path)
			checkDashboard(t, b, "de-"+page.name, page.texts...)
			// The forms for keys and endpoints name what a program has to know, beside its words.
			if code := rawCode.FindString(b.Text("main")); code != "" && b.Count("main [type=checkbox]") == 0 {
				t.Errorf("%s shows the code %s", page.name, code)
			}
			if device.Touch {
				checkOtherPhones(t, b, "dashboard-de-"+page.name)
			}
		}
	}
}

// checkOtherPhones wants the page to fit a narrow phone, and phones on their side. It ends at the usual size.
func checkOtherPhones(t *testing.T, b *tab.Tab, name string) {
	t.Helper()
	for _, size := range [][2]int{{320, 568}, {568, 320}, {844, 390}, {390, 844}} {
		b.Resize(size[0], size[1])
		var spilling []string
		b.Eval(fmt.Sprintf(`[...document.querySelectorAll("body *")]
			.filter((e) => !(e.matches(".statuses > a") && getComputedStyle(e.parentElement).overflowX === "auto")) // within reach by scrolling
			.filter((e) => e.checkVisibility() && e.getBoundingClientRect().right > Math.min(%d, e.closest(".card")?.getBoundingClientRect().right ?? Infinity) + 1)
			.map((e) => e.textContent)`, size[0]), &spilling)
		if len(spilling) > 0 {
			t.Errorf("%s at %d px: %q spills over", name, size[0], spilling)
		}
		b.FullScreenshot(fmt.Sprintf("%s-%d", name, size[0]))
	}
}
