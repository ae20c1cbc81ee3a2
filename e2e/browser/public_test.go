package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

func TestAnUnknownPathIsAPageOnlyForBrowsersOutsideTheAPI(t *testing.T) {
	t.Parallel()
	base := rig.Shared(t).BaseURL
	rig.Request(t, http.MethodGet, base+"/nothing", nil).Refused(http.StatusNotFound, "not_found")
	rig.Request(t, http.MethodGet, base+"/api/v1/nothing", nil, "Accept", "text/html").Refused(http.StatusNotFound, "not_found")
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		b := tab.Open(t, device)
		b.Go(base + "/nothing")
		b.WaitText("There is no such page")
		if status, _ := b.Response(); status != http.StatusNotFound {
			t.Errorf("the status is %d", status)
		}
		b.Check("not-found")
		b.ClickNamed("Verify a document")
		b.WaitURL("/verify")
	})
}

func TestTheDevInboxPassesThePageCheck(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	stack.AwaitMail(stack.NewAccount().Live.Pending(rig.Envelope(1)).Signer(0, "email"), 1)
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		b := tab.Open(t, device)
		b.Go(stack.BaseURL + "/_dev/mail")
		b.WaitText("contract.pdf")
		b.Check("inbox")
	})
}

func TestPagesCarryTheOperatorsNameColourAndLogo(t *testing.T) {
	t.Parallel()
	const name = "Kanzlei <b>Nord</b> & Partner"
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.BrandName, s.BrandColor = name, "#ffcc00" }})
	wide := image.NewRGBA(image.Rect(0, 0, 900, 100))
	draw.Draw(wide, wide.Rect, image.NewUniform(color.RGBA{R: 255, G: 204, A: 255}), image.Point{}, draw.Src)
	var logo bytes.Buffer
	rig.Must(t, png.Encode(&logo, wide))
	_, err := stack.Admin().SetLogo(t.Context(), &logo)
	rig.Must(t, err)

	b := tab.Open(t, tab.Phone)
	b.Go(stack.BaseURL + "/verify")
	b.WaitText(name)
	b.Wait(`document.querySelector(".brand img").naturalWidth === 900`)
	b.Wait(`/^rgb\(\d+, \d+, 0\)$/.test(getComputedStyle(document.querySelector(".primary")).backgroundColor)`)
	b.Check("branded")
}
