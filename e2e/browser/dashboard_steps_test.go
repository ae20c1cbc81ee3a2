package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestANewDeadlineEndsWithTheSendersDay(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	doc := owner.Test.Pending(rig.Envelope(1))
	owner.Test.Post("/test"+doc.SignerPath(0)+"/expire", nil).Expect(http.StatusOK)
	zone, err := time.LoadLocation("Pacific/Auckland")
	rig.Must(t, err)
	b := tab.Open(t, tab.Phone, tab.TimeZone(zone.String()))
	b.LogIn(stack, owner.Email)
	b.Go(stack.BaseURL + "/app" + doc.SignerPath(0) + "/reopen")
	b.WaitText("Pacific/Auckland")
	choose := func(day time.Time) {
		var chosen string
		b.Eval(fmt.Sprintf(`Object.assign(document.getElementById("last-day"), {min: "", value: %q}).value`, day.Format(time.DateOnly)), &chosen)
		b.ClickNamed("Set the deadline")
	}
	choose(stack.Now().In(zone).AddDate(0, 0, -1))
	checkDashboard(t, b, "deadline-refused", "Please choose a day from today on")
	day := stack.Now().In(zone).AddDate(0, 0, 10)
	choose(day)
	b.WaitText("The signer is on turn again")
	got, err := time.Parse(time.RFC3339, doc.Signer(0, "expires_at"))
	rig.Must(t, err)
	if want := day.Format(time.DateOnly) + " 23:59:59"; got.In(zone).Format(time.DateTime) != want {
		t.Errorf("the deadline is %s, want %s", got.In(zone), want)
	}
}

func TestAnUploadThatFailsLeavesNoDeadEnd(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		wantDocuments := func(want int) {
			t.Helper()
			rig.Eventually(t, fmt.Sprint(want, " documents"), func() bool {
				return strings.Count(string(e.owner.Live.Get("/documents").Body), `"filename"`) == want
			})
		}
		e.Go(e.stack.BaseURL + "/app/documents/new")
		e.Upload("#file", "photo.pdf", []byte("\x89PNG"))
		e.WaitText("photo.pdf is named like a PDF")
		e.Upload("#file", "letter.docx", pdftest.Simple(1))
		e.WaitText("letter.docx is no DOCX")
		wantDocuments(0)

		e.DropRequest(http.MethodPut, "")
		e.Upload("#file", "first.pdf", pdftest.Simple(1))
		checkDashboard(t, e.Tab, "upload-cut-off", "The upload was cut off", "Delete the draft")
		e.Upload("#file", "broken.pdf", []byte("%PDF-1.7 and no more"))
		checkDashboard(t, e.Tab, "upload-refused", "This file cannot be used.", "Delete")
		wantDocuments(1)
		e.ClickNamed("Upload again")
		checkDashboard(t, e.Tab, "upload-again", "takes the place of “broken.pdf”")
		e.DropAnswer(http.MethodPost, "/documents/new")
		e.Upload("#file", "good.pdf", pdftest.Simple(1))
		e.WaitText("The upload was cut off")
		e.ClickNamed("Try again")
		e.Wait(editorSaved)
		wantDocuments(1)

		// A draft from the API may still get its file, so another upload leaves it alone.
		waiting := e.owner.Live.Draft("late.pdf")
		e.Go(e.stack.BaseURL + "/app" + waiting.Path)
		e.ClickNamed("Upload again")
		e.WaitText("This starts a new document.")
		e.Go(e.stack.BaseURL + "/app" + waiting.Path + "/edit")
		e.ClickNamed("Delete")
		e.WaitText("Delete this document?")
		e.ClickNamed("Delete")
		e.WaitText("The document is deleted.")
		e.owner.Live.Get(waiting.Path).Expect(http.StatusNotFound)
	})
}
