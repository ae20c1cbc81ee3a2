package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestSigningByDrawingLeadsFromFieldToFieldToTheSealedFile(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant",
			leaseSignature(2), leaseSignature(1), leaseDate(), leaseField("custom_text", "Place of signing", 72, 330, 200, 24)))
		b := openSigning(t, device, doc.Link(0))
		b.Wait(`document.querySelector(".page-text").textContent.includes("640 euros")`)
		b.Check("sign-start")

		b.ClickNamed("Go to first field")
		b.ClickNamed("Fill in")
		b.Type(textBox, "Leipzig")
		b.Check("sign-text")
		applyText(b)
		b.ClickNamed("Next field")
		b.ClickNamed("Sign here")
		b.Click("#apply-mark")
		b.WaitText("Please draw in the box first.")
		scribble(b)
		b.Check("sign-draw")
		b.Click("#apply-mark")
		b.WaitText("2 of 3 filled in")
		b.Check("sign-placed")
		b.ClickNamed("Next field")
		b.ClickNamed("Sign here")

		b.ClickNamed("Finish")
		b.Click("#sign")
		b.WaitText("Please tick the box")
		doc.Read().Has("signers.0.status", "pending")
		b.Click("#consent")
		b.Check("sign-finish")
		b.Click("#sign")
		b.WaitText("Download the sealed PDF")
		b.Check("sign-sealed")
		b.Wait("sessionStorage.length === 0")

		wantSealedText(t, doc, "Leipzig")
		for page := 1; page <= 2; page++ {
			if ink := sealedInk(t, doc.Sealed(), page); ink.Min.X > 76 || ink.Dy() < 42 {
				t.Errorf("page %d: the ink should be cropped and fill its field, but covers %v", page, ink)
			}
		}
	})
}

func TestSigningByKeyboardAlone(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		doc := sendLease(rig.Shared(t).NewAccount().Live,
			leaseSigner("Émile Tenant", leaseSignature(1), leaseField("initials", "", 500, 780, 24, 12)))
		b := openSigning(t, device, doc.Link(0))
		b.TabTo("#next")
		b.Press(tab.Enter, tab.Enter)
		b.Wait(`document.fonts.ready.then(() => [...document.fonts].some((font) => font.status === "loaded"))`)
		b.Check("sign-type")
		b.Press(tab.Enter)
		b.WaitText("1 of 2 filled in")
		b.Press(tab.Enter)
		b.Check("sign-tiny-field")
		b.Press(tab.Enter, tab.Enter)
		b.WaitText("2 of 2 filled in")
		b.Press(tab.Enter, tab.Space, tab.TabKey, tab.Enter)
		b.WaitText("Download the sealed PDF")
		wantSealedText(t, doc, "Émile Tenant", "ÉT")
	})
}

func TestSigningWithAPhotoTurnsItUprightAndDropsThePaper(t *testing.T) {
	t.Parallel()
	photo := sidewaysPhoto(t)
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant", leaseSignature(1)))
		b := openSigning(t, device, doc.Link(0))
		b.Click(signatureSpot)
		b.Click("#way-upload")
		b.Upload("#upload", "notes.jpg", []byte("not a picture"))
		b.WaitText("cannot read this file as a picture")
		b.Upload("#upload", "IMG_0001.JPG", photo)
		b.Box("#uploaded")
		b.Check("sign-upload")
		b.Click("#apply-mark")
		giveConsent(b)
		b.Click("#sign")
		b.WaitText("Download the sealed PDF")
		if ink := sealedInk(t, doc.Sealed(), 1); ink.Dx() < 170 || ink.Dy() < 35 || ink.Dy() > 47 {
			t.Errorf("want the wave alone, about 180 by 43 pt, got %v", ink)
		}
	})
}

func TestSigningPageKeepsEntriesThroughATurnAReloadAFailureAndARefusal(t *testing.T) {
	t.Parallel()
	doc := sendLease(rig.Shared(t).NewAccount().Live,
		leaseSigner("Tenant", leaseSignature(1), leaseField("custom_text", "Place", 72, 330, 200, 24)))
	b := openSigning(t, tab.Phone, doc.Link(0))
	b.Click(signatureSpot)
	blank := padPicture(b)
	scribble(b)
	b.Click("#clear")
	if padPicture(b) != blank {
		t.Error("Clear leaves ink")
	}
	scribble(b)
	b.Drag(b.Box("#pad").At(0.1, 0.9), b.Box("#pad").At(0.9, 0.9))
	underlined := padPicture(b)
	b.Click("#undo")
	drawn := padPicture(b)
	if drawn == blank || drawn == underlined {
		t.Error("Undo must take the last stroke, and only that")
	}

	b.Resize(tab.Phone.Height, tab.Phone.Width)
	if pad := b.Box("#pad"); padPicture(b) != drawn || int(pad.Width/pad.Height*10+0.5) != 20 || pad.Y+pad.Height > float64(tab.Phone.Width) {
		t.Errorf("after a turn the pad must keep its strokes and shape, and fit the screen: %v", pad)
	}
	b.Check("sign-draw-turned")
	b.Resize(tab.Phone.Width, tab.Phone.Height)
	b.Reload()
	b.Click(signatureSpot)
	if padPicture(b) != drawn {
		t.Error("a reload loses the strokes")
	}
	b.Click("#apply-mark")
	b.Click(textSpot)
	b.Type("#text", "Leipzig ")
	b.Eval(`document.execCommand("insertText", false, "\ue000")`, nil)
	b.Offline(true) // so that the character is refused only on signing
	b.Click("#apply-text")
	b.WaitText("2 of 2 filled in")
	b.Offline(false)
	b.Reload()
	b.WaitText("2 of 2 filled in")

	giveConsent(b)
	b.Offline(true)
	b.Click("#sign")
	b.WaitText("Your entries are still here")
	b.Offline(false)
	b.Click("#sign")
	b.WaitText("U+E000")
	if title, kept := b.Text("#text-title"), b.Text("#text"); title != "Place" || !strings.HasPrefix(kept, "Leipzig") {
		t.Errorf("the refusal shows at %q, which holds %q", title, kept)
	}
	b.Check("sign-refused-field")
	b.Type("#text", "Leipzig")
	b.Click("#apply-text")
	b.ClickNamed("Finish")
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")
	wantSealedText(t, doc, "Leipzig")
}

func TestSigningTwiceByADoubleClickOrASecondTabEndsOnTheFinishedPage(t *testing.T) {
	t.Parallel()
	doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant", leaseSignature(1)))
	link := doc.Link(0)
	first, second := openSigning(t, tab.Desktop, link), openSigning(t, tab.Phone, link)
	for _, b := range []*tab.Tab{first, second} {
		typeSignature(b, "On a "+b.Device.Name)
		giveConsent(b)
	}
	first.Eval(`for (const _ of [1, 2]) document.querySelector("#sign").click()`, nil)
	first.WaitText("Download the sealed PDF")
	second.Click("#sign")
	second.WaitText("Download the sealed PDF")

	wantSealedText(t, doc, "On a desktop")
	if signed, completed := doc.Count("signer.signed"), doc.Count("document.completed"); signed != 1 || completed != 1 {
		t.Errorf("signed %d times and completed %d times", signed, completed)
	}
}

func TestSigningPageOfTheLargestDocumentLoadsOnlyWhatIsNear(t *testing.T) {
	t.Parallel()
	var fields []rig.J
	for page := 4; page <= 2000; page += 4 {
		fields = append(fields, leaseSignature(page))
	}
	doc := sendForSigning(rig.Shared(t).NewAccount().Live, "Archive.pdf", pdftest.Simple(2000), leaseSigner("Tenant", fields...))
	b := openSigning(t, tab.Phone, doc.Link(0))
	b.Type("#page-number", "2000"+tab.Enter)
	b.Wait(`document.querySelector(".sheet:last-child .page-text").textContent.includes("page 2000")`)
	narrow := b.Box(".sheet:last-child").Width
	b.Click("#zoom-in")
	if wide := b.Box(".sheet:last-child").Width; wide < 1.4*narrow {
		t.Errorf("zooming takes a page from %v to %v pixels", narrow, wide)
	}
	b.Click(".sheet:last-child .spot")
	scribble(b)
	b.Click("#everywhere")
	b.Click("#apply-mark")
	b.WaitText("500 of 500 filled in")
	giveConsent(b)
	b.Click("#sign")
	doc.Await("signed")

	pictures := 0
	for _, request := range b.Requests() {
		if strings.Contains(request.URL, "width=") {
			pictures++
		}
	}
	if pictures > 20 {
		t.Errorf("%d pictures were loaded to look at two pages", pictures)
	}
}

func TestSigningLinkServesPicturesOnlyOfItsPagesAndOnlyWhileItWorks(t *testing.T) {
	t.Parallel()
	doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Tenant", leaseSignature(1)))
	link := doc.Link(0)
	var picture string
	openSigning(t, tab.Phone, link).Eval(`document.querySelector(".sheet > img").currentSrc`, &picture)
	if kept := rig.Request(t, http.MethodGet, picture, nil).Expect(http.StatusOK).Header.Get("Cache-Control"); !strings.HasPrefix(kept, "private") {
		t.Errorf("a picture is cached as %q", kept)
	}
	for _, path := range []string{"0?width=800", "3?width=800", "x?width=800", "1?width=9", "1", "3/text"} {
		rig.Request(t, http.MethodGet, link.URL+"/pages/"+path, nil).Expect(http.StatusNotFound)
	}
	doc.Link(0)
	rig.Request(t, http.MethodGet, picture, nil).Expect(http.StatusNotFound)
	rig.Request(t, http.MethodGet, link.URL+"/pages/1/text", nil).Expect(http.StatusNotFound)
}
