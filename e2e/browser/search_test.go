package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
)

func TestOneOf120DocumentsIsFoundAndTheListKeepsItsPlace(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{NoSweeper: true})
	stack.UseIndex()
	owner := stack.NewAccount()
	envelope := rig.With(rig.Envelope(2), rig.J{"subject": `Your flat <b id="injected">in Elm Street</b>`})
	envelope["signers"].([]rig.J)[0]["name"] = "Zoë Østergaard"
	sought := owner.Live.Pending(envelope)
	model, err := stack.Backend().Store.Document(t.Context(), store.System, sought.ID)
	rig.Must(t, err)
	var others []*document.Document
	for n := 1; n < 120; n++ {
		d := *model
		d.ID, d.CreatedAt, d.Filename = uuid.NewString(), d.CreatedAt.Add(time.Duration(n)*time.Microsecond), fmt.Sprintf("Lease-%03d.pdf", n)
		d.Subject, d.Signers = "", []document.Signer{model.Signers[1]}
		others = append(others, &d)
	}
	stack.PutIndexed(others)
	owner.Live.AwaitFound("q=zoe", sought)

	b := tab.Open(t, narrowPhone)
	b.LogIn(stack, owner.Email)
	firstRowIs := func(filename string) {
		t.Helper()
		b.Wait(fmt.Sprintf(`document.readyState === "complete" && document.querySelector(".rows .name")?.textContent === %q`, filename))
	}
	search := func(words string) {
		b.Type("#q", words)
		b.Press(kb.Enter)
	}
	search("zoe oster")
	firstRowIs("contract.pdf")
	checkDashboard(t, b, "search", "Waits for: Zoë Østergaard", "in Elm Street", owner.Email)
	if n := b.Count(".rows li"); n != 1 {
		t.Errorf("the search shows %d rows", n)
	}
	b.ClickNamed("Completed")
	checkDashboard(t, b, "search-nothing", "No document matches")
	b.ClickNamed("Show all documents")
	firstRowIs("Lease-119.pdf")

	b.Go(b.URL() + "?q=lease&status=pending")
	for _, step := range [][2]string{{"next", "094"}, {"next", "069"}, {"prev", "094"}} {
		b.Click("[rel=" + step[0] + "]")
		firstRowIs("Lease-" + step[1] + ".pdf")
	}
	b.ClickNamed("Lease-070.pdf")
	b.ClickNamed("Back to the list")
	firstRowIs("Lease-094.pdf")
	b.Wait(`document.querySelector("#q").value === "lease" && document.querySelector(":target .name").textContent === "Lease-070.pdf" && scrollY > 0`)
	b.Screenshot("dashboard-search-back")
	b.Click("[rel=prev]")
	firstRowIs("Lease-119.pdf")
	if b.Count("[rel=prev]") > 0 {
		t.Error("the newest page offers a newer one")
	}
}
