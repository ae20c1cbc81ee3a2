package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// planPage is A0, with hairlines and a label of 6 points in each square.
func planPage() pdftest.Page {
	page := pdftest.Page{Entries: "/MediaBox [0 0 3370 2384]", Content: "0 w 0 0 m 3370 2384 l S "}
	for x := 10; x < 3300; x += 110 {
		for y := 10; y < 2300; y += 110 {
			page.Content += fmt.Sprintf("%d %d 100 100 re S ", x, y)
			page.Texts = append(page.Texts, pdftest.Text{X: float64(x + 5), Y: float64(y + 50), Size: 6, Value: fmt.Sprintf("Room %d/%d, 24.5 m2", x, y)})
		}
	}
	return page
}

// sharpTiles holds once the tile in the middle of the screen has about a pixel for each of the screen's.
const sharpTiles = `[...document.querySelectorAll(".tiles img")].some((tile) => {
	const box = tile.getBoundingClientRect(), view = visualViewport;
	const [x, y] = [view.offsetLeft + view.width / 2, view.offsetTop + view.height / 2];
	return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom && tile.naturalWidth * 1.2 >= box.width * devicePixelRatio * view.scale;
})`

// Each further round costs a phone a round trip, and each request takes one of the account's Lambda executions.
func TestTheSigningPageNamesAllItsScriptsAndStylesItself(t *testing.T) {
	t.Parallel()
	doc := sendForSigning(rig.Shared(t).NewAccount().Live, "Lease.pdf", pdftest.Simple(1), leaseSigner("Tenant", leaseSignature(1)))
	b := openSigning(t, tab.Phone, doc.Link(0))
	var named []string
	b.Eval(`[...document.querySelectorAll("script[src], link[href]")].map((element) => element.src || element.href)`, &named)
	if len(named) != 10 {
		t.Errorf("the page names %d files: %q", len(named), named)
	}
	for _, request := range b.Requests() {
		if strings.Contains(request.URL, "/assets/") && !slices.Contains(named, request.URL) {
			t.Errorf("the page does not name %s", request.URL)
		}
	}
}

func TestASignerSelectsSearchesAndZooms(t *testing.T) {
	t.Parallel()
	file := pdftest.Numbered(120)
	file.Pages[0].Content = `BT /Helv 14 Tf 72 700 Td (The Caf\351 pays the rent for) Tj 0 -20 Td (the terrace, and for its main-) Tj 0 -20 Td (tenance.) Tj ET`
	file.Pages[109].Texts = append(file.Pages[109].Texts, pdftest.Text{X: 300, Y: 200, Value: "CAFE"})
	file.Pages[114] = planPage()
	doc := sendForSigning(rig.Shared(t).NewAccount().Live, "Lease.pdf", file.Bytes(), leaseSigner("Tenant", leaseSignature(1)))
	b := openSigning(t, tab.Desktop, doc.Link(0))

	b.Eval(`document.querySelector("#page-1").scrollIntoView()`, nil)
	var sheet tab.Box
	b.Eval(`document.querySelector("#page-1").getBoundingClientRect().toJSON()`, &sheet)
	at := func(x, y float64) tab.Point { return sheet.At(x/595, (842-y)/842) }
	b.Drag(at(101, 704), at(120, 690), at(146, 684), at(146, 560), at(137, 684), at(138, 684))
	var copied string
	b.Eval(`(() => {
		const copy = new ClipboardEvent("copy", {clipboardData: new DataTransfer(), bubbles: true});
		document.body.dispatchEvent(copy);
		return copy.clipboardData.getData("text/plain");
	})()`, &copied)
	if copied != "Café pays the rent for\nthe terrace" {
		t.Errorf("copied %q", copied)
	}
	b.Check("viewer-selected")
	b.Wait(`getSelection().empty() ?? window.find("pays the rent")`)

	search := func(phrase, want, page string) {
		t.Helper()
		b.Type("#phrase", phrase)
		b.Wait(fmt.Sprintf(`document.querySelector("#search-status").textContent == %q && document.querySelector("%s .matches > .current")`, want, page))
	}
	b.Click("#open-search")
	search("for the terrace, and for its maintenance", "Match 1 of 1", "#page-1")
	search("cafe", "Match 1 of 2", "#page-1")
	b.Check("viewer-found")
	b.Click("#next-match")
	b.Wait(`document.querySelector("#page-110 .matches > .current")`)
	b.WaitText("Match 2 of 2")
	search("room 1660/1110", "Match 1 of 1", "#page-115")

	tab.Call(b, emulation.SetPageScaleFactor, emulation.SetPageScaleFactorParams{PageScaleFactor: 3})
	b.Wait(sharpTiles)
	tab.Call(b, emulation.SetPageScaleFactor, emulation.SetPageScaleFactorParams{PageScaleFactor: 1})
	b.Eval(`for (let i = 0; i < 20; i++) document.querySelector("#zoom-in").click()`, nil)
	b.Click("#next-match")
	b.Wait(sharpTiles)
	if height := b.Box(".matches > .current > div").Height; height < 14 {
		t.Errorf("at the highest zoom, the plan's labels are %v pixels high", height)
	}
	b.Check("viewer-plan")

	texts := 0
	for _, request := range b.Requests() {
		if strings.Contains(request.URL, "/text?") {
			texts++
		}
	}
	// Under load, a part can come in several pieces.
	if texts < 2 || texts > 20 {
		t.Errorf("three searches in two parts made %d requests", texts)
	}
}

func TestASearchThatIsClosedAndOpenedWhileItLoadsCoversEveryPage(t *testing.T) {
	t.Parallel()
	// Its last part has to wait for one of the three that load at once.
	doc := sendForSigning(rig.Shared(t).NewAccount().Live, "Lease.pdf", pdftest.Simple(301), leaseSigner("Tenant", leaseSignature(1)))
	b := openSigning(t, tab.Desktop, doc.Link(0))
	b.Eval(`{
		const ask = fetch;
		window.held = [];
		window.fetch = async (url, options) => {
			if (!url.includes("/text?") || held.length >= 3) return ask(url, options);
			const answer = await (await ask(url, options)).json();
			await new Promise((release) => held.push(release));
			return {ok: true, json: () => answer};
		};
	}`, nil)
	b.Click("#open-search")
	b.Wait(`held.length == 3`)
	b.Click("#close-search")
	b.Eval(`held[0]()`, nil)
	b.Click("#open-search")
	b.Eval(`for (const release of held) release()`, nil)
	b.Type("#phrase", "page 301")
	b.WaitText("Match 1 of 1")
}

func TestAPinchTooSmallForTilesGetsTheWiderPicture(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Desktop)
	e.openDraft(pdftest.Simple(1), rig.Field("signature", 1, 100, 220))
	doc := sendForSigning(e.owner.Live, "Lease.pdf", pdftest.Simple(1), leaseSigner("Tenant", leaseSignature(1)))
	for _, b := range []*tab.Tab{e.Tab, openSigning(t, tab.Desktop, doc.Link(0))} {
		b.Eval(`document.querySelector("[data-tiles]").scrollIntoView()`, nil)
		tab.Call(b, emulation.SetPageScaleFactor, emulation.SetPageScaleFactorParams{PageScaleFactor: 1.8})
		b.Wait(`document.querySelector("[data-tiles] > img").currentSrc.includes("width=1600")`)
	}
}
