package browser

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func sealedFileOf(owner *rig.Caller) []byte { return owner.Pending(rig.Envelope(1)).SignAll().Sealed() }

func TestTheVerifyPageKnowsExactlyTheSealedFile(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	live, test := sealedFileOf(owner.Live), sealedFileOf(owner.Test)
	record, err := stack.Backend().Store.SealRecord(t.Context(), files.Hash(live))
	rig.Must(t, err)
	tokyo := record.SealedAt.Add(9 * time.Hour)

	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		b := tab.Open(t, device, tab.TimeZone("Asia/Tokyo"))
		b.Go(stack.BaseURL + "/verify")
		b.Check("verify")
		b.TabTo(tab.Named("Choose a PDF"))

		const name = "<img src=x onerror=alert(1)> contract.pdf"
		b.Upload("#file", name, live)
		for _, text := range []string{"Sealed and unchanged", name, files.Hash(live), tokyo.Format("2 January 2006 at 15:04:05")} {
			b.WaitText(text)
		}
		b.Check("verify-sealed")

		b.Upload("#file", name, append(slices.Clone(live), '\n'))
		b.WaitText("No seal for this file")
		b.Check("verify-unknown")

		b.Drop("#drop", "test.pdf", test)
		b.WaitText("Only a test seal")
		b.Check("verify-test")

		b.Upload("#file", "empty.pdf", nil)
		b.WaitText("That is not a PDF")

		b.Offline(true)
		b.Upload("#file", "contract.pdf", live)
		b.WaitText("That says nothing about the file")
		b.Check("verify-failed")
		b.Offline(false)
		b.ClickNamed("Try again")
		b.WaitText("Sealed and unchanged")
	})
}

func TestTheVerifyPageTellsADocumentFromItsCertificateAndReport(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	doc := owner.Pending(rig.Envelope(2)).SignAll()
	sealed := doc.Sealed()
	without := rig.Envelope(1)
	without["certificate"] = false
	b := tab.Open(t, tab.Phone)
	b.Go(stack.BaseURL + "/verify")
	b.WaitText("Did you scan the code")
	for _, c := range []struct {
		name, says string
		file       []byte
	}{
		{"document", "Page 3", sealed},
		{"plain", "Not in this file", owner.Pending(without).SignAll().Sealed()},
		{"certificate", "is not that document", owner.Get(doc.Path + "/certificate").Expect(http.StatusOK).Body},
		{"report", "calls itself an audit report", owner.Get(doc.Path + "/audit/report").Expect(http.StatusOK).Body},
	} {
		b.Upload("#file", c.name+".pdf", c.file)
		b.WaitText(c.says)
		b.Check("verify-" + c.name)
	}
}

func TestTheVerifyPageSendsOnlyTheHashFromBelowABasePath(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{BasePath: "/prod"})
	file := pdftest.Simple(1)
	b := tab.Open(t, tab.Phone, tab.Language("de-DE"))
	b.Go(stack.BaseURL + "/verify")
	b.Eval(`{ const real = fetch; window.sent = []; window.fetch = (url, how) => { sent.push(url, how.body); return real(url, how) } }`, nil)
	b.Upload("#file", "Vertrag.pdf", file)
	b.WaitText("Kein Siegel zu dieser Datei")
	b.Check("verify-german")
	var sent []string
	b.Eval("sent", &sent)
	if want := []string{"/prod/verify", `{"sha256":"` + files.Hash(file) + `"}`}; !slices.Equal(sent, want) {
		t.Errorf("the page sent %q", sent)
	}
}

func TestASealLookUpNamesNobodyAndEndsOnlyWithATestDocument(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	ask := func(hash string) *rig.Response {
		return rig.Request(t, http.MethodPost, stack.BaseURL+"/verify", rig.J{"sha256": hash})
	}
	owner := stack.NewAccount()
	live, test := files.Hash(sealedFileOf(owner.Live)), files.Hash(sealedFileOf(owner.Test))

	var answer rig.J
	ask(" "+strings.ToUpper(live)+"\n").Has("sealed", true, "mode", "live", "kind", "document", "signer_count", 1, "certificate_pages.0", 3).Into(&answer)
	if len(answer) != 6 || answer["sealed_at"] == nil {
		t.Errorf("the answer is %v", answer)
	}
	ask(test).Has("sealed", true, "mode", "test")
	ask(files.Hash(pdftest.Simple(2))).Has("sealed", false)
	ask(live[1:]).Refused(http.StatusUnprocessableEntity, "validation_error")

	stack.Pass(8 * rig.Day)
	ask(test).Has("sealed", false)
	ask(live).Has("sealed", true)
	if n := stack.CountItems("SEAL#"); n != 2 {
		t.Errorf("%d seal records are left, not only those of the live document and its certificate", n)
	}
}
