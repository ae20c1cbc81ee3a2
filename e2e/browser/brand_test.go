package browser

import (
	"image/color"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

func TestAnAdminTriesABrandAndASignerSeesIt(t *testing.T) {
	t.Parallel()
	const name = "Wohnungsbaugenossenschaft Nordwestmecklenburg eG"
	const darkYellow = `/^rgb\(1[0-4]\d, \d+, 0\)$/.test(getComputedStyle(document.querySelector(".primary")).backgroundColor)`
	stack, b := rig.Shared(t), tab.Open(t, tab.Phone)
	owner := stack.NewAccount()
	b.Resize(320, 640)
	b.LogIn(stack, owner.Email)
	b.Go(stack.BaseURL + "/app/brand")
	b.Type("[name=name]", name)
	b.Type("[name=color]", "FC0")
	b.Upload("[name=logo]", "logo.png", rig.PlainPNG(t, 900, 300, color.NRGBA{255, 204, 0, 255}))
	b.WaitText(name)
	b.Wait(darkYellow + ` && document.querySelector("#preview-logo").naturalWidth === 900`)
	b.Check("brand-preview")
	b.ClickNamed("Save")
	b.WaitText("The brand is saved.")

	b.Go(sendLease(owner.Live, leaseSigner("Tenant", leaseSignature(1))).Link(0).URL)
	b.WaitText(name)
	b.Wait(darkYellow + ` && document.querySelector(".brand img").naturalWidth === 360`)
	b.Check("brand-signing")
}
