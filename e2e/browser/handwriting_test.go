package browser

import (
	"fmt"
	"math"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

// shownInkWidth gives the width of the ink in the first signature field, in points.
const shownInkWidth = `document.fonts.ready.then(() => {
	const entry = document.querySelector(".spot .entry"), style = getComputedStyle(entry);
	const ruler = document.createElement("canvas").getContext("2d");
	ruler.font = style.getPropertyValue("--size") + "px " + style.fontFamily;
	const ink = ruler.measureText(entry.textContent);
	return ink.actualBoundingBoxLeft + ink.actualBoundingBoxRight;
})`

func TestTheChosenHandwritingIsSavedRepeatedAndSealedAsItWasShown(t *testing.T) {
	t.Parallel()
	doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Zofia Gęślą-Nguyễn", leaseSignature(1), leaseSignature(2)))
	link := doc.Link(0)
	b := openSigning(t, tab.Phone, link)
	b.Resize(320, 640)
	wantFaces := func(selector, want string) {
		t.Helper()
		b.Wait(fmt.Sprintf(`document.fonts.status === "loaded" && [...document.querySelectorAll(%q)]
			.map((shown) => getComputedStyle(shown).fontFamily.match(/paraph.(\w+)/i)[1]).join() === %q`, selector, want))
	}
	const samples = ".hands label:not([hidden]) .sample span"
	b.Click(signatureSpot)
	b.Click("#way-type")
	wantFaces(samples, "flowing,formal,neat")
	b.Check("sign-handwriting")
	b.Type("#typed", "Фёдор Їжакевич")
	wantFaces(samples, "Script,formal,neat")
	b.Screenshot("sign-handwriting-cyrillic")
	b.Type("#typed", "Li 李")
	wantFaces(samples, "Script")
	b.Type("#typed", "Jiří Ågy")
	b.Click(`.hands input[value="formal"]`)
	b.Click("#everywhere")
	b.Click("#apply-mark")
	awaitSaved(t, link, "formal")

	b.Reload()
	wantFaces(".spot .entry", "formal,formal")
	var shown float64
	b.Eval(shownInkWidth, &shown)
	b.Eval(`document.querySelector(".spot").scrollIntoView({block: "center"})`, nil)
	b.Screenshot("sign-handwriting-placed")
	giveConsent(b)
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")
	sealed := doc.Sealed()
	for page := 1; page <= 2; page++ {
		if ink := sealedInk(t, sealed, page); math.Abs(float64(ink.Dx())-shown) > 3 {
			t.Errorf("page %d has ink in %v, and the signer saw it %g points wide", page, ink, shown)
		}
	}
}
